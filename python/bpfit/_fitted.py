"""What a fitted estimator holds, and how it finds the model's inputs in new rows."""

import json
import warnings
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning, NotFittedError

from . import _native
from ._columns import FLOATS, as_matrix, as_rows, columns_of, headings_of, names_of, table_of
from ._parameters import Parameters, python_words, reworded

Floats = NDArray[np.float64]


class Fitted(Parameters, BaseEstimator):
    n_features_in_: int
    feature_names_in_: NDArray[np.object_]
    n_outputs_: int
    n_iter_: int
    loss_: float
    loss_curve_: list[float]
    validation_loss_curve_: list[float]
    summary_: dict[str, Any]

    _model: _native.Model
    _places: dict[int, list[int]]
    """For each width of matrix that is accepted, the column of each of the model's inputs."""
    _is_numeric: bool
    _names: list[str] | None
    """The inputs' names, unless they are made up."""

    def __sklearn_is_fitted__(self) -> bool:
        return "_model" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the model file that the command and `bpfit.load` read."""
        self._fitted_model().save(path)

    def export(
        self,
        path: str | PathLike[str] | None = None,
        to: str | None = None,
        *,
        precision: str | None = None,
        digits: int | None = None,
    ) -> str | bytes | None:
        """Writes the model as c, onnx, python, matlab, excel, formula or latex; without a path, returns it.

        `to` defaults to what the path's extension stands for. `precision` and `digits` are as in `bpfit export`.
        """
        model = self._fitted_model()
        with python_words():
            content, is_text, notes = _native.export(model, path, to, precision, digits)
        for note in notes:
            warnings.warn(reworded(note), stacklevel=2)
        return None if path is not None else content.decode() if is_text else content

    @property
    def coefs_(self) -> list[Floats]:
        """A single network's weight matrices, which apply to unscaled inputs in the order of `coef_names_`."""
        matrices = [np.reshape(weights, (-1, len(biases))) for weights, biases in self._layers()]
        lines = iter(matrices[0])
        own = [[next(lines) for _ in names] for names in self._model.encoded_names]
        matrices[0] = np.array(self._by_feature(own, np.zeros(matrices[0].shape[1])))
        return matrices

    @property
    def intercepts_(self) -> list[Floats]:
        """A single network's biases, layer by layer."""
        return [np.array(biases) for _, biases in self._layers()]

    @property
    def coef_names_(self) -> list[str | None]:
        """What each row of `coefs_[0]` multiplies; `None` for a column that was left out, whose row is zero."""
        self._layers()
        return self._by_feature(self._model.encoded_names, None)

    def _layers(self) -> list[tuple[list[float], list[float]]]:
        layers = self._fitted_model().raw_layers()
        if layers is None:
            raise AttributeError("this model is not one plain network; set hidden_layer_sizes or simple=True for one")
        return layers

    def _by_feature(self, of_inputs: list[list[Any]], unused: Any) -> list[Any]:
        own = dict(zip(self._places[self.n_features_in_], of_inputs, strict=True))
        return [item for place in range(self.n_features_in_) for item in own.get(place, [unused])]

    def _fitted_model(self) -> _native.Model:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call 'fit' before using it.")
        return self._model

    def _hold(self, model: _native.Model) -> None:
        self._model, self._is_numeric = model, model.is_numeric
        self._names = model.inputs if model.has_names else None
        self.n_outputs_ = len(model.labels or model.targets)

    def _expect(self, names: list[str] | None, width: int, places: list[int]) -> None:
        self.n_features_in_, self._places = width, {width: places}
        if names is not None:
            self.feature_names_in_ = np.array(names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _adopt(self, model: _native.Model) -> None:
        """Takes on a model from elsewhere. A matrix may hold its inputs alone, or the columns of its training table."""
        self._hold(model)
        count, (width, places) = len(model.inputs), model.places
        self._expect(model.inputs if model.has_names else None, count, list(range(count)))
        self._places.setdefault(width, places)

    def _record(self, fit: _native.Fit, continued: bool) -> None:
        summary, curve = json.loads(fit.summary()), fit.curve()
        if summary["stop"] == "diverged":
            raise ValueError("training diverged; try a smaller learning_rate_init, or 'auto', or scaled inputs")
        self._hold(fit.model())
        earlier = vars(self) if continued else {}
        self.summary_, self.n_iter_ = summary, earlier.get("n_iter_", 0) + summary["epochs"]
        self.loss_curve_ = earlier.get("loss_curve_", [])
        self.loss_curve_ += [loss for loss, _ in curve]
        self.validation_loss_curve_ = earlier.get("validation_loss_curve_", [])
        self.validation_loss_curve_ += [loss for _, loss in curve if loss is not None]
        self.loss_ = self.loss_curve_[-1] if self.loss_curve_ else np.nan

    def _warn_of_missed_goal(self) -> None:
        if self.summary_.get("goal_met") is False:
            remedy = "more max_iter, restarts or units, or another solver, may help"
            warnings.warn(f"the goal of {self.goal} was not met; {remedy}", ConvergenceWarning, stacklevel=3)

    def _locate(self, rows: Any) -> list[int]:
        """By name if the rows and the model both have names, and otherwise by position."""
        names, width = names_of(rows), rows.shape[1]
        if names is None and self._names is not None and headings_of(rows) == list(range(width)):
            numbers = [str(place) for place in range(width)]
            names = numbers if set(self._names) <= set(numbers) else None
        if names is not None and self._names is None and set(headings_of(rows) or ()) == set(range(width)):
            raise ValueError(
                "X's columns are numbered out of order, and the model goes by position; "
                "pass X.sort_index(axis=1) to go by their numbers, or X.to_numpy() to take them as they stand"
            )
        if names is not None and self._names is not None:
            places = {name: place for place, name in reversed(list(enumerate(names)))}
            if absent := [name for name in self._names if name not in places]:
                raise ValueError(f"X has no column {', '.join(map(repr, absent))}, which the model needs")
            return [places[name] for name in self._names]
        if width not in self._places:
            name, expected = type(self).__name__, self.n_features_in_
            raise ValueError(f"X has {width} features, but {name} is expecting {expected} features as input.")
        return self._places[width]

    def _answers(self, X: Any) -> Floats:
        """A row of values or probabilities for each row."""
        model, rows = self._fitted_model(), as_rows(X)
        is_array = type(rows) is np.ndarray
        places = (is_array and self._places.get(rows.shape[1])) or self._locate(rows)
        if self._is_numeric:
            matrix = rows if is_array else as_matrix(rows) if len(places) == rows.shape[1] else None
            if matrix is not None and matrix.dtype in FLOATS and matrix.flags.aligned:
                return model.predict_matrix(matrix, places, self._threads)
        table = table_of("X", columns_of(rows, places, model.inputs))
        with python_words():
            return model.predict_table(table, self._threads)
