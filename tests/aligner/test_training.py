import numpy as np
import pytest

import shapefit as sf
from shapefit.data.images import write_image
from shapefit.shape.procrustes import diagonal, extent, to_complex, to_points
from support import LUMA, blobs, texture, transformed

QUICK = sf.AlignerSettings(samples=1000)
LEAST = sf.AlignerSettings(samples=200)


def train(data, settings=QUICK, **arguments):
    return sf.Aligner.train(data, settings=settings, **arguments)


def specimens(count, points, seed, turn=0.2):
    """Views of one lopsided pattern, with landmarks at fixed places on it."""
    rng = np.random.default_rng(seed)
    pattern = np.dstack([texture((160, 160), blur=3)] * 3)
    views = [
        transformed(pattern, 80 + 40 * points, np.exp(rng.normal(0, (0.1, turn)) @ [1, 1j]), 150)
        for _ in range(count)
    ]
    images = [image + rng.normal(0, 0.01, image.shape) for image, _ in views]
    shapes = np.array([shape for _, shape in views])
    return sf.Dataset(images, shapes, extent(shapes) + rng.normal([-3, -3, 3, 3], 1, (count, 4)))


LOPSIDED = np.array([[-1, -0.6], [0.9, -0.7], [0.2, 0.1], [1, 0.3], [-0.5, 0.8]])


def test_a_seed_gives_one_model_at_any_thread_count_and_from_files(figures, tmp_path):
    data = figures[:8]
    paths = [tmp_path / f"{number}.png" for number in range(len(data))]
    for path, image in zip(paths, data.images, strict=True):
        write_image(path, image)
    files = sf.Dataset(paths, data.shapes, data.boxes, data.mirror, data.names)
    for name, source, seed, threads in [("a", data, 0, 1), ("b", files, 0, 3), ("c", data, 1, 1)]:
        train(source, LEAST, seed=seed, threads=threads).save(tmp_path / name)
    first, second, third = ((tmp_path / name).read_bytes() for name in "abc")
    assert first == second != third


@pytest.mark.parametrize("landmarks", [3, 500])
def test_few_or_many_landmarks(landmarks):
    points = np.random.default_rng(0).uniform(-1, 1, (landmarks, 2))
    data = specimens(70, LOPSIDED[[0, 1, 4]] if landmarks == 3 else points, 0)
    assert (
        sf.evaluate(train(data[:64], sf.AlignerSettings(samples=500)), data[64:]).mean_error < 0.7
    )


def test_three_shapes_on_a_line_in_one_group_are_enough():
    data = specimens(6, np.array([[-1, 0], [-0.2, 0], [1, 0]]), 0, turn=0)
    model = train(sf.Dataset(data.images[:3], data.shapes[:3], groups="aaa"))
    assert sf.evaluate(model, data[3:], starts=data.shapes[3:] + 2).mean_error < 1
    assert sf.evaluate(model, data[3:], search=True).mean_error < 1


def test_an_object_that_was_seen_to_face_many_ways_may_face_any():
    data = specimens(120, LOPSIDED, 1, turn=9)
    is_seen = data.shapes[:, 0, 1] < data.shapes[..., 1].mean(axis=1)
    model = train(data[np.flatnonzero(is_seen)], sf.AlignerSettings(samples=2000))
    test = data[np.flatnonzero(~is_seen)]
    errors = sf.evaluate(model, sf.Dataset(test.images, test.shapes, extent(test.shapes))).errors
    assert np.mean(errors < 1) > 0.95


def test_any_rotation_and_both_hands():
    data = specimens(110, LOPSIDED, 1, turn=9)
    left = np.arange(110) % 3 == 0
    images = [
        image[:, ::-1] if flip else image for image, flip in zip(data.images, left, strict=True)
    ]
    shapes = np.where(left[:, None, None], data.shapes * [-1, 1] + [149, 0], data.shapes)
    mixed = sf.Dataset(images, shapes)
    model, test = train(mixed[:80], sf.AlignerSettings(samples=2000)), mixed[80:]
    assert model.info()["both_hands"]
    assert model.info()["start_rotations"] == 12
    boxed = sf.Dataset(test.images, test.shapes, extent(test.shapes))
    assert sf.evaluate(model, boxed).errors.max() < 1
    assert sf.evaluate(model, boxed, effort=3).errors.max() < 1
    assert sf.evaluate(model, test, starts=test.shapes + 3).errors.max() < 1
    assert sf.evaluate(model, test[:9], search=True).errors.max() < 1


def test_a_search_s_rotations_are_clockwise_for_either_hand():
    data = specimens(70, LOPSIDED, 1, turn=0.05)
    images, shapes = list(data.images), data.shapes.copy()
    images[0], shapes[0] = images[0][:, ::-1], shapes[0] * [-1, 1] + [149, 0]
    model = train(sf.Dataset(images, shapes))
    for image, shape in zip(images[:2], shapes[:2], strict=True):
        turned, truth = transformed(np.dstack([image] * 3), shape, np.exp(1j), 150)
        assert abs(model.fit(turned, rotations=(45, 75)).points - truth).max() < 2


@pytest.mark.parametrize("groups", [[0] + [1] * 11, [0] * 6 + [1] * 6, [0, 1, 2] + [3] * 9])
def test_uneven_groups_and_few_boxes(groups):
    data = specimens(18, LOPSIDED, 0)
    boxes = np.where(np.arange(12)[:, None, None] < 2, data.boxes[:12], np.nan)
    model = train(sf.Dataset(data.images[:12], data.shapes[:12], boxes, groups=groups), LEAST)
    assert sf.evaluate(model, data[12:]).mean_error < 2.5 * model.cross_validated_error < 2.5


