//! `agent install` and `agent uninstall`.

use serde_json::Value;

use super::{CLAIM, FILE, after, shop};
use crate::support::{Outcome, Repo, column};

const CLIENTS: [&str; 5] = ["claude", "cursor", "vscode", "codex", "gemini"];
/// Settings of a user's own, as people save them.
const OWN: [(&str, &str); 7] = [
    (".mcp.json", "{}"),
    (
        ".claude/settings.json",
        "\u{feff}{\r\n\t// Ours\r\n\t\"hooks\": {\r\n\t\t\"PostToolUse\": [\r\n\t\t\t{\"matcher\": \"Edit\", \"hooks\": [{\"type\": \"command\", \"command\": \"fmt\"}]} // Keep\r\n\t\t]\r\n\t},\r\n\t\"model\": \"x\"\r\n}\r\n",
    ),
    (
        ".cursor/hooks.json",
        "{\n  \"version\": 1,\n  \"hooks\": {\n    \"stop\": [{\"command\": \"x\"}]\n  }\n}\n",
    ),
    (
        ".vscode/mcp.json",
        "{\n  /* Ours */\n  \"servers\": {\n    \"other\": {\"command\": \"x\"},\n  },\n}\n",
    ),
    (
        ".codex/config.toml",
        "# Ours\nmodel = 'x'\n\n[mcp_servers.other]  # Keep\ncommand = \"x\"\n# The end\n",
    ),
    (".codex/hooks.json", "{\"hooks\": {\"SessionStart\": []}}"),
    (".gemini/settings.json", "{\n  \"theme\": \"dark\" // Keep\n}\n"),
];

fn with_own_settings() -> Repo {
    let repo = Repo::shop();
    OWN.iter().for_each(|(path, text)| repo.write(path, text));
    repo.commit();
    repo
}

#[test]
fn each_client_gets_the_server_the_hooks_and_the_skill_once() {
    let (repo, mut written) = (Repo::shop(), String::new());
    for client in CLIENTS {
        let printed = repo.json(&["agent", "install", client, "--print"]);
        let paths = column(&repo.at("shop").json(&["agent", "install", client])["files"], "path");
        assert_eq!(
            Vec::from_iter(paths.iter().map(|path| repo.read(path))),
            column(&printed["files"], "text")
        );
        assert_eq!(
            column(&repo.json(&["agent", "install", client])["files"], "outcome"),
            vec!["unchanged"; paths.len()]
        );
        let (skill, settings) = paths.split_last().unwrap();
        written.extend(
            settings
                .iter()
                .map(|path| format!("{path}\n{}\n", repo.read(path)))
                .chain([format!("{skill}\n\n")]),
        );
    }
    insta::assert_snapshot!(written);
    CLIENTS.iter().for_each(|client| _ = repo.ctx(&["agent", "uninstall", client]));
    assert_eq!(
        std::fs::read_dir(&repo.path).unwrap().count(),
        std::fs::read_dir(&Repo::shop().path).unwrap().count()
    );
}

#[test]
fn the_installed_command_is_the_hook() {
    let repo = shop();
    repo.ctx(&["agent", "install", "claude"]);
    let settings: Value = serde_json::from_str(&repo.read(".claude/settings.json")).unwrap();
    let mut shell = repo.command("sh");
    shell.args(["-c", settings["hooks"]["PostToolUse"][0]["hooks"][0]["command"].as_str().unwrap()]);
    let output =
        assert_cmd::Command::from_std(shell).write_stdin(after("Read", FILE).to_string()).output().unwrap();
    assert!(Outcome::from(output).success().contains(CLAIM));
}

#[test]
fn uninstalling_gives_the_files_back_to_the_byte() {
    let repo = with_own_settings();
    for client in CLIENTS {
        repo.ctx(&["agent", "install", client]);
    }
    assert_eq!(
        [".claude/settings.json", ".codex/config.toml", ".gemini/settings.json"]
            .map(|path| repo.read(path).contains(" Keep")),
        [true; 3]
    );
    CLIENTS.iter().for_each(|client| _ = repo.ctx(&["agent", "uninstall", client]));
    assert_eq!(repo.git(&["status", "--short"]), "");
    assert!(repo.ctx(&["agent", "uninstall", "claude"]).starts_with("Found nothing to remove"));
}

#[test]
fn in_another_clone_only_our_entries_are_taken_out() {
    let repo = with_own_settings();
    CLIENTS.iter().for_each(|client| _ = repo.ctx(&["agent", "install", client]));
    repo.commit();
    let theirs = repo.cloned("theirs", &[]);
    CLIENTS.iter().for_each(|client| _ = theirs.ctx(&["agent", "uninstall", client]));
    // These two held nothing, which cannot be told from their having been made by us.
    assert_eq!(
        theirs.git(&["diff", "HEAD~", "--"]).matches("diff --git").count(),
        2,
        "{}",
        theirs.git(&["diff", "HEAD~"])
    );
    assert_eq!(theirs.git(&["diff", "--name-status", "HEAD~"]), "D\t.codex/hooks.json\nD\t.mcp.json");
}

#[test]
fn what_the_user_has_added_since_is_kept() {
    let repo = Repo::shop();
    repo.ctx(&["agent", "install", "claude"]);
    repo.rewrite(".mcp.json", "\"type\"", "\"env\": {\"A\": \"1\"}, \"type\"");
    repo.rewrite(
        ".claude/settings.json",
        "\"SubagentStart\": [",
        "\"SubagentStart\": [{\"hooks\": [{\"command\": \"mine\"}]},",
    );
    repo.write(".claude/skills/git-ctx/SKILL.md", "Mine");
    repo.ctx(&["agent", "uninstall", "claude"]);
    let [servers, settings] = [".mcp.json", ".claude/settings.json"]
        .map(|path| serde_json::from_str::<Value>(&repo.read(path)).unwrap());
    assert_eq!(settings.to_string(), r#"{"hooks":{"SubagentStart":[{"hooks":[{"command":"mine"}]}]}}"#);
    assert_eq!(servers["mcpServers"]["git-ctx"]["args"].to_string(), r#"["mcp","serve","--follow"]"#);
    assert_eq!(repo.read(".claude/skills/git-ctx/SKILL.md"), "Mine");
}

#[test]
fn a_server_that_was_there_before_and_a_shared_skill_stay() {
    let repo = Repo::shop();
    repo.ctx(&["mcp", "install", "claude", "--skill"]);
    repo.ctx(&["agent", "install", "gemini"]);
    repo.commit();
    for client in ["claude", "codex"] {
        repo.ctx(&["agent", "install", client]);
        repo.ctx(&["agent", "uninstall", client]);
    }
    assert_eq!(repo.git(&["status", "--short"]), "");
}

#[test]
fn nothing_is_written_if_one_file_cannot_be_edited() {
    let repo = Repo::shop();
    for broken in ["{\"hooks\": ", "{\"hooks\": []}", "{\"hooks\": {\"SessionStart\": {}}}"] {
        repo.write(".claude/settings.json", broken);
        repo.run(&["agent", "install", "claude"]).fails(1, "agent hook claude");
        assert_eq!(repo.git(&["status", "--short", "--untracked-files=all"]), "?? .claude/settings.json");
    }
}

#[test]
fn mcp_install_leaves_an_agents_server_following_its_edits() {
    let repo = Repo::shop();
    repo.ctx(&["agent", "install", "claude"]);
    let before = repo.read(".mcp.json");
    repo.ctx(&["mcp", "install", "claude"]);
    assert_eq!(repo.read(".mcp.json"), before);
}
