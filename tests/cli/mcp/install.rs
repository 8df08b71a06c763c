//! Setting up a client.

use crate::support::{Repo, column};

const CLIENTS: [&str; 5] = ["claude", "cursor", "vscode", "codex", "gemini"];

#[test]
fn each_client_gets_its_own_files_at_the_root_and_a_second_run_changes_nothing() {
    let repo = Repo::with("//- AGENTS.md\nOurs\n//- src/a.py\n");
    let mut written = String::new();
    for client in CLIENTS {
        let command = ["mcp", "install", client, "--follow", "--skill"];
        let printed = repo.ctx(&["mcp", "install", client, "--follow", "--print"]);
        let paths = column(&repo.at("src").json(&command)["files"], "path");
        assert_eq!(repo.read(&paths[0]), printed);
        assert!(repo.read(&paths[1]).contains("--origin agent --worktree"));
        assert_eq!(column(&repo.json(&command)["files"], "outcome"), ["unchanged"; 2]);
        written += &format!("{}\n{printed}\n", paths.join(", "));
    }
    assert_eq!(repo.git(&["diff", "--name-only"]), "");
    insta::assert_snapshot!(written);
}

#[test]
fn all_else_in_the_file_is_kept() {
    let repo = Repo::shop();
    let json = "\u{feff}{\r\n\t// Ours\r\n\t\"servers\": {\r\n\t\t\"other\": {\"command\": \"x\"}, // Keep\r\n\t},\r\n\t\"inputs\": []\r\n}\r\n";
    let toml = "# Ours\nmodel = 'x'\n\n[mcp_servers.other]  # Keep\ncommand = \"x\"\n";
    for (client, path, old) in [("vscode", ".vscode/mcp.json", json), ("codex", ".codex/config.toml", toml)] {
        repo.write(path, old);
        repo.ctx(&["mcp", "install", client]);
        let new = repo.read(path);
        let mut lines = new.split_inclusive('\n');
        assert!(
            old.split_inclusive('\n').all(|line| lines.any(|kept| kept == line)) && new.contains("git-ctx"),
            "{new}"
        );
    }
}

#[test]
fn an_entry_keeps_its_own_settings_when_follow_is_turned_on_and_off() {
    let (repo, old) = (
        Repo::shop(),
        r#"{"mcpServers": {"git-ctx": {"command": "/opt/git-ctx", "args": ["mcp", "serve", "--dotted-names"], "env": {"A": "1"}}}}"#,
    );
    repo.write(".mcp.json", old);
    repo.ctx(&["mcp", "install", "claude", "--follow"]);
    assert_eq!(repo.read(".mcp.json"), old.replace(r#"names""#, r#"names", "--follow""#));
    repo.ctx(&["mcp", "install", "claude"]);
    assert_eq!(repo.read(".mcp.json"), old);
}

#[test]
fn a_file_that_cannot_be_edited_is_left_and_the_snippet_is_printed() {
    let repo = Repo::shop();
    for (client, path, old) in [
        ("claude", ".mcp.json", "{\"a\": "),
        ("gemini", ".gemini/settings.json", "{\"mcpServers\": []}"),
        ("codex", ".codex/config.toml", "[a"),
    ] {
        repo.write(path, old);
        repo.run(&["mcp", "install", client]).fails(1, "\"mcp\", \"serve\"");
        assert_eq!(repo.read(path), old);
    }
}

#[test]
fn an_edited_skill_is_kept() {
    let (repo, path) = (Repo::shop(), ".claude/skills/git-ctx/SKILL.md");
    repo.write(path, "Ours");
    assert!(repo.ctx(&["mcp", "install", "claude", "--skill"]).contains(&format!("Kept {path}")));
    assert_eq!(repo.read(path), "Ours");
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_repository_is_not_followed() {
    let repo = Repo::shop();
    repo.write("../elsewhere/mcp.json", "{}");
    std::os::unix::fs::symlink("../elsewhere", repo.path.join(".cursor")).unwrap();
    repo.run(&["mcp", "install", "cursor"]).fails(1, "is a symbolic link to a path outside the repository");
    assert_eq!(repo.read("../elsewhere/mcp.json"), "{}");
}
