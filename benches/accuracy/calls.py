"""Compares the call edges of `git ctx` with an analyser's sites. docs/accuracy.md has the method."""

import argparse
import json
import re
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from sites import Site, Target, ask, lines_of

ALL = "--limit=100000000"
SCRIPTS = ("typescript", "tsx", "javascript")
CONSTRUCTORS = {"python": "__init__", "ruby": "initialize", "php": "__construct", "swift": "init"}
CONSTRUCTORS |= dict.fromkeys(SCRIPTS, "constructor")
NAME_CONSTRUCTORS_AS_CLASSES = ("java", "kotlin", "csharp", "cpp", "c")
# Here overloads and a property's setter lie outside the lines of the one symbol that stands for them.
MERGE_OVERLOADS = ("python", *SCRIPTS)


@dataclass(frozen=True)
class Symbol:
    id: str
    path: str
    name: str
    language: str
    lines: range
    # The name of its class, if it is a constructor.
    constructs: str | None

    def distance(self, line: int) -> int:
        return max(self.lines.start - line, line - self.lines.stop + 1, 0)


@dataclass(frozen=True)
class Edge:
    status: str
    to: Symbol


def symbols(repository: Path) -> dict[str, Symbol]:
    found = {}
    for symbol in ask(repository, "outline", ALL, ".")["symbols"]:
        id, name, language = symbol["id"], symbol["name"], symbol["language"]
        owner = ["", *id.partition("#")[2].rsplit("~", 1)[0].split(".")][-2].partition("~")[0]
        constructor = owner if language in NAME_CONSTRUCTORS_AS_CLASSES else CONSTRUCTORS.get(language)
        constructs = owner if name == constructor and symbol["kind"] == "method" else None
        lines = range(symbol["start_line"], symbol["end_line"] + 1)
        found[id] = Symbol(id, symbol["path"], name, language, lines, constructs)
    return found


