"""The columns and rows that a test leaves beside an export."""

import json
from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any


class Sample:
    """A row holds a number, a label or None for each input. Dates are days since 1970-01-01."""

    def __init__(self, export: Path) -> None:
        stored = json.loads(export.with_suffix(".sample").read_text(encoding="utf-8"))
        self.rows: list[list[Any]] = stored["rows"]
        self.names: list[str] = [column["name"] for column in stored["inputs"]]
        self.levels: list[list[str] | None] = [column["encoding"].get("levels") for column in stored["inputs"]]
        self.dates: list[bool] = [column["encoding"].get("date", False) for column in stored["inputs"]]
        self.classes: list[str] | None = stored["outputs"].get("labels")
        self.outputs: list[str] = self.classes or [target["name"] for target in stored["outputs"]["targets"]]

    def dated_rows(self) -> list[list[Any]]:
        """The rows with dates as datetimes."""
        return [[dated(cell) if date else cell for cell, date in zip(row, self.dates)] for row in self.rows]

    def check_labels(self, answers: Iterable[Iterable[float]], labels: Iterable[str]) -> None:
        """Each row's label must be that of its largest answer."""
        assert list(labels) == [self.outputs[row.index(max(row))] for row in map(list, answers)]


def dated(days: float | None) -> datetime | None:
    return None if days is None else datetime(1970, 1, 1) + timedelta(days=days)


def report(answers: Iterable[Iterable[float]]) -> None:
    print(*(float(value) for row in answers for value in row))
