"""What an analyser says about call sites. Each reader prints one site a line, as JSON."""

import json
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypedDict

Kind = Literal["definition", "value", "outside", "constructor", "overridden"]


class Target(TypedDict):
    """A `definition` is what a caller can be listed for. A `value` is a parameter, a local or plain data.

    A construction has its class as the `definition`, and may have the `constructor` that it runs beside that. A traced
    run knows only the method that ran, and adds those that it overrides as `overridden`.
    """

    kind: Kind
    path: str
    line: int
    name: str


class Site(TypedDict):
    """The line is that of the called name. Without targets, the analyser did not resolve it."""

    path: str
    line: int
    name: str
    targets: list[Target]


OUTSIDE = Target(kind="outside", path="", line=0, name="")


def write(sites: Iterable[Site]) -> None:
    for site in sites:
        sys.stdout.write(json.dumps(site) + "\n")


def tracked_files(repository: Path, *pathspecs: str) -> list[str]:
    listed = subprocess.check_output(["git", "-C", repository, "ls-files", "-z", "--", *pathspecs], text=True)
    return listed.split("\0")[:-1]


@cache
def lines_of(file: Path) -> list[str]:
    return file.read_text(encoding="utf-8", errors="replace").split("\n")


class Checkout:
    """Turns an analyser's file names into paths. What is generated or installed is outside, wherever it lies."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.tracked = {self.root / path: path for path in tracked_files(self.root, "*")}
        self.paths: dict[str, str | None] = {}

    def path(self, file: str) -> str | None:
        if file not in self.paths:
            self.paths[file] = self.tracked.get((self.root / file).resolve())
        return self.paths[file]

    def files(self, suffix: str, pathspecs: list[str]) -> list[str]:
        return [str(self.root / path) for path in tracked_files(self.root, *pathspecs) if path.endswith(suffix)]

    def target(self, kind: Kind, file: str, line: int, name: str) -> Target:
        path = self.path(file)
        return Target(kind=kind, path=path, line=line, name=name) if path else OUTSIDE

    def text(self, path: str, line: int) -> str:
        lines = lines_of(self.root / path)
        return lines[line - 1] if 0 < line <= len(lines) else ""


def ask(repository: Path, *arguments: str) -> Any:
    """Runs the `git-ctx` that is on PATH."""
    command = ["git-ctx", "-C", str(repository), "--offline", "--format=json", *arguments]
    return json.loads(subprocess.check_output(command))
