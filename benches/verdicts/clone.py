"""A scratch clone in which claims are added and judged."""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Benchmark"), ("EMAIL", "benchmark@example.com"))
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--clones", type=Path, required=True, help="a folder with a clone at each OWNER/NAME; it may be bare")
    parser.add_argument("--binary", default="git-ctx")
    parser.add_argument("--freshness", action="store_true", help="flag every stale claim, whatever its verdict, as a baseline")
    parser.add_argument("--verbose", action="store_true", help="also print each claim that was judged wrongly")


@dataclass(frozen=True)
class Clone:
    directory: Path
    binary: str

    def git(self, *arguments: str) -> str:
        return subprocess.check_output(["git", "-C", self.directory, *arguments], text=True, errors="replace")

    def ctx(self, *arguments: str, stdin: str = "") -> Any:
        """Raises CalledProcessError if the command fails."""
        command = [self.binary, "-C", str(self.directory), "--offline", "--format=json", *arguments]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=True, env=os.environ | IDENTITY)
        return json.loads(done.stdout)

    def add(self, text: str, anchor: str, quote: str | None, commit: str) -> str:
        quoting = [] if quote is None else [f"--quote={quote}"]
        answer = self.ctx("claim", "add", f"--on={anchor}", f"--at={commit}", "--allow-secrets", *quoting, "--", text)
        return str(answer["claim"]["id"])


@contextmanager
def scratch_clone(origin: Path, binary: str) -> Iterator[Clone]:
    """It borrows the objects of `origin`, and leaves that as it is."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "--quiet", "--bare", "--shared", origin, folder], check=True)
        yield Clone(Path(folder), binary)


def quote_of(clone: Clone, row: Any, commit: str) -> str | None:
    if not row.get("quote_lines"):
        return str(row["quote"]) if row.get("quote") else None
    first, last = row["quote_lines"]
    path = re.split("[#:]", row["anchor"])[0]
    lines = clone.git("cat-file", "blob", f"{commit}:{path}").split("\n")
    return "\n".join(lines[first - 1 : last])


def is_flagged(claim: Any, by_freshness: bool) -> bool:
    return claim["freshness"] in ("changed", "gone") if by_freshness else claim["verdict"] in ("recheck", "violated")


def explained(claim: Any) -> str:
    doubts = (f"{doubt['cause']} at {doubt['path']}:{doubt['line']}\n{doubt['diff']}" for doubt in claim.get("doubts", []))
    return "".join(doubts).rstrip() or str(claim["verdict"])
