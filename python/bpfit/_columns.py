"""Takes arrays and frames apart into the columns that the native module reads, without copying their numbers."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_array

from . import _native

FLOATS = (np.dtype(np.float64), np.dtype(np.float32))
# Below this, pandas takes longer to hand over one column than to copy it.
_FEW_ROWS = 10_000


class Column(NamedTuple):
    name: str
    values: NDArray[Any]
    """Floats with NaN for gaps, or int64 indices into `levels` with -1 for gaps."""
    levels: Sequence[str] = ()
    is_date: bool = False


def library_of(data: object) -> str:
    """`pandas` or `polars` for their frames and series, subclasses included; otherwise empty."""
    own: type = type(data)
    return _library_of(own)


@cache
def _library_of(own: type) -> str:
    homes = {kind.__module__.partition(".")[0] for kind in own.__mro__ if kind.__name__ in ("DataFrame", "Series")}
    return next(iter(homes & {"pandas", "polars"}), "")


def as_rows(X: Any) -> Any:
    """A frame as it is, and anything else as a two-dimensional array."""
    # Checking an array the usual way would take several times as long as predicting one row.
    if type(X) is np.ndarray and X.ndim == 2 and X.size:
        return X
    if library_of(X) and len(shape := X.shape) == 2 and 0 not in shape:
        return X
    X = check_array(X, dtype=None, accept_sparse=True, ensure_all_finite=False, input_name="X")
    return X if isinstance(X, np.ndarray) else X.toarray()


def as_matrix(rows: Any) -> NDArray[Any] | None:
    """What `as_rows` gave as one array, which holds floats only if every column holds numbers."""
    library = library_of(rows)
    # Polars would turn times into numbers, in units of its own.
    if library == "polars" and not all(dtype.is_numeric() for dtype in set(rows.dtypes)):
        return None
    return np.asarray(rows.to_numpy() if library else rows)


def headings_of(data: Any) -> list[Any] | None:
    """What a frame's columns or a series are called. pandas takes any object for that."""
    if not (library := library_of(data)):
        return None
    return [data.name] if len(data.shape) == 1 else data.columns.tolist() if library == "pandas" else data.columns


def names_of(data: Any) -> list[str] | None:
    """The headings as text, unless one is missing or they are the 0, 1, 2, … that pandas makes up."""
    headings = headings_of(data)
    if headings is None or all(isinstance(heading, str) and heading for heading in headings):
        return headings
    if len(data.shape) == 1 or headings == list(range(len(headings))):
        return None
    names = [label_text(heading) for heading in headings]
    return names if all(names) and len(set(names)) == len(names) else None


def columns_of(rows: Any, places: Sequence[int], names: Iterable[str]) -> list[Column]:
    """Some columns of what `as_rows` gave, under these names."""
    if type(rows) is np.ndarray and rows.dtype in FLOATS:
        return [Column(name, rows[:, place]) for place, name in zip(places, names, strict=True)]
    if library_of(rows) != "pandas":
        return [column(name, rows[:, place]) for place, name in zip(places, names, strict=True)]
    floats = {}
    if len(rows) < _FEW_ROWS:
        dtypes = rows.dtypes.tolist()
        picked = [place for place in places if dtypes[place] is FLOATS[0]]
        floats = dict(zip(picked, rows.take(picked, axis=1).to_numpy().T, strict=True))
    return [
        Column(name, floats[place]) if place in floats else column(name, rows.iloc[:, place])
        for place, name in zip(places, names, strict=True)
    ]


def column(name: str, values: Any) -> Column:
    """One series or one-dimensional array. A series' text, categories and booleans are labels, as in a file."""
    library = library_of(values)
    if library == "pandas":
        return _from_pandas(name, values)
    return _from_polars(name, values) if library else _from_numpy(name, np.asarray(values))


def as_labels(name: str, values: Any) -> Column:
    """The same, with numbers as labels too."""
    found = column(name, values)
    if found.values.dtype not in FLOATS:
        return found
    levels, codes = np.unique(np.asarray(values), return_inverse=True)
    return _labelled(name, np.where(np.isnan(found.values), -1, codes), levels)


def table_of(source: str, columns: Iterable[Column]) -> _native.Table:
    """Arrays that have been through a file or a socket may lie at any address, where Rust cannot read them."""

    def aligned(entry: Column) -> Column:
        # NumPy calls an empty array aligned wherever it lies.
        return entry if entry.values.flags.aligned and entry.values.size else entry._replace(values=entry.values.copy())

    return _native.Table(source, [aligned(entry) for entry in columns])


def label_text(label: object) -> str:
    """A label as a file would spell it."""
    return str(int(label)) if isinstance(label, float | np.floating) and label.is_integer() else str(label)


def unused_name(name: str, taken: Sequence[str]) -> str:
    return unused_name(f"{name}_", taken) if name in taken else name


def _labelled(name: str, codes: Any, levels: Iterable[object]) -> Column:
    return Column(name, np.asarray(codes, dtype=np.int64), [label_text(level) for level in levels])


def _from_numpy(name: str, values: NDArray[Any]) -> Column:
    if values.dtype in FLOATS:
        return Column(name, values)
    if values.dtype.kind == "M":
        return Column(name, (values - np.datetime64(0, "D")) / np.timedelta64(1, "D"), is_date=True)
    if values.dtype.kind == "m":
        return Column(name, values / np.timedelta64(1, "D"))
    if values.dtype.kind == "c":
        raise ValueError(f"Complex data not supported, as in column '{name}'")
    if values.dtype.kind in "biuf":
        return Column(name, values.astype(np.float64))
    cells = [None if is_gap(cell) else cell for cell in values.tolist()]
    try:
        return Column(name, np.array([np.nan if cell is None else float(cell) for cell in cells]))
    except ValueError:
        levels: dict[object, int] = {}
        return _labelled(name, [-1 if cell is None else levels.setdefault(cell, len(levels)) for cell in cells], levels)


def is_gap(cell: Any) -> bool:
    # NaN and NaT differ from themselves, and pandas' NA answers with NA.
    same = cell == cell
    return cell is None or not (isinstance(same, bool | np.bool_) and same)


def _from_pandas(name: str, series: Any) -> Column:
    import pandas as pd

    content = pd.api.types.infer_dtype(series) if series.dtype == object else ""
    if series.dtype.kind == "M" or content in ("date", "datetime"):
        return _from_numpy(name, pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy())
    if isinstance(series.dtype, np.dtype) and series.dtype.kind != "b" and content not in ("string", "boolean"):
        return _from_numpy(name, series.to_numpy())
    if series.dtype.kind in "iuf":
        return Column(name, series.to_numpy(dtype=np.float64, na_value=np.nan))
    return _labelled(name, *pd.factorize(series))


def _from_polars(name: str, series: Any) -> Column:
    import polars as pl

    if series.dtype.is_numeric() or series.dtype == pl.Null:
        return Column(name, series.cast(pl.Float64).to_numpy())
    if series.dtype in (pl.Date, pl.Datetime, pl.Duration):
        return _from_numpy(name, series.to_numpy())
    text = series.cast(pl.String)
    levels = text.drop_nulls().unique(maintain_order=True)
    codes = text.cast(pl.Enum(levels)).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()
    # Booleans are spelled as pandas spells them, so that both give the same model.
    return _labelled(name, codes, levels.str.to_titlecase() if series.dtype == pl.Boolean else levels)
