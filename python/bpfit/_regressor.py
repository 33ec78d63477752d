"""The estimator for numbers."""

from typing import Any

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils import check_array
from sklearn.utils.metaestimators import available_if

from ._columns import Column, column
from ._estimator import Estimator
from ._fitted import Floats
from ._parameters import python_words


class BPRegressor(RegressorMixin, Estimator):
    """Back-propagation networks that predict one or several numbers.

    Inputs are scaled, gaps filled and categories encoded inside the model. Without parameters it is the automatic
    committee of `bpfit fit`; with `hidden_layer_sizes` or `solver` it is that one network. Each parameter is one of
    the command's flags, under scikit-learn's name where there is one: see `bpfit fit --help` and docs/python.md.
    """

    _task = "regression"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    @available_if(Estimator._is_one_network)
    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> "BPRegressor":
        """One epoch on these rows, with `adam` unless `solver` says otherwise. The first call sets the scaling."""
        self._learn_one_epoch(X, y, sample_weight)
        return self

    def predict(self, X: Any) -> Floats:
        """One value for each row, or one row of values if there are several targets."""
        values = self._answers(X)
        return values[:, 0] if self.n_outputs_ == 1 else values

    def predict_interval(self, X: Any, level: float = 0.9) -> tuple[Floats, Floats]:
        """Lower and upper bounds that should hold this share of the true values, from errors on held-out rows."""
        model = self._fitted_model()
        with python_words():
            half_widths = model.half_widths(level)
        values = self.predict(X)
        return values - half_widths, values + half_widths

    def _targets(self, y: Any) -> list[Column]:
        # The usual check takes longer than an epoch on a few hundred rows does.
        is_plain = type(y) is np.ndarray and y.dtype == np.float64 and y.ndim == 1 and y.size and np.isfinite(y).all()
        values = y if is_plain else check_array(y, dtype=np.float64, ensure_2d=False, input_name="y")
        return [column("", target) for target in values.reshape(len(values), -1).T]
