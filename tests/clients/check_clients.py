"""Runs the real Claude Code, Codex and Gemini CLI against a scripted model, and checks what reaches that model.

Usage: check_clients.py GIT_CTX FOLDER_OF_PROGRAMS [CLIENT...]

Each runs in a scratch home, with a cleared environment, a dummy key, and telemetry and updates off. The model's server is
also its proxy, so that whatever else it asks for stays on loopback and is refused. The model reads a file, renames a
method in it, and calls a tool of the MCP server.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from model_server import Call, ModelServer

SHOP = Path(__file__).parents[2] / "fixtures" / "shop"
FILE = "shop/payouts.py"
CLAIM = "The bank locks the account after three tries"
WITHHELD = "Nobody has approved these words"
PROMPT = "who calls Cart.total"
OLD, NEW = "def retry(self)", "def try_again(self)"


@dataclass
class Launch:
    arguments: list[str]
    variables: dict[str, str]
    # By their paths in the home folder.
    settings: dict[str, str]


def claude_script(file: str) -> list[Call]:
    edit = {"file_path": file, "old_string": OLD, "new_string": NEW}
    return [Call("Read", {"file_path": file}), Call("Edit", edit), Call("mcp__git-ctx__map", {"path": FILE})]


def claude_launch(url: str, _: Path) -> Launch:
    off = ["DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING", "DISABLE_AUTOUPDATER", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"]
    return Launch(
        ["--print", PROMPT, "--allowedTools", "Read,Edit,mcp__git-ctx"],
        {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy"} | dict.fromkeys(off, "1"),
        {".claude/settings.json": json.dumps({"enabledMcpjsonServers": ["git-ctx"]})},
    )


def codex_script(_: str) -> list[Call]:
    patch = f"*** Begin Patch\n*** Update File: {FILE}\n@@\n-    {OLD} -> None:\n+    {NEW} -> None:\n*** End Patch\n"
    read = Call("exec_command", {"cmd": f"sed -n '1,80p' {FILE}"})
    return [read, Call("apply_patch", patch), Call("map", {"path": FILE}, "mcp__git_ctx")]


def codex_launch(url: str, repository: Path) -> Launch:
    settings = f"""
model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features.plugins = false
model_providers.scripted = {{ name = "scripted", base_url = "{url}/v1", env_key = "DUMMY_KEY" }}
projects.{json.dumps(str(repository))}.trust_level = "trusted"
"""
    # A person trusts hooks in `/hooks`. This flag is how a script does, and the only hooks here are those just installed.
    arguments = ["exec", "--dangerously-bypass-hook-trust", "--sandbox", "workspace-write", PROMPT]
    return Launch(arguments, {"DUMMY_KEY": "dummy"}, {".codex/config.toml": settings})


def gemini_script(file: str) -> list[Call]:
    edit = {"file_path": file, "instruction": "Rename it", "old_string": OLD, "new_string": NEW}
    return [Call("read_file", {"file_path": FILE}), Call("replace", edit), Call("mcp_git-ctx_map", {"path": FILE})]


def gemini_launch(url: str, repository: Path) -> Launch:
    settings = {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "tools": {"allowed": ["mcp_git-ctx_map"]},
    }
    return Launch(
        ["--model", "gemini-2.5-flash", "--approval-mode", "auto_edit", "--prompt", PROMPT],
        {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "dummy"},
        {
            ".gemini/settings.json": json.dumps(settings),
            ".gemini/trustedFolders.json": json.dumps({str(repository): "TRUST_FOLDER"}),
        },
    )


CLIENTS: dict[str, tuple[Callable[[str], list[Call]], Callable[[str, Path], Launch]]] = {
    "claude": (claude_script, claude_launch),
    "codex": (codex_script, codex_launch),
    "gemini": (gemini_script, gemini_launch),
}


def set_up(client: str, repository: Path, variables: dict[str, str]) -> None:
    shutil.copytree(SHOP, repository)
    for command in [
        ["init", "--quiet"],
        ["add", "--all"],
        ["commit", "--quiet", "--message=Open the shop"],
        ["ctx", "claim", "add", CLAIM, "--on=Payout.retry"],
        ["ctx", "claim", "add", WITHHELD, "--on=Payout.retry", "--kind=invariant"],
        ["ctx", "agent", "install", client],
        ["ctx", "index"],
    ]:
        subprocess.run(["git", *command], cwd=repository, env=variables, check=True, stdin=subprocess.DEVNULL, capture_output=True)


def converse(client: str, git_ctx: Path, programs: Path, scratch: Path) -> tuple[list[str], str]:
    """Gives the requests that the model got, and what the client printed."""
    home, repository = scratch / "home", scratch / "shop"
    tools = [Path(shutil.which(tool) or tool).parent for tool in ["git", "node", "sh"]]
    variables = {"HOME": str(home), "PATH": ":".join(map(str, [git_ctx.parent, *tools])), "GIT_CONFIG_NOSYSTEM": "1"}
    for role in ["AUTHOR", "COMMITTER"]:
        variables |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.com"}
    set_up(client, repository, variables)

    script, launcher = CLIENTS[client]
    with ModelServer(script(str(repository / FILE))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        launch = launcher(server.url, repository)
        for path, text in launch.settings.items():
            (home / path).parent.mkdir(parents=True, exist_ok=True)
            (home / path).write_text(text)
        variables |= launch.variables | {"HTTPS_PROXY": server.url, "HTTP_PROXY": server.url, "NO_PROXY": "127.0.0.1"}
        command = [str(programs / client), *launch.arguments]
        done = subprocess.run(
            command, cwd=repository, env=variables, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=180, check=False
        )
        server.shutdown()
    return server.requests, done.stdout + done.stderr


def findings(requests: list[str]) -> dict[str, bool]:
    start, after_read, after_edit, after_tool = (requests + [""] * 4)[:4]
    return {
        "the greeting comes at the start": "git ctx has indexed this repository" in start,
        "the prompt gets a packet": "git ctx found this for the prompt" in start,
        "the claim comes with the file that was read": CLAIM not in start and CLAIM in after_read,
        "the edit's dangling caller is reported": "still uses what the edit removed" in after_edit,
        "so is the command that tests it": "pytest tests/test_payouts.py::" in after_edit,
        "the MCP tool sees the edit": "Outline of" in after_tool and f"`{NEW}" in after_tool,
        "the withheld claim never comes": all(WITHHELD not in request for request in requests),
    }


def main() -> int:
    git_ctx, programs = (Path(argument).absolute() for argument in sys.argv[1:3])
    failures = 0
    for client in sys.argv[3:] or CLIENTS:
        with tempfile.TemporaryDirectory() as scratch:
            requests, printed = converse(client, git_ctx, programs, Path(scratch).resolve())
        found = findings(requests)
        for finding, holds in found.items():
            print(f"{client}: {finding}: {'ok' if holds else 'FAILED'}")
        if not all(found.values()):
            failures += 1
            print(printed, requests[-1][-3000:] if requests else "The model got no request.", sep="\n")
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main())
