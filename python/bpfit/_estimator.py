"""What the regressor and the classifier share: from X and y to a table and a request, and from there to a model."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeVar

import numpy as np
from sklearn.utils import column_or_1d

from . import _native
from ._columns import Column, as_labels, as_rows, column, columns_of, names_of, table_of, unused_name
from ._fitted import Fitted
from ._parameters import Request, flags_of, python_words

E = TypeVar("E", bound="Estimator")


@dataclass(frozen=True)
class Layout:
    """The training table: some of X's columns, then the targets, then any weights and groups."""

    places: list[int]
    inputs: list[str]
    targets: list[str]
    weights: str
    groups: str

    def columns(self, rows: Any, targets: list[Column], sample_weight: Any = None, groups: Any = None) -> list[Column]:
        if len(targets) != len(self.targets):
            raise ValueError(f"y has {len(targets)} columns, but the model predicts {len(self.targets)}")
        columns = columns_of(rows, self.places, self.inputs)
        columns += [target._replace(name=name) for name, target in zip(self.targets, targets, strict=True)]
        if sample_weight is not None:
            weights = np.full(rows.shape[0], sample_weight) if np.isscalar(sample_weight) else sample_weight
            if np.shape(weights := np.asarray(weights, dtype=np.float64)) != (rows.shape[0],):
                raise ValueError(f"sample_weight has the shape {weights.shape}, but X has {rows.shape[0]} rows")
            columns.append(column(self.weights, weights))
        if groups is not None:
            columns.append(as_labels(self.groups, column_or_1d(groups)))
        return columns


class Estimator(Fitted):
    _task: str

    def fit(self: E, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> E:
        """Learns from all the rows. Rows of one group stay together wherever rows are held out to choose by."""
        self._learn(X, y, sample_weight, groups, self._continues())
        self._warn_of_missed_goal()
        return self

    def explain(
        self,
        X: Any,
        y: Any,
        *,
        methods: Sequence[str] = (),
        repeats: int | None = None,
        rows: int | None = None,
        report: str | PathLike[str] | None = None,
    ) -> dict[str, Any]:
        """Which inputs matter on these rows, and how: what `bpfit explain --json` prints.

        `methods` adds any of garson, olden and miv. `report` names an HTML page to write as well.
        """
        table = self._known_rows(X, y)
        flags = flags_of(method=methods or None, repeats=repeats, rows=rows, seed=self._seed(), threads=self._threads())
        with python_words():
            explanation: dict[str, Any] = json.loads(_native.explain(self._model, table, flags, report))
        return explanation

    def report(self, path: str | PathLike[str], X: Any, y: Any) -> None:
        """Writes one HTML page with the scores on these rows, and charts of the errors."""
        table = self._known_rows(X, y)
        _native.report(self._model, table, path)

    def _known_rows(self, X: Any, y: Any) -> _native.Table:
        self._fitted_model()
        rows, targets = as_rows(X), self._targets(y)
        return table_of("the table", self._layout(rows, y, len(targets), continued=True).columns(rows, targets))

    def _targets(self, y: Any) -> list[Column]:
        """Checks y, and takes it apart."""
        raise NotImplementedError

    def _continues(self) -> bool:
        return self.warm_start and self.__sklearn_is_fitted__()

    def _is_one_network(self) -> bool:
        if (self._model.members if self.__sklearn_is_fitted__() else self.members or 1) > 1:
            raise AttributeError("partial_fit is for a single network, and this is a committee")
        return True

    def _learn_one_epoch(self, X: Any, y: Any, sample_weight: Any, classes: list[str] | None = None) -> None:
        continued = self.__sklearn_is_fitted__()
        once: dict[str, Any] = {"max_iter": 1, "early_stopping": False, "validation_fraction": None}
        once |= {"n_iter_no_change": None, "solver": "adam" if self.solver == "auto" else self.solver}
        if continued:
            once |= {"simple": False, "effort": None}
        # Each call shuffles anew.
        once["random_state"] = self._seed() + (getattr(self, "n_iter_", 0) if continued else 0)
        self._learn(X, y, sample_weight, None, continued, classes=classes, instalment=True, **once)

    def _learn(
        self,
        X: Any,
        y: Any,
        sample_weight: Any,
        groups: Any,
        continued: bool,
        classes: list[str] | None = None,
        instalment: bool = False,
        **instead: Any,
    ) -> None:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        rows = as_rows(X)
        if rows.shape[0] == 1 and not continued:
            raise ValueError("X has 1 sample, and a new model needs two or more")
        # With `classes`, y holds indices into them.
        targets = self._targets(y) if classes is None else [column("", y)]
        if rows.shape[0] != len(targets[0].values):
            raise ValueError(
                f"X and y have inconsistent numbers of samples: {rows.shape[0]} and {len(targets[0].values)}"
            )
        layout = self._layout(rows, y, len(targets), continued)
        columns = layout.columns(rows, targets, sample_weight, groups)
        request = self._describe(layout, columns, rows, continued, **instead)
        request.classes, request.instalment = classes, instalment
        # A column that is constant in the first rows need not stay so.
        if instalment and self.inputs is None and not continued:
            request.flags += [f"--inputs={name}" for name in layout.inputs]
        table = table_of("the table", columns)
        with python_words():
            fit = _native.train(table, request)
        self._finish(fit, layout, rows, continued)

    def _layout(self, rows: Any, y: Any, target_count: int, continued: bool) -> Layout:
        if continued:
            places, inputs, targets = self._locate(rows), self._model.inputs, self._model.targets
        else:
            places = list(range(rows.shape[1]))
            inputs = names_of(rows) or [f"x{place}" for place in places]
            usual = [f"y{place}" for place in range(target_count)] if target_count > 1 else ["y"]
            targets = [unused_name(name, inputs) for name in names_of(y) or usual]
        weights, groups = (unused_name(name, inputs + targets) for name in ("sample_weight", "groups"))
        return Layout(places, inputs, targets, weights, groups)

    def _describe(self, layout: Layout, columns: list[Column], rows: Any, continued: bool, **instead: Any) -> Request:
        present = {entry.name for entry in columns}
        helpers = {"row_weights": layout.weights, "group": layout.groups}
        helpers = {flag: name for flag, name in helpers.items() if name in present}
        request = self._request(task=self._task, **helpers, **instead)
        request.flags += [f"--target={name}" for name in layout.targets]
        request.helpers, request.unnamed = len(helpers), names_of(rows) is None
        request.dates = [entry.name for entry in columns if entry.is_date]
        if continued:
            request.model = self._model
        else:
            for flag, chosen in (("inputs", self.inputs), ("categorical", self.categorical)):
                request.flags += [f"--{flag}={name}" for name in _chosen_names(flag, chosen, layout.inputs)]
        return request

    def _finish(self, fit: _native.Fit, layout: Layout, rows: Any, continued: bool) -> None:
        self._record(fit, continued)
        if not continued:
            self._expect(names_of(rows), len(layout.inputs), self._model.places[1])


def _chosen_names(parameter: str, chosen: Sequence[str | int] | None, names: list[str]) -> list[str]:
    found, known = [], set(names)
    for entry in [] if chosen is None else [chosen] if isinstance(chosen, str | int) else chosen:
        if entry not in (known if isinstance(entry, str) else range(-len(names), len(names))):
            raise ValueError(f"{parameter}: X has no column {entry!r}")
        found.append(entry if isinstance(entry, str) else names[entry])
    return found
