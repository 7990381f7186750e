import csv
import json
import re

import numpy as np
import pytest

import shapefit as sf
from annotation_samples import NAMES, POINTS, SAMPLES
from shapefit.data.images import write_image
from shapefit.data.reading import read_annotations

TABLES = ("deeplabcut", "wide", "r", "long")


@pytest.fixture
def folder(tmp_path):
    for name in ("a.png", "b.png"):
        write_image(tmp_path / name, np.zeros((40, 60), np.uint8))
    return tmp_path


def european(text, kind):
    if kind in TABLES:
        text = "A title;;\n\n" + text.replace(",", ";").replace("\n", "\n;;;\n", 1)
    return re.sub(r"(\d)\.(\d)", r"\1,\2", text) if kind in (*TABLES, "tps", "pts") else text


SAVED_AS = {
    "plain": lambda text, kind: text.encode(),
    "notepad": lambda text, kind: text.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "ansi": lambda text, kind: text.encode("cp1252"),
    "unicode": lambda text, kind: text.replace(",", "\t" if kind in TABLES else ",").encode(
        "utf-16"
    ),
    "european": lambda text, kind: european(text, kind).encode(),
    "capitals": lambda text, kind: (text.upper() if kind in (*TABLES, "pts") else text).encode(),
    "small": lambda text, kind: (text.lower() if kind in (*TABLES, "tps") else text).encode(),
}


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("kind", SAMPLES)
def test_every_format_as_people_save_it(folder, kind, saved):
    for name, text in SAMPLES[kind].items():
        (folder / (name.upper() if saved == "capitals" else name)).write_bytes(
            SAVED_AS[saved](text, kind)
        )
    annotations = read_annotations(folder)
    labelled = [record for record in annotations.records if record.is_labelled]
    expected = POINTS * [1, -1] + [0, 40] if kind == "tps" else POINTS
    assert np.array_equal([record.points for record in labelled], expected, equal_nan=True)
    if kind in ("coco", "cvat", "labelme", "deeplabcut", "long"):
        assert [name.lower() for name in annotations.names] == list(NAMES)
    with pytest.warns(UserWarning, match=r"(?i)1 of 2 objects have under 3 landmarks.*\(.*b"):
        data = sf.read_dataset(folder, y_axis="down" if kind in TABLES[1:] else None)
    assert np.array_equal(data.shapes, POINTS[:1])
    assert data.images == (folder / "a.png",)


def read(folder, name, text, **options):
    (folder / name).write_text(text)
    return read_annotations(folder / name, **options)


def drawing(*shapes):
    keys = ("label", "shape_type", "points", "group_id")
    return json.dumps({"shapes": [dict(zip(keys, shape, strict=False)) for shape in shapes]})


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tps", "lm=1\tname\n1\t2\t3", "specimen 1, line 2: .* 3-D"),
        ("a.tps", "LM3=1\n1 2 3", "3-D"),
        (
            "a.tps",
            "LM=2\n1 2\nIMAGE=x.jpg",
            r"specimen 1 \(x.jpg\): it declares 2 points, but has 1",
        ),
        (
            "a.tps",
            "LM=1\n1 2\nID=q\n" + "LM=2\n1 2\n3 4\n" * 2,
            r"specimen 1 \(q\): it has 1 landmarks",
        ),
        ("a.tps", "LM=1\n1 2\nID=1\nID=2", "comes twice"),
        ("a.tps", "1 2\nLM=1\n1 2", "before the first LM="),
        ("a.tps", "", "no specimen"),
        ("a.csv", "id,x1,y1,z1,x2,y2,z2,x3,y3,z3\n", "3-D"),
        ("a.csv", "id,x1,y1,x2,y2,x3,y3,x4\n", "'x4' lacks its other coordinate"),
        ("a.csv", "id,x1,y1,x2,y2,x3,y3,X1,Y1\n", "duplicated"),
        ("a.csv", "id,x1,y1,x2,y2,x3,y3\na,1,2,3,4\n", "line 2: the row has 5 cells"),
        ("a.csv", "id;x1;y1;x2;y2;x3;y3\na;1.234;2,5;3;4;5;6\n", "ambiguous"),
        ("a.csv", "id,landmark,x,y\na,1,2,3\na,1,4,5\n", r"\(a\): the label '1' is duplicated"),
        ("a.csv", "id,x,y\na,2,3\na,4,5\nb,1,1\n", "no column names the landmark"),
        ("a.csv", "id,landmark,x,y,z\na,1,2,3,4\n", "3-D"),
        ("a.csv", "a,1,2,3,4,5,6\n", "needs a header"),
        ("a.csv", "scorer,a,a,a\nbodyparts,n,n,n\ncoords,x,y,z\n", "3-D"),
        (
            "a.json",
            drawing(("l", "point", [[1, 2]]), ("L", "point", [[3, 4]])),
            "'L' is duplicated",
        ),
        ("a.json", '{"images": [], "annotations": [{"image_id": 3}]}', "annotation 1: no image"),
        ("a.json", '{"annotations": []}', "'images' is missing"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", "[1]", "neither"),
        ("a.xml", "<a>" * 200, "nested more than"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY e SYSTEM "a.png">]><dataset>&e;</dataset>', "DOCTYPE"),
        ("a.xml", "<dataset><images>", "not well-formed"),
        ("a.xml", "<dataset><images><image><box/></image></images></dataset>", "box 1: .*'left'"),
        (
            "a.xml",
            "<annotations>"
            + '<image><points label="t" points="1,2"/></image>' * 2
            + '<image name="c"><points label="t" points="1,2;3,4"/></image></annotations>',
            r"image 3 \(c\): the label 't' has 2 points",
        ),
        ("a.xlsx", "", "must be a folder, or end in"),
    ],
    ids=lambda value: value[:24],
)
def test_a_fault_is_named_with_its_file_and_record(folder, name, text, message):
    with pytest.raises(ValueError, match=f"{name}: .*{message}"):
        read(folder, name, text)


