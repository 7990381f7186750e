"""Video files, through PyAV."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from shapefit._extras import extra
from shapefit._files import replacing
from shapefit._types import Image


@dataclass(frozen=True)
class VideoFrame:
    """Its pictures are upright, as a player shows a phone's video."""

    _decoded: Any

    @property
    def seconds(self) -> float | None:
        return None if self._decoded.time is None else float(self._decoded.time)

    def grey(self) -> Image:
        is_deep = self._decoded.format.components[0].bits > 8
        return self._upright("gray16le" if is_deep else "gray")

    def colours(self) -> Image:
        return self._upright("rgb24")

    def _upright(self, layout: str) -> Image:
        pixels: Image = self._decoded.to_ndarray(format=layout)
        return np.rot90(pixels, round(self._decoded.rotation / 90))


@dataclass(frozen=True)
class Video:
    frames: Iterator[VideoFrame]
    count: int | None  # if the file says
    rate: Fraction


@contextmanager
def read_video(path: Path, threads: int) -> Iterator[Video]:
    av = extra("av", "video")

    def frames(container: Any) -> Iterator[VideoFrame]:
        with _as_file_error(f"cannot read the video {path}"):
            yield from map(VideoFrame, container.decode(video=0))

    with _as_file_error(f"cannot read the video {path}"):
        container = av.open(str(path.absolute()))  # so that no name is taken for a protocol
    with container:
        if not container.streams.video:
            raise OSError(f"cannot read the video {path}: it has no pictures")
        stream = container.streams.video[0]
        stream.thread_type, stream.thread_count = "AUTO", threads
        yield Video(frames(container), stream.frames or None, stream.guessed_rate or Fraction(25))


@contextmanager
def write_video(path: Path, rate: Fraction) -> Iterator[Callable[[Image], None]]:
    """Yields a function that adds an RGB frame. The path's suffix chooses the format."""
    av = extra("av", "video")
    with (
        replacing(path) as temporary,
        _as_file_error(f"cannot write the video {path}"),
        av.open(str(temporary), "w") as container,
    ):
        codec = "libvpx-vp9" if path.suffix.lower() == ".webm" else "libx264"
        stream = container.add_stream(codec, rate, {"preset": "veryfast", "deadline": "realtime"})
        stream.pix_fmt = "yuv420p"

        def add(colours: Image) -> None:
            height, width = np.array(colours.shape[:2]) // 2 * 2  # as that pixel format needs
            if not stream.codec_context.is_open:
                stream.width, stream.height = width, height
            pixels = np.ascontiguousarray(colours[:height, :width])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))

        yield add
        container.mux(stream.encode())


@contextmanager
def _as_file_error(what: str) -> Iterator[None]:
    try:
        yield
    except extra("av", "video").FFmpegError as error:
        raise OSError(f"{what}: {error.strerror}") from error
