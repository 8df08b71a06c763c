"""Reads where each call leads from the index that `rust-analyzer lsif` writes.

Code that the default features leave out is not analysed, and so has no sites. Macros, tuple structs and variants
are no calls.
"""

import argparse
import json
import re
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlparse

from sites import OUTSIDE, Site, Target, lines_of, write


@dataclass
class Index:
    """Each number is the id of a vertex."""

    files: dict[int, Path] = field(default_factory=dict)
    # The line, from 0, and the columns of its start and end.
    ranges: dict[int, tuple[int, int, int]] = field(default_factory=dict)
    file_of: dict[int, int] = field(default_factory=dict)
    meaning_of: dict[int, int] = field(default_factory=dict)
    definition_of: dict[int, int] = field(default_factory=dict)
    items: dict[int, list[int]] = field(default_factory=dict)


def read(lines: Iterable[str]) -> Index:
    index = Index()
    for entry in map(json.loads, lines):
        match entry["label"]:
            case "document":
                index.files[entry["id"]] = Path(unquote(urlparse(entry["uri"]).path))
            case "range":
                start = entry["start"]
                index.ranges[entry["id"]] = (start["line"], start["character"], entry["end"]["character"])
            case "contains":
                index.file_of.update(dict.fromkeys(entry["inVs"], entry["outV"]))
            case "next":
                index.meaning_of[entry["outV"]] = entry["inV"]
            case "textDocument/definition":
                index.definition_of[entry["outV"]] = entry["inV"]
            case "item":
                index.items.setdefault(entry["outV"], []).extend(entry["inVs"])
    return index


def around(index: Index, number: int, repository: Path) -> tuple[str, int, str, str, str] | None:
    """A range's path and line, and the text before, in and after it. None outside the repository."""
    file = index.files.get(index.file_of.get(number, -1))
    if file is None or not file.is_relative_to(repository) or file.is_relative_to(repository / "target"):
        return None
    line, start, end = index.ranges[number]
    text = lines_of(file)[line]
    return str(file.relative_to(repository)), line + 1, text[:start], text[start:end], text[end:]


def target(index: Index, number: int, repository: Path) -> Target:
    found = around(index, number, repository)
    if found is None:
        return OUTSIDE
    path, line, before, name, _ = found
    return Target(kind="definition" if before.endswith("fn ") else "value", path=path, line=line, name=name)


def sites(index: Index, repository: Path) -> Iterator[Site]:
    for number, meaning in index.meaning_of.items():
        found = around(index, number, repository)
        if found is None:
            continue
        path, line, before, name, after = found
        is_call = re.fullmatch(r"[a-z_]\w*", name) and re.match(r"(::<.*>)?\(", after)
        if is_call and not before.endswith("fn ") and not before.lstrip().startswith(("//", "#[", "#![")):
            definitions = index.items.get(index.definition_of.get(meaning, -1), [])
            targets = [target(index, definition, repository) for definition in definitions]
            # The index gives no place for what the standard library or a dependency defines.
            yield Site(path=path, line=line, name=name, targets=targets or [OUTSIDE])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--analyzer", default="rust-analyzer")
    arguments = parser.parse_args()
    repository = arguments.repository.resolve()
    dump = subprocess.check_output([arguments.analyzer, "lsif", repository], text=True, stderr=subprocess.DEVNULL)
    write(sites(read(dump.splitlines()), repository))


if __name__ == "__main__":
    main()
