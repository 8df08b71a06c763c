"""Compares each task's packet with as many bytes of `git grep`, for a pattern that was chosen with the task.

Each task also has a `pattern`. A match counts for grep if it is near a changed line, as its reader would open the file there.
"""

import argparse
import subprocess

from evaluate import measures
from tasks import Task, Workspace, add_arguments, read_tasks

BYTES = 10_000
NEAR_LINES = 10


def is_found_by_grep(workspace: Workspace, task: Task) -> bool:
    command = ["git", "-C", str(workspace.clones / task.repo), "grep", "-inIFz", "-e", task.pattern, task.commit]
    output = subprocess.run(command, capture_output=True, check=False).stdout.decode(errors="replace")
    matches = [line.split("\0") for line in output.replace(f"{task.commit}:", "")[:BYTES].split("\n")[:-1]]
    return any(abs(int(number) - line) <= NEAR_LINES for path, number, *_ in matches for line in task.lines.get(path, []))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    arguments = parser.parse_args()
    tasks = read_tasks(arguments.tasks)
    workspace = Workspace(arguments.clones, arguments.workspace, arguments.binary)
    workspace.prepare(tasks)
    print("| task | confidence | shown | named | first | pattern | grep |\n|---|---|---|---|---|---|---|")
    for task in tasks:
        packet = workspace.ask(task, task.task)
        holds = [bool(measures(task, packet)[name]) for name in ("shown", "named", "first")]
        cells = [task.task, packet.get("confidence", {}).get("level"), *holds, task.pattern, is_found_by_grep(workspace, task)]
        print(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
