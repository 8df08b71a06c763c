"""Counts how often the rule file nearest to the code that a commit edits is in the packet for that commit's subject.

It takes the newest commits that edit one to five files, one of them below an `AGENTS.md` or `CLAUDE.md` that is not at
the root, and asks at the parent of each.
"""

import argparse
import subprocess
from collections import Counter
from pathlib import Path, PurePosixPath

NAMES = ("AGENTS.md", "CLAUDE.md")
MAX_FILES = 5


def nearest_rules(file: str, tree: set[str]) -> set[str]:
    for folder in PurePosixPath(file).parents[:-1]:
        if found := {str(folder / name) for name in NAMES} & tree:
            return found
    return set()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--binary", default="git-ctx")
    arguments = parser.parse_args()

    def run(program: str, *words: str) -> str:
        return subprocess.check_output([program, "-C", arguments.clone, *words], text=True, errors="replace")

    counts: Counter[str] = Counter()
    for line in run("git", "log", "--first-parent", "--no-merges", "--min-parents=1", "--max-count=1000", "--format=%H %s").splitlines():
        commit, _, subject = line.partition(" ")
        edited = run("git", "diff-tree", "-r", "-z", "--name-only", "--diff-filter=M", f"{commit}~", commit).split("\0")[:-1]
        tree = set(run("git", "ls-tree", "-r", "-z", "--name-only", f"{commit}~").split("\0"))
        rules = {file: nearest_rules(file, tree) for file in edited if not file.endswith(".md")}
        if len(edited) > MAX_FILES or not any(rules.values()):
            continue
        packet = run(arguments.binary, "context", f"--task={subject}", f"--at={commit}~", "--offline")
        headings = "\n".join(line for line in packet.splitlines() if line.startswith("## "))
        cited = {file for file, own in rules.items() if any(f"`{path}" in packet for path in own)}
        shown = {file for file, own in rules.items() if own and f"`{file}" in headings}
        counts.update(trials=1, cited=bool(cited), shown=bool(shown), both=bool(cited & shown))
        if counts["trials"] == arguments.trials:
            break
    print(f"The rule file is in {counts['cited']} of {counts['trials']} packets,", end=" ")
    print(f"and in {counts['both']} of the {counts['shown']} that have an excerpt of a file that it covers and the commit edits.")


if __name__ == "__main__":
    main()
