"""Every command as a whole process: at a usual size, with ten times the rows, and with ten times the columns.

Words on the command line pick the commands that hold them; the models that they read are always fitted.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import BINARY, fastest, write_table

SHAPES = (3000, 13), (30_000, 13), (3000, 130)
STATED = "--hidden 6 --method lm --validation 0 --epochs 30"
FITS = [f"fit rows.csv {STATED} --out one.json", "fit rows.csv --out model.json", "fit classes.csv --out classes.json"]
COMMANDS = [
    *(f"inspect rows.{ending}" for ending in ("csv", "xlsx", "parquet", "npy")),
    *FITS,
    f"fit rows.csv {STATED} --out one.json --report fit.html",
    f"fit rows.csv {STATED} --out other.json --split kennard-stone --test 0.3",
    "fit rows.csv --simple --out other.json",
    "fit rows.csv --hidden auto --out other.json",
    "inspect model.json --weights",
    *(f"predict model.json rows.csv --interval 0.9 --out out.{ending}" for ending in ("csv", "xlsx", "parquet")),
    "predict classes.json classes.csv --out out.csv",
    "evaluate model.json rows.csv",
    "evaluate model.json rows.csv --plots plots",
    "explain model.json rows.csv",
    "explain classes.json classes.csv",
    "export model.json --to c --out model.c",
    "export model.json --to onnx --out model.onnx",
    "export one.json --to excel --out model.xlsx",
    "optimize model.json --maximize y",
    "compare rows.csv --vary method=lm,adam --hidden 6 --epochs 20 --repeats 3",
    "forecast series.csv --target y --horizon 12",
    "approx tanh(3*x)*cos(x) --range x=-4:4 --hidden 8 --epochs 100 --samples {rows}",
]


def write_inputs(folder: Path, rows: int, inputs: int) -> None:
    frame = pd.read_csv(write_table(folder / "rows.csv", rows, inputs))
    frame.to_excel(folder / "rows.xlsx", index=False)
    frame.to_parquet(folder / "rows.parquet")
    np.save(folder / "rows.npy", frame.to_numpy())
    frame.assign(y=pd.cut(frame.y, 3, labels=["low", "middle", "high"])).to_csv(folder / "classes.csv", index=False)
    pd.DataFrame({"y": np.sin(np.arange(rows) / 7) ** 3 + 0.1 * frame.y}).to_csv(folder / "series.csv", index=False)


def seconds(command: str, folder: str) -> str:
    run = partial(subprocess.run, [BINARY, *command.split()], cwd=folder, capture_output=True)
    if run().returncode:
        return "refused"
    return f"{fastest(run, 1):.3f}"


if __name__ == "__main__":
    picked = [line for line in COMMANDS if line in FITS or not sys.argv[1:] or any(w in line for w in sys.argv[1:])]
    times: dict[str, list[str]] = {command: [] for command in picked}
    with tempfile.TemporaryDirectory() as folder:
        for rows, inputs in SHAPES:
            write_inputs(Path(folder), rows, inputs)
            for command in picked:
                times[command].append(seconds(command.format(rows=rows), folder))
    print("| seconds", *(f"{rows:,} × {inputs}" for rows, inputs in SHAPES), sep=" | ")
    for command, row in times.items():
        print(f"| {command}", *row, sep=" | ")
