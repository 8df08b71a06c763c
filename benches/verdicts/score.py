"""Scores the verdicts on a file of claims: how many of the true ones are flagged, and how many of the false ones.

A claim is a line of JSON: `id`, `repo` (as `owner/name`), `anchor`, `text`, `quote`, the commit `base` that it was
written at, a commit `later`, and whether it still `holds` there. In place of the quote, `quote_lines` may give its
first and last line.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from clone import Clone, add_arguments, explained, is_flagged, quote_of, scratch_clone

WAYS = ("with quotes", "without quotes")
TEXTS = ("repo", "anchor", "text", "base", "later")


def read_claims(path: Path) -> Iterator[Any]:
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), start=1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except json.JSONDecodeError as error:
            sys.exit(f"{path}:{number}: the line is not JSON: {error.msg}")
        if not isinstance(row, dict) or not all(isinstance(row.get(key), str) and row[key] for key in TEXTS):
            sys.exit(f"{path}:{number}: a claim needs text in each of {', '.join(TEXTS)}")
        if not isinstance(row.get("holds"), bool):
            sys.exit(f"{path}:{number}: `holds` must be true or false")
        if not all(isinstance(end, int) for end in row.get("quote_lines") or []):
            sys.exit(f"{path}:{number}: `quote_lines` must be whole numbers")
        yield row


def judged(clone: Clone, rows: list[Any], way: str) -> list[Any]:
    """The claim of each row, as it stands at the row's later commit."""
    quotes = [quote_of(clone, row, row["base"]) if way == WAYS[0] else None for row in rows]
    ids = [clone.add(row["text"], row["anchor"], quote, row["base"]) for row, quote in zip(rows, quotes, strict=True)]
    listed = {
        later: {claim["id"]: claim for claim in clone.ctx("claim", "list", "--limit=1000000", f"--at={later}")["claims"]}
        for later in {row["later"] for row in rows}
    }
    return [listed[row["later"]][claim_id] for row, claim_id in zip(rows, ids, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path)
    add_arguments(parser)
    arguments = parser.parse_args()
    rows = sorted(read_claims(arguments.claims), key=lambda row: row["repo"])

    counts: Counter[tuple[str, str, bool, bool]] = Counter()
    for repo, group in groupby(rows, lambda row: row["repo"]):
        own = list(group)
        with scratch_clone(arguments.clones / repo, arguments.binary) as clone:
            for way in WAYS:
                for row, claim in zip(own, judged(clone, own, way), strict=True):
                    flags = is_flagged(claim, arguments.freshness)
                    counts.update((way, name, row["holds"], flags) for name in (repo, "All"))
                    if arguments.verbose and flags == row["holds"]:
                        print(f"{row['id']} {way}, {row['holds']}: {row['text']}\n{explained(claim)}\n")

    print("| Claims | Repository | True ones flagged | False ones flagged |\n|---|---|--:|--:|")
    for way in WAYS:
        for name in [*sorted({row["repo"] for row in rows}), "All"]:
            flagged = [counts[way, name, holds, True] for holds in (True, False)]
            totals = [number + counts[way, name, holds, False] for number, holds in zip(flagged, (True, False), strict=True)]
            cells = (f"{number} of {total} ({number / max(total, 1):.0%})" for number, total in zip(flagged, totals, strict=True))
            print(f"| {way} | {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
