"""Gives the precision of `git ctx unused` at each confidence, from labelled samples.

A label is a line of JSON: `repo` (as `owner/name`), `commit`, the symbol's `id`, and whether it `is_unused`: whether
nothing in the repository, and no framework or runtime, uses it. `why` may say what does. The sample is the first symbols
of each confidence in the order of their ids' hashes. One that has no label is printed with the lines that have its name.
"""

import argparse
import hashlib
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

SAMPLES = {"high": 20, "medium": 15, "low": 10}
SHOWN_LINES = 6


def print_to_label(clone: Path, commit: str, symbol: Any) -> None:
    search = ["git", "-C", str(clone), "grep", "-nIwF", "-e", symbol["name"], commit]
    lines = subprocess.run(search, capture_output=True, text=True, errors="replace", check=False).stdout.splitlines()
    print(f"{symbol['id']} ({symbol['confidence']}, {len(lines)} lines)", *(caveat["detail"] for caveat in symbol["caveats"]), sep="; ")
    for line in lines[:SHOWN_LINES]:
        print("    " + " ".join(line.removeprefix(f"{commit}:").split())[:200])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--clones", type=Path, required=True, help="a folder with a clone at each OWNER/NAME")
    parser.add_argument("--binary", default="git-ctx")
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in arguments.labels.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    labels = {(row["repo"], row["id"]): row["is_unused"] for row in rows}

    table, unlabelled = [], 0
    for repo, commit in dict.fromkeys((row["repo"], row["commit"]) for row in rows):
        clone = arguments.clones / repo
        command = [arguments.binary, "-C", str(clone), "unused", f"--at={commit}", "--limit=1000000", "--format=json"]
        symbols = json.loads(subprocess.check_output(command))["symbols"]
        symbols.sort(key=lambda symbol: hashlib.sha256(symbol["id"].encode()).digest())
        cells = []
        for confidence, size in SAMPLES.items():
            listed = [symbol for symbol in symbols if symbol["confidence"] == confidence]
            sample = listed[:size]
            for symbol in sample:
                if (repo, symbol["id"]) not in labels:
                    print_to_label(clone, commit, symbol)
                    unlabelled += 1
            right = sum(labels.get((repo, symbol["id"]), False) for symbol in sample)
            cells.append(f"{right} of {len(sample)} ({len(listed)} listed)")
        table.append(f"| {repo} | {' | '.join(cells)} |")
    if unlabelled:
        sys.exit(f"{unlabelled} symbols of the sample have no label")
    print(f"| Repository | {' | '.join(SAMPLES)} |\n|---|--:|--:|--:|", *table, sep="\n")


if __name__ == "__main__":
    main()