class Comparison:
    def __init__(self, repository: Path) -> None:
        self.repository = repository
        self.counts: Counter[str] = Counter()
        self.candidates: list[int] = []
        self.examples: defaultdict[str, list[str]] = defaultdict(list)
        by_id = symbols(repository)
        self.named: defaultdict[tuple[str, str], list[Symbol]] = defaultdict(list)
        for symbol in by_id.values():
            self.named[symbol.path, symbol.name].append(symbol)
        self.edges: defaultdict[tuple[str, int], list[Edge]] = defaultdict(list)
        for edge in ask(repository, "relations", "search", "--predicate=calls", ALL)["relations"]:
            if edge["status"] != "unresolved" and "#" in edge["object"]:
                self.edges[edge["path"], edge["line"]].append(Edge(edge["status"], by_id[edge["object"]]))

    def add(self, site: Site) -> None:
        """An edge belongs to a site of its line that has its name, or whose target has."""
        names = {site["name"], *(target["name"] for target in site["targets"] if target["kind"] != "constructor")}
        on_line = self.edges[site["path"], site["line"]]
        edges = [edge for edge in on_line if edge.to.name in names and not self.is_beside_class(edge, site)]
        self.judge_edges(site, edges)
        if any(target["kind"] == "definition" for target in site["targets"]):
            self.judge_site(site, edges)
        if any(target["kind"] == "constructor" for target in site["targets"]):
            self.judge_constructors(site, names, [edge for edge in on_line if edge.to.constructs])

    def is_beside_class(self, edge: Edge, site: Site) -> bool:
        """A construction counts once, by its class. A constructor counts where it is called as a method is."""
        if edge.to.constructs is None or self.leads_to(edge, site):
            return False
        on_line = self.edges[site["path"], site["line"]]
        return any(other.to.name == edge.to.constructs for other in on_line)

    def judge_edges(self, site: Site, edges: list[Edge]) -> None:
        for edge in edges:
            is_right = self.leads_to(edge, site)
            self.counts[f"{edge.status} edges"] += 1
            # Beside the static target, the other candidates are what may override it.
            is_beside_right = edge.status == "inferred" and any(
                other.status == "exact" and self.leads_to(other, site, ("definition", "value", "overridden")) for other in edges
            )
            self.counts[f"right {edge.status} edges"] += is_right or is_beside_right
            self.counts[f"strictly right {edge.status} edges"] += is_right
            if edge.status == "inferred" and not (is_right or is_beside_right):
                self.note(f"wrong inferred, {self.fault(edge, site, edges)}", site, f" We say {edge.to.id}.")
            if edge.status == "exact" and not is_right:
                is_overridden = self.leads_to(edge, site, ("overridden",))
                self.counts["overridden"] += is_overridden
                kind = "exact to an overridden method" if is_overridden else f"wrong exact, {self.form(site)}"
                self.note(kind, site, f" We say {edge.to.id}.")

    def fault(self, edge: Edge, site: Site, edges: list[Edge]) -> str:
        right = [other.to for other in edges if self.leads_to(other, site)]
        if any(other.id.partition("~")[0] == edge.to.id.partition("~")[0] for other in right):
            return "an overload of the target"
        if right:
            return "a namesake of the target"
        return "for a call of outside code" if all(not target["path"] for target in site["targets"]) else "without the target"

    def judge_site(self, site: Site, edges: list[Edge]) -> None:
        found = {edge.status for edge in edges if self.leads_to(edge, site)}
        outcome = "exact" if "exact" in found else "inferred" if found else "missed"
        self.counts["sites"] += 1
        self.counts[outcome] += 1
        if outcome == "inferred":
            self.candidates.append(len(edges))
        if outcome != "exact":
            self.note(f"{'only inferred' if found else 'missed'}, {self.form(site)}", site, "")

    def judge_constructors(self, site: Site, names: set[str], edges: list[Edge]) -> None:
        for edge in edges:
            is_right = self.leads_to(edge, site, ("constructor", "definition"))
            if edge.status == "exact" and (is_right or edge.to.constructs in names):
                self.counts["constructor edges"] += 1
                self.counts["right constructor edges"] += is_right
                if not is_right:
                    self.note("wrong exact constructor", site, f" We say {edge.to.id}.")

    def leads_to(self, edge: Edge, site: Site, kinds: tuple[str, ...] = ("definition", "value")) -> bool:
        return any(
            target["kind"] in kinds and target["path"] == edge.to.path and self.symbol_of(target) == edge.to
            for target in site["targets"]
        )

    def symbol_of(self, target: Target) -> Symbol | None:
        """The shortest symbol of that name that holds the line. A class may have its constructor's name and line."""
        found = [
            symbol
            for symbol in self.named[target["path"], target["name"]]
            if (target["line"] in symbol.lines or symbol.language in MERGE_OVERLOADS)
            and (symbol.constructs != symbol.name or target["kind"] == "constructor")
        ]
        return min(found, key=lambda it: (it.distance(target["line"]), len(it.lines), not it.constructs), default=None)

    def form(self, site: Site) -> str:
        text = lines_of(self.repository / site["path"])[site["line"] - 1].replace("->", ".")
        name = re.escape(site["name"])
        start = rf"([\w.$#@]*|[)\]?!]|^\s*)(\.|::)?(?<!\w){name}"
        found = re.search(rf"{start}\s*[(<:?]", text) or re.search(rf"{start}(?!\w)", text)
        before, separator = found.groups() if found else ("", None)
        if before.endswith(".") and separator is None:
            before, separator = before[:-1], "."
        if separator != ".":
            return "a path" if separator else "a bare name"
        if before.strip() in ("", ")", "]", "?", "!") or before.startswith("."):
            return "a method of a result"
        if before in ("self", "this", "$this", "cls"):
            return "an own method"
        return "a method of a field" if "." in before or "@" in before else "a method of a variable"

    def note(self, kind: str, site: Site, more: str) -> None:
        text = lines_of(self.repository / site["path"])[site["line"] - 1].strip()[:90]
        targets = ", ".join(f"{target['path']}:{target['line']}" if target["path"] else "outside" for target in site["targets"][:2])
        self.examples[kind].append(f"{site['path']}:{site['line']} {site['name']} in `{text}` is {targets}.{more}")

    def report(self, examples: int) -> None:
        def share(part: int, whole: str) -> str:
            return f"{100 * part / max(self.counts[whole], 1):.1f}% of {self.counts[whole]}"

        for status in ("exact", "inferred"):
            print(f"Precision of {status}: {share(self.counts[f'right {status} edges'], f'{status} edges')} edges")
        print(f"Strict precision of inferred: {share(self.counts['strictly right inferred edges'], 'inferred edges')} edges")
        if self.counts["overridden"]:
            right = self.counts["right exact edges"] + self.counts["overridden"]
            print(f"Precision of exact, if an overridden method is right: {share(right, 'exact edges')} edges")
        if self.counts["constructor edges"]:
            print(f"Precision of exact constructors: {share(self.counts['right constructor edges'], 'constructor edges')} edges")
        print(f"Recall as exact: {share(self.counts['exact'], 'sites')} sites")
        print(f"Recall as exact or inferred: {share(self.counts['exact'] + self.counts['inferred'], 'sites')} sites")
        print(f"Median candidates of an inferred site: {statistics.median(self.candidates or [0]):g}")
        for kind, found in sorted(self.examples.items(), key=lambda item: -len(item[1])):
            print(f"{len(found):6} {kind}")
            for example in found[:: max(len(found) // max(examples, 1), 1)][:examples]:
                print(f"         {example}")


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
