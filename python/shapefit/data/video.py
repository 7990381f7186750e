"""Video files, through PyAV."""

import math
import warnings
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

_SPARE_SECONDS = 1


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

    def frames(container: Any, rate: Fraction) -> Iterator[VideoFrame]:
        stated, end = _stated_seconds(container), 0.0
        with _as_file_error(f"cannot read the video {path}"):
            for packet in container.demux():
                # In PyAV 14, the packets that flush a decoder have a stream but no stream_index.
                if packet.stream.index == container.streams.video[0].index:
                    for frame in map(VideoFrame, packet.decode()):
                        seconds = math.inf if frame.seconds is None else frame.seconds
                        end = max(end, seconds + 1 / rate)
                        yield frame
                elif packet.pts is not None:  # Sound or subtitles may outlast the pictures.
                    end = max(end, float((packet.pts + (packet.duration or 0)) * packet.time_base))
        if end < stated - _SPARE_SECONDS:
            warnings.warn(
                f"the video {path} ends at {end:.1f} s, but states a length of {stated:.1f} s; "
                "it may be cut short",
                stacklevel=1,
            )

    with _as_file_error(f"cannot read the video {path}"):
        container = av.open(str(path.absolute()))  # so that no name is taken for a protocol
    with container:
        if not container.streams.video:
            raise OSError(f"cannot read the video {path}: it has no pictures")
        stream = container.streams.video[0]
        decoder = stream.codec_context
        decoder.thread_type, decoder.thread_count = "AUTO", threads
        rate = stream.guessed_rate or Fraction(25)
        yield Video(frames(container, rate), stream.frames or None, rate)


def _stated_seconds(container: Any) -> float:
    """For the formats that end without an error where they are cut; otherwise 0."""
    stream = container.streams.video[0]
    if container.format.name == "avi":  # Its duration is scaled to the file's size.
        return float(stream.frames * stream.time_base)
    if "matroska" in container.format.name:
        return float((container.duration or 0) / extra("av", "video").time_base)
    return 0.0


@contextmanager
def write_video(path: Path, rate: Fraction) -> Iterator[Callable[[Image], None]]:
    """Yields a function that adds an RGB frame. The path's suffix chooses the format."""
    av = extra("av", "video")
    with (
        replacing(path) as temporary,
        _as_file_error(f"cannot write the video {path}"),
        av.open(str(temporary), "w") as container,
    ):
        if path.suffix.lower() == ".webm":
            stream = container.add_stream("libvpx-vp9", rate, {"deadline": "realtime"})
        else:
            stream = container.add_stream("libx264", rate, {"preset": "veryfast"})
        encoder = stream.codec_context
        encoder.pix_fmt = "yuv420p"

        def add(colours: Image) -> None:
            height, width = np.array(colours.shape[:2]) // 2 * 2  # as that pixel format needs
            if not encoder.is_open:
                encoder.width, encoder.height = width, height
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
