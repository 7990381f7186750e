import base64
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import shapefit as sf
from shapefit.data.annotations import Record
from shapefit.data.merging import updated
from shapefit.data.reading import read_annotations
from shapefit.data.writing import write_records
from support import rows, run, write_folder

ODD_NAME = "<img src=x onerror=alert(1)>&amp;.png"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch, unseen):
    monkeypatch.chdir(tmp_path)
    write_folder(tmp_path / "data", unseen[:6])


@pytest.mark.parametrize("target", ["out.csv", "out.tps", "out.xml", "out.json", "out"])
def test_results_go_back_into_every_format(target, aligner, aligner_path, unseen):
    Path("data/5.png").write_text("damaged")
    run(
        "fit",
        aligner_path,
        "data",
        "-o",
        target,
        *["--format", "pts"] * (target == "out"),
        status=1,
    )
    back = sf.read_dataset(target)
    assert back.names == aligner.names
    assert np.allclose(
        back.shapes, aligner.fit_many(unseen.images[:5], unseen.boxes[:5, 0]).points, atol=1e-3
    )


def test_boxes_come_from_any_annotations_and_csv_is_printed(aligner_path):
    run("convert", "data", "boxes.json")
    Path("out.csv").write_text(
        run("fit", aligner_path, "data/2.png", "--boxes", "boxes.json").stdout
    )
    assert float(rows()[0]["x0"]) == pytest.approx(sf.read_dataset("data").boxes[2, 0, 0])


def test_scales_and_ids_come_from_an_option_or_a_template(aligner_path):
    def fitted(*options):
        run("fit", aligner_path, "data/0.png", "data/1.png", "-o", "out.tps", "--force", *options)
        return [(one.id, one.scale) for one in read_annotations(Path("out.tps")).records]

    assert fitted("--scale", 0.5) == [("0", 0.5), ("1", 0.5)]
    template = "LM=0\nIMAGE=D:\\1.PNG\nID=wasp\nSCALE=0.00002\n"
    Path("t.tps").write_text(template)
    assert fitted("--template", "t.tps") == [("0", 2e-5), ("wasp", 2e-5)]
    Path("t.tps").write_text(template + "LM=0\nIMAGE=9.png\nSCALE=3\n")
    assert fitted("--template", "t.tps", "--scale", 4) == [("0", 4), ("wasp", 2e-5)]
    assert (
        "different scales"
        in run("fit", aligner_path, "data", "--template", "t.tps", status=1).stderr
    )


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_keeps_the_finished_objects_in_a_whole_file(aligner_path):
    Path("many").mkdir()
    for number in range(4000):
        os.link("data/0.png", f"many/{number}.png")
    command = [sys.executable, "-m", "shapefit", "fit", aligner_path, "many", "-o", "out.json"]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not (
            Path("out.json").exists() and Path("out.json").stat().st_size
        ):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert 0 < len(json.loads(Path("out.json").read_text())["annotations"]) < 4000


@pytest.fixture
def page(aligner_path):
    Path("data/1.png").write_text("damaged")
    Path("data/0.png").rename(f"data/{ODD_NAME}")
    Path("data/0.pts").rename(Path("data", ODD_NAME).with_suffix(".pts"))
    run("evaluate", aligner_path, "data", "--report", "page.html", "--progress", status=1)
    return Path("page.html").absolute()


def test_the_page_is_self_contained_and_starts_with_the_least_confident(page, aligner_path):
    text = page.read_text(encoding="utf-8")
    confidences = list(map(float, re.findall(r">confidence ([\d.]+)", text)))
    assert len(confidences) == 5
    assert confidences == sorted(confidences)
    assert all(link.startswith("data:") for link in re.findall(r'(?:href|src)="([^"]*)', text))
    assert "cannot read the image" in text
    assert "--force" in run("fit", aligner_path, "data", "--report", page, status=1).stderr
    run("fit", aligner_path, "data", "--report", page, "--force", status=1)
    assert 'id="curve"' not in page.read_text(encoding="utf-8")


