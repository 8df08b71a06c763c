"""Asks javac, through JPype, where each call leads. It needs a JDK.

All tracked files are compiled together. A call with an argument of a missing type stays unresolved, since javac
would guess among overloads. `this(…)` and `super(…)` are constructions. Method references are no calls, and members
that the compiler writes, as a record's accessors, are values.
"""

import argparse
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import jpype  # type: ignore[import-untyped, import-not-found, unused-ignore]
from sites import OUTSIDE, Checkout, Kind, Site, Target, write


@cache
def getters(kind: Any) -> list[str]:
    """The methods that give a node's children. JPype cannot extend javac's own scanner."""
    methods = kind.asInterface().getMethods() if kind.asInterface() else []
    return [
        method.getName()
        for method in methods
        if method.getParameterCount() == 0 and method.getGenericReturnType().getTypeName().endswith(("Tree", "Tree>"))
    ]


def calls(unit: Any) -> Iterator[Any]:
    tree = jpype.JClass("com.sun.source.tree.Tree")
    seen, waiting = set(), list(unit.getTypeDecls())
    while waiting:
        node = waiting.pop()
        kind = node.getKind()
        if kind in (tree.Kind.METHOD_INVOCATION, tree.Kind.NEW_CLASS):
            if node in seen:
                continue
            seen.add(node)
            yield node
        for getter in getters(kind):
            found = getattr(node, getter)()
            waiting.extend([found] if isinstance(found, tree) else found or [])


class Compilation:
    def __init__(self, checkout: Checkout, files: list[str], classpath: str) -> None:
        self.checkout = checkout
        compiler = jpype.JClass("javax.tools.ToolProvider").getSystemJavaCompiler()
        sources = compiler.getStandardFileManager(None, None, None).getJavaFileObjects(jpype.JString[:](files))
        options = ["-proc:none", "-encoding", "UTF-8", "--should-stop=ifError=FLOW", "-classpath", classpath]
        errors = jpype.JClass("javax.tools.DiagnosticCollector")()
        task = compiler.getTask(None, None, errors, jpype.JClass("java.util.ArrayList")(options), None, sources)
        self.units = list(task.parse())
        task.analyze()
        self.trees = jpype.JClass("com.sun.source.util.Trees").instance(task)

    def target(self, kind: Kind, element: Any, name: str) -> Target:
        declared = self.trees.getPath(element)
        found = declared or self.trees.getPath(element.getEnclosingElement())
        if found is None:
            return OUTSIDE
        unit = found.getCompilationUnit()
        line = int(unit.getLineMap().getLineNumber(found.getLeaf().getPreferredPosition()))
        return self.checkout.target(kind if declared else "value", unit.getSourceFile().getName(), line, name)

    def site(self, unit: Any, call: Any) -> Site | None:
        is_new = call.getKind().name() == "NEW_CLASS"
        callee = call.getIdentifier() if is_new else call.getMethodSelect()
        while callee.getKind().name() == "PARAMETERIZED_TYPE":
            callee = callee.getType()
        end = self.trees.getSourcePositions().getEndPosition(unit, callee)
        if end < 0:
            return None  # The compiler wrote it.
        name = str(callee).rpartition(".")[2].rpartition(">")[2]
        method = call.constructor if is_new else callee.sym
        is_typed = all(it.type is not None and not it.type.isErroneous() for it in call.getArguments())
        targets = []
        if method is not None and is_typed and method.getKind().name() == "METHOD":
            targets = [self.target("definition", method, name)]
        elif method is not None and is_typed and method.getKind().name() == "CONSTRUCTOR":
            made = callee.sym if is_new else method.getEnclosingElement()
            name = str(made.getSimpleName())
            targets = [self.target("definition", made, name)]
            if made == method.getEnclosingElement():
                targets.append(self.target("constructor", method, name))
        path = self.checkout.path(unit.getSourceFile().getName()) or ""
        return Site(path=path, line=int(unit.getLineMap().getLineNumber(end - 1)), name=name, targets=targets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("pathspecs", nargs="*", help="read only these files")
    parser.add_argument("--classpath", default="", help="the jars of its dependencies")
    arguments = parser.parse_args()
    checkout = Checkout(arguments.repository)
    files = [file for file in checkout.files(".java", arguments.pathspecs) if not file.endswith("module-info.java")]
    jpype.startJVM(convertStrings=True)
    compilation = Compilation(checkout, files, arguments.classpath)
    write(filter(None, (compilation.site(unit, call) for unit in compilation.units for call in calls(unit))))


if __name__ == "__main__":
    main()
