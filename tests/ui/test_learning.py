import numpy as np
import pytest
from driver import RIGHT


@pytest.mark.parametrize("generator", ["noisy-plane", "two-clouds"])
def test_clicks_add_points_and_play_moves_the_model_in_both_views(open_window, opengl, generator):
    app = open_window(generator)
    count, color = len(app.data), app.scene.theme.model
    app.click("data-2d", (0.8, 0.3))
    app.click("data-3d", (0.55, 0.5), RIGHT)
    assert len(app.data) == app.run.problem.rows == count + 2
    app.trigger("undo", 2)  # they may have made the classes inseparable
    before = {name: app.look(name) for name in ("data-2d", "data-3d")}
    lines = {name: app.where(name, color) for name in before}
    app.finish()
    assert app.run.state.status == "converged"
    after = app.where("data-3d", color)
    assert min(after.sum(), lines["data-3d"].sum()) > 100
    assert (after & lines["data-3d"]).sum() < 0.4 * after.sum()
    if generator == "noisy-plane":
        line = app.where("data-2d", color)
        assert (line & lines["data-2d"]).sum() < 0.3 * line.sum()
        assert app.run.model.coefficients[0] == pytest.approx([1, 1], abs=0.02)
    else:  # edge-on, the boundary stands still and the classes part around it
        middle = np.median(np.nonzero(app.where("data-2d", color))[1])
        first, second = (
            np.nonzero(app.where("data-2d", c))[1] for c in app.scene.theme.classes[:2]
        )
        assert first.max() < middle + 5 < second.min() + 10
        assert (app.look("data-2d") != before["data-2d"]).any(axis=2).mean() > 0.02
