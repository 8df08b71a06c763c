//! An answer without callers names the places that may hide one.

use crate::support::{Repo, column};

fn warning(repo: &Repo, arguments: &[&str]) -> Option<String> {
    let warnings = column(&repo.json(arguments)["warnings"], "code message");
    warnings.iter().find_map(|warning| Some(warning.strip_prefix("hidden_uses ")?.to_owned()))
}

fn with_other(path: &str, text: &str) -> Repo {
    let repo = Repo::init(&[]);
    repo.write(path, text);
    repo.commit_files("//- tasks.js\nexport function sendInvoice() {}\n");
    repo
}

#[test]
fn each_kind_of_place_is_named_with_its_line() {
    let minified = format!("{}sendInvoice();", "var a=b(c);".repeat(3000));
    for (path, text, place) in [
        ("jobs.js", "const a = 1;\nqueue.push(\"tasks.sendInvoice\");\n", "a string at `jobs.js:2`"),
        ("page.html", "<p data-action=\"sendInvoice\">\n", "a template at `page.html:1`"),
        ("cron.yaml", "nightly: sendInvoice\n", "a file that is not parsed at `cron.yaml:1`"),
        ("broken.js", "function ( { ] /sendInvoice/\n", "a partly parsed file at `broken.js:1`"),
        ("packed.js", &minified, "a skipped file at `packed.js:1`"),
    ] {
        assert_eq!(
            warning(&with_other(path, text), &["symbols", "get", "sendInvoice"]),
            Some(format!("No use is known, but its name appears in {place}."))
        );
    }
}

#[test]
fn comments_sentences_docs_and_a_known_caller_raise_no_doubt() {
    for (path, text) in [
        ("jobs.js", "// \"sendInvoice\"\nlog(\"then sendInvoice runs\");\n"),
        ("README.md", "`sendInvoice`\n"),
        ("jobs.js", "import { sendInvoice } from './tasks';\nsendInvoice();\nlog('sendInvoice');\n"),
    ] {
        assert_eq!(warning(&with_other(path, text), &["symbols", "get", "sendInvoice"]), None, "{text}");
    }
}

#[test]
fn every_answer_about_callers_has_it() {
    let repo = with_other("jobs.js", "function plan() { queue.push('sendInvoice'); }\n");
    for command in
        ["neighborhood", "change-impact", "tests for-symbol", "relations search --object", "path plan"]
    {
        let arguments = Vec::from_iter(command.split(' ').chain(["sendInvoice"]));
        assert!(warning(&repo, &arguments).is_some(), "{command}");
    }
    assert!(repo.ctx(&["context", "who calls sendInvoice"]).contains("in a string at `jobs.js:1`"));
}

#[test]
fn a_handler_is_said_to_serve_its_route() {
    let repo = with_other("app.py", "app = Flask(__name__)\n@app.post('/pay')\ndef pay(): pass\n");
    assert_eq!(
        warning(&repo, &["symbols", "get", "pay"]).unwrap(),
        "No use is known, but it serves `POST /pay`."
    );
}
