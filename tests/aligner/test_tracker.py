from pathlib import Path

import av
import numpy as np
import pytest
from scipy import ndimage

import shapefit as sf
from shapefit.data.video import read_video, write_video
from shapefit.evaluation.report import point_errors
from shapefit.shape.procrustes import extent
from support import LUMA, rows, run, texture, transformed

GROUND = 60 + 120 * texture((240, 480), blur=4)


def scene(data, places):
    """Pictures of the dataset, by their index, at whole-pixel places on one ground."""
    frame = GROUND.copy()
    for index, (x, y) in places.items():
        height, width = data.images[index].shape[:2]
        frame[y : y + height, x : x + width] = data.images[index] @ LUMA
    return frame


def error(fit, truth):
    return point_errors(fit.points, truth)[0]


def test_it_follows_a_fast_object_without_lag(aligner, unseen):
    places = [(10 + 14 * step, 20 + step**2 // 12) for step in range(24)]
    tracker = aligner.tracker(box=unseen.boxes[0, 0] + np.tile(places[0], 2))
    fits = [tracker.update(scene(unseen, {0: place})) for place in places]
    offsets = np.array([fit.points for fit in fits]) - np.array(places)[:, None]
    assert (
        abs(offsets - aligner.fit(unseen.images[0], unseen.boxes[0, 0]).points).mean(axis=1).max()
        < 1
    )
    assert fits[-1].names == aligner.names


def test_it_follows_an_object_that_turns_and_grows(aligner, unseen):
    views = [
        transformed(unseen.images[1], unseen.shapes[1], np.exp((0.02 + 0.08j) * k), 300)
        for k in range(30)
    ]
    tracker = aligner.tracker(start=views[0][1])
    assert max(error(tracker.update(picture), truth) for picture, truth in views) < 2.5


def test_smoothing_steadies_a_still_picture(aligner, unseen):
    frames = unseen.images[2] @ LUMA + np.random.default_rng(0).normal(
        0, 4, (40, *unseen.images[2].shape[:2])
    )
    trackers = [aligner.tracker(unseen.boxes[2, 0], smoothing=amount) for amount in (0, 1)]
    raw, steady = (
        np.array([tracker.update(frame).points for frame in frames])[10:] for tracker in trackers
    )
    assert np.diff(steady, axis=0).std() < 0.4 * np.diff(raw, axis=0).std()
    assert abs(steady.mean(axis=0) - raw.mean(axis=0)).max() < 0.2


@pytest.mark.parametrize("boxed", [True, False])
def test_a_lost_object_is_noticed_and_found_again(aligner, unseen, boxed):
    tracker = aligner.tracker(box=unseen.boxes[0, 0] + 20 if boxed else None)
    assert not tracker.update(np.zeros_like(GROUND)).found
    assert [tracker.update(scene(unseen, {0: (20, 20)})).found for _ in range(3)][-1]
    gone = [tracker.update(GROUND) for _ in range(5)]
    assert not any(fit.found or fit.confidence for fit in gone)
    assert np.isnan(gone[0].points).all()
    back = [tracker.update(scene(unseen, {0: (350, 60)})) for _ in range(4)]
    assert error(back[-1], unseen.shapes[0] + (350, 60)) < 2


def test_a_boxed_object_is_not_replaced_by_another(aligner, unseen):
    tracker = aligner.tracker(box=unseen.boxes[0, 0] + 20)
    tracker.update(scene(unseen, {0: (20, 20)}))
    assert not any(tracker.update(scene(unseen, {3: (300, 40)})).found for _ in range(20))


def test_two_trackers_do_not_stay_on_one_object(aligner, unseen):
    trackers = [aligner.tracker(box=unseen.boxes[0, 0] + shift) for shift in (0, 2)]
    fits = [tracker.update(unseen.images[0]) for tracker in trackers]
    for _ in range(15):
        for index, tracker in enumerate(trackers):
            fits[index] = tracker.update(unseen.images[0], others=[fits[1 - index]])
    assert sorted(fit.found for fit in fits) == [False, True]


def test_a_tracker_does_not_yield_to_its_own_fit(aligner, unseen):
    tracker, fits = aligner.tracker(box=unseen.boxes[0, 0]), []
    for _ in range(15):
        fits = [tracker.update(unseen.images[0], others=fits)]
        assert fits[0].found


def test_bad_input_is_named_and_the_track_goes_on(aligner, unseen):
    with pytest.raises(ValueError, match="not both"):
        aligner.tracker(unseen.boxes[0, 0], unseen.shapes[0])
    tracker = aligner.tracker(unseen.boxes[0, 0])
    tracker.update(unseen.images[0])
    with pytest.raises(ValueError, match="not finite"):
        tracker.update(np.full((160, 112), np.nan))
    assert tracker.update(unseen.images[0]).found
    assert not tracker.update(np.eye(8)).found


def test_the_command_follows_several_objects(aligner_path, unseen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paths = [{0: (10 + 5 * k, 20), 1: (360 - 4 * k, 70)} for k in range(12)]
    with write_video(Path("in.mp4"), 10) as add:
        for places in paths:
            add(np.repeat(scene(unseen, places)[..., None], 3, axis=2).astype(np.uint8))
    lines = ["Frame;ID;x0;y0;x1;y1"]
    for index, frame, name in [(0, 0, "=a"), (1, 5, "b"), (1, 4, "b")]:
        box = extent(unseen.shapes[index] + paths[frame][index])
        lines.append(";".join(map(str, [frame, name, *box])))
    Path("boxes.csv").write_text("\n".join(lines))
    command = ["track", aligner_path, "in.mp4", "--boxes", "boxes.csv", "-o", "out.csv"]
    assert "2 objects in 12 frames" in run(*command, "--overlay", "out.mp4").stdout
    assert [row["id"] for row in rows()] == ["'=a"] * 4 + ["'=a", "b"] * 8
    for index, row in enumerate(rows()[-2:]):
        assert (row["frame"], row["seconds"]) == ("11", "1.100")
        assert float(row["head_x"]) == pytest.approx(
            unseen.shapes[index, 0, 0] + paths[-1][index][0], abs=3
        )
    with read_video(Path("out.mp4"), 1) as video:
        frames = [frame.colours() for frame in video.frames]
    assert len(frames) == 12
    assert np.ptp(frames[-1], axis=2).max() > 100
    assert "--force" in run(*command, status=1).stderr
    assert "cannot read the video" in run("track", aligner_path, "boxes.csv", status=1).stderr


def write_noise(path, seconds_of_sound=0):
    with av.open(path, "w") as container:
        stream = container.add_stream("mpeg4", 10, width=112, height=160)
        if seconds_of_sound:
            sound = container.add_stream("pcm_s16le", 8000, layout="mono")
            for tenth in range(10 * seconds_of_sound):
                silence = av.AudioFrame.from_ndarray(np.zeros((1, 800), np.int16), layout="mono")
                silence.sample_rate, silence.pts = 8000, 800 * tenth
                container.mux(sound.encode(silence))
        for pixels in np.random.default_rng(0).integers(256, size=(50, 160, 112), dtype=np.uint8):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="gray")))
        container.mux(stream.encode())


