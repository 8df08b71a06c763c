"""Compares the call edges of `git ctx` with an analyser's sites. docs/languages.md has the method."""

import argparse
import json
import re
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sites import Site, Target, ask

CONSTRUCTORS = ("__init__", "constructor")
ALL = "--limit=100000000"


@dataclass(frozen=True)
class Edge:
    status: str
    id: str

    @property
    def path(self) -> str:
        return self.id.partition("#")[0]

    @property
    def names(self) -> list[str]:
        return self.id.partition("#")[2].partition("~")[0].split(".")

    @property
    def called_name(self) -> str:
        """A constructor is called by the name of its class."""
        return self.names[-2] if self.names[-1] in CONSTRUCTORS and len(self.names) > 1 else self.names[-1]


class Comparison:
    def __init__(self, repository: Path) -> None:
        self.repository = repository
        self.counts: Counter[str] = Counter()
        self.candidates: list[int] = []
        self.examples: defaultdict[str, list[str]] = defaultdict(list)
        self.edges: defaultdict[tuple[str, int], list[Edge]] = defaultdict(list)
        for edge in ask(repository, "relations", "search", "--predicate=calls", ALL)["relations"]:
            if edge["status"] != "unresolved":
                self.edges[edge["path"], edge["line"]].append(Edge(edge["status"], edge["object"]))

    def add(self, site: Site) -> None:
        """An edge belongs to a site of its line that has its name, or whose target has."""
        names = {site["name"], *(target["name"] for target in site["targets"])}
        on_line = self.edges[site["path"], site["line"]]
        edges = [edge for edge in on_line if edge.names[-1] in names or edge.called_name in names]
        if site["name"] not in CONSTRUCTORS:
            # A class's edge is judged, and not again that of its constructor.
            edges = [edge for edge in edges if edge.names[-1] not in CONSTRUCTORS]
        self.judge_edges(site, edges)
        if any(target["kind"] == "definition" for target in site["targets"]):
            self.judge_site(site, edges)

    def judge_edges(self, site: Site, edges: list[Edge]) -> None:
        for edge in edges:
            is_right = self.leads_to(edge, site["targets"])
            self.counts[f"{edge.status} edges"] += 1
            # Beside the static target, the other candidates are what may override it.
            is_beside_right = edge.status == "inferred" and any(
                other.status == "exact" and self.leads_to(other, site["targets"]) for other in edges
            )
            self.counts[f"right {edge.status} edges"] += is_right or is_beside_right
            if edge.status == "exact" and not is_right:
                self.note(f"wrong exact, {self.form(site)}", site, f" We say {edge.id}.")

    def judge_site(self, site: Site, edges: list[Edge]) -> None:
        found = {edge.status for edge in edges if self.leads_to(edge, site["targets"])}
        outcome = "exact" if "exact" in found else "inferred" if found else "missed"
        self.counts["sites"] += 1
        self.counts[outcome] += 1
        if outcome == "inferred":
            self.candidates.append(len(edges))
        if outcome != "exact":
            self.note(f"{'only inferred' if found else 'missed'}, {self.form(site)}", site, "")

    def leads_to(self, edge: Edge, targets: list[Target]) -> bool:
        same = [target for target in targets if target["path"] == edge.path and target["name"] == edge.names[-1]]
        if not same:
            return False
        # Overloads and a property's setter lie outside the lines of the symbol that stands for them.
        symbols = symbols_named(self.repository, edge.names[-1])[edge.path]
        return any(min(symbols, key=lambda id: distance(symbols[id], target["line"]), default=edge.id) == edge.id for target in same)

    def form(self, site: Site) -> str:
        text = lines_of(self.repository / site["path"])[site["line"] - 1]
        found = re.search(rf"([\w.$#]*|[)\]?!]|^\s*)(\.|::)?{re.escape(site['name'])}\b\s*[(<:?]", text)
        before, separator = found.groups() if found else ("", None)
        if before.endswith(".") and separator is None:
            before, separator = before[:-1], "."
        if separator != ".":
            return "a path" if separator else "a bare name"
        if before.strip() in ("", ")", "]", "?", "!") or before.startswith("."):
            return "a method of a result"
        if before in ("self", "this", "cls"):
            return "an own method"
        return "a method of a field" if "." in before else "a method of a variable"

    def note(self, kind: str, site: Site, more: str) -> None:
        text = lines_of(self.repository / site["path"])[site["line"] - 1].strip()[:90]
        targets = ", ".join(f"{target['path']}:{target['line']}" if target["path"] else "outside" for target in site["targets"][:2])
        self.examples[kind].append(f"{site['path']}:{site['line']} {site['name']} in `{text}` is {targets}.{more}")

    def report(self, examples: int) -> None:
        def share(part: int, whole: str) -> str:
            return f"{100 * part / max(self.counts[whole], 1):.1f}% of {self.counts[whole]}"

        for status in ("exact", "inferred"):
            print(f"Precision of {status}: {share(self.counts[f'right {status} edges'], f'{status} edges')} edges")
        print(f"Recall as exact: {share(self.counts['exact'], 'sites')} sites")
        print(f"Recall as exact or inferred: {share(self.counts['exact'] + self.counts['inferred'], 'sites')} sites")
        print(f"Median candidates of an inferred site: {statistics.median(self.candidates or [0]):g}")
        for kind, found in sorted(self.examples.items(), key=lambda item: -len(item[1])):
            print(f"{len(found):6} {kind}")
            for example in found[:: max(len(found) // max(examples, 1), 1)][:examples]:
                print(f"         {example}")


def distance(lines: range, line: int) -> tuple[int, int]:
    """Of the symbols that hold a line, the shortest is nearest."""
    return max(lines.start - line, line - lines.stop + 1, 0), len(lines)


@cache
def symbols_named(repository: Path, name: str) -> defaultdict[str, dict[str, range]]:
    """By path and id."""
    found: defaultdict[str, dict[str, range]] = defaultdict(dict)
    for symbol in ask(repository, "symbols", "search", ALL, "--", name)["symbols"]:
        if symbol["name"] == name:
            found[symbol["path"]][symbol["id"]] = range(symbol["start_line"], symbol["end_line"] + 1)
    return found


@cache
def lines_of(file: Path) -> list[str]:
    return file.read_text(encoding="utf-8", errors="replace").split("\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a clean checkout")
    parser.add_argument("sites", type=argparse.FileType(), help="what a reader of sites printed for it")
    parser.add_argument("--examples", type=int, default=2, help="of each kind of miss")
    arguments = parser.parse_args()
    comparison = Comparison(arguments.repository)
    # Edges are known by line, so calls of one name on one line are one site.
    merged: dict[tuple[str, int, str], Site] = {}
    for site in map(json.loads, arguments.sites):
        first = merged.setdefault((site["path"], site["line"], site["name"]), site)
        if first is not site:
            first["targets"] += site["targets"]
    for site in merged.values():
        if site["targets"]:
            comparison.add(site)
    comparison.report(arguments.examples)


if __name__ == "__main__":
    main()
