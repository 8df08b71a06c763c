"""Asks libclang where each call of C or C++ leads. It needs clang's Python bindings and a compilation database.

A prototype stands for its definition, in whichever file that is compiled. A macro that a function's body calls is a
target as a function is. Only calls that are written with a name count: not operators, conversions, `Name variable;`
or what a macro's body calls. In a template, a call that depends on a parameter stays unresolved.
"""

import argparse
import ctypes
import json
import re
import shlex
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from clang import cindex  # type: ignore[import-untyped, import-not-found, unused-ignore]
from sites import OUTSIDE, Checkout, Kind, Site, Target, write

FUNCTIONS = ("FUNCTION_DECL", "FUNCTION_TEMPLATE", "CXX_METHOD", "CONSTRUCTOR", "DESTRUCTOR", "CONVERSION_FUNCTION")


class Place(NamedTuple):
    file: str
    line: int
    offset: int

    def text(self) -> str:
        """What is written from here on."""
        return contents(self.file)[self.offset : self.offset + 200].decode(errors="replace") if self.file else ""


@cache
def contents(file: str) -> bytes:
    return Path(file).read_bytes()


def place(location: Any) -> Place:
    """In a macro's argument, where that is written. The bindings would give the place of the macro."""
    file, line, offset = cindex.c_object_p(), ctypes.c_uint(), ctypes.c_uint()
    cindex.conf.lib.clang_getFileLocation(location, ctypes.byref(file), ctypes.byref(line), None, ctypes.byref(offset))
    return Place(cindex.File(file).name if file else "", line.value, offset.value)


def name_of(cursor: Any) -> str:
    return str(cursor.spelling).partition("<")[0]


def kind_of(cursor: Any) -> str:
    try:
        return str(cursor.kind.name)
    except ValueError:  # The library has kinds that the bindings lack.
        return ""


def descendants(cursor: Any) -> Iterator[tuple[Any, Any]]:
    """Each with its parent."""
    waiting = [(cursor, cursor)]
    while waiting:
        yield (found := waiting.pop())
        waiting.extend((child, found[0]) for child in found[0].get_children())


class Program:
    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        # By clang's name for a function, which is the same in every file.
        self.definitions: defaultdict[str, set[tuple[str, int]]] = defaultdict(set)
        # Each with the function whose definition is yet to be found, if there is one.
        self.sites: dict[str, tuple[Site, tuple[Kind, str, bool] | None]] = {}

    def read(self, unit: Any) -> None:
        bodies: defaultdict[str, list[range]] = defaultdict(list)
        macros = []
        for top in unit.cursor.get_children():
            if top.location.file is None or not self.checkout.path(top.location.file.name):
                continue
            for cursor, parent in descendants(top):
                kind = kind_of(cursor)
                if kind == "MACRO_INSTANTIATION":
                    macros.append(cursor)
                elif kind == "CALL_EXPR":
                    self.call(cursor, parent)
                elif kind == "COMPOUND_STMT" and kind_of(parent) in FUNCTIONS:
                    start, at = place(cursor.extent.start), place(parent.location)
                    bodies[start.file].append(range(start.offset + 1, place(cursor.extent.end).offset))
                    self.definitions[parent.get_usr()].add((at.file, at.line))
        for macro in macros:
            at = place(macro.location)
            if re.match(r"\w+\s*\(", at.text()) and any(at.offset in body for body in bodies[at.file]):
                self.add(at, macro.spelling, [self.target("definition", macro.referenced)] if macro.referenced else [])

    def call(self, call: Any, parent: Any) -> None:
        called = call.referenced
        if called is not None and kind_of(called) == "CONSTRUCTOR":
            self.construction(call, parent, called)
            return
        callee = next(call.get_children(), None)
        while callee is not None and kind_of(callee) == "UNEXPOSED_EXPR":
            callee = next(callee.get_children(), None)
        if callee is None or kind_of(callee) not in ("DECL_REF_EXPR", "MEMBER_REF_EXPR"):
            return
        at, called = place(callee.location), callee.referenced
        written = re.match(r"(\w+)\s*([(<])", at.text())
        if called is None or not written or written[1] != name_of(called) or written[1] == "operator":
            return
        if kind_of(called) in FUNCTIONS:
            self.add_function(at, "definition", called, [])
        elif kind_of(called) in ("VAR_DECL", "PARM_DECL", "FIELD_DECL") and written[2] == "(":
            self.add(at, written[1], [self.target("value", called)])

    def construction(self, call: Any, parent: Any, constructor: Any) -> None:
        at, name = place(call.location), name_of(constructor)
        written = re.match(rf"(\w+::)*{name}\s*(<.*>)?\s*([({{]|$)", at.text().partition(";")[0])
        is_declared = kind_of(parent) == "VAR_DECL" or kind_of(parent) == "UNEXPOSED_EXPR"
        line = self.checkout.text(self.checkout.path(at.file) or "", at.line) if self.checkout.path(at.file) else ""
        variable = re.match(r"\w+(?=\s*[({])", at.text())
        if written or (is_declared and variable and re.search(rf"\b{name}(<.*>)?\s+{variable[0]}\b", line)):
            self.add_function(at, "constructor", constructor, [self.target("definition", constructor.semantic_parent)])

    def target(self, kind: Kind, cursor: Any) -> Target:
        at = place(cursor.location)
        return self.checkout.target(kind, at.file, at.line, name_of(cursor))

    def add_function(self, at: Place, kind: Kind, function: Any, targets: list[Target]) -> None:
        # A member of an instance of a template lies at its prototype. The template has the code.
        template = cindex.conf.lib.clang_getSpecializedCursorTemplate(function)
        if template is not None and place(template.location) == place(function.location):
            function = template
        definition = function.get_definition()
        if definition is not None or function.is_pure_virtual_method() or function.is_default_method():
            self.add(at, name_of(function), [*targets, self.target(kind, definition or function)])
        else:
            self.add(at, name_of(function), targets, (kind, function.get_usr(), self.target(kind, function) == OUTSIDE))

    def add(self, at: Place, name: str, targets: list[Target], wanted: tuple[Kind, str, bool] | None = None) -> None:
        if path := self.checkout.path(at.file):
            site = Site(path=path, line=at.line, name=name, targets=targets)
            self.sites[f"{site} {wanted}"] = site, wanted

    def linked(self) -> Iterator[Site]:
        for site, wanted in self.sites.values():
            if wanted:
                kind, function, is_declared_outside = wanted
                found = [self.checkout.target(kind, *at, site["name"]) for at in sorted(self.definitions[function])]
                site["targets"] += found or [OUTSIDE] * is_declared_outside
            yield site


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("commands", type=argparse.FileType(), help="its compile_commands.json")
    arguments = parser.parse_args()
    program = Program(Checkout(arguments.repository))
    for entry in {entry["file"]: entry for entry in json.load(arguments.commands)}.values():
        file = str(Path(entry["directory"], entry["file"]))
        if program.checkout.path(file):
            command = (entry.get("arguments") or shlex.split(entry["command"]))[1:]
            flags = [re.sub(r"^-I(?=[^/])", f"-I{entry['directory']}/", flag) for flag in command]
            flags = [
                flag for flag in flags if str(Path(entry["directory"], flag)) != file and not flag.startswith("-M")
            ]
            unit = cindex.Index.create().parse(
                file, [*flags, "-w"], options=cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
            )
            for problem in list(unit.diagnostics)[:1]:
                print(problem, file=sys.stderr)
            program.read(unit)
    write(program.linked())


if __name__ == "__main__":
    main()
