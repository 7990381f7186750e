"""Learns a `Regressor` on all samples, and one for each fold that has never seen that fold.

Each anchor's block is first reduced to the few directions that best predict the targets by
themselves. A ridge regression then joins those channels. Two small regressions overfit less than
one large one, and are much cheaper to learn and to apply.
"""

import itertools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from shapefit._types import Floats, Ints
from shapefit.aligner.parts import Regressor

_LOCAL_RIDGE = 0.3
_RIDGES = (0.01, 0.05, 0.25, 1.25)
_GAINS = (0.2, 0.4, 0.55, 0.7, 0.85, 1.0, 1.15, 1.3)
_GLOBAL_TARGETS = 24
_RANK_STEP = 16
_RANK_LOSS = 0.003  # the share of error that a lower rank may add
_ANCHORS_PER_TASK = 8


@dataclass(frozen=True)
class Problem:
    """The samples are sorted by fold."""

    cell: int
    blocks: Floats  # (anchors, samples, block length); it is overwritten
    inputs: Floats  # (samples, inputs), scaled to count about as much as a channel
    targets: Floats  # (samples, outputs)
    local_targets: Floats  # (anchors, samples, n): what each anchor should know best
    weights: Floats  # (samples,)
    folds: Ints
    probes: Ints  # the samples that are like real cases; their error makes the choices


@dataclass(frozen=True)
class _Solution:
    directions: Floats
    centres: Floats
    weights: Floats  # (ridges, features, outputs)
    gram: Floats
    bias: Floats
    probe_features: Floats


def learn(problem: Problem, channels: int, threads: int) -> tuple[list[Regressor], Floats]:
    """Returns a regressor for each fold, then the one for all; and the probes' held-out outputs."""
    count = int(problem.folds.max()) + 1
    borders = np.searchsorted(problem.folds, np.arange(count + 1)).tolist()
    spans = [slice(*pair) for pair in itertools.pairwise(borders)]
    with ThreadPoolExecutor(threads) as pool:
        block_means, directions = _local_directions(problem, spans, channels, pool)
        solutions = list(
            pool.map(
                lambda fold: _solve(problem, fold, directions[fold], block_means), range(count + 1)
            )
        )
        targets = problem.targets[problem.probes]
        biases = np.array([solution.bias for solution in solutions])[problem.folds[problem.probes]]

        def error(outputs: Floats) -> float:
            squares = (outputs - targets) ** 2
            return float(np.sqrt(np.add.reduceat(squares, range(0, squares.shape[1], 2), 1)).mean())

        by_ridge = biases + np.hstack([s.probe_features @ s.weights for s in solutions[:-1]])
        ridge, gain = min(
            itertools.product(range(len(_RIDGES)), _GAINS),
            key=lambda choice: error(choice[1] * by_ridge[choice[0]]),
        )
        axes = list(pool.map(lambda s: _main_axes(s.weights[ridge], s.gram), solutions))
    gathers = [gain * s.weights[ridge] @ some for s, some in zip(solutions, axes, strict=True)]
    gathered = [s.probe_features @ gather for s, gather in zip(solutions, gathers, strict=True)]
    allowed = (1 + _RANK_LOSS) * error(gain * by_ridge[ridge])
    for rank in range(_RANK_STEP, targets.shape[1] + _RANK_STEP, _RANK_STEP):
        parts = [
            some[:, :rank] @ axis[:, :rank].T for some, axis in zip(gathered, axes, strict=True)
        ]
        outputs = gain * biases + np.vstack(parts)
        if error(outputs) <= allowed:
            break
    regressors = [
        Regressor(
            problem.cell,
            halved(solution.directions.transpose(0, 2, 1)),
            solution.centres,
            halved(gather[:, :rank]),
            halved(axis[:, :rank].T),
            gain * solution.bias,
        )
        for solution, gather, axis in zip(solutions, gathers, axes, strict=True)
    ]
    return regressors, outputs


def _local_directions(
    problem: Problem, spans: list[slice], channels: int, pool: ThreadPoolExecutor
) -> tuple[Floats, Floats]:
    """Reduced-rank regression at each anchor. Centres and weighs the blocks in place.

    Returns their means, and ``(folds + 1, anchors, block length, channels)``.
    """
    roots = np.sqrt(problem.weights)[:, None]
    shared = roots * problem.targets
    axes = np.linalg.eigh(shared.T @ shared)[1][:, -_GLOBAL_TARGETS:]
    shared = shared @ axes / np.float32(np.sqrt(problem.targets.shape[1] / 2))
    means = problem.blocks.mean(axis=1, keepdims=True)
    length = problem.blocks.shape[2]

    def for_anchors(first: int) -> Floats:
        some = slice(first, first + _ANCHORS_PER_TASK)
        blocks = problem.blocks[some]
        blocks -= means[some]
        blocks *= roots
        local = roots * problem.local_targets[some]
        sums = []
        for span in spans:
            columns = blocks[:, span].transpose(0, 2, 1)
            products = [columns @ rows for rows in (blocks[:, span], shared[span], local[:, span])]
            sums.append(np.concatenate(products, axis=2, dtype=float))
        moments = sum(sums) - np.array([*sums, 0 * sums[0]])
        grams, crosses = moments[..., :length], moments[..., length:]
        ridges = _LOCAL_RIDGE * np.trace(grams, axis1=2, axis2=3) / length + 1e-6
        weights = np.linalg.solve(grams + ridges[..., None, None] * np.eye(length), crosses)
        axes = np.linalg.eigh(crosses.swapaxes(2, 3) @ weights)[1][..., ::-1][..., :channels]
        return np.pad(weights @ axes, [(0, 0)] * 3 + [(0, channels - axes.shape[3])])

    directions = pool.map(for_anchors, range(0, len(means), _ANCHORS_PER_TASK))
    return means, np.concatenate(list(directions), axis=1, dtype=np.float32)


def _solve(problem: Problem, fold: int, directions: Floats, block_means: Floats) -> _Solution:
    from scipy.linalg import cho_factor, cho_solve

    roots = np.sqrt(problem.weights)[:, None]
    channels = (problem.blocks @ directions).transpose(1, 0, 2).reshape(len(roots), -1)
    unit = 1 / max(float(np.sqrt(np.mean(channels[::7] ** 2))), 1e-6)
    features = np.hstack([unit * channels, roots * problem.inputs])
    seen = problem.folds != fold
    rows, targets = features[seen], (roots * problem.targets)[seen]
    shares = (roots[seen] / problem.weights[seen].sum())[:, 0]
    centres, bias = shares @ rows, shares @ targets
    rows -= roots[seen] * centres
    gram, cross = rows.T @ rows / len(rows), rows.T @ targets / len(rows)
    identity = np.eye(len(gram), dtype=np.float32)
    weights = [
        cho_solve(
            cho_factor(gram + ridge * identity, check_finite=False), cross, check_finite=False
        )
        for ridge in _RIDGES
    ]
    probes = problem.probes[~seen[problem.probes]]
    probe_features = features[probes] / roots[probes] - centres
    centres[: channels.shape[1]] += unit * (block_means @ directions).ravel()
    return _Solution(unit * directions, centres, np.array(weights), gram, bias, probe_features)


def _main_axes(weights: Floats, gram: Floats) -> Floats:
    """The principal axes of the outputs, as columns."""
    return np.ascontiguousarray(np.linalg.eigh(weights.T @ gram @ weights)[1][:, ::-1])


def halved(weights: Floats) -> Floats:
    return np.ascontiguousarray(np.clip(weights, -6e4, 6e4), np.float16)
