"""Makes tasks from a repository's history: a commit's message, asked at its parent.

The answer is the source files, templates, styles and YAML that the commit edited. Tests, docs and new files are left out of it.
"""

import argparse
import json
import random
import re
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from subprocess import CalledProcessError

from tasks import Task, git

MOST_FILES = 5
MOST_LINES = 120
FEWEST_WORDS = 4
FIRST_COMMITS = 300
TOO_YOUNG = 30
SOURCE = re.compile(
    r"\.(py|[cm]?[jt]sx?|rs|go|java|kt|cs|c|h|cc|cpp|hpp|rb|php|swift|vue|svelte|html|s?css|less|sql|sh|proto|tpl|ya?ml)$"
)
ASIDE = re.compile(r"(^|/)(tests?|spec|docs?|examples?|benchmarks?|benches|deps|vendor)/|(^|/)test_|[._](test|spec)\.|Tests?\.")
# Nobody asks where these belong.
CHORE = re.compile(
    r"\b(bump|release|version|typos?|lint\w*|clippy|format\w*|style|revert|chore|docs?|comments?|docstrings?"
    r"|clean\w*|refactor\w*|renam\w*|pre-commit|warnings?|typing|type hints?|wip|review)\b",
    re.IGNORECASE,
)
HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? ", re.MULTILINE)
TRAILER = re.compile(r"^[A-Z]\w+(-\w+)+: .*$", re.MULTILINE)


def changed_lines(clone: Path, commit: str, path: str) -> list[int]:
    hunks = HUNK.findall(git(clone, "diff-tree", "--unified=0", commit, "--", path))
    return [int(first) + offset for first, count in hunks for offset in range(max(int(count or 1), 1))]


def task_of(clone: Path, repo: str, commit: str) -> Task | None:
    parent, _, message = git(clone, "log", "--max-count=1", "--format=%P%n%B", commit).partition("\n")
    message = TRAILER.sub("", message).strip()
    title = message.partition("\n")[0]
    if len(title.split()) < FEWEST_WORDS or CHORE.search(title):
        return None
    edited = git(clone, "diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "--diff-filter=M", commit).split("\0")
    files = [path for path in edited if SOURCE.search(path) and not ASIDE.search(path)]
    if not 1 <= len(files) <= MOST_FILES:
        return None
    try:
        lines = {path: changed_lines(clone, commit, path) for path in files}
    except CalledProcessError:
        # A partial clone lacks the blob, which git has said.
        return None
    if sum(map(len, lines.values())) > MOST_LINES:
        return None
    return Task(commit, "history", repo, parent, message, files, lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder with a clone at each OWNER/NAME")
    parser.add_argument("repos", nargs="+", metavar="OWNER/NAME")
    parser.add_argument("--count", type=int, default=100, help="the most tasks from a repository's latest commits")
    parser.add_argument("--latest", type=int, default=600, help="draw from so many commits")
    parser.add_argument("--young", type=int, default=40, help="so many more come from its first commits, when it was small")
    arguments = parser.parse_args()
    for repo in arguments.repos:
        clone = arguments.clones / repo
        commits = git(clone, "rev-list", "--no-merges", "--min-parents=1", "HEAD").split()
        latest, first = commits[: arguments.latest], commits[arguments.latest :][-FIRST_COMMITS:-TOO_YOUNG]
        for pool, count in ((latest, arguments.count), (first, arguments.young)):
            random.Random(1).shuffle(pool)
            for task in islice(filter(None, (task_of(clone, repo, commit) for commit in pool)), count):
                print(json.dumps(asdict(task)))


if __name__ == "__main__":
    main()
