"""What an analyser says about call sites. Each reader prints one site a line, as JSON."""

import json
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, TypedDict


class Target(TypedDict):
    """A `definition` is what a caller can be listed for. A `value` is a parameter, a local or plain data."""

    kind: Literal["definition", "value", "outside"]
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


def tracked_files(repository: Path, pattern: str) -> list[str]:
    listed = subprocess.check_output(["git", "-C", repository, "ls-files", "-z", "--", pattern], text=True)
    return listed.split("\0")[:-1]


def ask(repository: Path, *arguments: str) -> Any:
    """Runs the `git-ctx` that is on PATH."""
    command = ["git-ctx", "-C", str(repository), "--offline", "--format=json", *arguments]
    return json.loads(subprocess.check_output(command))
