"""Runs the commands that `git ctx tests for-symbol` prints, and compares the tests that ran with those that it names.

The checkout must be able to run its tests. A command is run as it is printed, with options added that only make the
runner report each test.
"""

import argparse
import json
import random
import re
import shlex
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

TESTS_PER_SYMBOL = 5
# What a title has in place of the values that are filled in when it runs.
HOLE = re.compile(r"\$\{[^}]*\}|#\{[^}]*\}|%[sdifjop#]|\$\w+|\\.")


@dataclass(frozen=True)
class Run:
    output: str
    folder: Path
    report: Path


def in_junit(reports: Iterable[Path]) -> list[str]:
    cases = (case for report in reports if report.exists() for case in ElementTree.parse(report).iter("testcase"))
    return [f"{case.get('classname')} {case.get('name')}" for case in cases]


def in_output(pattern: str) -> Callable[[Run], list[str]]:
    return lambda run: re.findall(pattern, run.output, re.MULTILINE)


def in_jest_json(run: Run) -> list[str]:
    files = json.loads(run.report.read_text())["testResults"] if run.report.exists() else []
    cases = (case for file in files for case in file["assertionResults"] if case["status"] in ("passed", "failed"))
    return [" ".join([*case["ancestorTitles"], case["title"]]) for case in cases]


def in_rspec_json(run: Run) -> list[str]:
    examples = json.loads(run.report.read_text())["examples"] if run.report.exists() else []
    return [example["full_description"] for example in examples]


def in_build_folder(run: Run) -> list[str]:
    return in_junit(build_reports(run.folder))


def build_reports(folder: Path) -> list[Path]:
    return [report for name in ("surefire-reports", "test-results/*") for report in folder.glob(f"**/{name}/TEST-*.xml")]


# What marks a runner's command, the options that make it report, and how the report is read.
RUNNERS: dict[str, tuple[str, Callable[[Run], list[str]]]] = {
    "pytest": ("--junitxml={}", lambda run: in_junit([run.report])),
    "manage.py": ("-v2", in_output(r"^test\w* \(([\w.]+)\)")),
    "runtests.py": ("-v2", in_output(r"^test\w* \(([\w.]+)\)")),
    "go": ("-v", in_output(r"^(?:=== RUN +|(?=Benchmark))(\S+)")),
    "cargo": ("", in_output(r"^test (\S+) .*\.\.\. ")),
    "jest": ("--json --outputFile={}", in_jest_json),
    "vitest": ("--reporter=json --outputFile={}", in_jest_json),
    "rspec": ("--format json --out {}", in_rspec_json),
    "vendor/bin/phpunit": ("--log-junit {}", lambda run: in_junit([run.report])),
    "mvn": ("", in_build_folder),
    "./mvnw": ("", in_build_folder),
    "gradle": ("", in_build_folder),
    "./gradlew": ("", in_build_folder),
}


def run_command(checkout: Path, command: Any) -> tuple[str, list[str], str]:
    """The runner, the full names of the tests that ran, and the output."""
    runner = next(word for word in shlex.split(command["run"]) if word in RUNNERS)
    options, read = RUNNERS[runner]
    folder = checkout / command["directory"]
    for earlier in build_reports(folder) if read is in_build_folder else []:
        earlier.unlink()
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report")
        line = f"{command['run']} {options.format(shlex.quote(str(report)))}"
        done = subprocess.run(["sh", "-c", line], cwd=folder, capture_output=True, text=True, errors="replace", check=False)
        output = done.stdout + done.stderr
        return runner, read(Run(output, folder, report)), output


def is_run_by(name: str, full_name: str) -> bool:
    pattern = ".*".join(re.escape(part) for part in HOLE.split(name))
    return re.search(rf"(?<!\w){pattern}(?!\w)", full_name) is not None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("code", help="the folder or glob whose functions are drawn")
    parser.add_argument("--symbols", type=int, default=20, help="how many functions with tests to try")
    parser.add_argument("--binary", default="git-ctx")
    arguments = parser.parse_args()

    def ctx(*words: str) -> Any:
        return json.loads(subprocess.check_output([arguments.binary, "-C", arguments.checkout, "--format=json", *words]))

    outline = ctx("outline", arguments.code, "--limit=1000000")["symbols"]
    functions = [symbol["id"] for symbol in outline if symbol["kind"] in ("function", "method")]
    random.Random(0).shuffle(functions)
    counts: Counter[str] = Counter()
    runners: set[str] = set()
    for function in functions:
        answer = ctx("tests", "for-symbol", function, f"--limit={TESTS_PER_SYMBOL}")
        # The tests of a whole file have no name in common by which to tell them.
        if not answer["tests"] or any("#" not in test["id"] for test in answer["tests"]):
            continue
        names = [ctx("symbols", "get", test["id"])["symbol"]["name"] for test in answer["tests"]]
        runs = [run_command(arguments.checkout, command) for command in answer["commands"]]
        runners.update(runner for runner, _, _ in runs)
        ran = [full_name for _, own, _ in runs for full_name in own]
        missed = [name for name in names if not any(is_run_by(name, full_name) for full_name in ran)]
        others = [full_name for full_name in ran if not any(is_run_by(name, full_name) for name in names)]
        counts.update(symbols=1, commands=len(runs), named=len(names), missed=len(missed), others=len(others))
        if missed or others:
            print(f"{function}\n  {answer['commands']}\n  not run: {missed}\n  also run: {others[:5]}")
            print(*(output[-500:] for _, own, output in runs if not own), sep="\n")
        if counts["symbols"] == arguments.symbols:
            break
    print("| Runner | Commands | Tests named | Of them, run | Others run |\n|---|--:|--:|--:|--:|")
    ran_count = counts["named"] - counts["missed"]
    print(f"| {', '.join(sorted(runners))} | {counts['commands']} | {counts['named']} | {ran_count} | {counts['others']} |")


if __name__ == "__main__":
    main()
