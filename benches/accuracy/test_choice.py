"""Compares `git ctx tests for-symbol` with the tests that really ran each function.

It needs the `.coverage` file of a pytest run in which each test's id was the context, as `--cov-context=test` makes it.
"""

import argparse
import ast
import re
from collections.abc import Iterator
from pathlib import Path

import coverage  # type: ignore[import-not-found, unused-ignore]
from sites import ask

FIRST = 5


def bodies(node: ast.AST, prefix: str) -> Iterator[tuple[str, set[int]]]:
    """Each function's qualified name, with the lines that only a call of it runs."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
            yield prefix + child.name, {statement.lineno for statement in child.body if statement.lineno > child.lineno}
        is_scope = isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        yield from bodies(child, f"{prefix}{getattr(child, 'name', '')}." if is_scope else prefix)


def test_id(context: str) -> str:
    path, *names = re.sub(r"(\[.*\])?\|\w+$", "", context, flags=re.DOTALL).split("::")
    return f"{path}#{'.'.join(names)}"


def executed(repository: Path) -> Iterator[tuple[str, set[str]]]:
    """Each function that a test ran, with the ids of those tests."""
    data = coverage.CoverageData(str(repository / ".coverage"))
    data.read()
    for file in sorted(map(Path, data.measured_files())):
        contexts = data.contexts_by_lineno(str(file))
        tests: dict[str, set[str]] = {}
        for name, lines in bodies(ast.parse(file.read_text(encoding="utf-8")), ""):
            ran = {test_id(context) for line in lines for context in contexts.get(line, []) if context}
            tests.setdefault(f"{file.relative_to(repository)}#{name}", set()).update(ran)
        yield from ((symbol, ran) for symbol, ran in tests.items() if ran)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    repository = parser.parse_args().repository.resolve()
    functions = list(executed(repository))
    hits = 0
    for symbol, ran in functions:
        # A name that a file defines twice has a mark in its id. The first definition stands for both.
        found = ask(repository, "symbols", "search", "--limit=100000", symbol.rpartition("#")[2].rpartition(".")[2])
        ids = [each["id"] for each in found["symbols"] if each["id"].partition("~")[0] == symbol]
        tests = ask(repository, "tests", "for-symbol", f"--limit={FIRST}", ids[0])["tests"] if ids else []
        if any(test["id"] in ran for test in tests):
            hits += 1
        else:
            print(f"Missed {symbol}: {len(ran)} tests run it, and none of our {len(tests)}")
    print(f"One of the first {FIRST} tests runs {hits} of {len(functions)} functions: {100 * hits / len(functions):.1f}%")


if __name__ == "__main__":
    main()
