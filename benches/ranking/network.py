"""Fits the function that `src/context/rank/model.rs` applies: a weighted sum, and one small hidden layer."""

import json
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from dump import Floats
from numpy.typing import NDArray

# Takes the scores and the labels of a batch of lists, and gives the gradient of the loss by each score.
Loss = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True)
class Settings:
    hidden: int
    epochs: int
    rate: float
    decay: float
    dropout: float = 0.0
    # So many networks are fitted from different starts, and averaged into one.
    members: int = 1
    batch: int = 32


@dataclass
class Lists:
    """Lists of candidates, padded to one length. An offset is added to a score, and hides the padding."""

    rows: Floats
    labels: Floats
    offsets: Floats
    weights: Floats

    def only(self, is_wanted: NDArray[np.bool_]) -> "Lists":
        wanted = is_wanted & (self.weights > 0)
        return Lists(self.rows[wanted], self.labels[wanted], self.offsets[wanted], self.weights[wanted])


@dataclass
class Network:
    names: list[str]
    bias: float
    direct: Floats
    inner: Floats
    inner_biases: Floats
    outer: Floats

    def scores(self, rows: Floats) -> Floats:
        sums = rows @ self.inner + self.inner_biases
        scores: Floats = self.bias + rows @ self.direct + (sums / (1 + np.abs(sums))) @ self.outer
        return scores

    def as_json(self, thresholds: list[float] | None = None) -> str:
        """One input to a line."""

        def short(values: Floats | list[float]) -> list[float]:
            return [float(f"{value:.4g}") for value in values]

        rows = zip(self.names, short(self.direct), self.inner, strict=True)
        inputs = [{"name": name, "weight": weight, "hidden": short(hidden)} for name, weight, hidden in rows]
        parts = {"bias": short([self.bias])[0], "hidden_biases": short(self.inner_biases), "hidden_weights": short(self.outer)}
        lines = [f'"{key}":{compact(value)}' for key, value in (parts | ({"thresholds": short(thresholds)} if thresholds else {})).items()]
        return "{\n" + ",\n".join(lines) + ',\n"inputs":[\n' + ",\n".join(map(compact, inputs)) + "\n]}\n"


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def softmax(scores: Floats) -> Floats:
    shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
    probabilities: Floats = shares / shares.sum(axis=-1, keepdims=True)
    return probabilities


def list_loss(any_share: float) -> Loss:
    """Asks for probability on any right candidate, by `any_share`, and for the rest on all of them evenly."""

    def gradient(scores: Floats, labels: Floats) -> Floats:
        on_any = softmax(np.where(labels > 0, scores, np.float32(-1e9)))
        result: Floats = softmax(scores) - any_share * on_any - (1 - any_share) * labels / labels.sum(axis=1, keepdims=True)
        return result

    return gradient


def logistic_loss(scores: Floats, labels: Floats) -> Floats:
    result: Floats = 1 / (1 + np.exp(-scores)) - labels
    return result


def fit(lists: Lists, signs: dict[str, int], loss: Loss, settings: Settings) -> Network:
    """`signs` has the inputs. The score can only rise with one of sign 1, and only fall with one of sign -1."""
    sample = lists.rows[:, :40][lists.offsets[:, :40] > -100]
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + np.float32(0.1)
    scaled = Lists((lists.rows - mean) / spread, lists.labels, lists.offsets, lists.weights / lists.weights.mean())
    members = [descend(scaled, np.array(list(signs.values()), np.float32), loss, settings, seed) for seed in range(settings.members)]
    direct = np.mean([member[0] for member in members], axis=0) / spread
    inner = np.concatenate([member[1] for member in members], axis=1) / spread[:, None]
    inner_biases = np.concatenate([member[2] for member in members]) - mean @ inner
    outer = np.concatenate([member[3] for member in members]) / np.float32(len(members))
    bias = float(np.mean([member[4] for member in members]) - mean @ direct)
    return Network(list(signs), bias, direct, inner, inner_biases, outer)


def descend(lists: Lists, signs: Floats, loss: Loss, settings: Settings, seed: int) -> list[Floats]:
    """AdamW with a falling rate. After each step, a weight of the wrong sign is set to zero."""
    chance = np.random.default_rng(seed)
    count, width = len(lists.rows), len(signs)
    start = chance.normal(0, 0.5 / np.sqrt(width), (width, settings.hidden))
    starts = [np.zeros(width), start, chance.normal(0, 0.7, settings.hidden), np.full(settings.hidden, 0.3), np.zeros(1)]
    direct, inner, inner_biases, outer, bias = parameters = [values.astype(np.float32) for values in starts]
    means, squares = ([np.zeros_like(values) for values in parameters] for _ in range(2))
    order = np.concatenate([chance.permutation(count) for _ in range(settings.epochs)])
    batches = np.array_split(order, max(len(order) // settings.batch, 1))
    for step, batch in enumerate(batches, 1):
        kept = (chance.random((len(batch), 1, width)) >= settings.dropout) / (1 - settings.dropout)
        rows = (lists.rows[batch] * kept.astype(np.float32)).reshape(-1, width)
        sums = rows @ inner + inner_biases
        damping = 1 / (1 + np.abs(sums))
        scores = (rows @ direct + (sums * damping) @ outer + bias).reshape(len(batch), -1) + lists.offsets[batch]
        by_score = (loss(scores, lists.labels[batch]) * lists.weights[batch, None] / len(batch)).reshape(-1).astype(np.float32)
        by_sum = by_score[:, None] * outer * damping * damping
        gradients = [by_score @ rows, rows.T @ by_sum, by_sum.sum(axis=0), by_score @ (sums * damping), by_score.sum(keepdims=True)]
        rate = settings.rate * (1 - step / (len(batches) + 1))
        for values, gradient, mean, square in zip(parameters, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            values -= rate * (mean / (1 - 0.9**step)) / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
        direct *= (1 - rate * settings.decay) * (direct * signs >= 0)
        inner *= (1 - rate * settings.decay) * (inner * signs[:, None] >= 0)
        outer *= outer >= 0
    return parameters
