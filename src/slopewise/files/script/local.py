"""The script for locally weighted regression, which has predictions but no coefficients."""

from slopewise.data.dataset import Dataset, spread_rows
from slopewise.files.script import features
from slopewise.files.script.source import Source, array
from slopewise.learn.local import LocalModel
from slopewise.learn.settings import Settings

_QUERIES = 10

_PREDICT = '''
    def predict(x, y, query):
        """Fit a line to the examples, each weighted by its nearness, and read it at the query."""
        distances = (((x - query) / TAU) ** 2).sum(axis=1)
        w = np.exp(-0.5 * (distances - distances.min()))  # relative, so that none underflows
        counts = w > np.exp(-37)  # the others are lost in rounding
        x, y, w = x[counts], y[counts], w[counts]
        mean_x, mean_y = w @ x / w.sum(), w @ y / w.sum()
        if len(y) <= len(query):  # too few to fix a slope
            return mean_y
        z = (x - x[0] - w @ (x - x[0]) / w.sum()) * np.sqrt(w)[:, None]
        norms = np.linalg.norm(z, axis=0).clip(1e-300)
        slopes = np.linalg.lstsq(z / norms, (y - mean_y) * np.sqrt(w), rcond=3e-6)[0] / norms
        return mean_y + slopes @ (query - mean_x)
'''


def add_model(source: Source, data: Dataset, settings: Settings) -> None:
    model = LocalModel(data, settings)
    source.name = "predictions"
    source.prints = "the predictions at QUERIES: this model has no coefficients"
    source.constant("TAU", float(model.tau))
    source.constants.append(f"QUERIES = {array(data.x[spread_rows(len(data), _QUERIES)])}")
    source.helper(_PREDICT)
    features.add_split(source, model.split, settings)
    if settings.scaled:
        source.paragraph(
            f"scale = {features.deviations('x', model.split.summary)}",
            "return np.array([predict(x / scale, y, query / scale) for query in QUERIES])",
        )
    else:
        source.paragraph("return np.array([predict(x, y, query) for query in QUERIES])")
