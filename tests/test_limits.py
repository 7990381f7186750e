"""Input past a limit is refused before it takes memory, and long runs take no more of it."""

import os
import struct
import sys
import zlib

import numpy as np
import pytest

import shapefit as sf
from support import PlainHog, python, texture

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's resource limits")
unsanitized = pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="ASan has its own memory")

CAPPED = """
import resource, sys, numpy as np, shapefit as sf, OpenImageIO
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 400 * 2**20,) * 2)
for call in sys.argv[1:]:
    try:
        eval(call)
    except (OSError, ValueError) as error:
        print(str(error)[-200:])
"""


def png(width, height):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(b"\0")) + chunk(b"IEND", b"")
    )


@unsanitized
def test_each_limit_is_refused_under_a_memory_cap(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "vast.png").write_bytes(png(30_000, 30_000))
    for name in ("vast.json", "vast.shapefit"):
        with (tmp_path / name).open("wb") as file:
            file.truncate(2**33)
    (tmp_path / "deep.json").write_text("[" * 10**7)
    (tmp_path / "deep.xml").write_text("<a>" * 10**7)
    (tmp_path / "count.tps").write_text("LM=999999999\n1 2\n")
    (tmp_path / "many.tps").write_text("LM=3000\n" + "1 2\n" * 3000)
    (tmp_path / "sparse.csv").write_text(
        "id,landmark,x,y\n" + "".join(f"{n},{n % 2000},1,2\n" for n in range(40_000))
    )
    causes = {
        "sf.read_image('vast.png')": "over the limit",
        "sf.IntegralHistogram(np.broadcast_to(0, (10**5, 10**5)))": "at most",
        "sf.pretrained('body').fit(np.broadcast_to(0, (10**7, 9)), (0, 0, 9, 9))": "must be from 8",
        "sf.load('vast.shapefit')": "over the limit",
        "sf.read_dataset('vast.json')": "over the limit",
        "sf.read_dataset('deep.json')": "nested",
        "sf.read_dataset('deep.xml')": "nested",
        "sf.read_dataset('count.tps')": "declares",
        "sf.read_dataset('many.tps')": "over the limit",
        "sf.read_dataset('sparse.csv')": "which is the limit",
    }
    result = python("-c", CAPPED, *causes)
    assert result.returncode == 0, result.stderr
    for cause, message in zip(causes.values(), result.stdout.splitlines(), strict=True):
        assert cause in message


def test_blocks_stay_exact_where_the_running_sums_have_wrapped_around():
    tile = np.round(texture((50, 50), blur=0.5)).astype(np.uint8)
    histogram = sf.IntegralHistogram(np.tile(tile, (100, 100)), bins=2)
    expected = PlainHog(np.tile(tile, (3, 3)), bins=2).block((75.25, 80.5), (8, 8), 2)
    assert np.allclose(histogram.blocks([(4875.25, 4880.5)]), expected, atol=1e-4)


@unsanitized
def test_many_fits_leave_memory_flat(aligner_path):
    script = """
import contextlib, sys, shapefit as sf
model, data = sf.load(sys.argv[1]), sf.walking_figures(1)
image, box = data.images[0], data.boxes[0, 0]
tracker = model.tracker(box)
for _ in range(2):
    for _ in range(5000):
        model.fit(image, box), tracker.update(image)
        with contextlib.suppress(ValueError):
            model.fit(image, box[::-1])
    model.fit_many(image, [box] * 2000)
    print(open("/proc/self/statm").read().split()[1])
"""
    first, second = map(int, python("-c", script, aligner_path).stdout.split())
    assert second - first < 100  # pages


@pytest.mark.parametrize("killed", [False, True])
def test_a_full_disk_or_a_kill_during_a_save_leaves_the_old_file(aligner_path, tmp_path, killed):
    script = """
import resource, signal, sys, shapefit as sf
model = sf.load(sys.argv[1])
if sys.argv[3] == "True":
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
model.save(sys.argv[2])
"""
    (path := tmp_path / "model").write_text("old")
    result = python("-B", "-c", script, aligner_path, path, killed)
    assert result.returncode < 0 if killed else "File too large" in result.stderr
    assert path.read_text() == "old"
    assert killed or list(tmp_path.iterdir()) == [path]
