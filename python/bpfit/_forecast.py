"""Continues a time series."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

import numpy as np

from . import _native
from ._columns import library_of
from ._finding import Finding, Path
from ._load import load
from ._parameters import flags_of, python_words


class Forecast(Finding):
    """The future rows, the backtest under `summary["backtest"]`, and the model."""

    def __init__(self, found: _native.Finding, model: _native.Model, interval: float) -> None:
        super().__init__(found)
        self._model, self.summary["interval"] = model, interval
        time = self.summary["time"]
        if time is not None and self.rows[time].dtype.kind == "U":
            self.rows[time] = self.rows[time].astype("datetime64[ms]")

    def save(self, path: Path) -> None:
        """Writes the model file, for `model=` here or `--model` in the command."""
        self._model.save(path)


def forecast(
    data: Any,
    horizon: int,
    *,
    target: str | None = None,
    time: str | None = None,
    inputs: Sequence[str] | None = None,
    future: Any = None,
    lags: int | Sequence[int] | None = None,
    season: int | None = None,
    trend: str | None = None,
    interval: float | None = None,
    model: Forecast | Path | None = None,
    **parameters: Any,
) -> Forecast:
    """Forecasts `horizon` steps, as `bpfit forecast` does. Whatever is left out is chosen.

    `data` is a pandas or polars frame or series, a sequence of numbers, or a file. `future` holds the future values of
    outside inputs. With `model`, an earlier result or its file, nothing is trained. Other parameters are named as the
    command's flags or as those of `BPRegressor`, such as `input_lags`, `test` and `hidden_layer_sizes`.
    """
    # A list of one lag must not read as a count.
    listed = lags if lags is None or np.ndim(lags) == 0 else [f"{lag}-{lag}" for lag in np.ravel(lags)]
    flags = flags_of(target=target, time=time, inputs=inputs, lags=listed, season=season, trend=trend, **parameters)
    if model is not None and flags:
        raise ValueError("with a model nothing is trained, so only horizon, interval and future can be given")
    flags += flags_of(horizon=horizon, interval=interval)
    saved = None if model is None else (model if isinstance(model, Forecast) else load(model))._model
    series, ahead = _source("data", data), None if future is None else _source("future", future)
    with python_words():
        result = _native.forecast(series, ahead, saved, flags)
    return Forecast(*result)


def _source(name: str, data: Any) -> tuple[str, str] | Path:
    if isinstance(data, str | PathLike):
        return data
    if library := library_of(data):
        frame = data if len(data.shape) == 2 else data.to_frame(data.name or "y")
        if library == "polars":
            return name, frame.write_csv()
        # An index of times is a column like any other; one that only numbers the rows is not.
        return name, frame.to_csv(index=frame.index.name is not None or frame.index.dtype.kind not in "iu")
    values = np.asarray(data, dtype=np.float64)
    if values.ndim != 1:
        raise ValueError(f"{name} must be a frame, a file or one sequence of numbers, but has the shape {values.shape}")
    return name, "\n".join(["y", *map(repr, values.tolist())])
