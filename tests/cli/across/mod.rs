//! Questions across repositories: several sources, submodules, and knowledge that repositories share.

mod faults;
mod packages;
mod questions;
mod shared;
mod submodules;

use serde_json::Value;

use crate::support::{Repo, column};

const APP: &str = r#"
    //- pyproject.toml
    [project]
    name = "shop"
    dependencies = ["Ledger-Core>=2,<3"]
    //- shop/checkout.py
    import requests
    from ledger import post_entry
    def pay(order):
        return post_entry(order)
    def notify(order):
        requests.post(f"http://mailer/messages/{order}/send")
    //- shop/util.py
    def tidy(): pass
    //- tests/test_checkout.py
    from shop.checkout import pay
    def test_pay():
        pay(1)"#;
const LEDGER: &str = r#"
    //- pyproject.toml
    [project]
    name = "ledger_core"
    version = "2.1.0"
    //- src/ledger/__init__.py
    from .book import post_entry
    //- src/ledger/book.py
    def post_entry(entry):
        """Appends a balanced entry to the journal."""
        return reconcile_journal(entry)
    def reconcile_journal(entry):
        return [entry]
    //- shop/util.py
    def tidy(): return "of the ledger""#;
const MAILER: &str = r#"
    //- app.py
    from fastapi import FastAPI
    app = FastAPI()
    @app.post("/messages/{id}/send")
    def send_message(id):
        return deliver(id)
    def deliver(id): pass"#;

/// A shop that imports the ledger, and sends requests to the mailer.
fn family() -> Repo {
    let app = Repo::with(APP);
    app.with_source("ledger", LEDGER);
    app.with_source("mailer", MAILER);
    app
}

impl Repo {
    /// A repository beside this one.
    fn sibling(&self, name: &str, files: &str) -> Self {
        self.git(&["init", "--initial-branch=main", &format!("../{name}")]);
        let sibling = self.at(&format!("../{name}"));
        sibling.commit_files(files);
        sibling
    }

    /// Gives the source.
    fn with_source(&self, name: &str, files: &str) -> Self {
        let source = self.sibling(name, files);
        self.ctx(&["source", "add", name, &format!("../{name}")]);
        source
    }

    #[track_caller]
    fn across(&self, arguments: &[&str]) -> Value {
        self.json(&[arguments, &["--all-sources"]].concat())
    }
}

/// Those that lead from one source into another.
fn crossings(relations: &Value) -> Vec<String> {
    let is_crossing = |relation: &&Value| {
        relation["object_source"].is_string() && relation["object_source"] != relation["subject_source"]
    };
    let crossing = Value::from_iter(relations.as_array().unwrap().iter().filter(is_crossing).cloned());
    column(&crossing, "subject_source subject predicate object_source object status")
}

/// Empty without one.
fn warning(answer: &Value, code: &str) -> String {
    let found = answer["warnings"].as_array().unwrap().iter().find(|warning| warning["code"] == code);
    found.map_or("", |warning| warning["message"].as_str().unwrap()).to_owned()
}
