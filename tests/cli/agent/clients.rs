//! Each client's own spelling of its events, as its docs give it.

use serde_json::{Value, json};

use super::{CLAIM, FILE, after, shop};

fn tool(event: &str, name: &str, input: Value) -> Value {
    json!({"hook_event_name": event, "tool_name": name, "tool_input": input})
}

#[test]
fn each_client_hears_the_greeting_and_a_packet_where_it_can() {
    let repo = shop();
    let task = "who calls Payout.retry";
    for (client, start, on_prompt) in [
        ("claude", "SessionStart", "UserPromptSubmit"),
        ("claude", "SubagentStart", "UserPromptSubmit"),
        ("codex", "SessionStart", "UserPromptSubmit"),
        ("gemini", "SessionStart", "BeforeAgent"),
        ("cursor", "sessionStart", "beforeSubmitPrompt"),
        ("vscode", "SessionStart", "UserPromptSubmit"),
    ] {
        assert!(
            repo.hook(client, &json!({"hook_event_name": start})).contains("git ctx context"),
            "{client}"
        );
        let packet = repo.hook(client, &json!({"hook_event_name": on_prompt, "prompt": task}));
        assert_eq!(packet.contains("def nightly"), client != "vscode", "{client}");
    }
    let scripted = json!({"hook_event_name": "BeforeAgent", "prompt": format!("<hook_context>Hello</hook_context>\n\n{task}")});
    assert!(repo.hook("gemini", &scripted).contains("def nightly"));
}

#[test]
fn each_way_of_reading_a_file_brings_its_claim() {
    let repo = shop();
    let (root, file) = (&repo.path, repo.path.join(FILE));
    let shell = |command: &str| ("codex", tool("PostToolUse", "Bash", json!({"command": command})));
    let mut cursor = tool("postToolUse", "Read", json!({"file_path": file}));
    (cursor["cwd"], cursor["workspace_roots"]) = (json!(""), json!([root]));
    for (client, mut event) in [
        ("claude", tool("PreToolUse", "Read", json!({"file_path": file}))),
        ("gemini", tool("AfterTool", "read_file", json!({"file_path": FILE}))),
        ("gemini", tool("AfterTool", "read_many_files", json!({"include": ["README.md", FILE]}))),
        (
            "gemini",
            tool("AfterTool", "run_shell_command", json!({"command": "cat payouts.py", "dir_path": "shop"})),
        ),
        (
            "vscode",
            json!({"hookEventName": "PostToolUse", "tool_name": "read_file", "tool_input": {"filePath": file}}),
        ),
        ("cursor", cursor),
        shell("sed -n '1,80p' shop/payouts.py"),
        shell("nl -ba shop/payouts.py|sed -n '1,9p'"),
        shell("pwd; cd shop && cat \"./payouts.py\" 2>/dev/null"),
        shell("cd tests\nhead -n 40 ../shop/payouts.py"),
    ] {
        event["cwd"] = event.get("cwd").cloned().unwrap_or(json!(root));
        assert!(repo.at("..").hook(client, &event).contains(CLAIM), "{event}");
    }
    for command in [
        "ls shop/payouts.py",
        "echo 'cat shop/payouts.py'",
        "python - <<EOF\ncat shop/payouts.py\nEOF",
        "cat '",
    ] {
        assert_eq!(repo.hook("codex", &shell(command).1), "", "{command}");
    }
    assert_eq!(repo.hook("claude", &after("Glob", FILE)), "");
}

#[test]
fn each_way_of_editing_a_file_brings_its_dangling_callers() {
    let repo = shop();
    repo.rewrite(FILE, "def retry", "def resend");
    let patch = format!("*** Begin Patch\n*** Update File: {FILE}\n@@\n-a\n+b\n*** End Patch\n");
    for (client, event) in [
        ("claude", tool("PostToolUse", "MultiEdit", json!({"file_path": FILE}))),
        (
            "claude",
            tool("PostToolUse", "Bash", json!({"command": "sed -i 's/retry/resend/' shop/payouts.py"})),
        ),
        ("claude", tool("PostToolUse", "Bash", json!({"command": "cat > shop/payouts.py <<'EOF'\nx\nEOF"}))),
        ("codex", tool("PostToolUse", "apply_patch", json!({"command": patch}))),
        (
            "codex",
            tool("PostToolUse", "Bash", json!({"command": format!("apply_patch <<'EOF'\n{patch}EOF")})),
        ),
        ("gemini", tool("AfterTool", "replace", json!({"file_path": FILE}))),
        ("vscode", tool("PostToolUse", "editFiles", json!({"files": [FILE]}))),
        (
            "vscode",
            tool(
                "PostToolUse",
                "multi_replace_string_in_file",
                json!({"replacements": [{"filePath": FILE}]}),
            ),
        ),
        ("vscode", tool("PostToolUse", "apply_patch", json!({"input": patch}))),
        ("cursor", tool("postToolUse", "Write", json!({"file_path": FILE}))),
    ] {
        assert!(repo.hook(client, &event).contains("`shop/admin.py#nightly` calls"), "{event}");
    }
}
