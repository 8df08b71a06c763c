"""Gives the share of a repository's files that are partly parsed, or of its routes that have their full path."""

import argparse
from pathlib import Path

from sites import ask, tracked_files

ALL = "--limit=100000000"


def report(what: str, lacking: list[str], total: int, examples: int) -> None:
    print(f"{what}: {len(lacking)} of {total}, or {100 * len(lacking) / max(total, 1):.2f}%")
    for example in lacking[:examples]:
        print(f"  {example}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("extensions", nargs="*", help="those of one language, such as `c h`; without any, it counts routes")
    parser.add_argument("--examples", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.extensions:
        files = set(tracked_files(arguments.repository, *(f"*.{extension}" for extension in arguments.extensions)))
        partly = [gap["path"] for gap in ask(arguments.repository, "describe", ALL)["partly_parsed"]]
        report("Partly parsed files", [path for path in partly if path in files], len(files), arguments.examples)
    else:
        routes = [f"{route['method']} {route['path']} {route['handler']}" for route in ask(arguments.repository, "routes", ALL)["routes"]]
        report("Routes without their full path", [route for route in routes if "<unknown>" in route], len(routes), arguments.examples)


if __name__ == "__main__":
    main()
