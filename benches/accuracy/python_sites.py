"""Asks jedi where each call leads. Packages are found in the environment that runs this."""

import argparse
import ast
import random
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jedi  # type: ignore[import-untyped, import-not-found, unused-ignore]
from sites import OUTSIDE, Site, Target, tracked_files, write

# A path, and the line, column and text of a called name.
Place = tuple[str, int, int, str]


def places(repository: Path, path: str) -> Iterator[Place]:
    try:
        text = (repository / path).read_text(encoding="utf-8")
        tree = ast.parse(text)
    except (SyntaxError, ValueError):
        return
    lines = text.split("\n")
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name | ast.Attribute):
            name = node.func.id if isinstance(node.func, ast.Name) else node.func.attr
            line = node.func.end_lineno or 1
            column = len(lines[line - 1].encode()[: node.func.end_col_offset].decode()) - len(name)
            yield path, line, column, name


def target(repository: Path, tracked: set[str], found: Any) -> Target:
    file = found.module_path
    if file is None or not file.is_relative_to(repository) or str(file.relative_to(repository)) not in tracked:
        return OUTSIDE
    is_definition = found.type in ("function", "class", "property") or (
        found.type == "statement" and found.parent().type == "module"
    )
    path = str(file.relative_to(repository))
    return Target(kind="definition" if is_definition else "value", path=path, line=found.line or 1, name=found.name)


def resolve(script: Any, line: int, column: int) -> list[Any]:
    """The name's own definition, and for a variable also what it holds."""
    try:
        named = script.goto(line, column, follow_imports=True)
        is_variable = any(found.type in ("statement", "param") for found in named)
        held = script.infer(line, column) if is_variable else []
    except Exception:  # noqa: BLE001 (jedi fails in many ways, and each only means that it has no answer)
        return []
    # An import that leads nowhere is given as itself.
    named = [found for found in named if not found.description.startswith(("module ", "from ", "import "))]
    return [*named, *(found for found in held if found.type in ("function", "class"))]


def sites(repository: Path, sample: int | None, seed: int) -> Iterator[Site]:
    tracked = tracked_files(repository, "*.py")
    chosen = [place for path in tracked for place in places(repository, path)]
    if sample is not None:
        # Calls of one name on one line are one site, so they are drawn together.
        keys = sorted({(path, line, name) for path, line, _, name in chosen})
        drawn = set(random.Random(seed).sample(keys, min(sample, len(keys))))
        chosen = [place for place in chosen if (place[0], place[1], place[3]) in drawn]
    project = jedi.Project(repository, added_sys_path=[str(repository / "src")], smart_sys_path=True)
    known = set(tracked)
    for path, line, column, name in sorted(chosen):
        script = jedi.Script(path=repository / path, project=project)
        targets = [target(repository, known, found) for found in resolve(script, line, column)]
        yield Site(path=path, line=line, name=name, targets=targets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--sample", type=int, help="ask about so many call sites")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    # jedi brings stubs of Django, and would answer with those in place of a checkout's own definitions.
    jedi.inference.gradual.typeshed.DJANGO_INIT_PATH = Path("no stubs")
    write(sites(arguments.repository.resolve(), arguments.sample, arguments.seed))


if __name__ == "__main__":
    main()
