"""The core's frames and steps against plain NumPy."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from shapefit import _core
from shapefit.aligner.anchors import Anchors
from shapefit.aligner.parts import (
    Calibration,
    Cascade,
    Layout,
    Level,
    Looks,
    Regressor,
    Score,
    Step,
)
from shapefit.shape.procrustes import poses, to_complex, to_points
from support import PlainHog, relative_error, texture


def node_votes(image, cap):
    """Each gradient as a sum of two of the eight unit vectors, at nodes of 2 x 2 pixels."""
    padded = np.pad(image / np.ptp(image), 1, mode="edge")
    gradients = padded[1:-1, 2:] - padded[1:-1, :-2] + 1j * (padded[2:, 1:-1] - padded[:-2, 1:-1])
    misses = abs(np.angle(gradients[..., None] * np.exp(-0.25j * np.pi * np.arange(8))))
    votes = abs(gradients)[..., None] * np.sin(np.pi / 4 - misses).clip(0) / np.sin(np.pi / 4)
    rows, columns = np.array(image.shape) // 2
    nodes = votes[: 2 * rows, : 2 * columns].reshape(rows, 2, columns, 2, 8).sum(axis=(1, 3))
    return cap * np.minimum(nodes / 2, 1)


def rough_root(values):
    knots = np.arange(-40, 2)
    return np.interp(values, 2.0**knots, 2.0 ** (knots // 2) * (1 + knots % 2 / 2))


def root_blocks(image, centres, cell, coarse):
    """The core holds a frame transposed."""
    hog = PlainHog(image.T, pitch=2)
    hog.votes = node_votes(image.T, 2047 if coarse else 3640)
    of_a_node = 8 * hog.votes.mean()
    if cell > (8 if coarse else 6):
        even = np.pad(hog.votes, [(0, side % 2) for side in hog.votes.shape])
        hog.votes = sum(even[y::2, x::2] for y in range(2) for x in range(2)) / 8
        hog.pitch, of_a_node = 4, of_a_node / 2
    raw = np.array([hog.raw_block((at.imag, at.real), (cell, cell), 3) for at in centres])
    floor = 0.1 * of_a_node * 9 * (cell / hog.pitch) ** 2 + 4
    return rough_root((raw + 0.015 * of_a_node) / (raw.sum(axis=1, keepdims=True) + floor))


def read_blocks(image, layout, cell, points, turn=1, shift=0, reflected=0, tiles=None):
    frames = _core.FrameSet([image], [0], [reflected], [turn], [shift], _core.Layout(*layout))
    points = np.array([points], np.complex64)
    return frames.blocks(cell, points if tiles is None else [tiles], points, 1)[:, 0]


@pytest.mark.parametrize("cell", [2, 4, 6, 8, 12, 16])
@pytest.mark.parametrize("shape", [(8, 8), (30, 16), (41, 33), (50, 70)])
def test_root_blocks_match_a_plain_sum(cell, shape):
    image = texture(shape, seed=cell)
    points = to_complex(np.random.default_rng(cell).uniform(-8, np.add(shape[::-1], 8), (37, 2)))
    blocks = read_blocks(image, (*shape[::-1], 0, cell == 8), cell, points)
    assert abs(blocks - root_blocks(image, points, cell, cell == 8)).max() < 3e-3


@pytest.mark.parametrize(("cell", "coarse"), [(6, False), (8, True), (16, False)])
@pytest.mark.parametrize("slant", [0, 1, -1])
@pytest.mark.parametrize("wave", [(0, 0, 1, 1), (0, 1, 2), (0, 1, 2, 3, 4)])
def test_the_strongest_stripes_overflow_no_cell(cell, coarse, slant, wave):
    rows, columns = np.indices((200, 180))
    image = np.take(wave, columns + slant * rows, mode="wrap").astype(float)
    points = to_complex(np.random.default_rng(0).uniform(0, 180, (40, 2)))
    blocks = read_blocks(image, (180, 200, 0, coarse), cell, points)
    assert abs(blocks - root_blocks(image, points, cell, coarse)).max() < 3e-3


def test_a_cell_that_could_overflow_is_refused():
    with pytest.raises(ValueError, match="a cell of 20 pixels"):
        read_blocks(texture((20, 20)), (20, 20, 0), 20, [5j])


@pytest.mark.parametrize("degrees", [3, 30, 44.9, 45.1, 90, 120, 180, -100, -45])
@pytest.mark.parametrize("scale", [0.3, 1, 1.5, 2.5])
def test_a_turned_frame_is_close_to_a_plain_interpolation(degrees, scale):
    image = texture((150, 140), blur=5 * max(scale, 0.6))
    turn = scale * np.exp(1j * np.radians(degrees))
    shift = 70 + 75j - turn * (25 + 19j)
    places = turn * (np.arange(-10, 60) + 1j * np.arange(-10, 48)[:, None]) + shift
    plain = ndimage.map_coordinates(image, [places.imag, places.real], order=1, mode="nearest")
    points = to_complex(np.random.default_rng(0).uniform(0, (50, 38), (30, 2)))
    expected = read_blocks(plain, (50, 38, 0), 4, points, shift=10 + 10j)
    blocks = read_blocks(image, (50, 38, 0), 4, points, turn, shift)
    moved = read_blocks(image, (50, 38, 0), 4, points + 0.25 + 0.25j, turn, shift)
    assert np.linalg.norm(blocks - expected) < np.linalg.norm(moved - expected) / 1.5


@pytest.mark.parametrize("turn", [0, 1e-9, 1e-5, 7j, 50 + 50j, 1e8])
@pytest.mark.parametrize("shift", [0, -1e11, 1e9 + 1e9j])
def test_extreme_frames_stay_inside_a_tiny_image(turn, shift):
    surroundings = np.full((30, 30), np.nan)
    surroundings[10:18, 10:19] = texture((8, 9))
    points = [5 + 5j, -1e30, np.nan]
    blocks = read_blocks(surroundings[10:18, 10:19], (30, 20, 0), 4, points, turn, shift)
    assert 0 <= blocks.min() <= blocks.max() <= 1.07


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
    at_the_edge = read_blocks(image, (120, 120, 24), 4, tiles + 6j, tiles=tiles)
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
    layout = Layout(50.0, np.array([32.0, 30.0]), 64, 62, 0, False)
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
        # The core rounds each weight to 8 bits.
        assert relative_error(to_points(after - before).ravel(), move) < 0.015
    novelty = np.sum((blocks - cascade.looks.means) ** 2, axis=1) / cascade.looks.variances
    distances = abs(shapes[-1] - np.array([*shapes[-2::-1], mean]))
    expected = [*np.sqrt(distances), novelty[cascade.looks.anchor_of_landmark]]
    assert np.allclose(signs.reshape(-1, 5).T, expected, atol=0.01)


def test_the_score_is_the_mean_of_its_weak_classifiers():
    rng, image = np.random.default_rng(0), texture((100, 110))
    cascade = random_cascade(9, 5, 4, 16)
    anchors = Anchors(rng.integers(9, size=(19, 2)), rng.uniform(0, 0.5, (19, 2)))
    score = Score(
        anchors, rng.choice([4, 6, 12], 19), rng.normal(size=(19, 72)), rng.normal(size=19)
    )
    layout = cascade.levels[0].layout
    start = layout.size * cascade.mean + layout.origin
    points, value = replace(cascade, score=score).compile().fit(image, start, False, 0, False)[:2]
    places = anchors.on(to_complex(points))
    blocks = [
        read_blocks(image, (64, 62, 0), *pair)[0]
        for pair in zip(score.cells, places[:, None], strict=True)
    ]
    margins = np.sum(score.betas * blocks, axis=1) - score.thresholds
    assert value == pytest.approx(2 / np.pi * np.arctan(margins).mean(), abs=1e-3)


def test_the_probabilities_are_logistic_in_the_evidence():
    rng = np.random.default_rng(0)
    weights = Calibration(*rng.normal(0, 0.5, (3, 8)), rng.normal(size=5), rng.normal(size=9), 1, 0)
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
