import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot

import shapefit as sf


@pytest.fixture(autouse=True)
def without_a_screen():
    matplotlib.use("agg")
    yield
    for number in pyplot.get_fignums():
        pyplot.figure(number).canvas.draw()
    pyplot.close("all")


@pytest.mark.parametrize("form", [np.asarray, lambda image: 200 * image[..., 0].astype("u2")])
def test_an_overlay_shows_the_points_by_their_confidence(aligner, unseen, form):
    fit = aligner.fit(unseen.images[0], unseen.boxes[0, 0])
    ax = sf.plots.overlay(form(unseen.images[0]), fit, unseen.shapes[0])
    assert np.allclose(ax.collections[0].get_offsets(), fit.points)
    assert np.allclose(ax.collections[0].get_array(), fit.point_confidence)
    assert np.allclose(ax.lines[3].get_xydata(), [fit.points[3], unseen.shapes[0, 3]])
    assert ax.images[0].get_array().max() == 1


def test_shape_modes_span_their_spreads(model):
    shapes = model.shape_model
    panels = sf.plots.shape_modes(model, count=3).axes
    assert len(panels) == 3
    assert panels[2].yaxis_inverted()
    positive = panels[1].lines[-2].get_xydata()
    assert np.allclose(shapes.parameters(positive)[4:7], [0, 2 * shapes.spreads[1], 0], atol=1e-6)


def test_the_feature_map_counts_the_blocks_over_a_pixel(model, aligner):
    density = sf.plots.feature_map(model).axes[1].images[0].get_array()
    features = model._parts.stages[-1].features
    x, y = np.round(features.anchors[0]).astype(int)
    covers = abs(features.anchors - [x, y]) <= features.cells * features.cell_sizes / 2
    assert density[y, x] == covers.all(axis=1).sum() > 0
    with pytest.raises(TypeError, match="needs a BDM, not Aligner"):
        sf.plots.feature_map(aligner)


def test_a_score_surface_has_its_first_mode_across(model, unseen):
    image, shape = unseen.images[0], unseen.shapes[0]
    surface = sf.plots.score_surface(model, image, shape, (2, 0)).collections[0].get_array()
    offset = np.eye(len(model.shape_model.bases))[6] * 1.6 * model.shape_model.spreads[2]
    assert surface[12, -1] == pytest.approx(model.score(image, shape, offset), abs=1e-3)
    with pytest.raises(ValueError, match="a mode is 99"):
        sf.plots.score_surface(model, image, shape, (0, 99))


def test_cumulative_error_counts_failures_and_keeps_names_as_text(model, unseen):
    errors = {r"_$\bad$": [2, np.nan, 1, 9], "BDM": sf.evaluate(model, unseen)}
    ax = sf.plots.cumulative_error(errors)
    assert ax.lines[0].get_xydata().tolist() == [[0, 0], [1, 0.25], [2, 0.5], [5, 0.5]]
    sf.plots.cumulative_error({"Later": [1]}, ax=ax)
    shown = [text.get_text() for text in ax.get_legend().get_texts()]
    assert shown == [r" _\$\bad\$", "BDM", "Later"]
    with pytest.raises(TypeError, match="must map names"):
        sf.plots.cumulative_error(errors["BDM"])
