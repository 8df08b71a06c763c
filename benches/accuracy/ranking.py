"""Asks `git ctx context` each task at its commit, and compares the packet with what the fix changed.

A task is a line of JSON with `set`, `repo`, `commit`, `task` and `files`, and perhaps the changed `lines` of each file.
"""

import argparse
import json
import statistics
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

CUTS = (1, 5, 10)


def clone_of(folder: Path, repository: str) -> Path:
    """`owner/name` may lie at that path, or at `owner+name` or `name`."""
    for name in (repository, repository.replace("/", "+"), repository.rpartition("/")[2]):
        if (folder / name).is_dir():
            return folder / name
    raise SystemExit(f"{folder} has no clone of {repository}")


def in_order(folder: Path, tasks: list[Any]) -> list[Any]:
    """Neighbouring commits share most of their index."""

    def place(task: Any) -> tuple[str, int]:
        show = ["git", "-C", str(clone_of(folder, task["repo"])), "show", "--no-patch", "--format=%ct", task["commit"]]
        return task["repo"], int(subprocess.check_output(show))

    return sorted(tasks, key=place)


def packet(clone: Path, commit: str, text: str) -> Any:
    command = ["git-ctx", "-C", str(clone), "--offline", "--format=json", "context", "--at", commit, "--task-file=-"]
    return json.loads(subprocess.check_output(command, input=text.encode()))


def measures(task: Any, answer: Any) -> dict[str, float]:
    paths = [file["path"] for file in answer["files"]]
    ranks = [paths.index(path) + 1 if path in paths else len(paths) + max(CUTS) for path in task["files"]]
    found = {f"Acc@{cut}": 100.0 * (max(ranks) <= cut) for cut in CUTS}
    found["MRR"] = 100 / min(ranks) if min(ranks) <= len(paths) else 0
    if "lines" in task:
        found["Overlap"] = 100.0 * any(
            first <= shown["end_line"] and shown["start_line"] <= last
            for shown in answer["evidence"]
            for first, last in task["lines"].get(shown["path"], [])
        )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=argparse.FileType(encoding="utf-8"))
    parser.add_argument("clones", type=Path, help="a folder of clones, which may be bare")
    arguments = parser.parse_args()
    results: defaultdict[tuple[str, str], list[dict[str, float]]] = defaultdict(list)
    for task in in_order(arguments.clones, [json.loads(line) for line in arguments.tasks if line.strip()]):
        for part, text in (("full text", task["task"]), ("first line", task["task"].strip().partition("\n")[0])):
            answer = packet(clone_of(arguments.clones, task["repo"]), task["commit"], text)
            results[task["set"], part].append(measures(task, answer))
    for (name, part), rows in sorted(results.items()):
        means = "  ".join(f"{key} {statistics.mean(row.get(key, 0) for row in rows):.1f}" for key in rows[0])
        print(f"{name}, {part}, {len(rows)} tasks:  {means}")


if __name__ == "__main__":
    main()
