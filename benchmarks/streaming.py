"""`shapefit fit` on many files with boxes, against decoding them alone on as many threads."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

import shapefit as sf
from measuring import data_folder, print_table

DECODE = """
import pathlib, sys
from concurrent.futures import ThreadPoolExecutor
import shapefit as sf
files, threads = sorted(pathlib.Path(sys.argv[1]).glob("*.[jp][pn]g")), sf._core.default_threads()
def decode(first):
    for file in files[first::threads]:
        sf.read_image(file)
list(ThreadPoolExecutor(threads).map(decode, range(threads)))
"""


def cost(*arguments: object) -> tuple[float, float]:
    """Seconds and peak megabytes of a Python process."""
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{arguments} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1e3


def compare(name: str, count: int, folder: Path) -> tuple[str, ...]:
    data, rows = sf.read_dataset(data_folder() / name / "train"), ["image,x0,y0,x1,y1"]
    for number in range(count):
        source, box = data.images[number % len(data)], data.boxes[number % len(data), 0]
        (folder / f"{number}{source.suffix}").symlink_to(source)
        rows.append(",".join([f"{number}{source.suffix}", *map(str, box)]))
    (folder / "boxes.csv").write_text("\n".join(rows))
    model = folder / "model"
    subprocess.run(
        [sys.executable, "-m", "shapefit", "train", data_folder() / name / "train", "-o", model],
        check=True,
        capture_output=True,
    )
    command = ["-m", "shapefit", "fit", model, folder, "-o", folder / "out.csv"]
    runs = []
    for _ in range(3):
        runs.append((cost("-c", DECODE, folder), cost(*command)))
        (folder / "out.csv").unlink()
    (decoding, _), (fitting, megabytes) = map(min, zip(*runs, strict=True))
    size = "{1} x {0}".format(*sf.read_image(data.images[0]).shape)
    figures = (
        f"{decoding:.1f} s",
        f"{fitting:.1f} s",
        f"{fitting / decoding:.2f}",
        f"{megabytes:.0f} MB",
    )
    return f"{name}, {size}", *figures


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--count", default=10_000, show_default=True)
def main(names: tuple[str, ...], count: int) -> None:
    rows = [(f"{count:,} files", "Decoding", "shapefit fit", "Ratio", "Peak memory")]
    for name in names or ("bodies", "faces-studio", "wings", "snails"):
        with tempfile.TemporaryDirectory() as folder:
            rows.append(compare(name, count, Path(folder)))
    print_table(*rows)


if __name__ == "__main__":
    main()
