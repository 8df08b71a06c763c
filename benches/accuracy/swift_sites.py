"""Reads where each call leads from the index store that swiftc writes, through the toolchain's libIndexStore.

`swift build --build-tests` leaves a store in .build/debug/index/store. Properties, subscripts, operators and enum
cases are no calls. `.init(…)` is a call of the initializer, and one that the compiler writes is a value. A property
wrapper with parentheses is a construction.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from ctypes import (
    CDLL,
    CFUNCTYPE,
    Structure,
    byref,
    c_bool,
    c_size_t,
    c_uint,
    c_uint64,
    c_void_p,
    string_at,
)
from pathlib import Path
from typing import Any, NamedTuple

from sites import OUTSIDE, Checkout, Kind, Site, Target, write

# The numbers are those of indexstore.h.
DEFINITION, REFERENCE, CALL, IMPLICIT = 1 << 1, 1 << 2, 1 << 5, 1 << 8
TYPES, FUNCTIONS, VALUES, INITIALIZER = (5, 6, 7), (12, 16, 17, 18), (13, 14, 19, 20, 21, 25), 22
RECORD = 2


class Text(Structure):
    _fields_ = (("data", c_void_p), ("length", c_size_t))


class Occurrence(NamedTuple):
    path: str
    line: int
    column: int
    roles: int
    kind: int
    name: str
    symbol: str


class Store:
    def __init__(self, library: str, folder: Path) -> None:
        self.library = CDLL(library)
        self.handle = self.pointer("store_create", bytes(folder), None)
        if not self.handle:
            raise SystemExit(f"{folder} is no index store")

    def call(self, result: Any, name: str, *arguments: Any) -> Any:
        function = self.library[f"indexstore_{name}"]
        function.restype = result
        return function(*arguments)

    def pointer(self, name: str, *arguments: Any) -> c_void_p:
        return c_void_p(self.call(c_void_p, name, *arguments))

    def text(self, name: str, owner: c_void_p) -> str:
        found = self.call(Text, name, owner)
        return string_at(found.data, found.length).decode() if found.length else ""

    def each(self, name: str, item: Any, read: Any, *arguments: Any) -> list[Any]:
        """An item lives only while the library shows it, so it is read at once."""
        found = []

        def visit(_: int, shown: Any) -> bool:
            found.append(read(shown if item is Text else c_void_p(shown)))
            return True

        self.call(c_bool, f"{name}_apply_f", *arguments, None, CFUNCTYPE(c_bool, c_void_p, item)(visit))
        return found

    def occurrences(self, checkout: Checkout) -> Iterator[Occurrence]:
        for unit in self.each("store_units", Text, lambda name: string_at(name.data, name.length), self.handle, 1):
            reader = self.pointer("unit_reader_create", self.handle, unit, None)
            for kind, file, name in self.each("unit_reader_dependencies", c_void_p, self.dependency, reader):
                if kind == RECORD and (path := checkout.path(file)) and path.endswith(".swift"):
                    record = self.pointer("record_reader_create", self.handle, name.encode(), None)
                    yield from (
                        Occurrence(path, *it)
                        for it in self.each("record_reader_occurrences", c_void_p, self.occurrence, record)
                    )

    def dependency(self, it: c_void_p) -> tuple[int, str, str]:
        kind = self.call(c_uint, "unit_dependency_get_kind", it)
        return kind, self.text("unit_dependency_get_filepath", it), self.text("unit_dependency_get_name", it)

    def occurrence(self, it: c_void_p) -> tuple[int, int, int, int, str, str]:
        line, column, symbol = c_uint(), c_uint(), self.pointer("occurrence_get_symbol", it)
        self.call(None, "occurrence_get_line_col", it, byref(line), byref(column))
        roles, kind = self.call(c_uint64, "occurrence_get_roles", it), self.call(c_uint, "symbol_get_kind", symbol)
        name = self.text("symbol_get_name", symbol).partition("(")[0]
        return line.value, column.value, roles, kind, name, self.text("symbol_get_usr", symbol)


def sites(checkout: Checkout, occurrences: list[Occurrence]) -> Iterator[Site]:
    definitions = defaultdict(list)
    for it in occurrences:
        if it.roles & DEFINITION:
            definitions[it.symbol].append(it)
    types = {it[:3]: it for it in occurrences if it.kind in TYPES}

    def targets(kind: Kind, used: Occurrence) -> list[Target]:
        return [
            Target(
                kind="value" if it.roles & IMPLICIT and kind == "definition" else kind,
                path=it.path,
                line=it.line,
                name=it.name,
            )
            for it in definitions[used.symbol]
        ] or [OUTSIDE]

    for it in occurrences:
        text = checkout.text(it.path, it.line).encode()[it.column - 1 :].decode(errors="replace")
        written = re.match(r"`?(\w+)`?(\??\(|<|\s*\{)", text)
        if not written or not it.roles & REFERENCE or it.roles & IMPLICIT:
            continue
        if it.name == written[1] and it.roles & CALL and it.kind in (*FUNCTIONS, INITIALIZER):
            yield Site(path=it.path, line=it.line, name=it.name, targets=targets("definition", it))
        elif it.name == written[1] and it.kind in VALUES and written[2].endswith("("):
            yield Site(path=it.path, line=it.line, name=it.name, targets=targets("value", it))
        elif it.kind == INITIALIZER and (made := types.get(it[:3])):
            yield Site(
                path=it.path,
                line=it.line,
                name=made.name,
                targets=targets("definition", made) + targets("constructor", it),
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("store", type=Path)
    parser.add_argument("--library", default="libIndexStore.so")
    arguments = parser.parse_args()
    checkout = Checkout(arguments.repository)
    write(sites(checkout, sorted(set(Store(arguments.library, arguments.store).occurrences(checkout)))))


if __name__ == "__main__":
    main()
