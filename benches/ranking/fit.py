"""Fits the models of files and of passages to what dump.py saved.

The repositories are dealt into folds. Each repository gets models that were fitted without its fold, for
`evaluate.py --held-out`. Those that are shipped are fitted on all.
"""

import argparse
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from dump import Floats, Question, Table, load
from network import Lists, Network, Settings, fit, list_loss, softmax

FOLDS = 5
FILES = Settings(hidden=8, epochs=30, rate=0.01, decay=0.3, dropout=0.1)
PASSAGES = Settings(hidden=16, epochs=8, rate=0.01, decay=0.3, dropout=0.1)
# How much of the loss is content with any one changed candidate.
ANY_FILE = 0.3
ANY_PASSAGE = 0.7
# What a task from a commit's message, and a task's title alone, count beside a whole report.
WEIGHTS = {("history", "title"): 0.5, ("report", "title"): 0.7, ("report", "full"): 1.0}
# The passages of one question are many, so a list has its likeliest, and a sample that stands for the rest.
LIKELIEST = 96
SAMPLED = 48
MOST_CHANGED = 16
MOST_FILES = 56
PADDING = -1e4
PLACE_COLUMNS = ("file", "symbol", "start_line", "end_line", "bytes", "probability")
# These describe a candidate, and may count for it or against it. More of any other feature never lowers a score.
UNSIGNED = {
    "file": "logic size definitions namesakes task_size has_history",
    "symbol": "is_function is_type is_variable is_top_level is_constructor is_private is_nested size file_size namesakes",
    "passage": "code_lines bytes references comments branches returns raises assignments strings patterns depth"
    " is_first is_last position",
}


def signs_of(table: Table) -> dict[str, int]:
    unsigned = {f"{kind}.{name}" for kind, names in UNSIGNED.items() for name in names.split()}
    return {name: int(name not in unsigned) for name in table.columns if name not in PLACE_COLUMNS}


def folds_of(repos: Iterable[str]) -> dict[str, int]:
    """Takes the repository of each task, and deals the largest first to the fold that has least."""
    sizes, folds = [0] * FOLDS, {}
    for repo, count in sorted(Counter(repos).items(), key=lambda item: (-item[1], item[0])):
        folds[repo] = sizes.index(min(sizes))
        sizes[folds[repo]] += count
    return folds


def weights_of(questions: list[Question]) -> Floats:
    """A repository counts by the square root of its questions, so that no single one sets the weights."""
    kinds = [("history" if question.task.set == "history" else "report", question.wording) for question in questions]
    counts = Counter((question.task.repo, kind) for question, kind in zip(questions, kinds, strict=True))
    weights = [WEIGHTS[kind] / np.sqrt(counts[question.task.repo, kind] + 20) for question, kind in zip(questions, kinds, strict=True)]
    return np.array(weights, np.float32)


def padded(parts: list[tuple[Floats, Floats, Floats]], weights: Floats, length: int) -> Lists:
    """Takes the rows, labels and offsets of each question. One without a changed candidate gets no weight."""
    shape = len(parts), length
    lists = Lists(
        np.zeros((*shape, parts[0][0].shape[1]), np.float32),
        np.zeros(shape, np.float32),
        np.full(shape, PADDING, np.float32),
        weights * np.array([labels.any() for _, labels, _ in parts], np.float32),
    )
    for index, (rows, labels, offsets) in enumerate(parts):
        count = len(rows)
        lists.rows[index, :count], lists.labels[index, :count], lists.offsets[index, :count] = rows, labels, offsets
    return lists


def file_lists(questions: list[Question], names: list[str]) -> Lists:
    parts = [(question.files.select(names), question.changed_files(), np.zeros(len(question.files.rows), np.float32)) for question in questions]
    return padded(parts, weights_of(questions), MOST_FILES)


