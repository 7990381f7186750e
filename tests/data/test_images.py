import os
import sys

import cv2
import numpy as np
import PIL.Image
import pytest

import shapefit as sf
from support import texture, with_orientation


@pytest.mark.parametrize(
    ("suffix", "dtype", "channels"),
    [
        ("png", "u1", 1),
        ("png", "u1", 4),
        ("png", "u2", 3),
        ("tif", "u2", 3),
        ("tif", "f4", 1),
        ("bmp", "u1", 3),
        ("ppm", "u1", 3),
        ("pgm", "u2", 1),
    ],
)
def test_files_keep_every_bit(tmp_path, suffix, dtype, channels):
    top = 255 if dtype == "u1" else 4095
    image = (top * np.random.default_rng(0).random((20, 30, channels))).astype(dtype)
    path = tmp_path / f"image.{suffix}"
    cv2.imwrite(path, image[..., [2, 1, 0, 3][:channels]] if channels > 1 else image)
    actual = sf.read_image(path)
    assert actual.dtype == dtype
    assert np.array_equal(actual, image.squeeze())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_is_explained(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.jpg")
    path.write_bytes(jpeg())
    with pytest.raises(OSError, match="name is not UTF-8"):
        sf.read_image(path)


def test_padding_between_jpeg_segments_is_harmless(tmp_path):
    (tmp_path / "plain.jpg").write_bytes(jpeg())
    (tmp_path / "padded.jpg").write_bytes(jpeg().replace(b"\xff\xdb", b"\0\0\xff\xdb", 1))
    assert np.array_equal(*map(sf.read_image, tmp_path.iterdir()))


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [("png", "P"), ("png", "LA"), ("png", "1"), ("bmp", "P"), ("tif", "P"), ("jpg", "CMYK")],
)
def test_palettes_and_other_layouts_give_what_pillow_shows(tmp_path, suffix, mode):
    colours = np.dstack([255 * texture((24, 32), seed, 3) for seed in range(3)]).astype(np.uint8)
    PIL.Image.fromarray(colours).convert(mode).save(path := tmp_path / f"image.{suffix}")
    actual = np.atleast_3d(sf.read_image(path))
    with PIL.Image.open(path) as shown:
        assert np.allclose(
            actual[..., : 3 if actual.shape[2] > 2 else 1], shown.convert("RGB"), atol=2
        )


def jpeg():
    return cv2.imencode(".jpg", (255 * texture((64, 96))).astype(np.uint8))[1].tobytes()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_photos_are_turned_upright_as_opencv_turns_them(tmp_path, orientation):
    path = tmp_path / "photo.jpg"
    path.write_bytes(with_orientation(jpeg(), orientation))
    assert np.allclose(sf.read_image(path), cv2.imread(path, cv2.IMREAD_GRAYSCALE), atol=1)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.png", b""),
        ("text.jpg", b"not a picture"),
        ("cut.jpg", jpeg()[:1200]),
        ("cut.png", cv2.imencode(".png", np.eye(99, dtype=np.uint8))[1].tobytes()[:120]),
        ("vast.pgm", b"P5 30000 30000 255\n"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_files_are_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(OSError, match=name):
        sf.read_image(tmp_path / name)
