"""Asks `git ctx context` each task at its commit, and compares the packet with what the fix changed."""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

from tasks import (
    Task,
    Workspace,
    add_arguments,
    asked_elsewhere,
    in_parallel,
    read_tasks,
)

FIRST_LINES = 40
LONGEST_NAMED = 200
LEVELS = ("high", "medium", "low")


def measures(task: Task, packet: Any) -> dict[str, float]:
    """Each is 100 or 0, but for the size."""

    def has_change(path: str, first: int, last: int) -> bool:
        return any(first <= line <= last for line in task.lines.get(path, []))

    excerpts = packet["evidence"]
    spans = [(part["path"], part["start_line"], part["end_line"]) for part in excerpts]
    printed = [(path, line) for path, first, last in spans for line in range(first, last + 1)]
    is_shown = any(has_change(path, line, line) for path, line in printed)
    is_listed = any(
        has_change(symbol["path"], symbol["start_line"], symbol["end_line"])
        for symbol in packet["symbols"]
        if symbol["match"] == "query" and symbol["end_line"] - symbol["start_line"] + 1 < LONGEST_NAMED
    )
    paths = [file["path"] for file in packet["files"]]
    holds = {
        "shown": is_shown,
        # A further place is one line of evidence, which this leaves out.
        "in 2+ lines": any(has_change(*span) for span in spans if span[1] < span[2]),
        "named": is_shown or is_listed,
        "first": any(has_change(path, line, line) for path, line in printed[:FIRST_LINES]),
        "Acc@1": set(task.files) <= set(paths[:1]),
        "Acc@5": set(task.files) <= set(paths[:5]),
        "warns": bool(packet["warnings"]),
        "docs": bool(packet["docs"]),
        "mined": any(claim["origin"] == "mined" for claim in packet["code_knowledge"]),
    }
    holds |= {level: packet.get("confidence", {}).get("level") == level for level in LEVELS}
    size = sum(len(part["text"].encode()) for part in excerpts)
    return {name: 100.0 * value for name, value in holds.items()} | {"code KB": size / 1000}


def print_table(rows: dict[str, list[dict[str, float]]]) -> None:
    names = list(next(iter(rows.values()))[0])
    print(f"| | tasks | {' | '.join(names)} |\n|---|{'--:|' * (len(names) + 1)}")
    for label, results in sorted(rows.items()):
        means = " | ".join(f"{mean(result[name] for result in results):.1f}" for name in names)
        print(f"| {label} | {len(results)} | {means} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--held-out", type=Path, help="the folder in which fit.py left models for each repository")
    parser.add_argument("--save", type=Path, help="write the measures of each task to this file")
    arguments = parser.parse_args()
    tasks = read_tasks(arguments.tasks)
    workspace = Workspace(arguments.clones, arguments.workspace, arguments.binary)
    workspace.prepare(tasks)

    def ask(question: tuple[Task, str, str]) -> dict[str, float]:
        task, _, text = question
        models = arguments.held_out / task.repo if arguments.held_out else None
        return measures(task, workspace.ask(task, text, models=models))

    questions = [(task, wording, text) for task in tasks for wording, text in task.wordings().items()]
    for task, stranger in asked_elsewhere(tasks):
        questions += [(task, f"wrong repository, {wording}", text) for wording, text in stranger.wordings().items()]
    results = list(zip(questions, in_parallel(ask, questions), strict=True))
    rows = defaultdict(list)
    for (task, wording, _), result in results:
        rows[f"{wording}: all"].append(result)
        if wording in task.wordings():
            rows[f"{wording}: {task.set}"].append(result)
            for level in filter(result.get, LEVELS):
                rows[f"{wording}: {level} confidence"].append(result)
    print_table(rows)
    if arguments.save:
        lines = (json.dumps({"id": task.id, "repo": task.repo, "wording": wording} | result) for (task, wording, _), result in results)
        arguments.save.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
