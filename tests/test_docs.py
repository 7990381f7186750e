import re
from pathlib import Path

import numpy as np
import pytest

import shapefit as sf
from shapefit.data.video import write_video
from support import run, write_folder

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    names = {}
    exec(compile("\n".join(examples(page)), page, "exec"), names)
    assert "sf" in names


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_public_name_is_listed():
    listed = set(re.findall(r"`(\w+)`", (ROOT / "docs/api.md").read_text(encoding="utf-8")))
    assert {name for name in sf.__all__ if getattr(sf, name)} <= listed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", page.read_text(encoding="utf-8")):
        text = (page.parent / file if file else page).read_text(encoding="utf-8")
        headings = re.findall(r"^#+ (.*)", text.lower(), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", line).replace(" ", "-") for line in headings]


def test_the_commands_run(tmp_path, monkeypatch):
    """On drawn figures, under the names that the pages use."""
    from distributed import Client

    monkeypatch.chdir(tmp_path)
    data = sf.walking_figures(12)
    for folder in ("new-photos", "photos"):
        write_folder(tmp_path / folder, data)
    sf.write_dataset("wings.tps", sf.read_dataset("photos"))
    with write_video(Path("street.mp4"), 10) as add:
        add(np.zeros((576, 768, 3), np.uint8))
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES[::-1])
    commands = re.findall(
        r"^shapefit (.*)", "".join(re.findall(r"```sh\n(.*?)```", text, re.S)), re.M
    )
    with Client(
        processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as client:
        for line in commands:
            run(*re.sub(r"tcp://\S+", client.scheduler.address, line).split())
    assert all(map(Path.exists, map(Path, ["new.tps", "review.html", "tracks.mp4", "out.csv"])))
