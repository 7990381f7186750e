"""The tracker against OpenCV's KCF on walkers, and against dlib on a still picture with noise."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np

import shapefit as sf
from measuring import data_folder, grey_set, print_table
from rivals import default_dlib, tuned_dlib
from shapefit._types import Floats, Image
from shapefit.data.video import read_video
from shapefit.shape.procrustes import diagonal

TUNED_UNTIL = 400  # The tracker's constants were chosen on the walkers who enter before this frame.
NOISE = 2

Follower = Callable[[Image], Floats]  # gives a box, or nan


def overlaps(boxes: Floats, truths: Floats) -> Floats:
    """Intersection over union."""
    shared = np.minimum(boxes[:, 2:], truths[:, 2:]) - np.maximum(boxes[:, :2], truths[:, :2])
    shared = shared.clip(0).prod(axis=1)
    areas = sum((some[:, 2:] - some[:, :2]).prod(axis=1) for some in (boxes, truths))
    return shared / (areas - shared)


def ours(model: sf.Aligner, frame: Image, box: Floats) -> Follower:
    tracker = model.tracker(box)
    tracker.update(frame[..., ::-1])

    def follow(frame: Image) -> Floats:
        points = tracker.update(frame[..., ::-1]).points
        return np.concatenate([points.min(axis=0), points.max(axis=0)])

    return follow


def kcf(threshold: float) -> Callable[[Image, Floats], Follower]:
    def start(frame: Image, box: Floats) -> Follower:
        parameters = cv2.TrackerKCF.Params()
        parameters.detect_thresh = threshold
        tracker = cv2.TrackerKCF.create(parameters)
        tracker.init(frame, np.round([*box[:2], *(box[2:] - box[:2])]).astype(int).tolist())

        def follow(frame: Image) -> Floats:
            found, (left, top, width, height) = tracker.update(frame)
            return np.array([left, top, left + width, top + height] if found else [np.nan] * 4)

        return follow

    return start


def walkers(folder: Path) -> None:
    """Each tracker gets each walker's first box alone. They take turns on each frame."""
    labels = np.loadtxt(folder / "boxes.csv", delimiter=",", skiprows=1)
    rivals = {"shapefit": partial(ours, sf.pretrained("body"))}
    rivals |= {"KCF": kcf(0.5), "KCF, never giving up": kcf(0)}
    followers: dict[float, dict[str, Follower]] = {}
    boxes, seconds, rows = {name: [] for name in rivals}, dict.fromkeys(rivals, 0.0), []
    with read_video(folder / "pets09.avi", 1) as video:
        for number, decoded in enumerate(video.frames):
            frame = np.ascontiguousarray(decoded.colours()[..., ::-1])
            for row in labels[labels[:, 0] == number]:
                if row[1] not in followers:
                    followers[row[1]] = {
                        name: start(frame, row[2:]) for name, start in rivals.items()
                    }
                    continue
                rows.append(row)
                for name, follow in followers[row[1]].items():
                    began = time.perf_counter()
                    boxes[name].append(follow(frame))
                    seconds[name] += time.perf_counter() - began
    truths = np.array(rows)
    held_out = ~np.isin(truths[:, 1], labels[labels[:, 0] < TUNED_UNTIL, 1])
    table = [("", "Frames with an IoU of 0.5", "Of the later walkers", "Mean update, µs")]
    for name in rivals:
        hits = overlaps(np.array(boxes[name]), truths[:, 2:]) >= 0.5
        shares = f"{hits.mean():.1%}", f"{hits[held_out].mean():.1%}"
        table.append((name, *shares, f"{1e6 * seconds[name] / len(truths):.0f}"))
    print_table(*table)


def jitter(name: str) -> tuple[str, ...]:
    """A point's mean move between frames, in % of the diagonal, over ten test pictures."""
    train, test = grey_set(name)
    model, rivals = sf.Aligner.train(train), (default_dlib(train), tuned_dlib(train))
    rng, moves = np.random.default_rng(0), []
    for image, shape, (box, *_) in zip(test.images[:10], test.shapes, test.boxes, strict=False):
        frames = (image + rng.normal(0, NOISE, (50, *image.shape))).round().clip(0, 255)
        frames, tracker = frames.astype(np.uint8), model.tracker(box)
        tracks = [[tracker.update(frame).points for frame in frames]]
        tracks += [[rival.points(frame, box) for frame in frames] for rival in rivals]
        steps = np.linalg.norm(np.diff(tracks, axis=1), axis=3)
        moves.append(100 * steps.mean(axis=(1, 2)) / diagonal(shape))
    tracked, *refitted = np.mean(moves, axis=0)
    return name, *(f"{v:.3f}" for v in (tracked, *refitted)), f"{tracked / min(refitted):.2f}"


@click.command(help=__doc__)
def main() -> None:
    cv2.setNumThreads(1)
    walkers(data_folder() / "video")
    header = ("Jitter", "Tracker", "Default dlib", "Tuned dlib", "Over the steadier")
    print_table(header, *map(jitter, ("bodies", "faces-studio", "wings")))


if __name__ == "__main__":
    main()
