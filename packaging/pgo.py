"""Makes a profile for profile-guided optimization: builds an instrumented program, and runs it on this repository.

maturin's own `--pgo` is not used, because Zig cannot link an instrumented program.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

TASKS = 40


def make_profile(root: Path, target: str, scratch: Path) -> Path:
    """The profile fits only a release build of the same sources for the same `--target`."""
    merge = [find_profdata(), "merge", "--output", str(scratch / "merged.profdata"), str(scratch / "raw")]
    build = ["cargo", "build", "--release", "--locked", f"--target={target}", "--message-format=json-render-diagnostics"]
    flags = {"CARGO_ENCODED_RUSTFLAGS": f"-Cprofile-generate={scratch / 'raw'}"}
    messages = subprocess.check_output(build, cwd=root, env=os.environ | flags, encoding="utf-8").splitlines()
    [program] = filter(None, (json.loads(message).get("executable") for message in messages))
    subprocess.run(["git", "clone", "--quiet", "--", root, scratch / "clone"], check=True)
    train(program, scratch / "clone")
    subprocess.run(merge, check=True)
    return scratch / "merged.profdata"


def find_profdata() -> str:
    libraries = Path(subprocess.check_output(["rustc", "--print", "target-libdir"], text=True).strip())
    found = shutil.which("llvm-profdata", path=os.pathsep.join([str(libraries.with_name("bin")), os.environ["PATH"]]))
    return found or sys.exit("--pgo needs llvm-profdata. Install it with `rustup component add llvm-tools`.")


def train(program: str, clone: Path) -> None:
    """The tasks are the subjects of the latest commits."""

    def run(program: str, *arguments: str) -> str:
        return subprocess.check_output([program, "-C", clone, *arguments], encoding="utf-8")

    run(program, "index")
    for commit in run("git", "log", "--no-merges", f"--max-count={TASKS}", "--format=%H %s").splitlines():
        revision, _, task = commit.partition(" ")
        run(program, "context", f"--task={task}")
        run(program, "context", f"--task={task}", "--worktree")
        packet = json.loads(run(program, "context", f"--task={task}", f"--at={revision}", "--format=json"))
        for symbol in packet["symbols"][:1]:
            for command in ["symbols", "get"], ["change-impact", "--depth=3"], ["tests", "for-symbol"]:
                run(program, *command, f"--at={revision}", "--", symbol["id"])
