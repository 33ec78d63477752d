"""What the benchmarks share: made-up tables, and timing."""

import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
BINARY = ROOT / "target" / "release" / "bpfit"


def fastest(run: Callable[[], object], repeats: int = 5) -> float:
    """The shortest of several calls, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def made_up_rows(rows: int, inputs: int) -> tuple[np.ndarray, np.ndarray]:
    """Inputs, and a noisy sine of their sum."""
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, (rows, inputs))
    return x, np.sin(2 * x.sum(1) / inputs**0.5) + 0.03 * random.normal(size=rows)


def write_table(path: Path, rows: int, inputs: int, digits: str = "%.6g") -> Path:
    x, y = made_up_rows(rows, inputs)
    header = ",".join([*(f"x{i}" for i in range(inputs)), "y"])
    np.savetxt(path, np.column_stack([x, y]), digits, ",", header=header, comments="")
    return path


def fit(table: Path, flags: str) -> Any:
    """Trains on all of a table, saves the model beside it, and returns the summary."""
    words = ["fit", str(table), "--test", "0", "--json", "--quiet", "--out", str(table.with_suffix(".json"))]
    return json.loads(subprocess.check_output([BINARY, *words, *flags.split()]))
