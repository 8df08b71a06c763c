"""Fits the model of confidence: the probability that a packet shows a changed line.

It learns from packets that were made with the held-out models of fit.py, and from tasks that are asked of the wrong
repository. As there, each repository also gets a model that was fitted without its fold.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from dump import Table, dumped
from evaluate import measures
from fit import folds_of
from network import Lists, Settings, fit, logistic_loss
from tasks import (
    Task,
    Workspace,
    add_arguments,
    asked_elsewhere,
    in_parallel,
    read_tasks,
)

SETTINGS = Settings(hidden=8, epochs=30, rate=0.02, decay=0.1, batch=64)
# The probabilities at which `medium` and `high` begin.
LEAST_PROBABILITIES = (0.4, 0.8)
HISTORY_WEIGHT = 0.5
FALLING = ("task.missing_", "task.undefined_names")
UNSIGNED = ("task.common_", "task.title_size", "task.size", "task.tree_size")


@dataclass
class Example:
    repo: str
    weight: float
    features: Table
    is_shown: bool


def examples_of(workspace: Workspace, tasks: list[Task], held_out: Path) -> list[Example]:
    def ask(question: tuple[Task, str, bool]) -> Example:
        task, text, is_own = question
        packet, tables = dumped(workspace, task, text, held_out / task.repo)
        return Example(task.repo, HISTORY_WEIGHT if task.set == "history" else 1.0, tables[2], is_own and measures(task, packet)["shown"] > 0)

    pairs = [(task, task) for task in tasks] + asked_elsewhere(tasks, seed=2)
    questions = [(task, text, asker is task) for task, asker in pairs for text in dict.fromkeys(asker.wordings().values())]
    return list(in_parallel(ask, questions))


def model_of(examples: list[Example]) -> str:
    rows = np.array([example.features.rows for example in examples])
    labels = np.array([[example.is_shown] for example in examples], np.float32)
    lists = Lists(rows, labels, np.zeros_like(labels), np.array([example.weight for example in examples], np.float32))
    names = examples[0].features.columns
    signs = {name: -1 if name.startswith(FALLING) else int(not name.startswith(UNSIGNED)) for name in names}
    thresholds = [float(np.log(least / (1 - least))) for least in LEAST_PROBABILITIES]
    return fit(lists, signs, logistic_loss, SETTINGS).as_json(thresholds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--held-out", type=Path, required=True, help="the folder that fit.py has filled")
    parser.add_argument("--ship", type=Path, help="gets the model that is fitted on all: src/context/rank/models")
    arguments = parser.parse_args()
    tasks = read_tasks(arguments.tasks)
    workspace = Workspace(arguments.clones, arguments.workspace, arguments.binary)
    workspace.prepare(tasks)
    examples = examples_of(workspace, tasks, arguments.held_out)
    folds = folds_of(task.repo for task in tasks if task.set != "history")
    for fold in set(folds.values()):
        model = model_of([example for example in examples if folds[example.repo] != fold])
        for repo in (repo for repo in folds if folds[repo] == fold):
            (arguments.held_out / repo / "confidence.json").write_text(model)
    if arguments.ship:
        (arguments.ship / "confidence.json").write_text(model_of(examples))


if __name__ == "__main__":
    main()
