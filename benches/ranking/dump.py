"""Asks each task once, and saves the features of its candidates, so that fitting needs no repository.

The binary must be built with `--features fitting`.
"""

import argparse
import json
import pickle
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tasks import Task, Workspace, add_arguments, in_parallel, read_tasks

Floats = NDArray[np.float32]


@dataclass
class Table:
    """The candidates of one question, one to a row."""

    columns: list[str]
    paths: list[str]
    rows: Floats

    def column(self, name: str) -> Floats:
        return self.rows[:, self.columns.index(name)]

    def select(self, names: list[str], rows: list[int] | slice = slice(None)) -> Floats:
        positions = {name: position for position, name in enumerate(self.columns)}
        return self.rows[rows][:, [positions[name] for name in names]]


@dataclass
class Question:
    task: Task
    wording: str
    files: Table
    passages: Table

    def changed_files(self) -> Floats:
        return np.array([path in self.task.files for path in self.files.paths], dtype=np.float32)

    def changed_passages(self) -> Floats:
        file, start, end = (self.passages.column(name) for name in ("file", "start_line", "end_line"))
        changed = np.zeros(len(file), dtype=np.float32)
        for number, path in enumerate(self.passages.paths):
            lines, own = np.sort(self.task.lines.get(path, [])), file == number
            changed[own] = np.searchsorted(lines, start[own]) < np.searchsorted(lines, end[own], side="right")
        return changed


def dumped(workspace: Workspace, task: Task, text: str, models: Path | None) -> tuple[object, list[Table]]:
    """The packet, and the tables of files, of passages and of the confidence."""
    with tempfile.NamedTemporaryFile() as file:
        packet, tables = workspace.ask(task, text, models=models, dump=Path(file.name)), []
        while line := file.readline():
            header = json.loads(line)
            shape = header["rows"], len(header["columns"])
            rows = np.frombuffer(file.read(4 * shape[0] * shape[1]), dtype="<f4").reshape(shape)
            tables.append(Table(header["columns"], header["paths"], rows))
    return packet, tables


def load(paths: list[Path]) -> list[Question]:
    questions = []
    for path in paths:
        for task, wording, files, passages in pickle.loads(path.read_bytes()):
            questions.append(Question(task, wording, Table(*files), Table(*passages)))
    return questions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    tasks = read_tasks(arguments.tasks)
    workspace = Workspace(arguments.clones, arguments.workspace, arguments.binary)
    workspace.prepare(tasks)

    def ask(question: tuple[Task, str, str]) -> object:
        task, wording, text = question
        _, tables = dumped(workspace, task, text, None)
        return task, wording, *((table.columns, table.paths, table.rows) for table in tables[:2])

    questions = [(task, wording, text) for task in tasks for wording, text in task.wordings().items()]
    arguments.out.write_bytes(pickle.dumps(list(in_parallel(ask, questions))))


if __name__ == "__main__":
    main()
