"""A table of 1,000,000 rows by 20 columns: reading beside pandas and NumPy, and the memory of fit and predict."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import BINARY, ROOT, fastest, write_table

ROWS, COLUMNS = 1_000_000, 20


def peak_megabytes(*words: str | Path) -> float:
    """Through GNU time, since a child of this process would be charged for its parent's memory."""
    done = subprocess.run(["time", "-f", "%M", BINARY, *words, "--quiet"], capture_output=True, text=True, check=True)
    return int(done.stderr) * 1024 / 1e6


def race(what: str, table: Path, peer: Callable[[Path], object]) -> None:
    ours = float(subprocess.check_output([ROOT / "target" / "release" / "examples" / "read_speed", table]))
    theirs = fastest(partial(peer, table))
    print(f"read {what}: peer {theirs:.3f} s, bpfit {ours:.3f} s, ratio {theirs / ours:.2f}")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    for digits in "%.3f", "%.17g", "%.6g":
        table = write_table(Path("large.csv"), ROWS, COLUMNS - 1, digits)
        race(digits, table, pd.read_csv)
    frame = pd.read_csv(table)
    for share in 0.05, 0.2:
        frame.round(3).mask(np.random.default_rng(0).random(frame.shape) < share).to_csv("gaps.csv", index=False)
        race(f"%.3f with {share:.0%} blank", Path("gaps.csv"), pd.read_csv)
    frame.to_parquet("large.parquet")
    race("Parquet", Path("large.parquet"), pd.read_parquet)
    np.save("large.npy", frame.to_numpy())
    race("npy", Path("large.npy"), np.load)
    for flags in "--method lm --epochs 5 --test 0", "--method adam --epochs 2", "":
        start = time.perf_counter()
        share = peak_megabytes("fit", table, *flags.split()) * 1e6 / (8 * ROWS * COLUMNS)
        print(f"fit {flags}: {share:.2f} times the table's size in f64, {time.perf_counter() - start:.1f} s")
    for rows in write_table(Path("small.csv"), ROWS // 10, COLUMNS - 1), table:
        print(f"predict {rows}: {peak_megabytes('predict', 'large.model.json', rows, '--out', 'out.csv'):.0f} MB")
