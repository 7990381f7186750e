import json
import re
from pathlib import Path

import numpy as np
import pytest

import shapefit as sf
from support import rows, run, write_folder


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch, unseen):
    monkeypatch.chdir(tmp_path)
    write_folder(tmp_path / "data", unseen)


def of_points(row):
    return np.array(list(row.values())[list(row).index("error") + 1 :], dtype=float)


def points(row):
    return of_points(row).reshape(-1, 2)


def test_train_then_evaluate_and_describe():
    result = run("train", "data", "-o", "m.shapefit", "--progress", "--tolerance", 3)
    assert "100%" in result.stderr
    assert re.search(r"Cross-validated error: \d.* within 3.00%", result.stdout)
    summary = json.loads(run("evaluate", "m.shapefit", "data", "--json").stdout)
    assert summary["fits"] == 20
    assert summary["median_error"] < 1.5
    assert "20 fits from boxes" in run("evaluate", "m.shapefit", "data").stdout
    assert json.loads(run("info", "m.shapefit", "--json").stdout)["kind"] == "aligner"
    facts = json.loads(run("info", "data", "--json").stdout)
    assert (facts["objects"], facts["landmarks"], facts["boxes"]) == (20, 14, 20)
    assert "landmarks: 14" in run("info", "data/0.pts").stdout


def test_fit_writes_what_python_gives(model, model_path, unseen):
    run("fit", model_path, "data", "-o", "out.csv")
    expected = model.fit_many(unseen.images, unseen.boxes[:, 0]).points
    assert np.allclose([points(row) for row in rows()], expected, atol=1e-3)
    assert list(rows()[0])[-28:-26] == ["head_x", "head_y"]
    run("fit", model_path, "data/3.png", "--box", -2, 20, 80, 140, "-o", "one.csv")
    expected = model.fit(unseen.images[3], (-2, 20, 80, 140)).points
    assert np.allclose(points(rows("one.csv")[0]), expected, atol=1e-3)


def test_an_aligner_writes_confidences_and_searches_where_it_has_no_box(
    aligner, aligner_path, unseen
):
    Path("data/1.png").write_text("damaged")
    Path("data/new.png").write_bytes(Path("data/0.png").read_bytes())
    run("fit", aligner_path, "data", "-o", "out.csv", "--effort", 2, "--min-score", -9, status=1)
    boxed, damaged, *_, searched = rows()
    for row, box in [(boxed, unseen.boxes[0, 0]), (searched, None)]:
        fit = aligner.fit(unseen.images[0], box, effort=2)
        expected = np.column_stack([fit.points, fit.point_confidence])
        assert np.allclose(of_points(row), expected.ravel(), atol=1e-3)
        assert float(row["confidence"]) == pytest.approx(fit.confidence, abs=1e-3)
    assert list(boxed)[-42:-39] == ["head_x", "head_y", "head_confidence"]
    assert "cannot read" in damaged["error"]
    assert (damaged["confidence"], damaged["head_x"]) == ("0.000", "")
    summary = json.loads(
        run("evaluate", aligner_path, "data", "--effort", 3, "--json", status=1).stdout
    )
    assert summary["median_error"] < 1.5


def test_options_for_another_kind_of_model_are_refused(model_path, aligner_path):
    assert "--method" in run("train", "data", "-o", "m", "--preset", "paper", status=2).stderr
    train_bdm = ["train", "data", "-o", "m", "--method", "bdm"]
    assert "Aligner" in run(*train_bdm, "--tolerance", 2, status=2).stderr
    assert "Aligner" in run("evaluate", model_path, "data", "--effort", 2, status=2).stderr
    fit = ["fit", aligner_path, "data", "-o", "out.csv"]
    assert "--search" in run(*fit, "--rotations", 0, 90, status=1).stderr


def test_fit_reports_failures_and_does_the_rest(model_path):
    Path("data/1.png").write_text("damaged")
    Path("data/new.png").write_bytes(Path("data/0.png").read_bytes())
    result = run("fit", model_path, "data", "-o", "out.csv", status=1)
    assert "19 fitted, 2 failed" in result.stdout
    failures = {Path(row["image"]).name: row["error"] for row in rows() if row["error"]}
    assert failures["new.png"] == "the image has no box"
    assert "cannot read" in failures["1.png"]
    assert "1.png" in run("evaluate", model_path, "data", status=1).stderr


def test_names_stay_text_in_a_spreadsheet(model_path):
    Path("data/0.png").rename("=1+1.png")
    run("fit", model_path, "=1+1.png", "--box", 30, 20, 80, 140, "-o", "out.csv")
    assert rows()[0]["image"] == "'=1+1.png"


def test_nothing_is_overwritten_unasked(model_path):
    Path("out.csv").write_text("precious")
    assert "--force" in run("fit", model_path, "data", "-o", "out.csv", status=1).stderr
    assert "--force" in run("train", "data", "-o", "out.csv", status=1).stderr
    assert Path("out.csv").read_text() == "precious"
    for command in (["fit", model_path, "data"], ["train", "data"]):
        assert "inputs" in run(*command, "-o", "data/boxes.csv", "--force", status=1).stderr
    run("fit", model_path, "data", "-o", "out.csv", "--force")
    assert len(rows()) == 20


def test_bad_input_gives_a_message(model_path):
    assert "not a shapefit model" in run("evaluate", "data/0.png", "data", status=1).stderr
    assert "does not exist" in run("train", "data", "-o", "absent/model", status=1).stderr
    Path("data/boxes.csv").unlink()
    assert "needs boxes" in run("fit", model_path, "data", "-o", "out.csv", status=1).stderr


def test_the_demo_fits_unseen_figures_and_keeps_an_earlier_picture():
    Path("shapefit-demo.png").write_text("earlier")
    output = run("demo").stdout
    fitted, start = map(float, re.search(r"diagonal: ([\d.]+) .*: ([\d.]+)\)", output).groups())
    assert fitted < 1.5 < 3 < start
    assert sf.read_image("shapefit-demo-2.png").shape == (640, 1344, 3)
    assert Path("shapefit-demo.png").read_text() == "earlier"


def test_benchmark_times_each_way_of_fitting(aligner_path, model_path):
    timings = json.loads(run("benchmark", aligner_path, "data", "--seconds", 0, "--json").stdout)
    assert timings["images"] == 20
    for name in ("decode", "fit_from_box", "fit_in_batch", "search"):
        assert set(timings[name]) == {"median_us", "p99_us"}
    assert "search" not in run("benchmark", model_path, "data/0.png", "--seconds", 0).stdout
