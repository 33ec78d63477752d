"""Every Python call at a usual size, with ten times the rows, and with ten times the columns.

Install a release wheel first: `pip install .`. Words on the command line pick the calls that hold them.
"""

import math
import pickle
import sys
import tempfile
import timeit
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from common import made_up_rows
from sklearn.inspection import permutation_importance
from sklearn.neural_network import MLPClassifier, MLPRegressor

import bpfit
from bpfit import BPClassifier, BPRegressor

SHAPES = (3000, 13), (30_000, 13), (3000, 130)
Call = Callable[[], object]


def calls(rows: int, inputs: int, folder: Path) -> dict[str, tuple[Call, Call | None]]:
    """Each call, and scikit-learn's with the same network where it has one."""
    X, y = made_up_rows(rows, inputs)
    grades = np.array(["low", "middle", "high"])[np.digitize(y, [-0.4, 0.4])]
    frame = pd.DataFrame(X).add_prefix("x")
    mixed = frame.assign(kind=np.array(["a", "b", "c", "d"])[np.arange(rows) % 4])
    polars = pl.DataFrame({name: frame[name].to_numpy() for name in frame})
    wave = np.sin(np.arange(rows) / 9) ** 3 + 0.1 * y
    series = pd.Series(wave, pd.date_range("2001-01-01", periods=rows, freq="h"), name="level")
    one_row, one_line, one_mixed, few = X[:1], frame[:1], mixed[:1], slice(200)

    same = {"hidden_layer_sizes": (40,), "activation": "relu", "solver": "adam", "max_iter": 10, "batch_size": 200}
    ours, theirs = BPRegressor(**same, early_stopping=False), MLPRegressor(**same)
    our_classes, their_classes = BPClassifier(**same, early_stopping=False), MLPClassifier(**same)
    our_stream, their_stream = BPRegressor(**same).fit(X, y), MLPRegressor(**same).fit(X, y)
    our_named, their_named = BPRegressor(**same).fit(frame, y), MLPRegressor(**same).fit(frame, y)
    with_labels, automatic = BPRegressor(**same).fit(mixed, y), BPRegressor().fit(X, y)
    for regressor, classifier in (ours, our_classes), (theirs, their_classes):
        regressor.fit(X, y)
        classifier.fit(X, grades)
    automatic.save(folder / "saved.json")
    pickled, forecast = pickle.dumps(automatic), bpfit.forecast(series, 24)

    return {
        "fit": (lambda: ours.fit(X, y), lambda: theirs.fit(X, y)),
        "fit, classes": (lambda: our_classes.fit(X, grades), lambda: their_classes.fit(X, grades)),
        "partial_fit": (lambda: our_stream.partial_fit(X, y), lambda: their_stream.partial_fit(X, y)),
        "partial_fit, 200 rows": (
            lambda: our_stream.partial_fit(X[few], y[few]),
            lambda: their_stream.partial_fit(X[few], y[few]),
        ),
        "predict": (lambda: ours.predict(X), lambda: theirs.predict(X)),
        "predict, one row": (lambda: ours.predict(one_row), lambda: theirs.predict(one_row)),
        "predict, pandas": (lambda: our_named.predict(frame), lambda: their_named.predict(frame)),
        "predict, one row of pandas": (lambda: our_named.predict(one_line), lambda: their_named.predict(one_line)),
        "predict, Polars": (lambda: our_named.predict(polars), lambda: their_named.predict(polars)),
        "predict, with labels": (lambda: with_labels.predict(mixed), None),
        "predict, one row with labels": (lambda: with_labels.predict(one_mixed), None),
        "predict, classes": (lambda: our_classes.predict(X), lambda: their_classes.predict(X)),
        "predict_proba": (lambda: our_classes.predict_proba(X), lambda: their_classes.predict_proba(X)),
        "score": (lambda: ours.score(X, y), lambda: theirs.score(X, y)),
        "explain": (
            lambda: ours.explain(X, y, rows=rows),
            lambda: permutation_importance(theirs, X, y, n_repeats=10),
        ),
        "coefs_": (lambda: ours.coefs_, None),
        "automatic fit": (lambda: BPRegressor().fit(X, y), None),
        "automatic predict_interval": (lambda: automatic.predict_interval(X), None),
        "automatic explain": (lambda: automatic.explain(X, y), None),
        "automatic report": (lambda: automatic.report(folder / "page.html", X, y), None),
        "automatic export": (lambda: automatic.export(to="c"), None),
        "automatic save": (lambda: automatic.save(folder / "model.json"), None),
        "automatic load": (lambda: bpfit.load(folder / "saved.json"), None),
        "automatic pickle and back": (lambda: (pickle.dumps(automatic), pickle.loads(pickled)), None),
        "automatic optimize": (lambda: bpfit.optimize(automatic, maximize="y"), None),
        "forecast": (lambda: bpfit.forecast(series, 24), None),
        "forecast with a model": (lambda: bpfit.forecast(series, 24, model=forecast), None),
        "approx on a grid": (lambda: bpfit.approx(np.cbrt, (1, 9), samples=rows, hidden_layer_sizes=6), None),
        "approx of single numbers": (lambda: bpfit.approx(math.lgamma, (1, 9), goal=3 / rows), None),
    }


def milliseconds(call: Call) -> float:
    once = timeit.timeit(call, number=1)
    number = math.ceil(0.02 / once)
    return 1e3 * (once if once > 0.5 else min(timeit.repeat(call, number=number, repeat=5)) / number)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    cells: dict[str, list[str]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for rows, inputs in SHAPES:
            for name, (own, peer) in calls(rows, inputs, Path(folder)).items():
                if not sys.argv[1:] or any(word in name for word in sys.argv[1:]):
                    time = milliseconds(own)
                    ratio = f" ({milliseconds(peer) / time:.1f}×)" if peer else ""
                    cells.setdefault(name, []).append(f"{float(f'{time:.3g}'):g}{ratio}")
    print(
        "| call, in ms (times as fast as scikit-learn)", *(f"{rows:,} × {inputs}" for rows, inputs in SHAPES), sep=" | "
    )
    for name, row in cells.items():
        print(f"| {name}", *row, sep=" | ")
