"""What the pytest-benchmark suite shares. Its summary adds the 99th percentile."""

import numpy as np
import pytest

import shapefit as sf
from shapefit import _core
from shapefit.loading import KINDS, class_of

_TIMINGS = pytest.StashKey[dict]()


@pytest.fixture(scope="session")
def figures():
    return sf.walking_figures(260)


@pytest.fixture(scope="session")
def aligner(figures):
    return sf.Aligner.train(figures[:60])


@pytest.fixture(scope="session", params=KINDS)
def model(request, figures, aligner):
    return aligner if request.param == "aligner" else class_of(request.param).train(figures[:60])


@pytest.fixture(autouse=True)
def _keep_timings(request, benchmark):
    benchmark.group = request.node.originalname
    yield
    if benchmark.stats:
        timings = request.config.stash.setdefault(_TIMINGS, {})
        timings[request.node.name] = 1e6 * np.percentile(benchmark.stats.stats.data, [50, 99])
        benchmark.extra_info["p99_us"] = timings[request.node.name][1]


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.section(f"median and 99th percentile in µs, on {_core.instruction_set()}")
    for name, (median, high) in config.stash.get(_TIMINGS, {}).items():
        terminalreporter.line(f"{name:60}{median:14,.1f}{high:14,.1f}")
