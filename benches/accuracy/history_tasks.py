"""Makes tasks for ranking.py from a repository's history: a commit's message, asked at its parent.

The answer is the source files that the commit edited. Tests, docs and new files are left out of it.
"""

import argparse
import json
import random
import re
import subprocess
from pathlib import Path

MOST_FILES = 5
FEWEST_WORDS = 4
SOURCE = re.compile(r"\.(py|[cm]?[jt]sx?|rs|go|java|kt|cs|c|h|cc|cpp|hpp|rb|php|swift|vue|svelte)$")
ASIDE = re.compile(r"(^|/)(tests?|spec|docs?|examples?|benchmarks?|benches|deps|vendor)/|(^|/)test_|[._](test|spec)\.|Tests?\.")
HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? ", re.MULTILINE)
TRAILER = re.compile(r"^[A-Z]\w+(-\w+)+: .*$", re.MULTILINE)


def git(repository: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", "--literal-pathspecs", "-C", repository, *arguments], text=True, errors="replace")


def changed_lines(repository: Path, commit: str, path: str) -> list[list[int]]:
    """In the parent's text. An insertion counts as the line before it."""
    hunks = HUNK.findall(git(repository, "diff-tree", "--unified=0", commit, "--", path))
    return [[int(first), int(first) + max(int(count or 1), 1) - 1] for first, count in hunks]


def task_of(repository: Path, commit: str) -> dict[str, object] | None:
    edited = git(repository, "diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "--diff-filter=M", commit).split("\0")
    files = [path for path in edited if SOURCE.search(path) and not ASIDE.search(path)]
    parent, _, message = git(repository, "show", "--no-patch", "--format=%P%n%B", commit).partition("\n")
    if not 1 <= len(files) <= MOST_FILES or len(message.partition("\n")[0].split()) < FEWEST_WORDS:
        return None
    lines = {path: changed_lines(repository, commit, path) for path in files}
    name, text = repository.name, TRAILER.sub("", message).strip()
    return {"id": commit, "set": name, "repo": name, "commit": parent, "task": text, "files": files, "lines": lines}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--latest", type=int, default=1000, help="draw from so many commits")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    repository = arguments.repository.resolve()
    commits = git(repository, "rev-list", "--no-merges", "--min-parents=1", f"--max-count={arguments.latest}", "HEAD").split()
    random.Random(arguments.seed).shuffle(commits)
    tasks = filter(None, (task_of(repository, commit) for commit in commits))
    for _, task in zip(range(arguments.count), tasks, strict=False):
        print(json.dumps(task))


if __name__ == "__main__":
    main()
