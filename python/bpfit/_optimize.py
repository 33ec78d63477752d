"""Finds the inputs that maximise, minimise or hit a model's output."""

from collections.abc import Mapping, Sequence
from typing import Any

from . import _native
from ._columns import label_text
from ._finding import Finding, Path
from ._fitted import Fitted
from ._load import load
from ._parameters import flags_of, python_words

Ends = tuple[Any, Any]


def optimize(
    model: Fitted | Path,
    *,
    maximize: object = None,
    minimize: object = None,
    hit: Mapping[Any, float] | None = None,
    bounds: Mapping[str, Ends | list[Any]] | None = None,
    fix: Mapping[str, Any] | None = None,
    integer: Sequence[str] | None = None,
    limit: Mapping[Any, Ends] | None = None,
    extrapolate: bool = False,
    count: int | None = None,
    interval: float | None = None,
    starts: int | None = None,
    random_state: int | None = None,
    threads: int | None = None,
) -> Finding:
    """The best few settings of a fitted estimator or a model file, as `bpfit optimize` finds them.

    Give one of `maximize="y"`, `minimize="y"` and `hit={"y": 42}`; for a classifier, name a class. `bounds` maps an
    input to a tuple `(low, high)` or to a list of levels, and `limit` maps an output to `(low, high)`. Either end may
    be `None`. Without `extrapolate`, the search stays near the training rows.
    """
    goals = {"maximize": maximize, "minimize": minimize}
    flags = [f"--{flag}={label_text(name)}" for flag, name in goals.items() if name is not None]
    for flag, pairs in {"hit": hit, "range": bounds, "fix": fix, "limit": limit}.items():
        flags += [f"--{flag}={label_text(name)}={_text(value)}" for name, value in (pairs or {}).items()]
    flags += flags_of(integer=integer or None, extrapolate=extrapolate, count=count, interval=interval)
    flags += flags_of(starts=starts, seed=random_state, threads=threads)
    native = (model if isinstance(model, Fitted) else load(model))._fitted_model()
    with python_words():
        found = _native.optimize(native, flags)
    return Finding(found)


def _text(value: Any) -> str:
    if isinstance(value, tuple | list):
        return (":" if isinstance(value, tuple) else "|").join("" if part is None else _text(part) for part in value)
    return label_text(value)