def test_curves_are_kept_apart_unless_they_are_asked_for(folder):
    text = "LM=1\n1 2\nCURVES=2\nPOINTS=2\n3 4\n5 6\nPOINTS=1\n7 8\nVARIABLES=1\n9\nIMAGE=a.png\n"
    assert read(folder, "a.tps", text).landmarks == 1
    assert read(folder, "a.tps", text, curves=True).records[0].points[:, 0].tolist() == [1, 3, 5, 7]


def test_points_are_sorted_into_objects_by_their_group_or_their_region(folder):
    marks = [(name, "point", [[x + y, y]]) for x in (0, 50) for y, name in enumerate("abc")]
    regions = [
        ("dog", "rectangle", [[0, 0], [9, 9]]),
        ("cat", "polygon", [[49, 0], [60, 0], [60, 9]]),
    ]
    by_region = read(folder, "a.json", drawing(*marks, *regions))
    by_group = read(folder, "a.json", drawing(*((*mark, i // 3) for i, mark in enumerate(marks))))
    for annotations in (by_region, by_group):
        assert [one.points[:, 0].tolist() for one in annotations.records] == [
            [0, 1, 2],
            [50, 51, 52],
        ]
    assert [(one.category, one.boxes) for one in by_region.records][1] == ("cat", ((49, 0, 60, 9),))

    (folder / "a.json").write_text(drawing(*marks, *regions))
    with pytest.raises(ValueError, match="categories cat, dog; choose"):
        sf.read_dataset(folder / "a.json")
    assert sf.read_dataset(folder / "a.json", category="Cat").shapes[0, 0, 0] == 50
    assert sf.read_dataset(folder / "a.json", category="*").groups.tolist() == [0, 0]


def test_each_animal_of_a_row_is_an_object(folder):
    text = (
        "scorer,s,s,s,s,s,s\nindividuals,A,A,B,B,single,single\nbodyparts,n,n,n,n,wall,wall\n"
        "coords,x,y,x,y,x,y\na.png,1,2,3,4,5,6\n"
    )
    records = read(folder, "a.csv", text).records
    assert [(one.id, one.points.tolist()) for one in records] == [("A", [[1, 2]]), ("B", [[3, 4]])]


def test_a_video_s_tracks_are_read_by_frame(folder):
    shapes = (f'<points frame="{n}" outside="{n // 4}" points="{n},2;3,4;5,6"/>' for n in (3, 4))
    text = f'<annotations><track label="p">{"".join(shapes)}</track></annotations>'
    (record,) = read(folder, "a.xml", text).records
    assert (record.image, record.points[0, 0]) == ("frame_000003", 3)


def test_a_plain_csv_must_say_which_way_y_points(folder):
    (folder / "a.csv").write_text("id,x1,y1,x2,y2,x3,y3\na.png,1,2,3,4,5,7\n")
    with pytest.raises(ValueError, match="which way y points"):
        sf.read_dataset(folder / "a.csv")
    assert sf.read_dataset(folder / "a.csv", y_axis="up").shapes[0, :, 1].tolist() == [38, 36, 33]


def test_pictures_that_cannot_be_the_labelled_ones_are_refused(folder):
    row = "{},1,2,3,4,5,7,{},40,down\n".format
    header = "image,x1,y1,x2,y2,x3,y3,image_width,image_height,y_axis\n"
    for text, message in [
        (row("p/a.png", 60) + row("q/a.png", 60), "both lead to"),
        (row("a.png", 120), "labelled on a picture of 120 x 40"),
        (row("c.png", 60), "not found.*--images"),
    ]:
        (folder / "a.csv").write_text(header + text)
        with pytest.raises(ValueError, match=message):
            sf.read_dataset(folder / "a.csv")


def test_the_real_wings_equal_their_pts_files(real_data):
    data = sf.read_dataset(real_data / "wings-tps")
    others = np.vstack([sf.read_dataset(real_data / "wings" / p).shapes for p in ("train", "test")])
    assert sorted(data.shapes.tolist()) == sorted(others.tolist())


def test_real_files_have_their_counts_or_are_refused(real_data):
    folder = real_data.parent / "annotations"
    if not folder.exists():
        pytest.skip("the real annotation files are not beside the data")
    refused = "partial_scale|ragged|3d|readme_excerpt|connector|duplicates"
    # The list counts rows, files or elements where these have another number of objects.
    objects = {"madlc_v2.csv": (5, 3), "datumaro_video.xml": (1, 3), "labelme/dog_cat.json": (2, 4)}
    for row in csv.DictReader((folder / "SOURCES.tsv").read_text().splitlines(), delimiter="\t"):
        if re.search(refused, row["file"]):
            with pytest.raises(ValueError, match=r"3-D|duplicated|has \d+ (landmarks|points), but"):
                read_annotations(folder / row["file"])
            continue
        annotations = read_annotations(folder / row["file"])
        listed = int(row["specimens"]), int(row["landmarks"])
        expected = next((v for name, v in objects.items() if row["file"].endswith(name)), listed)
        assert (
            sum(one.is_labelled for one in annotations.records),
            annotations.landmarks,
        ) == expected


@pytest.mark.parametrize(
    "text",
    [
        "id,image_file,x1,y1,x2,y2,x3,y3\n1,a.png,1,2,3,4,-999,-999",
        '"","species","x1","y1","x2","y2","x3","y3"\n"a.png","mel",1,2,3,4,NA,NA',
        "file,bbox_x,bbox_y,a_x,a_y,b_x,b_y,c_x,c_y,c_visible\na.png,0,0,1,2,3,4,0,0,0",
        "id,image,landmark,x,y\n1,a.png,1,1,2\n2,a.png,2,3,4\n3,a.png,3,,",
        "image,point,x,y,visible\na.png,1,1,2,1\n,2,3,4,1\n,3,0,0,0",
        " ,Label,X,Y\n1,a.png,1,2\n2,a.png,3,4\n3,a.png,-1,-1",
    ],
)
def test_other_tools_tables(folder, text):
    (record,) = read(folder, "a.csv", text).records
    assert record.image == "a.png"
    assert np.array_equal(record.points, [[1, 2], [3, 4], [np.nan] * 2], equal_nan=True)


@pytest.mark.parametrize("name", ["\u21161.jpg", "25\u00b0C_1.jpg", "10\u00d7_1.jpg"])
def test_utf8_is_never_taken_for_another_encoding(folder, name):
    (folder / "a.tps").write_bytes(f"LM=1\n1 2\nIMAGE={name}\n".encode() * 50)
    assert read_annotations(folder / "a.tps").records[0].image == name


def test_labels_of_larger_pictures_are_refused(folder):
    (folder / "a.tps").write_text("LM=3\n5 5\n80 20\n30 30\nIMAGE=a.png\n" * 3)
    with pytest.raises(ValueError, match=r"3 of 3 objects reach well beyond.*resized"):
        sf.read_dataset(folder)