def test_swapped_sides_do_not_make_a_symmetric_object_two_handed(figures):
    shapes = figures.shapes[:70].copy()
    shapes[:5] = shapes[:5, figures.mirror]
    with pytest.warns(UserWarning, match="5 of 70 shapes .* sample 0, sample 1") as caught:
        model = train(sf.Dataset(figures.images[:70], shapes, figures.boxes[:70]))
    assert {warning.filename for warning in caught} == {__file__}
    assert not model.info()["both_hands"]
    assert model.info()["mirror"] == figures.mirror.tolist()
    assert np.median(sf.evaluate(model, figures[70:]).errors) < 1.5


@pytest.mark.parametrize(("count", "shift"), [(15, 0), (120, 0.045)])
def test_a_slightly_lopsided_shape_is_mirrored_only_in_a_small_set(count, shift):
    """Both means are 0.022 from their mirror images: one by chance, and one by its labels."""
    data = sf.walking_figures(count, seed=2)
    shapes = data.shapes.copy()
    shapes[:, 0, 0] += shift * diagonal(shapes)
    model = train(sf.Dataset(data.images, shapes, data.boxes), LEAST)
    assert model.info()["mirror"] == (None if shift else data.mirror.tolist())


def test_a_symmetric_shape_on_a_lopsided_pattern_is_not_mirrored():
    corners = np.array([[-1, -0.7], [1, -0.7], [1, 0.7], [-1, 0.7]])
    assert train(specimens(8, corners, 0), LEAST).info()["mirror"] is None


def test_missing_landmarks_a_box_convention_and_a_tolerance(figures):
    shapes = figures.shapes.copy()
    shapes[:70][np.random.default_rng(0).random((70, 14)) < 0.15] = np.nan
    # Like a detector of heads and shoulders.
    x0, y0, x1, y1 = figures.boxes[:, 0].T
    boxes = np.column_stack([x0 - 10, y0 - 10, x1 + 10, (y0 + y1) / 2])
    data = sf.Dataset(figures.images, shapes, boxes, figures.mirror)
    model = train(data[:70], sf.AlignerSettings(samples=2000, tolerance=0.05))
    report = sf.evaluate(model, data[70:])
    assert np.median(report.errors) < 1.5
    assert model.tolerance == 0.05
    assert report.fits.confidences.max() < 0.1
    assert model.fit(data.images[70]).found


def test_the_border_is_not_learned(figures):
    def cropped(index):
        left, top, right, bottom = np.round(extent(figures.shapes[index])).astype(int) + np.array(
            [-4, -4, 5, 5]
        )
        left, top = max(left, 0), max(top, 0)
        return figures.images[index][top:bottom, left:right] @ LUMA, figures.shapes[index] - (
            left,
            top,
        )

    model = train(
        sf.Dataset(*zip(*map(cropped, range(64)), strict=True)), sf.AlignerSettings(samples=2000)
    )
    assert np.median(sf.evaluate(model, figures[64:]).errors) < 1.5 * model.cross_validated_error


def test_bad_training_input_is_named(figures):
    data = figures[:4]
    with pytest.raises(ValueError, match="at least 3 shapes"):
        train(data[:2])
    with pytest.raises(ValueError, match="blank"):
        train(sf.Dataset([0 * image for image in data.images], data.shapes))
    with pytest.raises(ValueError, match=r"sample 1: .* outside the image"):
        train(sf.Dataset(data.images, data.shapes + np.array([0, 500, 0, 0])[:, None, None]))
    with pytest.raises(ValueError, match="number of landmarks is 1001"):
        train(sf.Dataset(data.images, to_points(to_complex(data.shapes[:, :1]) + np.arange(1001))))
    with pytest.raises(ValueError, match="tolerance is -1"):
        sf.AlignerSettings(tolerance=-1)
    with pytest.raises(TypeError, match="AlignerSettings"):
        train(data, sf.BDMSettings())


def test_training_names_the_samples_that_look_mislabelled():
    data = blobs(30, 0)
    shapes = data.shapes.copy()
    shapes[4, [2, 3]] = shapes[4, [3, 2]]
    shapes[11, 7] += 14
    with pytest.warns(UserWarning, match="2 of 30 samples look mislabelled") as caught:
        sf.Aligner.train(sf.Dataset(data.images, shapes), settings=sf.AlignerSettings(samples=1000))
    assert "sample 4: the landmarks 2 and 3 seem swapped" in str(caught[0].message)
    assert "sample 11: the landmark 7 is off" in str(caught[0].message)


def test_boxes_of_several_detectors_each_get_their_own_start(figures, unseen):
    def with_windows(data):
        corners = data.boxes.reshape(-1, 2, 2)
        windows = corners + np.diff(corners, axis=1)[..., 1:] * [[-0.5, -0.2], [0.5, 0.5]]
        return np.hstack([data.boxes, windows.reshape(-1, 1, 4)])

    train = sf.Dataset(figures.images[:50], figures.shapes[:50], with_windows(figures[:50]))
    model = sf.Aligner.train(train, settings=sf.AlignerSettings(samples=2000))
    assert model.info()["box_styles"] == 2
    errors = sf.evaluate(
        model, sf.Dataset(unseen.images, unseen.shapes, with_windows(unseen))
    ).errors
    assert np.median(errors[1::2]) < 1.3 * np.median(errors[::2]) < 2
