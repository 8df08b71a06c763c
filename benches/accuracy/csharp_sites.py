"""Asks Roslyn, through pythonnet, where each call leads. It needs a .NET SDK, and restores no packages.

All tracked files form one compilation, with the SDK's libraries and its implicit `using`s. A call that does not bind,
or has an argument of a missing type, stays unresolved. `new()`, `this(…)` and `base(…)` are constructions. Properties,
operators and attributes are no calls, and members that the compiler writes are values.
"""

import argparse
import importlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pythonnet  # type: ignore[import-untyped, import-not-found, unused-ignore]
from sites import OUTSIDE, Checkout, Kind, Site, Target, write

USINGS = ("", ".Collections.Generic", ".IO", ".Linq", ".Net.Http", ".Threading", ".Threading.Tasks")
CONSTRUCTIONS = ("ObjectCreationExpression", "ImplicitObjectCreationExpression", "ConstructorInitializer")


def compile_all(dotnet: Path, files: list[str], defines: list[str]) -> Any:
    os.environ["DOTNET_ROOT"] = str(dotnet)  # The loader looks for runtimes there, whatever root it is given.
    pythonnet.load("coreclr", dotnet_root=str(dotnet))
    for library in ("Microsoft.CodeAnalysis", "Microsoft.CodeAnalysis.CSharp"):
        importlib.import_module("clr").AddReference(str(max(dotnet.glob(f"sdk/*/Roslyn/bincore/{library}.dll"))))
    roslyn, csharp = map(importlib.import_module, ("Microsoft.CodeAnalysis", "Microsoft.CodeAnalysis.CSharp"))
    parsing = csharp.CSharpParseOptions(csharp.LanguageVersion.Preview).WithPreprocessorSymbols(defines)
    texts = {file: Path(file).read_text(encoding="utf-8-sig", errors="replace") for file in files}
    texts["usings"] = "".join(f"global using System{name};" for name in USINGS)
    trees = [csharp.SyntaxFactory.ParseSyntaxTree(text, parsing, file, None) for file, text in texts.items()]
    libraries = [
        roslyn.MetadataReference.CreateFromFile(str(file)) for file in dotnet.glob("packs/*.Ref/*/ref/*/*.dll")
    ]
    compilation = csharp.CSharpCompilation.Create("all").AddSyntaxTrees(trees).AddReferences(libraries)
    return compilation.WithOptions(compilation.Options.WithAllowUnsafe(True))


def kind_of(node: Any) -> str:
    return type(node).__name__.removesuffix("Syntax")


def name_token(node: Any) -> Any:
    """None if what is called has no name, as in `handlers[0]()`."""
    for part in ("Name", "Right"):
        node = getattr(node, part, node)
    return getattr(node, "Identifier", None)


def line_of(location: Any) -> int:
    return int(location.GetLineSpan().StartLinePosition.Line) + 1


def declarations(checkout: Checkout, kind: Kind, symbol: Any, name: str) -> list[Target]:
    """A partial class has several."""
    kind = "value" if symbol.IsImplicitlyDeclared and kind == "definition" else kind
    places = [place for place in symbol.Locations if place.IsInSource]
    return [checkout.target(kind, place.SourceTree.FilePath, line_of(place), name) for place in places] or [OUTSIDE]


def sites(checkout: Checkout, model: Any, path: str) -> Iterator[Site]:
    extensions = importlib.import_module("Microsoft.CodeAnalysis").ModelExtensions
    for node in model.SyntaxTree.GetRoot().DescendantNodes(None, False):
        kind = kind_of(node)
        if kind == "InvocationExpression":
            token = name_token(node.Expression)
        elif kind in CONSTRUCTIONS:
            keyword = node.ThisOrBaseKeyword if kind == "ConstructorInitializer" else node.NewKeyword
            token = name_token(getattr(node, "Type", None)) or keyword
        else:
            continue
        if token is None or token.ValueText == "nameof":
            continue
        name, targets = token.ValueText, []
        method = extensions.GetSymbolInfo(model, node).Symbol
        arguments = node.ArgumentList.Arguments if node.ArgumentList else []
        types = [extensions.GetTypeInfo(model, argument.Expression).Type for argument in arguments]
        if method is not None and not any(it is not None and str(it.TypeKind) == "Error" for it in types):
            if kind in CONSTRUCTIONS:
                name = method.ContainingType.Name
                targets = declarations(checkout, "definition", method.ContainingType, name)
                targets += declarations(checkout, "constructor", method, name)
            elif method.Name == name and str(method.ContainingType.TypeKind) != "Delegate":
                targets = declarations(checkout, "definition", method, name)
            elif held := extensions.GetSymbolInfo(model, node.Expression).Symbol:
                targets = declarations(checkout, "value", held, name)
        yield Site(path=path, line=line_of(token.GetLocation()), name=name, targets=targets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("pathspecs", nargs="*", help="read only these files")
    parser.add_argument("--dotnet", type=Path, default=os.environ.get("DOTNET_ROOT", "/usr/lib/dotnet"))
    parser.add_argument("--define", action="append", default=[], help="a symbol for `#if`")
    arguments = parser.parse_args()
    checkout = Checkout(arguments.repository)
    compilation = compile_all(arguments.dotnet, checkout.files(".cs", arguments.pathspecs), arguments.define)
    for tree in compilation.SyntaxTrees:
        if path := checkout.path(tree.FilePath):
            write(sites(checkout, compilation.GetSemanticModel(tree, False), path))


if __name__ == "__main__":
    main()
