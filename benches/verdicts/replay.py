"""Replays a history push by push over a set of claims, as a team with the pre-push hook would live it.

A file is JSON: `repo`, the commits `first` and `last`, and `claims`. Each claim has `id`, `anchor`, `text`,
`quote_lines` or null, and `false_from`: the first commit at which it is false, or null.

Each first-parent commit is one push. After an alert, the team retires a claim that is false and reconfirms one that
is true. An alert is right if its claim is false by then. A true claim that `reconfirm` cannot place is retired, and
counts as lost.
"""

import argparse
import json
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

from clone import Clone, add_arguments, explained, quote_of, scratch_clone

COLUMNS = ("Repository", "Alerts", "Per 100 pushes", "Right", "Went false", "Caught at that push", "Missed", "Lost")


def alerts(clone: Clone, before: str, after: str, by_freshness: bool) -> list[Any]:
    report = clone.ctx("hook", "run", "pre-push", stdin=f"{after} {after} refs/heads/main {before}\n")
    return [claim for ref in report["refs"] for claim in ref["stale_claims" if by_freshness else "claims_to_recheck"]]


def reconfirmed(clone: Clone, claim_id: str, commit: str) -> str | None:
    """The successor, or None if the claim cannot be placed."""
    try:
        answer = clone.ctx("claim", "reconfirm", claim_id, f"--at={commit}", "--approve", "-m", "True", "--reviewer=Team", "--allow-secrets")
    except subprocess.CalledProcessError:
        return None
    return str(answer["claims"][0]["id"])


def replay(clone: Clone, history: Any, verbose: bool, by_freshness: bool) -> list[str]:
    commits = [history["first"], *clone.git("rev-list", "--first-parent", "--reverse", f"{history['first']}..{history['last']}").split()]
    live = {
        clone.add(row["text"], row["anchor"], quote_of(clone, row, commits[0]), commits[0]): row for row in history["claims"]
    }
    counts: Counter[str] = Counter()
    for number in range(1, len(commits)):
        for claim in alerts(clone, commits[number - 1], commits[number], by_freshness):
            row = live.pop(claim["id"])
            is_false = row["false_from"] in commits[: number + 1]
            counts.update(alerts=1, right=is_false, at_once=row["false_from"] == commits[number])
            successor = None if is_false else reconfirmed(clone, claim["id"], commits[number])
            counts.update(lost=not is_false and not successor)
            if successor:
                live[successor] = row
            else:
                clone.ctx("claim", "retire", claim["id"], "-m", "Gone", f"--at={commits[number]}")
            if verbose and not is_false:
                print(f"{row['id']} at {commits[number][:12]}{'' if successor else ', lost'}: {row['text']}\n{explained(claim)}\n")

    missed = [row for row in live.values() if row["false_from"]]
    for row in missed if verbose else []:
        print(f"{row['id']} is missed at {row['false_from'][:12]}: {row['text']}\n")
    went_false = sum(row["false_from"] is not None for row in history["claims"])
    rate = 100 * counts["alerts"] / (len(commits) - 1)
    right = f"{counts['right']} ({counts['right'] / max(counts['alerts'], 1):.0%})"
    return [history["repo"], str(counts["alerts"]), f"{rate:.1f}", right, str(went_false), str(counts["at_once"]), str(len(missed)), str(counts["lost"])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", type=Path, nargs="+")
    add_arguments(parser)
    arguments = parser.parse_args()
    rows = [list(COLUMNS), ["---", *["--:"] * (len(COLUMNS) - 1)]]
    for path in arguments.histories:
        history = json.loads(path.read_text(encoding="utf-8-sig"))
        with scratch_clone(arguments.clones / history["repo"], arguments.binary) as clone:
            rows.append(replay(clone, history, arguments.verbose, arguments.freshness))
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))


if __name__ == "__main__":
    main()
