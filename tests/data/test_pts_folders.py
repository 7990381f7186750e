import numpy as np
import pytest

import shapefit as sf
from shapefit.data.labelled import read_boxes
from shapefit.data.reading import read_annotations
from support import write_folder


def read_pts(path):
    return read_annotations(path).records[0].points


@pytest.fixture
def folder(figures, tmp_path):
    return write_folder(tmp_path / "train", figures[:12])


def test_a_folder_reads_back_in_natural_order(folder, figures):
    (folder / "mirror.json").rename(folder.parent / "Mirror.JSON")
    (folder / "3.png").rename(folder / "3.PNG")
    (folder / "4.pts").rename(folder / "4.PTS")
    for stray in ("unlabelled.png", "._0.pts", "._0.png", "notes.txt"):
        (folder / stray).touch()
    data = sf.read_dataset(folder)
    assert np.allclose(data.shapes, figures.shapes[:12])
    assert np.array_equal(data.boxes, figures.boxes[:12])
    assert np.array_equal(data.mirror, figures.mirror)
    assert data.names == figures.names
    assert np.array_equal(sf.read_image(data.images[10]), figures.images[10])


def test_images_may_have_different_numbers_of_boxes(folder):
    (folder / "boxes.csv").write_text(
        "image,x0,y0,x1,y1\n1.png,0,0,9,9\n1.png,1,1,8,8\n2.png,0,0,5,5"
    )
    assert np.isfinite(sf.read_dataset(folder).boxes[:4, :, 0]).sum(axis=1).tolist() == [0, 2, 1, 0]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("5.pts", "1 2\n3 4\n5 6", r"5\.pts.* has 3 landmarks, but 11 of the 12 objects have 14"),
        ("99.pts", "1 2\n" * 14, r"99\.pts.* picture was not found"),
        ("5.jpg", "", r"5\.jpg or 5\.png"),
        ("boxes.csv", "image,x0,y0,x1,y1\nother.png,0,0,1,1", "names none of the images"),
        ("boxes.csv", "image,x0,y0,x1,y1\n3.png,9,0,1,1", r"3\.png\) has the box .* x0 < x1"),
        ("mirror.json", "[0, 1", r"mirror\.json: it is not valid JSON"),
        ("mirror.json", "[0, 1]", r"mirror\.json: mirror must have shape \(14\)"),
        ("names.json", "7", r"names\.json: names must be 14 texts"),
    ],
)
def test_a_faulty_folder_is_explained(folder, name, text, message):
    (folder / name).write_text(text)
    with pytest.raises(ValueError, match=message):
        sf.read_dataset(folder)


def test_a_wrong_path_is_explained(folder):
    with pytest.raises(FileNotFoundError, match="no file or folder"):
        sf.read_dataset(folder / "absent")
    with pytest.raises(ValueError, match="no annotations"):
        sf.read_dataset(folder.parent)


@pytest.mark.parametrize(
    "text",
    [
        "version: 1\nn_points: 2\n{\n1.5 2\nnan nan\n}\n",
        "\ufeffA wing\r\nVERSION: 1.0\r\nN_Points:  2\r\n{\r\n\r\n 1.5\t2 \r\nNaN NaN\r\n}",
        "1.5 2\rnan nan\r",
        "1,5 2\nnan nan",
        "1,5;2\nnan;nan",
        "1.5,2\nnan, nan",
    ],
)
def test_pts_files_as_people_save_them(tmp_path, text):
    (tmp_path / "a.pts").write_bytes(text.encode())
    assert np.array_equal(read_pts(tmp_path / "a.pts"), [[0.5, 1], [np.nan] * 2], equal_nan=True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"n_points: 3\n{\n1 2\n}", "declares 3 points, but has 1"),
        (b"version: 1\n{\n1 2\n1 2 3\n}", "line 4"),
        (b"1,5,2,5", "line 1"),
        (b"inf 2", "infinite"),
        (b"", "no points"),
        (b"\x81\x8d\x90", "not an x and a y"),
        (b" " * 2**21, "over the limit"),
    ],
    ids=range(7),
)
def test_faulty_pts_files_are_explained(tmp_path, content, message):
    (tmp_path / "a.pts").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read_pts(tmp_path / "a.pts")


def boxes_from(text, tmp_path, images=("a.png",)):
    (tmp_path / "boxes.csv").write_bytes(text.encode())
    found = read_boxes(tmp_path / "boxes.csv", [tmp_path / image for image in images])
    return [[record.boxes[0] for record in records] for records in found]


@pytest.mark.parametrize(
    "text",
    [
        "image,x0,y0,x1,y1\na.png,1.5,2,30,40\na.png,,,,\nb.png,0,0,0,1\n",
        "\ufeffMy boxes;;;;\r\n\r\nImage;X0;Y0;X1;Y1\r\n;;;;\r\nA.PNG;1,5;2;30;40\r\n",
        "y1\tx1\tnote\timage\ty0\tx0\n40\t30\thi\tC:\\photos\\a.png\t2\t1.5",
        'image, x0, y0, x1, y1,\n"a.png", "1,5", 2, 30, 40,',
    ],
)
def test_box_files_as_people_save_them(tmp_path, text):
    assert boxes_from(text, tmp_path) == [[(1.5, 2, 30, 40)]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a.png,1,2,x,4", "line 2: 'x' is not a number"),
        ("a.png,1,2,3", "4 cells"),
        ("a.png,1,2,3,", "needs four numbers"),
        ("a.png,1,5,2,30,40", "6 cells"),
        (",1,2,3,4", "name is missing"),
        ("p/a.png,1,2,3,4\nq/a.png,1,2,3,4", "several folders"),
    ],
)
def test_faulty_box_files_are_explained(tmp_path, rows, message):
    with pytest.raises(ValueError, match=message):
        boxes_from("image,x0,y0,x1,y1\n" + rows, tmp_path)


def test_accents_match_however_they_are_coded(tmp_path):
    assert boxes_from("image,x0,y0,x1,y1\ne\u0301.png,0,0,2,2", tmp_path, ["\u00e9.png"])[0]


def test_folders_tell_images_of_one_name_apart(tmp_path):
    images = ["p/a.png", "q/a.png"]
    text = "image,x0,y0,x1,y1\nq/a.png,0,0,2,2\np\\a.png,0,0,1,1"
    assert boxes_from(text, tmp_path, images) == [[(0, 0, 1, 1)], [(0, 0, 2, 2)]]
    with pytest.raises(ValueError, match="could be"):
        boxes_from("image,x0,y0,x1,y1\na.png,0,0,2,2", tmp_path, images)


def test_pts_files_do_not_hide_other_labels(folder):
    (folder / "settings.json").write_text("{}")
    sf.write_dataset(folder / "labels.tps", sf.read_dataset(folder))
    with pytest.raises(ValueError, match=r"both \.pts files and labels\.tps"):
        sf.read_dataset(folder)
