"""Measures what other sources cost a task: how often its packet shows a changed line alone, and among strangers.

Each repository gets four others of the tasks' repositories as sources, drawn at random. Each task is then asked in its
own repository, there with `--all-sources`, and in the first stranger, which has the task's repository and the other
three as sources. With the tasks of only one family, its members are each other's strangers.
"""

import argparse
import json
import random
import subprocess
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

from tasks import Task, add_arguments, borrowing, git, in_parallel, read_tasks

STRANGERS = 4
HOME = "home"
Row = dict[str, float]


class Host:
    """A bare repository that borrows a clone's objects, and has some clones as its sources."""

    def __init__(self, binary: str, clone: Path, directory: Path, sources: dict[str, tuple[Path, str]]) -> None:
        self.binary, self.directory = binary, directory
        if not directory.exists():
            borrowing(clone, directory)
            for key, value in ("user.name", "Benchmark"), ("user.email", "b@example.com"), ("ctx.cacheSize", "8g"):
                git(directory, "config", key, value)
            for name, (folder, commit) in sources.items():
                self.run("source", "add", name, str(folder), "--at", commit)

    def run(self, *arguments: str, text: str = "") -> Any:
        command = [self.binary, "-C", str(self.directory), "--offline", "--format=json", *arguments]
        return json.loads(subprocess.check_output(command, input=text.encode()))


def measures(task: Task, packet: Any, source: str) -> Row:
    own = [part for part in packet["evidence"] if part["source"] == source]
    is_shown = any(part["start_line"] <= line <= part["end_line"] for part in own for line in task.lines.get(part["path"], []))
    own_bytes, all_bytes = (sum(len(part["text"]) for part in parts) for parts in (own, packet["evidence"]))
    return {"shown": 100.0 * is_shown, "text from its repository": 100 * own_bytes / max(all_bytes, 1)}


def ask_all(arguments: argparse.Namespace, tasks: list[Task], commits: dict[str, str]) -> list[tuple[str, Row]]:
    repo, clones = tasks[0].repo, arguments.clones
    drawn = random.Random(repo).sample(sorted(set(commits) - {repo}), min(STRANGERS, len(commits) - 1))
    strangers = [(name.replace("/", "-"), (clones / name, commits[name])) for name in drawn]
    folder = arguments.workspace / "among-sources" / repo
    own = Host(arguments.binary, clones / repo, folder / "own", dict(strangers))
    others = dict(strangers[1:]) | {HOME: (clones / repo, commits[repo])}
    stranger = Host(arguments.binary, clones / drawn[0], folder / "stranger", others)
    # Neighbouring commits share most of their index.
    order = git(clones / repo, "rev-list", "--no-walk", *{task.commit for task in tasks}).split()
    rows = []
    for task in sorted(tasks, key=lambda task: order.index(task.commit)):
        stranger.run("source", "update", HOME, "--at", task.commit)
        ways = {
            "alone": (own, "self", ["--at", task.commit]),
            "with strangers": (own, "self", ["--at", task.commit, "--all-sources"]),
            "alone, as a source": (stranger, HOME, ["--source", HOME]),
            "from a stranger": (stranger, HOME, ["--at", commits[drawn[0]], "--all-sources"]),
        }
        for wording, text in task.wordings().items():
            for way, (host, source, options) in ways.items():
                packet = host.run("context", "--task-file=-", *options, text=text)
                rows.append((f"{wording}, {way}", measures(task, packet, source)))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--every", type=int, default=1, help="ask only one of so many tasks")
    arguments = parser.parse_args()
    tasks = read_tasks(arguments.tasks)
    commits = {task.repo: task.commit for task in tasks}
    by_repository = defaultdict(list)
    for task in tasks[:: arguments.every]:
        by_repository[task.repo].append(task)
    groups = sorted(by_repository.values(), key=len, reverse=True)
    results = defaultdict(list)
    for rows in in_parallel(lambda group: ask_all(arguments, group, commits), groups):
        for label, row in rows:
            results[label].append(row)
    names = list(next(iter(results.values()))[0])
    print(f"| | tasks | {' | '.join(names)} |\n|---|{'--:|' * (len(names) + 1)}")
    for label, found in results.items():
        print(f"| {label} | {len(found)} | " + " | ".join(f"{mean(row[name] for row in found):.1f}" for name in names) + " |")


if __name__ == "__main__":
    main()
