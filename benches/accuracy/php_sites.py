"""Runs a PHP program, as a rule a test suite, under Xdebug's tracer, and reads where each call led.

These are dynamic targets: the method that ran, not the one that the receiver's declared type has. Only calls that ran
and whose name is written on their line are sites. Creating an object without a constructor leaves no trace.
"""

import argparse
import gzip
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sites import OUTSIDE, Checkout, Kind, Site, Target, write

# Traces the calls that the repository makes, and at the end lists what is declared where. Each process has its files.
PRELUDE = """<?php
xdebug_set_filter(XDEBUG_FILTER_TRACING, XDEBUG_PATH_INCLUDE, [getcwd() . '/']);
xdebug_start_trace(__DIR__ . '/trace-' . getmypid(), XDEBUG_TRACE_COMPUTERIZED);
register_shutdown_function(function () {
    $at = fn ($it) => ['file' => (string) $it->getFileName(), 'line' => (int) $it->getStartLine(), 'name' => $it->getShortName()];
    foreach (get_defined_functions()['user'] as $name) {
        $all[(new ReflectionFunction($name))->name . '()'] = $at(new ReflectionFunction($name));
    }
    foreach ([...get_declared_classes(), ...get_declared_interfaces(), ...get_declared_traits()] as $name) {
        $class = new ReflectionClass($name);
        $all[$name] = $at($class) + ['bases' => class_parents($name) + class_implements($name) + class_uses($name)];
        foreach ($class->getMethods() as $method) {
            $all[$name]['methods'][$method->name] = $at($method) + ['class' => $method->class];
        }
    }
    file_put_contents(__DIR__ . '/declared-' . getmypid(), json_encode($all, JSON_INVALID_UTF8_SUBSTITUTE));
});
"""


def trace(repository: Path, command: list[str]) -> tuple[set[tuple[str, str, int]], Any]:
    """The function, file and line of each call, and the declarations by name."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "prelude.php").write_text(PRELUDE, encoding="utf-8")
        settings = ["xdebug.mode=trace", "xdebug.collect_params=0", f"auto_prepend_file={folder}/prelude.php"]
        subprocess.run(
            ["php", *(f"-d{it}" for it in settings), *command], cwd=repository, stdout=sys.stderr, check=False
        )
        calls: set[tuple[str, str, int]] = set()
        declared: dict[str, Any] = {}
        for file in Path(folder).glob("trace-*"):
            with (gzip.open if file.suffix == ".gz" else open)(file, "rt", errors="replace") as lines:
                rows = (line.split("\t") for line in lines)
                calls |= {(row[5], row[8], int(row[9])) for row in rows if len(row) > 9 and row[9].strip().isdigit()}
        for file in Path(folder).glob("declared-*"):
            declared |= json.loads(file.read_bytes())
        return calls, declared


def sites(checkout: Checkout, calls: set[tuple[str, str, int]], declared: Any) -> Iterator[Site]:
    def target(kind: Kind, found: Any) -> Target:
        return checkout.target(kind, found["file"], found["line"], found["name"])

    def method(owner: str, name: str) -> Any:
        return declared[owner].get("methods", {}).get(name)

    for function, file, line in sorted(calls):
        path, parts = checkout.path(file), re.fullmatch(r"(?:(.+)(?:->|::))?(?:[\w\\]*\\)?(\w+)", function)
        if not path or not parts:
            continue
        text, (owner, name) = checkout.text(path, line), parts.groups()
        if owner and (owner not in declared or not method(owner, name)):
            continue
        if re.search(rf"(?<![\w$])(?<!function ){name}\s*\(", text):
            found = method(owner, name) if owner else declared.get(f"{function}()")
            inherited = (
                [method(base, name) for base in declared[owner]["bases"]] if owner and name != "__construct" else []
            )
            targets = [target("definition", found) if found else OUTSIDE]
            targets += [it for it in (target("overridden", it) for it in inherited if it) if it != OUTSIDE]
            yield Site(path=path, line=line, name=name, targets=targets)
        elif name == "__construct":
            for written in re.findall(r"\bnew\s+\\?([\w\\]+)", text):
                named = [it for it in declared if f"\\{it}".endswith(f"\\{written}")]
                made = [declared[it] for it in named if (method(it, name) or {}).get("class") == owner]
                if len(made) == 1:
                    targets = [target("definition", made[0]), target("constructor", method(owner, name))]
                    yield Site(path=path, line=line, name=made[0]["name"], targets=targets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("command", nargs=argparse.REMAINDER, help="a script and its arguments, run in the repository")
    arguments = parser.parse_args()
    checkout = Checkout(arguments.repository)
    write(sites(checkout, *trace(checkout.root, arguments.command)))


if __name__ == "__main__":
    main()
