import numpy as np
import pytest

import shapefit as sf

IMAGES = [np.zeros((20, 20)), np.ones((20, 20))]
SHAPES = np.arange(12.0).reshape(2, 3, 2)


def test_selections_keep_everything(figures):
    part = figures[[5, 2]]
    assert part.images[0] is figures.images[5]
    assert np.array_equal(part.shapes, figures.shapes[[5, 2]])
    assert np.array_equal(part.boxes, figures.boxes[[5, 2]])
    assert np.array_equal(part.mirror, figures.mirror)
    assert (part.names, len(figures[10:30])) == (figures.names, 20)


def test_samples_of_one_image_are_one_group():
    shapes = SHAPES[[0, 0, 0, 0, 0]]
    images = [IMAGES[0], "a.png", IMAGES[1], IMAGES[0], "a.png"]
    assert sf.Dataset(images, shapes).groups.tolist() == [0, 1, 2, 0, 1]
    assert sf.Dataset(images, shapes, groups="xxyzy").groups.tolist() == [0, 0, 1, 2, 1]
    assert sf.Dataset(np.zeros((5, 9, 9)), shapes).groups.tolist() == [0, 1, 2, 3, 4]


def test_shapes_are_copied_and_half_a_point_is_missing():
    shapes = SHAPES.copy()
    shapes[0, 1, 0] = np.nan
    data = sf.Dataset(IMAGES, shapes)
    shapes[1] = 0
    assert np.isnan(data.shapes[0, 1]).all()
    assert np.array_equal(data.shapes[1], SHAPES[1])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"images": [], "shapes": []}, "at least one image"),
        ({"images": IMAGES[:1]}, "2 shapes for 1 images"),
        ({"images": [IMAGES[0], np.zeros((2, 2))]}, "sample 1: the image has shape"),
        ({"shapes": [np.ones((3, 2)), np.ones((4, 2))]}, r"shape 1 is \(4, 2\)"),
        ({"shapes": np.ones((2, 3, 3))}, r"\(n, landmarks, 2\), not \(2, 3, 3\)"),
        ({"shapes": np.ones((2, 2, 2))}, "2 landmarks"),
        ({"shapes": SHAPES + np.inf}, "infinite"),
        ({"boxes": [(0, 0, 5, 5), (5, 0, 1, 5)]}, "sample 1 has the box"),
        ({"boxes": [(0, 0, 5, 5)]}, r"boxes must have shape \(2, 4\)"),
        ({"mirror": [1, 2, 0]}, "must pair"),
        ({"mirror": [0, 0, 2]}, "must pair"),
        ({"mirror": [1, 2, 3]}, "must pair"),
        ({"shapes": SHAPES * 1j}, "complex"),
        ({"names": {"a", "b", "c"}}, "in order"),
        ({"names": "abc"}, "3 texts"),
        ({"names": ["a", "b", "a"]}, "named 'a'"),
        ({"groups": [1]}, "1 groups for 2"),
    ],
)
def test_bad_input_is_named(changes, message):
    with pytest.raises(ValueError, match=message):
        sf.Dataset(**{"images": IMAGES, "shapes": SHAPES} | changes)


def test_walking_figures_follow_their_seed_and_stay_in_the_picture(figures):
    assert np.array_equal(sf.walking_figures(2, seed=1).images, figures.images[:2])
    assert not np.array_equal(sf.walking_figures(2, seed=2).shapes, figures.shapes[:2])
    assert (figures.shapes > 0).all()
    assert (figures.shapes < (112, 160)).all()
    swapped = [figures.names[index] for index in figures.mirror]
    assert swapped[2:8] == [name.replace("left", "right") for name in figures.names[2:8]]
