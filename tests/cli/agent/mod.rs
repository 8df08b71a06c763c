//! Setting up agents' programs, and what their hooks say.

mod clients;
mod hooks;
mod install;
mod silence;

use serde_json::{Value, json};

use crate::support::Repo;

const FILE: &str = "shop/payouts.py";
const CLAIM: &str = "The bank locks the account after three tries";

/// The shop with one claim, and its index built.
fn shop() -> Repo {
    let repo = Repo::shop();
    repo.ctx(&["claim", "add", CLAIM, "--on=Payout.retry", "--quote=self.attempts < MAX_ATTEMPTS"]);
    repo.ctx(&["index"]);
    repo
}

/// An event of Claude Code, all in one conversation.
fn event(name: &str, mut fields: Value) -> Value {
    fields["hook_event_name"] = json!(name);
    fields["session_id"] = json!("one");
    fields
}

fn after(tool: &str, path: &str) -> Value {
    event("PostToolUse", json!({"tool_name": tool, "tool_input": {"file_path": path}}))
}

fn prompt(text: &str) -> Value {
    event("UserPromptSubmit", json!({"prompt": text}))
}
