//! Describes each supported agent client: its settings files, and the names of its hook events and tools.

pub struct Client {
    pub name: &'static str,
    pub(super) server: Server,
    pub(super) hooks: Hooks,
    pub(super) skills: &'static str,
}

/// How a client configures MCP servers.
pub(super) struct Server {
    pub file: &'static str,
    /// The key under which the servers are listed.
    pub key: &'static str,
    /// Whether an entry says that it uses stdio.
    pub has_type: bool,
    /// The client's variable for the project directory, if it may start a server in another directory.
    pub folder: Option<&'static str>,
    /// The setting without which the model would have to search for the tools first.
    pub load_at_start: Option<&'static str>,
    /// The next step that the user has to take.
    pub next: &'static str,
}

pub(super) struct Hooks {
    pub file: &'static str,
    pub layout: Layout,
    /// Ten seconds, in the unit that the client uses.
    pub timeout: u32,
    pub events: &'static [(&'static str, HookEventKind)],
    /// The names of its tools that read files, that edit them, and that run a shell.
    pub readers: &'static [&'static str],
    pub editors: &'static [&'static str],
    pub shells: &'static [&'static str],
    /// Whether what is added to a prompt stays in the conversation after that turn.
    pub keeps_prompt_context: bool,
    pub next: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// An event has groups, each with a matcher and a list of hooks.
    Grouped,
    /// An event has hooks, and matchers are ignored.
    Flat,
    /// Like `Flat`, but with matchers, a version and its own response format.
    Cursor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HookEventKind {
    Start,
    Prompt,
    BeforeTool,
    AfterTool,
    /// The conversation is about to be summarised, which drops the context that hooks have added.
    Compaction,
}

const SERVER: Server =
    Server { file: "", key: "mcpServers", has_type: true, folder: None, load_at_start: None, next: "" };

pub static CLIENTS: [Client; 5] = [
    Client {
        name: "claude",
        server: Server {
            file: ".mcp.json",
            load_at_start: Some("alwaysLoad"),
            next: "Start Claude Code here, and approve the server when it asks. `/mcp` shows it.",
            ..SERVER
        },
        hooks: Hooks {
            file: ".claude/settings.json",
            layout: Layout::Grouped,
            timeout: 10,
            events: &[
                ("SessionStart", HookEventKind::Start),
                ("SubagentStart", HookEventKind::Start),
                ("UserPromptSubmit", HookEventKind::Prompt),
                ("PreToolUse", HookEventKind::BeforeTool),
                ("PostToolUse", HookEventKind::AfterTool),
            ],
            readers: &["Read"],
            editors: &["Edit", "MultiEdit", "Write", "NotebookEdit"],
            shells: &["Bash"],
            keeps_prompt_context: true,
            next: "`/hooks` shows the hooks.",
        },
        skills: ".claude/skills",
    },
    Client {
        name: "cursor",
        server: Server {
            file: ".cursor/mcp.json",
            folder: Some("${workspaceFolder}"),
            next: "Open this directory in Cursor, and turn the server on in its MCP settings.",
            ..SERVER
        },
        hooks: Hooks {
            file: ".cursor/hooks.json",
            layout: Layout::Cursor,
            timeout: 10,
            events: &[
                ("sessionStart", HookEventKind::Start),
                ("beforeSubmitPrompt", HookEventKind::Prompt),
                ("postToolUse", HookEventKind::AfterTool),
                ("preCompact", HookEventKind::Compaction),
            ],
            readers: &["Read"],
            editors: &["Write", "Edit", "StrReplace", "Delete"],
            shells: &["Shell"],
            keeps_prompt_context: false,
            next: "The hooks start with the next chat.",
        },
        skills: ".cursor/skills",
    },
    Client {
        name: "vscode",
        server: Server {
            file: ".vscode/mcp.json",
            key: "servers",
            folder: Some("${workspaceFolder}"),
            next: "Open this directory in VS Code, and trust the workspace. \"MCP: List Servers\" shows it.",
            ..SERVER
        },
        hooks: Hooks {
            file: ".github/hooks/git-ctx.json",
            layout: Layout::Flat,
            timeout: 10,
            events: &[
                ("SessionStart", HookEventKind::Start),
                ("SubagentStart", HookEventKind::Start),
                ("PostToolUse", HookEventKind::AfterTool),
                ("PreCompact", HookEventKind::Compaction),
            ],
            readers: &["read_file", "readFile"],
            editors: &[
                "create_file",
                "createFile",
                "editFiles",
                "replace_string_in_file",
                "multi_replace_string_in_file",
                "insert_edit_into_file",
                "apply_patch",
            ],
            shells: &["run_in_terminal"],
            keeps_prompt_context: false,
            next: "The hooks start with the next chat.",
        },
        skills: ".github/skills",
    },
    Client {
        name: "codex",
        server: Server {
            file: ".codex/config.toml",
            key: "mcp_servers",
            has_type: false,
            next: "Start Codex here and trust the project, or it ignores this file. `/mcp` shows the server.",
            ..SERVER
        },
        hooks: Hooks {
            file: ".codex/hooks.json",
            layout: Layout::Grouped,
            timeout: 10,
            events: &[
                ("SessionStart", HookEventKind::Start),
                ("SubagentStart", HookEventKind::Start),
                ("UserPromptSubmit", HookEventKind::Prompt),
                ("PostToolUse", HookEventKind::AfterTool),
            ],
            readers: &[],
            editors: &["apply_patch"],
            shells: &["Bash"],
            keeps_prompt_context: true,
            next: "Trust the hooks in `/hooks`, or it skips them.",
        },
        skills: ".agents/skills",
    },
    Client {
        name: "gemini",
        server: Server {
            file: ".gemini/settings.json",
            has_type: false,
            next: "Start Gemini CLI here and trust the directory. `/mcp` shows the server.",
            ..SERVER
        },
        hooks: Hooks {
            file: ".gemini/settings.json",
            layout: Layout::Grouped,
            timeout: 10_000,
            events: &[
                ("SessionStart", HookEventKind::Start),
                ("BeforeAgent", HookEventKind::Prompt),
                ("AfterTool", HookEventKind::AfterTool),
            ],
            readers: &["read_file", "read_many_files"],
            editors: &["replace", "write_file"],
            shells: &["run_shell_command"],
            keeps_prompt_context: false,
            next: "`/hooks` shows the hooks.",
        },
        // It reads `.gemini/skills` too, and would report a conflict with the copy for Codex.
        skills: ".agents/skills",
    },
];
