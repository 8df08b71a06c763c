"""Reads tasks, and asks them of `git ctx` at their commits.

A task is a line of JSON: `id`, `set`, `repo` (as `owner/name`), `commit`, `task`, the `files` that its fix changed,
and the changed `lines` of each file at `commit`. An insertion counts as the line above it.
"""

import argparse
import json
import os
import random
import re
import subprocess
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

NO_TITLE = re.compile(r"\W*(title)?\W*", re.IGNORECASE)

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Task:
    id: str
    set: str
    repo: str
    commit: str
    task: str
    files: list[str]
    lines: dict[str, list[int]]
    # Only for beside_grep.py.
    pattern: str = ""

    def wordings(self) -> dict[str, str]:
        titles = (line for line in self.task.split("\n") if not NO_TITLE.fullmatch(line))
        title = {"title": next(titles, self.task)}
        # The message of a commit is mostly its title alone.
        return title if self.set == "history" else {"full": self.task} | title


def read_tasks(paths: Iterable[Path]) -> list[Task]:
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").split("\n") if line.strip())
    return [Task(**json.loads(line)) for line in lines]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tasks", type=Path, nargs="+")
    parser.add_argument("--clones", type=Path, required=True, help="a folder with a clone at each OWNER/NAME; it may be bare")
    parser.add_argument("--workspace", type=Path, required=True, help="a folder that keeps the index of each commit")
    parser.add_argument("--binary", default="git-ctx")


def asked_elsewhere(tasks: list[Task], seed: int = 1) -> list[tuple[Task, Task]]:
    """Pairs every other task, for its commit, with a task of another repository, for its text."""
    chance = random.Random(seed)
    strangers = {repo: [task for task in tasks if task.repo != repo] for repo in {task.repo for task in tasks}}
    return [(task, chance.choice(strangers[task.repo])) for task in tasks[::2] if strangers[task.repo]]


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield from pool.map(work, items)


@dataclass(frozen=True)
class Workspace:
    """Gives each commit a git directory of its own, which borrows the clone's objects and keeps that commit's index.

    One cache holds few commits, so a second pass over the tasks would otherwise index them all again.
    """

    clones: Path
    folder: Path
    binary: str

    def prepare(self, tasks: list[Task]) -> None:
        by_repository = groupby(sorted(tasks, key=lambda task: task.repo), lambda task: task.repo)
        groups = sorted((list(group) for _, group in by_repository), key=len, reverse=True)
        list(in_parallel(self.index_in_order, groups))

    def ask(self, task: Task, text: str, models: Path | None = None, dump: Path | None = None) -> Any:
        command = [self.binary, "-C", str(self.directory(task)), "--offline", "--format=json", "context"]
        environment = os.environ | {name: str(path) for name, path in (("CTX_MODELS", models), ("CTX_DUMP", dump)) if path}
        command += ["--at", task.commit, "--task-file=-"]
        return json.loads(subprocess.check_output(command, input=text.encode(), env=environment))

    def directory(self, task: Task) -> Path:
        return self.folder / task.repo / task.commit

    def index_in_order(self, tasks: list[Task]) -> None:
        """Neighbouring commits share most of their index, so they are indexed in one cache and then linked."""
        new = {task.commit: task for task in tasks if not self.directory(task).exists()}
        if not new:
            return
        clone = self.clones / tasks[0].repo
        shared = borrowing(clone, self.folder / tasks[0].repo / "shared")
        for commit in git(clone, "rev-list", "--no-walk", "--reverse", *new).split():
            subprocess.run([self.binary, "-C", shared, "index", "--at", commit], check=True, capture_output=True)
            tree = git(clone, "rev-parse", f"{commit}^{{tree}}").strip()
            cache = borrowing(clone, self.directory(new[commit])) / "ctx" / "cache"
            cache.mkdir(parents=True)
            for layer in (shared / "ctx" / "cache").iterdir():
                if layer.suffix in (".base", ".history") or layer.name.startswith(tree):
                    os.link(layer, cache / layer.name)


def git(repository: Path, *arguments: str) -> str:
    command = ["git", "--literal-pathspecs", "-C", str(repository), *arguments]
    return subprocess.check_output(command, text=True, errors="replace")


def borrowing(clone: Path, directory: Path) -> Path:
    subprocess.run(["git", "init", "--quiet", "--bare", "--template=", directory], check=True)
    objects = git(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (directory / "objects" / "info" / "alternates").write_text(objects)
    return directory