def rank_scores(question: Question, files: Network) -> Floats:
    """For each passage, the input that `files` gives it."""
    by_path = dict(zip(question.files.paths, softmax(files.scores(question.files.select(files.names))), strict=True))
    scores = np.log(np.maximum([by_path[path] for path in question.passages.paths], 1e-4))
    return np.array(scores[question.passages.column("file").astype(int)], np.float32)


def passage_sample(question: Question, chance: np.random.Generator) -> tuple[list[int], Floats]:
    """Some rows, and for each the logarithm of how many it stands for."""
    table, changed = question.passages, question.changed_passages()
    words = table.select(["passage.words", "passage.title", "symbol.words", "symbol.name_in_title"]).sum(axis=1)
    order = np.argsort(-(table.column("file.rank_score") + 1.5 * words), kind="stable")
    sure = [*order[changed[order] > 0][:MOST_CHANGED], *order[changed[order] == 0][:LIKELIEST]]
    rest = order[changed[order] == 0][LIKELIEST:]
    sampled = chance.choice(rest, min(SAMPLED, len(rest)), replace=False)
    offsets = [0.0] * len(sure) + [np.log(len(rest) / SAMPLED) if len(rest) > SAMPLED else 0.0] * len(sampled)
    return [*sure, *sampled], np.array(offsets, np.float32)


class Fitter:
    """Holds the lists of all questions, and fits models on some of them."""

    def __init__(self, questions: list[Question], without: frozenset[str] = frozenset()) -> None:
        self.questions = [question for question in questions if len(question.passages.rows)]
        first, chance = self.questions[0], np.random.default_rng(1)
        self.file_signs = {name: sign for name, sign in signs_of(first.files).items() if name not in without}
        self.passage_signs = {name: sign for name, sign in signs_of(first.passages).items() if name not in without}
        self.files = file_lists(self.questions, list(self.file_signs))
        self.samples = [passage_sample(question, chance) for question in self.questions]
        parts = [
            (question.passages.select(list(self.passage_signs), rows), question.changed_passages()[rows], offsets)
            for question, (rows, offsets) in zip(self.questions, self.samples, strict=True)
        ]
        self.passages = padded(parts, weights_of(self.questions), MOST_CHANGED + LIKELIEST + SAMPLED)

    def fit(self, left_out: set[str]) -> tuple[Network, Network]:
        """`left_out` are repositories."""
        is_kept = np.array([question.task.repo not in left_out for question in self.questions])
        files = fit(self.files.only(is_kept), self.file_signs, list_loss(ANY_FILE), FILES)
        column = list(self.passage_signs).index("file.rank_score")
        for index, (question, (rows, _)) in enumerate(zip(self.questions, self.samples, strict=True)):
            self.passages.rows[index, : len(rows), column] = rank_scores(question, files)[rows]
        return files, fit(self.passages.only(is_kept), self.passage_signs, list_loss(ANY_PASSAGE), PASSAGES)


def write(folder: Path, files: Network, passages: Network) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "files.json").write_text(files.as_json())
    (folder / "passages.json").write_text(passages.as_json())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", type=Path, nargs="+")
    parser.add_argument("--held-out", type=Path, required=True, help="gets a folder OWNER/NAME for each repository")
    parser.add_argument("--ship", type=Path, help="gets the models that are fitted on all: src/context/rank/models")
    parser.add_argument("--without", nargs="+", default=[], metavar="FEATURE", help="to measure what some features add")
    arguments = parser.parse_args()
    fitter = Fitter(load(arguments.dumps), frozenset(arguments.without))
    folds = folds_of(question.task.repo for question in fitter.questions if question.wording == "full")
    for fold in set(folds.values()):
        repos = {repo for repo in folds if folds[repo] == fold}
        models = fitter.fit(repos)
        for repo in repos:
            write(arguments.held_out / repo, *models)
    if arguments.ship:
        write(arguments.ship, *fitter.fit(set()))


if __name__ == "__main__":
    main()
