import json
from pathlib import Path

import cv2
import numpy as np
import pytest

import shapefit as sf
from annotation_samples import NAMES, POINTS, SAMPLES
from shapefit.data.images import write_image
from shapefit.data.reading import read_annotations
from support import rows, run, with_orientation

TARGETS = [["out.csv"], ["out.tps"], ["out.xml"], ["out.json"], ["out", "--format", "pts"]]


@pytest.fixture(autouse=True)
def with_pictures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.png", "b.png"):
        write_image(name, np.zeros((40, 60), np.uint8))


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target[0])
def test_points_names_ids_and_scales_survive_a_round_trip(target):
    names = ["=nose", "e<a>r, \u00e4", "ID=tail"]
    text = SAMPLES["tps"]["labels.tps"].replace("ID=7", "ID=@7&'\"")
    Path("in.tps").write_text(text, encoding="utf-8")
    Path("names.json").write_text(json.dumps(names))
    run("convert", "in.tps", *target)
    Path("names.json").unlink()
    run("convert", target[0], "-o", "back.tps")
    back = read_annotations(Path("back.tps"))
    assert back.names == tuple(names)
    assert [(one.image, one.id, one.scale) for one in back.records] == [
        ("a.png", "1,5 x", 0.25),
        ("b.png", "@7&'\"", None),
    ]
    points = np.array([one.points for one in back.records]) * [1, -1] + [0, 40]
    assert np.array_equal(points, POINTS, equal_nan=True)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("target", ["out.csv", "out.tps", "out.xml", "out.json", "out"])
def test_a_written_dataset_reads_back(target, seed):
    rng = np.random.default_rng(seed)
    shapes = rng.uniform(0, 40, (3, 12, 2))
    shapes[rng.random((3, 12)) < 0.2] = np.nan
    shapes[:, 5 * seed] = np.nan  # It keeps its place, though no object shows it.
    data = sf.Dataset(["a.png", "a.png", "b.png"], shapes, [(2, 3, 50, 30 + k) for k in range(3)])
    Path("elsewhere").mkdir()
    sf.write_dataset(f"elsewhere/{target}", data, format=None if "." in target else "pts")
    back = sf.read_dataset(f"elsewhere/{target}")
    assert np.allclose(back.shapes, shapes, equal_nan=True)
    assert [image.resolve() for image in back.images] == [image.resolve() for image in data.images]
    assert back.names is None
    assert back.boxes is None if target == "out.tps" else np.array_equal(back.boxes, data.boxes)


def test_y_is_turned_over_only_with_a_height():
    Path("in.tps").write_text("LM=1\n1 2\nCURVES=1\nPOINTS=1\n3 4\nIMAGE=absent.jpg\n")
    assert "--height" in run("convert", "in.tps", "out.csv", status=1).stderr
    assert not Path("out.csv").exists()
    assert "curves were left out" in run("convert", "in.tps", "out.csv", "--height", 10).stderr
    assert (rows()[0]["0_y"], rows()[0]["y_axis"]) == ("8", "down")
    run("convert", "in.tps", "same.tps")
    assert Path("same.tps").read_text().startswith("LM=1\n1 2\nCURVES=1\nPOINTS=1\n3 4\n")


def test_nothing_is_overwritten_unasked():
    Path("in.csv").write_text(SAMPLES["deeplabcut"]["labels.csv"])
    assert "inputs" in run("convert", "in.csv", "in.csv", "--force", status=1).stderr
    run("convert", "in.csv", "out", "--format", "pts")
    assert (
        "already has"
        in run("convert", "in.csv", "out", "--format", "pts", "--force", status=1).stderr
    )
    assert "one object" in run("convert", "in.csv", "one.pts", status=1).stderr
    assert not Path("one.pts").exists()
    assert json.loads(run("info", "out", "--json").stdout)["names"] == list(NAMES)


def spot(image):
    return np.array(np.unravel_index(image.argmax(), image.shape)[::-1])


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_phone_s_photo_is_seen_as_each_tool_sees_it(orientation):
    stored = np.zeros((40, 60), np.uint8)
    stored[7, 50] = 255
    Path("c.jpg").write_bytes(
        with_orientation(cv2.imencode(".jpg", stored)[1].tobytes(), orientation)
    )
    upright = spot(sf.read_image("c.jpg"))
    Path("c.pts").write_text("51 8\n2 2\n3 9\n")
    assert np.array_equal(sf.read_dataset("c.pts").shapes[0, 0], upright)
    assert sf.read_dataset("c.pts", exif="apply").shapes[0, 0].tolist() == [50, 7]
    for target, expected in [("out.json", upright), ("out.xml", (50, 7)), ("out.tps", (50, 33))]:
        run("convert", "c.pts", target)
        assert np.array_equal(read_annotations(Path(target)).records[0].points[0], expected)
        assert np.array_equal(sf.read_dataset(target).shapes[0, 0], upright)

    # A stated size tells how the tool saw the photo, and so can points that fit one way alone.
    run("convert", "c.pts", "stored.json", "--output-exif", "ignore")
    if orientation > 4:
        assert np.array_equal(sf.read_dataset("stored.json").shapes[0, 0], upright)
        Path("c.pts").write_text("8 51\n2 2\n3 9\n")
        with pytest.raises(ValueError, match="give --exif apply"):
            sf.read_dataset("c.pts")
