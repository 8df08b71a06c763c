"""Measures what a small embedding model would add to the ranking. The product uses none.

The best passages of each task are ranked again, by their held-out probability and their cosine with the task. A task
counts if a changed passage is among those that fit the usual room for code. The weight of the cosine is chosen without
the task's fold. The model is downloaded from Hugging Face.
"""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from dump import Floats, Question, dumped
from fit import folds_of
from huggingface_hub import hf_hub_download
from tasks import Task, Workspace, add_arguments, git, read_tasks
from tokenizers import Tokenizer, Truncation

MODEL = "Xenova/all-MiniLM-L6-v2"
MOST_TOKENS = 128
RERANKED = 48
CODE_BYTES = 7000
HEADING_BYTES = 100
WEIGHTS = (0.0, 1.0, 2.0, 3.0, 4.0, 6.0, 9.0)


class Encoder:
    def __init__(self) -> None:
        tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        tokenizer.truncation = Truncation(max_length=MOST_TOKENS)
        tokenizer.padding = None
        self.tokenizer = tokenizer.compile()
        self.session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
        self.seconds = 0.0

    def vector(self, text: str) -> Floats:
        start, ids = time.monotonic(), np.array([self.tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self.session.run(None, inputs)[0][0].mean(axis=0)
        self.seconds += time.monotonic() - start
        unit: Floats = mean / np.linalg.norm(mean)
        return unit


@dataclass
class Reranked:
    """The best passages of one task."""

    repo: str
    scores: Floats
    cosines: Floats
    costs: Floats
    changed: Floats

    def is_shown(self, weight: float) -> bool:
        order = np.argsort(-(self.scores + weight * self.cosines - np.log(self.costs)))
        return bool(self.changed[order][np.cumsum(self.costs[order]) <= CODE_BYTES].any())


def reranked(workspace: Workspace, encoder: Encoder, task: Task, wording: str, held_out: Path) -> Reranked:
    text = task.wordings()[wording]
    _, (files, passages, _) = dumped(workspace, task, text, held_out / task.repo)
    probabilities, costs = passages.column("probability"), passages.column("bytes") + HEADING_BYTES
    best = np.argsort(-probabilities / costs)[:RERANKED]
    sources = [git(workspace.clones / task.repo, "show", f"{task.commit}:{path}").split("\n") for path in passages.paths]
    asked, cosines = encoder.vector(text), []
    for file, start, end in passages.select(["file", "start_line", "end_line"])[best].astype(int):
        cosines.append(asked @ encoder.vector(" ".join([passages.paths[file], *sources[file][start - 1 : end]])))
    changed = Question(task, wording, files, passages).changed_passages()
    return Reranked(task.repo, np.log(probabilities[best]), np.array(cosines), costs[best], changed[best])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--held-out", type=Path, required=True, help="the folder that fit.py has filled")
    parser.add_argument("--wording", choices=("full", "title"), default="full")
    parser.add_argument("--every", type=int, default=1, help="take only every so many tasks")
    arguments = parser.parse_args()
    tasks = read_tasks(arguments.tasks)
    workspace, encoder = Workspace(arguments.clones, arguments.workspace, arguments.binary), Encoder()
    workspace.prepare(tasks)
    folds = folds_of(task.repo for task in tasks)
    results = [reranked(workspace, encoder, task, arguments.wording, arguments.held_out) for task in tasks[:: arguments.every]]
    shown = np.array([[result.is_shown(weight) for weight in WEIGHTS] for result in results])
    fold_of = np.array([folds[result.repo] for result in results])
    chosen = [shown[fold_of != fold].sum(axis=0).argmax() for fold in fold_of]
    print(f"{len(results)} tasks, {encoder.seconds / len(results):.2f} s in the model for each")
    print(f"without: {100 * shown[:, 0].mean():.1f}, with: {100 * shown[np.arange(len(shown)), chosen].mean():.1f}")
    print(f"the most that any order of these passages gives: {100 * np.mean([result.changed.any() for result in results]):.1f}")


if __name__ == "__main__":
    main()
