"""Times a warm `git ctx context` of two binaries. They take turns, each in a clone of its own."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean, median

from tasks import read_tasks


def milliseconds(binary: str, clone: Path, task: str) -> float:
    start = time.perf_counter()
    subprocess.run([binary, "-C", clone, "context", "--task-file=-"], input=task.encode(), check=True, capture_output=True)
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("binaries", nargs=2, metavar="BINARY", help="the earlier one, and the later one")
    parser.add_argument("--task", action="append", default=[])
    parser.add_argument("--tasks", type=Path, nargs="+", default=[], help="each is asked in full and by its title")
    parser.add_argument("--runs", type=int, default=21)
    arguments = parser.parse_args()
    texts = arguments.task + [text for task in read_tasks(arguments.tasks) for text in task.wordings().values()]
    with tempfile.TemporaryDirectory() as folder:
        pairs = [(binary, Path(folder) / str(number)) for number, binary in enumerate(arguments.binaries)]
        for binary, clone in pairs:
            subprocess.run(["git", "clone", "--quiet", "--", arguments.repository, clone], check=True)
            milliseconds(binary, clone, "index")
        ratios = []
        for text in texts:
            turns = [[milliseconds(binary, clone, text) for binary, clone in pairs] for _ in range(arguments.runs)]
            earlier, later = map(median, zip(*turns, strict=True))
            ratios.append(later / earlier)
            print(f"{earlier:5.1f} ms, {later:5.1f} ms, {ratios[-1]:.2f}: {text[:60]!r} ({len(text)} characters)")
        print(f"geometric mean {geometric_mean(ratios):.2f}, from {min(ratios):.2f} to {max(ratios):.2f}")


if __name__ == "__main__":
    main()
