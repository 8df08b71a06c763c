"""Compares the calls between the Python repositories of a family with jedi's. docs/accuracy.md has the method.

Each folder is a checkout. The first is where the questions are asked, and has the others as sources, named as their
folders are and at the commits that are checked out.
"""

import argparse
import sys
import warnings
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import jedi  # type: ignore[import-untyped, import-not-found, unused-ignore]
from python_sites import places, resolve
from sites import ask, tracked_files

ALL = "--limit=100000000"
# A source, a path, and the last name of a definition.
Definition = tuple[str, str, str]
# A source, a path and a line.
Line = tuple[str, str, int]


def analysed(family: dict[str, Path]) -> dict[Line, dict[str, list[tuple[Definition | None, int]]]]:
    """For each called name of each line, what jedi finds and at which line. What is outside the family is `None`."""
    roots = [str(folder / below) for folder in family.values() for below in ("src", "")]

    def definition(found: Any) -> tuple[Definition | None, int]:
        for source, folder in family.items():
            if found.module_path and found.module_path.is_relative_to(folder):
                return (source, str(found.module_path.relative_to(folder)), found.name), found.line or 1
        return None, 0

    lines: dict[Line, dict[str, list[tuple[Definition | None, int]]]] = defaultdict(dict)
    for source, folder in family.items():
        project = jedi.Project(folder, sys_path=roots + sys.path, smart_sys_path=True)
        for path in tracked_files(folder, "*.py"):
            script = jedi.Script(path=folder / path, project=project)
            for _, line, column, name in places(folder, path):
                found = [one for one in resolve(script, line, column) if one.type in ("function", "class", "property", "statement")]
                lines[source, path, line].setdefault(name, []).extend(map(definition, found))
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--examples", action="store_true", help="list each call on which the two do not agree")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    home, *others = (folder.resolve() for folder in arguments.folders)
    family = {"self": home} | {folder.name: folder for folder in others}
    lines = analysed(family)
    symbols = {}
    for source in family:
        for symbol in ask(home, "outline", ALL, ".", "--source", source)["symbols"]:
            symbols[source, symbol["id"]] = symbol

    counts: Counter[str] = Counter()
    ours: dict[Line, dict[Definition, str]] = defaultdict(dict)
    for relation in ask(home, "relations", "search", "--predicate=calls", "--all-sources", ALL)["relations"]:
        source, target = relation["subject_source"], relation["object_source"]
        symbol = symbols.get((target, relation["object"]))
        # Calling a class is also a call of its constructor, which jedi does not name.
        if target == source or symbol is None or symbol["name"] in ("__init__", "__new__", "__call__"):
            continue
        line, callee = (source, relation["path"], relation["line"]), (target, symbol["path"], symbol["name"])
        ours[line][callee] = min(relation["status"], ours[line].get(callee, "inferred"))
        if relation["status"] != "exact":
            continue
        calls = lines.get(line, {})
        # An overload lies above the lines of the one symbol that stands for it.
        agrees = any(found == callee and at <= symbol["end_line"] and not is_earlier_namesake(symbols, target, symbol, at) for call in calls.values() for found, at in call)
        verdict = "agrees" if agrees else "differs" if calls.get(symbol["name"]) else "unknown to jedi"
        counts[f"exact, {verdict}"] += 1
        if arguments.examples and verdict != "agrees":
            print(verdict, line, relation["object"], calls.get(symbol["name"], ""))

    for line, calls in lines.items():
        for name, call in calls.items():
            across = [found for found, _ in call if found and found[0] != line[0]]
            if across:
                status = min((ours[line][found] for found in across if found in ours[line]), default="missed")
                counts[f"jedi's, {status}"] += 1
                if arguments.examples and status == "missed":
                    print("missed", line, name, across)

    for label, count in sorted(counts.items()):
        print(f"{label}: {count}")
    print(f"precision of exact: {100 * counts['exact, agrees'] / (counts['exact, agrees'] + counts['exact, differs']):.1f}")


def is_earlier_namesake(symbols: dict[tuple[str, str], Any], source: str, symbol: Any, line: int) -> bool:
    """Whether `line` belongs to another symbol of that name, or to a class that does not hold this one."""
    if line >= symbol["start_line"]:
        return False
    around = (other for (its, _), other in symbols.items() if its == source and other["path"] == symbol["path"])
    return any(other["start_line"] <= line <= other["end_line"] < symbol["start_line"] for other in around)


if __name__ == "__main__":
    main()
