"""Installs packages into a scratch directory, and uses each as a new user would, with no Rust on PATH.

    python3 packaging/try_installed.py dist                    # the wheel, the npm packages and the archive there
    python3 packaging/try_installed.py --bin ~/.cargo/bin      # a program that is installed already

Each must answer `context`, stop a push with the pre-push hook, answer an agent hook, and serve `web`.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
import venv
from collections.abc import Iterator
from pathlib import Path

SHOP = Path(__file__).resolve().parent.parent / "fixtures" / "shop"
IS_WINDOWS = sys.platform == "win32"
CLAIM = "Never tried more than three times"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("packages", type=Path, nargs="?")
    source.add_argument("--bin", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        installed = [("installed", arguments.bin)] if arguments.bin else install(arguments.packages.resolve(), scratch)
        for kind, folder in installed:
            use(folder.resolve(), scratch / f"using {kind}")
            print(f"{kind}: ok", flush=True)


def install(packages: Path, scratch: Path) -> Iterator[tuple[str, Path]]:
    """Yields the name of each way to install, and the directory in which that puts the command."""
    environment = {**os.environ, "PATH": path_without_rust()}
    for wheel in packages.glob("*.whl"):
        venv.create(scratch / "wheel", with_pip=True)
        scripts = scratch / "wheel" / ("Scripts" if IS_WINDOWS else "bin")
        subprocess.run([scripts / "pip", "install", "--quiet", "--no-index", wheel], env=environment, check=True)
        yield "wheel", scripts
    npm = shutil.which("npm") or sys.exit("npm is not on PATH.")
    # Without its install script, the package runs the program through the launcher.
    for kind, scripts_flag in [("npm", "--no-ignore-scripts"), ("npm launcher", "--ignore-scripts")]:
        options = ["--global", "--offline", "--silent", scripts_flag, f"--prefix={scratch / kind}"]
        subprocess.run([npm, "install", *options, *packages.glob("*.tgz")], env=environment, check=True)
        yield kind, scratch / kind / ("" if IS_WINDOWS else "bin")
    [archive] = packages.glob("*.tar.gz")
    with tarfile.open(archive) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)
        files.extractall(scratch / "archive")
    yield "archive", scratch / "archive"


def path_without_rust() -> str:
    folders = os.environ["PATH"].split(os.pathsep)
    others = ["cargo", "rustc", "git-ctx"]
    return os.pathsep.join(one for one in folders if not any(shutil.which(other, path=one) for other in others))


def use(folder: Path, home: Path) -> None:
    clone = Path(shutil.copytree(SHOP, home / "shop"))
    environment = {**os.environ, "PATH": f"{folder}{os.pathsep}{path_without_rust()}", "HOME": str(home)}

    def git(*arguments: str, given: str = "", code: int = 0) -> str:
        done = subprocess.run(
            ["git", *arguments], cwd=clone, env=environment, input=given, capture_output=True, encoding="utf-8", check=False
        )
        expect(done.returncode == code, f"git {' '.join(arguments)} exited with {done.returncode}: {done.stderr}")
        return done.stdout + done.stderr

    git("init", "--initial-branch=main")
    git("config", "user.name", "Trial")
    git("config", "user.email", "trial@example.com")
    git("add", "--all")
    git("commit", "--message=Open the shop")
    git("clone", "--bare", ".", "../team.git")
    git("remote", "add", "origin", "../team.git")

    packet = git("ctx", "context", "allow admins to retry failed payouts")
    expect("shop/payouts.py#Payout.retry" in packet, packet)
    git("ctx", "no-such-command", code=2)

    git("ctx", "claim", "add", CLAIM, "--on", "Payout.retry", "--quote", "self.attempts < MAX_ATTEMPTS")
    git("ctx", "agent", "install", "claude")
    read = {"session_id": "1", "hook_event_name": "PostToolUse", "tool_name": "Read", "cwd": str(clone)}
    event = json.dumps({**read, "tool_input": {"file_path": str(clone / "shop" / "payouts.py")}})
    reply = git("ctx", "agent", "hook", "claude", given=event)
    expect(CLAIM in reply, reply)

    git("ctx", "hook", "install", "--strict")
    code = clone / "shop" / "payouts.py"
    code.write_bytes(code.read_bytes().replace(b"attempts < MAX", b"attempts <= MAX"))
    git("commit", "--all", "--message=Try once more")
    refusal = git("push", "origin", "main", code=1)
    expect(CLAIM in refusal, refusal)

    command = [shutil.which("git-ctx", path=str(folder)) or "git-ctx", "web", "--no-open", "--port=0"]
    output = subprocess.PIPE
    with subprocess.Popen(command, cwd=clone, env=environment, stdout=output, stderr=subprocess.STDOUT, text=True) as web:
        try:
            urls = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in web.stdout or [])
            url = next(found[0] for found in urls if found)
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            page = direct.open(f"{url}/code?path=shop/payouts.py", timeout=60).read().decode()
            expect(CLAIM in page, page)
        finally:
            web.terminate()


def expect(holds: bool, seen: str) -> None:
    if not holds:
        sys.exit(f"This is not what was expected:\n{seen}")


if __name__ == "__main__":
    main()
