"""The estimators' parameters, and the command's flags that they stand for. The flags' checks and defaults apply."""

import numbers
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field, fields
from traceback import walk_tb
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from sklearn.utils import check_random_state

from . import _native

_FLAG_OF = {
    "hidden_layer_sizes": "hidden",
    "solver": "method",
    "max_iter": "epochs",
    "learning_rate_init": "rate",
    "validation_fraction": "validation",
    "n_iter_no_change": "patience",
    "alpha": "weight-decay",
    "random_state": "seed",
    "n_jobs": "threads",
}
_NOT_FLAGS = {"early_stopping", "warm_start", "progress", "class_weight", "inputs", "categorical"}
_ARGUMENT_OF = {"class-weights": "class_weight", "row-weights": "sample_weight", "group": "groups", "interval": "level"}
_SKLEARN_VALIDATION_FRACTION = 0.1


@dataclass
class Request:
    """One training job, as the native module takes it."""

    flags: list[str]
    progress: Callable[[_native.Progress], object] | None
    decay_is_total: bool
    class_weights: list[tuple[str, float]] | None = None
    model: _native.Model | None = None
    classes: list[str] | None = None
    dates: list[str] = field(default_factory=list)
    unnamed: bool = False
    helpers: int = 0
    instalment: bool = False


@dataclass(eq=False, repr=False)
class Parameters:
    """Whatever is `None` is chosen as the command chooses it."""

    hidden_layer_sizes: int | Sequence[int] | str | None = None
    activation: str | Sequence[str] | None = None
    _: KW_ONLY
    solver: str = "auto"
    alpha: float | None = None
    weight_decay: float | None = None
    max_iter: int | None = None
    learning_rate_init: float | str | None = None
    schedule: str | None = None
    momentum: float | None = None
    mode: str | None = None
    batch_size: int | None = None
    block_size: int | None = None
    block_goal: float | None = None
    early_stopping: bool | None = None
    validation_fraction: float | None = None
    n_iter_no_change: int | None = None
    split: str | None = None
    ordered: bool = False
    output_activation: str | None = None
    scale: str | None = None
    init: str | None = None
    population: int | None = None
    generations: int | None = None
    precision: str | None = None
    loss: str | None = None
    huber_delta: float | None = None
    goal: float | None = None
    goal_metric: str | None = None
    restarts: int | None = None
    members: int | None = None
    effort: str | None = None
    simple: bool = False
    time_limit: float | None = None
    inputs: Sequence[str | int] | None = None
    categorical: Sequence[str | int] | None = None
    warm_start: bool = False
    random_state: int | np.random.RandomState | None = 0
    n_jobs: int | None = None
    progress: Callable[[_native.Progress], object] | None = None

    def _threads(self) -> int | None:
        if self.n_jobs is not None:
            return int(effective_n_jobs(self.n_jobs)) if self.n_jobs < 0 else self.n_jobs
        # This is how joblib and Dask tell their workers to share the cores.
        limit = os.environ.get("OMP_NUM_THREADS", "")
        return int(limit) or None if limit.isdecimal() else None

    def _seed(self) -> int:
        if isinstance(self.random_state, numbers.Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _request(self, **instead: Any) -> Request:
        """`instead` overrides parameters, and adds flags that have none."""
        given = {entry.name: getattr(self, entry.name) for entry in fields(Parameters)}
        given |= {"random_state": self._seed(), "n_jobs": self._threads()} | instead
        if given["alpha"] is not None and given["weight_decay"] is not None:
            raise ValueError("give only one of alpha and weight_decay; alpha is weight_decay times the number of rows")
        if given["early_stopping"] is not None and not given["early_stopping"]:
            if given["validation_fraction"]:
                raise ValueError("validation_fraction would do nothing: early_stopping is False")
            given["validation_fraction"] = 0
        elif given["early_stopping"] and given["validation_fraction"] is None:
            given["validation_fraction"] = _SKLEARN_VALIDATION_FRACTION
        flags = flags_of(**{name: value for name, value in given.items() if name not in _NOT_FLAGS})
        return Request(flags, self.progress, decay_is_total=given["alpha"] is not None)


def flags_of(**parameters: Any) -> list[str]:
    return [flag for name, value in parameters.items() if value is not None for flag in _flags(name, value)]


def _flags(name: str, value: Any) -> list[str]:
    flag = "--" + _FLAG_OF.get(name, name.replace("_", "-"))
    if isinstance(value, bool | np.bool_):
        return [flag] if value else []
    if isinstance(value, list | tuple | np.ndarray):
        value = ",".join(map(str, value)) or "0"
    return [f"{flag}={value}"]


def reworded(message: str) -> str:
    """One of the library's messages, with parameters where it names flags."""
    names = {flag: name for name, flag in _FLAG_OF.items()} | _ARGUMENT_OF | {"weight-decay": "alpha or weight_decay"}
    flag = r"(?<![\w-])--([a-z][a-z-]+)(?: <[^>]*>)?"
    return re.sub(flag, lambda found: names.get(found[1], found[1].replace("-", "_")), message)


@contextmanager
def python_words() -> Iterator[None]:
    """Rewords what a call to the native module raises."""
    try:
        yield
    except ValueError as error:
        # A callback's own exception passes through here too, with more frames than this one and the caller's.
        if len(list(walk_tb(error.__traceback__))) == 2:
            error.args = (reworded(str(error)),)
        raise
