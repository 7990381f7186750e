import json
import os
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest

import shapefit as sf
from shapefit.loading import KINDS, class_of


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_members(path, contents, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


def with_header(source, target, keys, value):
    contents = members(source)
    entry = header = json.loads(contents["model.json"])
    for key in keys[:-1]:
        entry = entry[key]
    entry[keys[-1]] = value
    return write_members(target, contents | {"model.json": json.dumps(header)})


def test_a_loaded_or_unpickled_model_is_the_same(model, model_path, unseen, tmp_path):
    expected = model.fit_many(unseen.images, unseen.boxes[:, 0]).points
    for copy in (sf.load(model_path), pickle.loads(pickle.dumps(model))):
        assert np.array_equal(copy.fit_many(unseen.images, unseen.boxes[:, 0]).points, expected)
        assert copy.info() == model.info()
        copy.save(tmp_path / "again")
        assert (tmp_path / "again").read_bytes() == model_path.read_bytes()


def test_a_failed_save_leaves_the_old_file(model, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError("No space left on device")

    path = tmp_path / "model.shapefit"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        model.save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_missing_files_and_folders_are_named(model, tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        sf.load(tmp_path / "absent")
    with pytest.raises(FileNotFoundError, match="absent does not exist"):
        model.save(tmp_path / "absent" / "model")


def test_truncated_and_foreign_files_are_refused(model_path, tmp_path):
    whole, path = model_path.read_bytes(), tmp_path / "bad"
    for content in (b"", b"text", pickle.dumps([1]), whole[:100], whole[:-1], whole[100:]):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="damaged or is not a shapefit model"):
            sf.load(path)
    with pytest.raises(ValueError, match="compressed"):
        sf.load(write_members(path, members(model_path), zipfile.ZIP_DEFLATED))


def test_a_changed_byte_is_noticed_or_harmless(model, model_path, unseen, tmp_path):
    rng = np.random.default_rng(0)
    job = unseen.images[0], unseen.boxes[0, 0]
    whole, refused = model_path.read_bytes(), 0
    for place in [*rng.integers(len(whole), size=100), *-rng.integers(1, 3000, size=200)]:
        damaged = bytearray(whole)
        damaged[place] ^= 1 << rng.integers(8)
        (tmp_path / "bad").write_bytes(damaged)
        try:
            loaded = sf.load(tmp_path / "bad")
        except ValueError:
            refused += 1
        else:
            assert np.array_equal(loaded.fit(*job).points, model.fit(*job).points)
    assert refused > 150


STAGE = ("parts", "stages", 0)


@pytest.mark.parametrize(
    ("keys", "value", "message"),
    [
        (["version"], 99, "format version 99"),
        (["kind"], "oracle", "'oracle', is unknown"),
        (["names"], ["one"], "14 texts"),
        (["parts"], {}, "lacks an entry"),
        (["parts", "stages"], [], "number of stages is 0"),
        (["parts", "frame_width"], 10**6, "frame's width"),
        (["parts", "frame_height"], "tall", "frame_height is 'tall'"),
        (["parts", "histogram", "bins"], 16, "do not match"),
        (["parts", "placements", "shape"], [3, 1, 2], "placements"),
        ([*STAGE, "iterations"], 10**9, "iterations is"),
        ([*STAGE, "momentum"], 50.0, "momentum is 50"),
        ([*STAGE, "prior"], -1.0, "prior is -1"),
        ([*STAGE, "features", "cell_sizes", "shape"], [-1, 1, 2], "wrong type or shape"),
        ([*STAGE, "stride"], -1, "stride is -1"),
        ([*STAGE, "weight"], float("nan"), "weight is nan"),
        ([*STAGE, "features", "cells"], 9, "cells is 9"),
        ([*STAGE, "betas", "shape"], [10**9, 10**9], "reshape"),
        ([*STAGE, "betas", "dtype"], "O", "type 'O'"),
        ([*STAGE, "directions", "shape"], [1, -1], "does not match"),
    ],
)
def test_inconsistent_contents_are_refused(model_path, tmp_path, keys, value, message):
    with pytest.raises(ValueError, match=message) as caught:
        sf.load(with_header(model_path, tmp_path / "bad", keys, value))
    assert len(str(caught.value)) < 500


def test_a_negative_validation_error_is_refused(aligner_path, tmp_path):
    keys = ["parts", "validation", "median_error"]
    with pytest.raises(ValueError, match="median_error is -1"):
        sf.load(with_header(aligner_path, tmp_path / "bad", keys, -1.0))


@pytest.mark.parametrize(("fixture", "rounds"), [("model_path", 4), ("aligner_path", 2)])
def test_arbitrary_values_in_arrays_never_crash_a_fit(request, fixture, rounds, unseen, tmp_path):
    model_path = request.getfixturevalue(fixture)
    rng = np.random.default_rng(0)
    contents, outcomes = members(model_path), set()
    for name in (
        sorted(name for name in contents if name != "model.json" and contents[name]) * rounds
    ):
        damaged = np.frombuffer(contents[name], np.uint8).copy()
        damaged[(rng.integers(len(damaged), size=6) | 3) % len(damaged)] = rng.integers(256, size=6)
        path = write_members(tmp_path / "odd", contents | {name: damaged.tobytes()})
        try:
            fit = sf.load(path).fit(unseen.images[0], unseen.boxes[0, 0])
            outcomes.add(bool(np.isfinite(fit.points).all()))
        except ValueError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


@pytest.mark.parametrize("kind", KINDS)
def test_a_model_that_was_saved_earlier_fits_as_it_did(kind):
    saved = Path(__file__).with_name("saved")
    with np.load(saved / "inputs.npz") as inputs:
        points = sf.load(saved / f"{kind}.shapefit").fit_many(**inputs).points
    assert class_of(kind).kind == kind
    assert abs(points - np.load(saved / f"{kind}.npy")).max() < 0.1