def test_a_hot_pixel_leaves_the_page_s_picture_visible(aligner_path, unseen):
    pixels = unseen.images[0][..., 1].astype(np.uint16) + 1000
    pixels[80, 56] = 65535
    sf.write_image("deep.png", pixels)
    run("fit", aligner_path, "deep.png", "--box", *unseen.boxes[0, 0], "--report", "page.html")
    encoded = re.search(r"data:image/jpeg;base64,([^\"]+)", Path("page.html").read_text("utf-8"))
    Path("card.jpg").write_bytes(base64.b64decode(encoded[1]))
    assert np.median(sf.read_image("card.jpg")) > 50


def test_a_browser_draws_the_page_and_keeps_names_as_text(page, tmp_path):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if browser is None:
        pytest.skip("Chromium is not installed")
    options = [
        "--headless",
        "--no-sandbox",
        "--disable-background-networking",
        "--window-size=1200,1000",
    ]
    options += [
        f"--user-data-dir={tmp_path}/profile",
        "--dump-dom",
        f"--screenshot={tmp_path}/s.png",
    ]
    shown = subprocess.run(
        [browser, *options, page.as_uri()],
        capture_output=True,
        text=True,
        timeout=120,
        env=os.environ | {"LD_PRELOAD": ""},  # A sanitizer's runtime would hang it.
    )
    assert shown.stdout.count("<circle") == 5 * 14
    assert ">&lt;img src=x onerror=alert(1)&gt;&amp;amp;.png</b>" in shown.stdout
    assert 'id="curve"' in shown.stdout
    assert np.all(sf.read_image("s.png")[..., :3] == (0x35, 0xE0, 0xFF), axis=2).sum() > 100


def test_slow_fits_are_on_disk_at_once_even_in_bursts():
    def slow_records():
        for count in range(6):
            assert Path("out.csv").read_text().count("picture") == count
            time.sleep(0.1 * (count % 3 == 0))
            yield Record("picture.png", points=np.eye(3, 2))

    write_records(Path("out.csv"), "csv", slow_records(), None, 3, live=True)
    assert len(rows()) == 6


def test_the_current_folder_is_listed_in_natural_order(aligner_path, monkeypatch):
    monkeypatch.chdir("data")
    for name in ("10.PNG", ".hidden.png"):
        shutil.copy("0.png", name)
    Path("folder.png").mkdir()
    run("fit", aligner_path, ".", "./2.png", "--box", 20, 9, 90, 150, "-o", "out.csv")
    assert [row["image"] for row in rows()] == [*(f"{n}.png" for n in range(6)), "10.PNG"]


def test_pictures_that_are_passed_over_are_named(aligner_path):
    Path("data/IMG_1.HEIC").touch()
    Path("data/site").mkdir()
    Path("data/site/9.png").write_bytes(Path("data/0.png").read_bytes())
    result = run("fit", aligner_path, "data", "-o", "out.csv")
    assert "IMG_1.HEIC" in result.stderr
    assert "--recursive" in result.stderr
    run("fit", aligner_path, "data", "-o", "out.csv", "--force", "-r")
    assert (rows()[-1]["image"], rows()[-1]["image_width"]) == ("data/site/9.png", "112")

    Path("t.csv").write_text("image,id,scale\ndata/0.png,old,2\n")
    Path("data/site/9.png").rename("data/site/0.png")
    run("fit", aligner_path, "data/site", "--template", "t.csv", "--scale", 3, "-o", "new.csv")
    assert (rows("new.csv")[0]["id"], rows("new.csv")[0]["scale"]) == ("", "3")


def test_corrections_replace_the_earlier_labels_of_their_pictures(unseen):
    order = np.arange(14)[::-1]
    names = [unseen.names[index] for index in order]
    sf.write_dataset(
        "new.json", sf.Dataset(["data/2.png"], unseen.shapes[2:3, order] + 1, names=names)
    )
    both = updated(sf.read_dataset("data"), sf.read_dataset("new.json"))
    assert np.allclose(both.shapes, [*unseen.shapes[[0, 1, 3, 4, 5]], unseen.shapes[2] + 1])
    assert (
        "Trained on 6 shapes"
        in run("train", "data", "new.json", "-o", "m", "--method", "asm").stdout
    )
