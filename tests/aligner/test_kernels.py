"""The core's frames and steps against plain NumPy."""

from dataclasses import replace

import numpy as np
import pytest

from shapefit import _core
from shapefit.aligner.anchors import Anchors
from shapefit.aligner.parts import Calibration, Cascade, Layout, Level, Looks, Regressor, Step
from shapefit.shape.procrustes import poses, to_complex, to_points
from support import PlainHog, texture


def vector_votes(image):
    """Each gradient as a sum of two of the eight unit vectors, at nodes of 2 x 2 pixels."""
    padded = np.pad(image / np.ptp(image), 1, mode="edge")
    gradients = padded[1:-1, 2:] - padded[1:-1, :-2] + 1j * (padded[2:, 1:-1] - padded[:-2, 1:-1])
    misses = abs(np.angle(gradients[..., None] * np.exp(-0.25j * np.pi * np.arange(8))))
    votes = abs(gradients)[..., None] * np.sin(np.pi / 4 - misses).clip(0) / np.sin(np.pi / 4)
    rows, columns = np.array(image.shape) // 2
    return votes[: 2 * rows, : 2 * columns].reshape(rows, 2, columns, 2, 8).sum(axis=(1, 3))


def root_block(image, centre, cell):
    hog = PlainHog(image, pitch=2)
    hog.votes = vector_votes(image)
    raw = hog.raw_block((centre.real, centre.imag), (cell, cell), 3)
    floor = 0.1 * hog.votes.mean() * 72 * (cell / 2) ** 2 + np.sqrt(72) / 4096
    return np.sqrt(raw / (raw.sum() + floor))


def read_blocks(image, layout, cell, points, turn=1, shift=0, reflected=0, tiles=None):
    frames = _core.FrameSet([image], [0], [reflected], [turn], [shift], _core.Layout(*layout))
    points = np.array([points], np.complex64)
    return frames.blocks(cell, points if tiles is None else [tiles], points, 1)[:, 0]


@pytest.mark.parametrize("cell", [2, 4, 10])
@pytest.mark.parametrize("shape", [(8, 8), (30, 16), (41, 33), (50, 70)])
def test_root_blocks_match_a_plain_sum(cell, shape):
    image = texture(shape, seed=cell)
    points = to_complex(np.random.default_rng(cell).uniform(-8, np.add(shape[::-1], 8), (37, 2)))
    blocks = read_blocks(image, (*shape[::-1], 0), cell, points)
    expected = np.array([root_block(image, point, cell) for point in points])
    # Votes are whole numbers, and a root magnifies their rounding near zero.
    assert abs(blocks**2 - expected**2).max() < 6e-3
    assert abs(blocks - expected).mean() < 1e-3


def test_a_reflected_frame_shows_the_flipped_image():
    image, points = texture((90, 80)), [20 + 20j, 31.3 + 12.6j]
    pose = {"turn": 0.9 * np.exp(0.4j), "shift": 30 + 10j}
    flipped = read_blocks(image[:, ::-1], (48, 40, 0), 4, points, **pose)
    pose["shift"] -= 79
    reflected = read_blocks(image, (48, 40, 0), 4, points, reflected=1, **pose)
    assert abs(flipped**2 - reflected**2).max() < 1e-3


def test_tiles_give_the_blocks_of_a_whole_frame():
    image = texture((120, 120))
    tiles = np.array([31.5 + 41.5j, 71.5 + 59.5j, 51.5 + 91.5j], np.complex64)
    points = tiles + np.array([1.3 - 2j, -3, 0.4j])
    whole = read_blocks(image, (120, 120, 0), 4, points)
    tiled = read_blocks(image, (120, 120, 24), 4, points, tiles=tiles)
    assert abs(whole**2 - tiled**2).max() < 3e-3
    strayed = read_blocks(image, (120, 120, 24), 4, tiles + 50j, tiles=tiles)
    at_the_edge = read_blocks(image, (120, 120, 24), 4, tiles + 4j, tiles=tiles)
    assert np.array_equal(strayed, at_the_edge)


