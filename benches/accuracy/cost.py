"""Compares two programs, in turns: the CPU and memory of a cold index, and the CPU of starting up."""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

RUNS = 5
STARTS = 10


def usage(*command: str | Path) -> tuple[float, float]:
    """Seconds of CPU, and MB."""
    _, status, used = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("programs", type=Path, nargs=2)
    arguments = parser.parse_args()
    found: defaultdict[tuple[str, Path], list[tuple[float, float]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as clone:
        subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", arguments.repository, clone], check=True)
        for program in arguments.programs * RUNS:
            found["Cold index", program].append(usage(program, "-C", clone, "index"))
            found["Start-up", program] += [usage(program, "--version") for _ in range(STARTS)]
            shutil.rmtree(Path(clone, ".git", "ctx"))
    for (step, program), runs in sorted(found.items()):
        seconds, megabytes = map(statistics.median, zip(*runs, strict=True))
        print(f"{step}, {program}: {seconds:.4f} s of CPU, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
