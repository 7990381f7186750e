from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from shapefit.data.images import write_image


@pytest.mark.parametrize("threads", [1, 2, 5, None])
def test_a_batch_equals_single_fits(model, unseen, threads):
    boxes = unseen.boxes[:, 0]
    fits = model.fit_many(unseen.images * 30, np.tile(boxes, (30, 1)), threads=threads)
    singles = [model.fit(image, box) for image, box in zip(unseen.images, boxes, strict=True)] * 30
    assert np.array_equal(fits.points, [fit.points for fit in singles])
    assert [(fit.score, fit.iterations) for fit in fits] == [
        (f.score, f.iterations) for f in singles
    ]
    assert fits.found.all()
    assert fits[-1].names == fits[2:5].names == unseen.names


def test_threads_may_share_a_model(model, unseen):
    with ThreadPoolExecutor(4) as pool:
        fits = pool.map(model.fit, unseen.images, unseen.boxes[:, 0])
    expected = model.fit_many(np.array(unseen.images), unseen.boxes).points
    assert np.array_equal([fit.points for fit in fits], expected)


def test_one_image_serves_many_starts(model, unseen, tmp_path):
    image, starts = unseen.images[0], unseen.shapes[0] + np.arange(3)[:, None, None]
    write_image(tmp_path / "a.png", image)
    expected = [model.fit(image, start=start).points for start in starts]
    assert np.array_equal(model.fit_many(image, starts=starts).points, expected)
    assert np.array_equal(model.fit_many(tmp_path / "a.png", starts=starts).points, expected)


def test_files_keep_their_order_among_arrays(model, unseen, tmp_path):
    paths = [tmp_path / f"{index}.png" for index in range(len(unseen))]
    for path, image in zip(paths, unseen.images, strict=True):
        write_image(path, image)
    expected = model.fit_many(unseen.images, unseen.boxes[:, 0]).points
    paths[::3] = unseen.images[::3]
    assert np.array_equal(model.fit_many(paths, unseen.boxes[:, 0], threads=2).points, expected)


def test_failed_items_are_marked_and_the_rest_go_on(model, unseen, tmp_path):
    image, box = unseen.images[0], unseen.boxes[0, 0]
    (tmp_path / "broken.png").write_text("not a picture")
    images = [image, image * np.nan, None, tmp_path / "broken.png", image, image, image]
    fits = model.fit_many(images, [box, box, box, box, box[::-1], box[:3], box])
    assert fits.found.tolist() == [True, False, False, False, False, False, True]
    causes = ["not finite", "NoneType", "broken.png", "inverted", "shape (3,)"]
    assert all(cause in error for cause, error in zip(causes, fits.errors[1:6], strict=True))
    assert np.isnan(fits.points[1:6]).all()
    assert not fits[1].found
    assert np.array_equal(fits.points[0], fits.points[6])


def test_an_empty_batch_is_empty(model):
    assert model.fit_many([], np.zeros((0, 4))).points.shape == (0, 14, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either boxes or starts"),
        ({"boxes": [(1, 1, 50, 90)]}, "2 images for 1 boxes"),
        ({"boxes": np.ones((2, 3, 4))}, r"shape \(n, 4\)"),
        ({"starts": np.ones((2, 2))}, "one entry for each fit"),
        ({"boxes": (1, 1, 50, 90)}, "one entry for each fit"),
        ({"boxes": [(1, 1, 50, 90)] * 2, "threads": 0}, "threads is 0"),
    ],
)
def test_a_malformed_batch_is_refused(model, unseen, arguments, message):
    with pytest.raises(ValueError, match=message):
        model.fit_many(unseen.images[:2], **arguments)