def random_step(rng, landmarks, anchors, channels, rank, cell, mean):
    features = anchors * channels + 2 * landmarks
    regressor = Regressor(
        cell,
        rng.normal(0, 1, (anchors, channels, 72)),
        np.concatenate([rng.normal(size=anchors * channels), mean.ravel()]),
        rng.normal(0, features**-0.5, (features, rank)),
        rng.normal(0, 0.3 * rank**-0.5, (rank, 2 * landmarks)),
        rng.normal(0, 0.3, 2 * landmarks),
    )
    ends = rng.integers(landmarks, size=(anchors, 2))
    return Step(Anchors(ends, rng.uniform((0, -0.1), (1, 0.1), (anchors, 2))), regressor)


def random_cascade(landmarks, anchors, channels, rank):
    rng = np.random.default_rng(rank)
    mean = rng.uniform(-0.35, 0.35, (landmarks, 2))
    mean -= mean.mean(axis=0)
    layout = Layout(50.0, np.array([32.0, 30.0]), 64, 62, 0)
    in_frame = layout.size * mean + layout.origin
    steps = [random_step(rng, landmarks, anchors, channels, rank, c, in_frame) for c in (6, 4, 2)]
    placements = np.array([[[1.0, 0], [0, 0], [0.7, 0.7]]])
    looks = Looks(
        rng.random((anchors, 72)) / 4, np.full(anchors, 0.5), np.arange(landmarks) % anchors
    )
    levels = (Level(layout, tuple(steps)),)
    return Cascade(
        mean,
        placements,
        False,
        None,
        None,
        levels,
        1,
        1,
        None,
        looks,
        Calibration.certain(landmarks),
    )


@pytest.mark.parametrize(
    "sizes", [(3, 1, 4, 6), (14, 17, 8, 16), (29, 24, 8, 48), (68, 68, 4, 112), (120, 40, 12, 208)]
)
def test_the_steps_match_plain_products(sizes):
    cascade = random_cascade(*sizes)
    level, image = cascade.levels[0], texture((100, 110))
    mean = to_complex(level.layout.size * cascade.mean + level.layout.origin)
    start = 1.1 * np.exp(0.2j) * (mean + np.random.default_rng(0).normal(size=len(mean))) + 22 + 5j
    iterates = cascade.compile().fit(image, to_points(start), False, 1, True)[5]
    signs = cascade.compile().fit_many([image], [to_points(start)], False, 1, 1, True).signs
    turn, shift = (value[0] for value in poses(mean, start))
    shapes = (to_complex(np.array(iterates)) - shift) / turn
    for step, before, after in zip(level.steps, shapes[:-1], shapes[1:], strict=True):
        weights = step.regressor
        blocks = read_blocks(image, (64, 62, 0), weights.cell, step.anchors.on(before), turn, shift)
        channels = np.einsum("acb,ab->ac", weights.directions, blocks)
        features = np.concatenate([channels.ravel(), to_points(before).ravel()]) - weights.centres
        move = features @ weights.gather @ weights.scatter + weights.biases
        # The core rounds each weight to 8 significant bits.
        assert np.allclose(to_points(after - before).ravel(), move, atol=0.01)
    novelty = np.sum((blocks - cascade.looks.means) ** 2, axis=1) / cascade.looks.variances
    distances = abs(shapes[-1] - np.array([*shapes[-2::-1], mean]))
    expected = [*np.sqrt(distances), novelty[cascade.looks.anchor_of_landmark]]
    assert np.allclose(signs.reshape(-1, 5).T, expected, atol=0.01)


def test_the_probabilities_are_logistic_in_the_evidence():
    rng = np.random.default_rng(0)
    weights = Calibration(*rng.normal(0, 0.5, (3, 8)), rng.normal(size=5), rng.normal(size=9), 1.0)
    model = replace(random_cascade(9, 5, 4, 16), calibration=weights).compile()
    done = model.fit_many([texture((90, 90))], [(20, 20, 70, 70)], True, 1, 1, with_signs=True)
    summary, signs = done.summaries[0], done.signs.reshape(9, 5)
    assert np.allclose(summary[3:], signs.mean(axis=0))
    logits = [summary @ weights.presence_weights, summary @ weights.fit_weights]
    logits += list(
        summary @ weights.point_weights + signs @ weights.sign_weights + weights.point_biases
    )
    chances = [*done.presence, *done.confidence, *done.point_confidence[0]]
    assert np.allclose(chances, 1 / (1 + np.exp(-np.array(logits))), atol=1e-5)