@pytest.mark.parametrize("suffix", [".avi", ".mkv"])
@pytest.mark.parametrize("sound", [0, 5, 8])
def test_a_video_that_is_cut_short_is_noticed(tmp_path, suffix, sound):
    def count():
        with read_video(path, 1) as video:
            return len(list(video.frames))

    write_noise(path := tmp_path / f"in{suffix}", sound)
    assert count() == 50
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.warns(UserWarning, match=r"states a length of [58]\.0 s"):
        assert 0 < count() < 40


def test_a_damaged_video_leaves_the_finished_frames(aligner_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with write_video(path := Path("in.mp4"), 10) as add:
        for pixels in np.random.default_rng(0).integers(256, size=(50, 160, 112, 3)):
            add(pixels.astype(np.uint8))
    data, size = bytearray(path.read_bytes()), path.stat().st_size
    data[size // 2 : 3 * size // 4] = b"\xff" * (3 * size // 4 - size // 2)
    path.write_bytes(data)
    command = ["track", aligner_path, path, "--box", 30, 20, 80, 140, "-o", "out.csv"]
    assert "cannot read the video" in run(*command, "--overlay", "out.webm", status=1).stderr
    with read_video(Path("out.webm"), 1) as video:
        assert 0 < len(list(video.frames)) == len(rows()) < 50


def test_a_phone_s_video_is_turned_upright(tmp_path):
    picture = ndimage.gaussian_filter(255 * np.eye(48, 64), 3).astype(np.uint8)
    with av.open(tmp_path / "in.mp4", "w") as container:
        stream = container.add_stream("libx264", 10, width=64, height=48)
        stream.set_display_rotation(90)  # anticlockwise
        container.mux(
            stream.encode(av.VideoFrame.from_ndarray(picture, format="gray")) + stream.encode()
        )
    with read_video(tmp_path / "in.mp4", 1) as video:
        assert np.allclose(next(video.frames).grey(), np.rot90(picture), atol=12)


def test_the_body_model_follows_real_walkers(real_data):
    boxes = np.loadtxt(real_data / "video/boxes.csv", delimiter=",", skiprows=1)
    truths = boxes[boxes[:, 1] == 15][:, 2:]
    tracker = sf.pretrained("body").tracker(truths[0])
    with read_video(real_data / "video/pets09.avi", 1) as video:
        fits = [
            tracker.update(frame.grey()) for frame, _ in zip(video.frames, range(25), strict=False)
        ]
    assert abs(extent(fits[-1].points) - truths[24]).max() < 15


def test_an_object_that_returns_at_another_size_is_found_by_a_search(aligner, unseen):
    tracker = aligner.tracker(start=unseen.shapes[1])
    tracker.update(unseen.images[1])
    picture, truth = transformed(unseen.images[1], unseen.shapes[1], 1.35, 700)
    assert error([tracker.update(picture) for _ in range(100)][-1], truth) < 2
