"""Anchors claims with an earlier release, and asks the `git-ctx` on PATH whether each kept its symbol and is fresh."""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from sites import ask

ALL = "--limit=100000000"
AUTHOR = {"user.name": "Benchmark", "user.email": "benchmark@example.com"}


def ask_release(release: Path, repository: Path, *arguments: str) -> Any:
    """`None` if it refuses, as it does a symbol that is too long to cite."""
    run = subprocess.run([release, "-C", repository, "--format=json", *arguments], capture_output=True, check=False)
    return None if run.returncode else json.loads(run.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("release", type=Path, help="its program")
    parser.add_argument("--claims", type=int, default=100, help="on any symbols, and as many on those whose id has changed")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder)
        settings = [f"--config={key}={value}" for key, value in AUTHOR.items()]
        subprocess.run(["git", "-c", "init.defaultBranch=main", "clone", "--quiet", "--shared", *settings, arguments.repository, clone], check=True)
        now = {symbol["id"] for symbol in ask(clone, "outline", ALL, ".")["symbols"]}
        # The first release lists symbols only as the ends of relations.
        relations = ask_release(arguments.release, clone, "relations", "search", ALL)["relations"]
        ends = (edge[end] for edge in relations if edge["status"] != "unresolved" for end in ("subject", "object"))
        then = {id for id in ends if "#" in id}
        changed = sorted(then - now)
        print(f"Symbols whose id has changed: {len(changed)} of {len(then)}")
        choose = random.Random(1).sample
        chosen = {id for ids in (sorted(then), changed) for id in choose(ids, min(arguments.claims, len(ids)))}
        for id in sorted(chosen):
            ask_release(arguments.release, clone, "claim", "add", f"About {id}", f"--on={id}", "--origin=human")
        # An anchor whose blob is still there would not be looked for.
        for path in {id.partition("#")[0] for id in chosen}:
            (clone / path).write_bytes((clone / path).read_bytes() + b"\n\n")
        subprocess.run(["git", "-C", clone, "commit", "--quiet", "--all", "--message=Add blank lines"], check=True)
        anchors = [claim["anchors"][0] for claim in ask(clone, "claim", "list", ALL)["claims"]]
        stale = [anchor for anchor in anchors if anchor["freshness"] != "fresh"]
        moved = [anchor for anchor in anchors if anchor not in stale and anchor["current"]["symbol"] != anchor["symbol"]]
        print(f"Claims: {len(anchors)}; not fresh: {len(stale)}; on another symbol: {len(moved)}")
        for anchor in stale + moved:
            print(f"  {anchor['symbol']} is {anchor['freshness']}, at {anchor['current']}")


if __name__ == "__main__":
    main()
