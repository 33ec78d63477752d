"""The estimator for classes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import column_or_1d
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets

from ._columns import Column, is_gap, label_text
from ._estimator import Estimator
from ._fitted import Floats
from ._parameters import Request


@dataclass(eq=False, repr=False, kw_only=True)
class BPClassifier(ClassifierMixin, Estimator):
    """Back-propagation networks that tell two or more classes apart.

    It takes the parameters of `BPRegressor`, and `class_weight`: "balanced", or a mapping from class to weight.
    """

    class_weight: str | Mapping[Any, float] | None = None

    _task = "classification"

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> "BPClassifier":
        """Learns from all the rows. Rows of one group stay together wherever rows are held out to choose by."""
        continued = self._continues()
        super().fit(X, y, sample_weight, groups)
        if not continued:
            self._name_classes(np.unique(column_or_1d(y)))
        return self

    @available_if(Estimator._is_one_network)
    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> "BPClassifier":
        """One epoch on these rows. The first call sets the scaling, and needs all the `classes` that will come."""
        classes = None if classes is None else np.unique(classes)
        if self.__sklearn_is_fitted__():
            if classes is not None and not np.array_equal(classes, self.classes_):
                raise ValueError(f"classes={classes} differs from the model's classes, {self.classes_}")
            self._learn_one_epoch(X, y, sample_weight)
            return self
        if classes is None:
            raise ValueError("classes must be passed on the first call to partial_fit.")
        (target,), labels = self._targets(y), [label_text(label) for label in classes]
        if unknown := [label for label in target.levels if label not in labels]:
            raise ValueError(f"y holds {', '.join(unknown)}, which classes does not")
        indices = np.array([labels.index(label) for label in target.levels], dtype=np.float64)
        self._learn_one_epoch(X, indices[target.values], sample_weight, labels)
        self._name_classes(classes)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The most probable class of each row."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        classes: NDArray[Any] = self.classes_[likeliest]
        return classes

    def predict_proba(self, X: Any) -> Floats:
        """For each row, the probability of each of `classes_`."""
        probabilities = self._answers(X)
        return probabilities if self._order is None else probabilities[:, self._order]

    def predict_log_proba(self, X: Any) -> Floats:
        """The logarithms of `predict_proba`."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def _targets(self, y: Any) -> list[Column]:
        y = column_or_1d(y, warn=True)
        if y.dtype == object and any(map(is_gap, y.tolist())):
            raise ValueError("y has gaps (NaN or None); leave those rows out")
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        return [Column("", codes.astype(np.int64, copy=False), [label_text(label) for label in classes])]

    def _request(self, **instead: Any) -> Request:
        if not isinstance(self.class_weight, Mapping):
            return super()._request(class_weights=self.class_weight, **instead)
        request = super()._request(**instead)
        request.class_weights = [(label_text(label), weight) for label, weight in self.class_weight.items()]
        return request

    def _layers(self) -> list[tuple[list[float], list[float]]]:
        *hidden, (weights, biases) = super()._layers()
        order = self._order or slice(None)
        weights = np.reshape(weights, (-1, len(biases)))[:, order].ravel().tolist()
        return [*hidden, (weights, np.array(biases)[order].tolist())]

    def _name_classes(self, classes: NDArray[Any], labels: list[str] | None = None) -> None:
        """Sorts the classes as scikit-learn does, which need not be as the model does. `labels` spells them."""
        known, ranks = self._model.labels or [], np.argsort(classes)
        labels = labels or [label_text(label) for label in classes]
        order = [known.index(labels[rank]) for rank in ranks]
        self.classes_, self._order = classes[ranks], None if order == sorted(order) else order

    def _read_classes(self, kind: str | None = None) -> None:
        """Recovers the classes from the model's labels, as NumPy's `kind`, or as whatever spells them so."""
        labels = self._model.labels or []
        readers: dict[str, Any] = {"b": {"False": False, "True": True}.__getitem__, "i": int, "u": int, "f": float}
        for read in readers.values() if kind is None else [readers.get(kind, str)]:
            try:
                values = [read(label) for label in labels]
            except (KeyError, ValueError):
                continue
            if [label_text(value) for value in values] == labels:
                return self._name_classes(np.array(values), labels)
        return self._name_classes(np.array(labels), labels)
