"""Fills rows into exported workbooks as a user would, and has LibreOffice calculate them."""

import math
import subprocess
import sys
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.formula.translate import Translator
from sample import Sample, report


def fill(path: Path, sample: Sample) -> Path:
    """Keeps the workbook's own row, and adds the sample's rows and then a row of nonsense."""
    book = openpyxl.load_workbook(path)
    sheet, inputs = book["Predict"], len(sample.names)
    assert all(cell.data_type == "s" for cell in sheet[1]), "a heading is not text"
    assert all(cell.data_type != "f" for row in book["Weights"] for cell in row), "a label became a formula"
    formulas = [(cell.column, Translator(cell.value, cell.coordinate)) for cell in sheet[2][inputs:]]
    for at, row in enumerate([*sample.dated_rows(), ["new"] * inputs], start=3):
        for column, value in enumerate(row, start=1):
            cell = sheet.cell(at, column, value)
            if isinstance(value, str):
                cell.data_type = "s"
        for column, formula in formulas:
            sheet.cell(at, column, formula.translate_formula(row_delta=at - 2))
    filled = path.with_stem(f"filled_{path.stem}")
    book.save(filled)
    return filled


def results(path: Path, sample: Sample) -> tuple[list[Any], list[list[Any]]]:
    """Each row's first result, which may be a class, and its answers."""
    rows = list(openpyxl.load_workbook(path, data_only=True)["Predict"].values)[1:]
    first = len(sample.names) + bool(sample.classes)
    return [row[len(sample.names)] for row in rows], [list(row[first:][: len(sample.outputs)]) for row in rows]


paths = [Path(name) for name in sys.argv[1:]]
samples = [Sample(path) for path in paths]
copies = [fill(path, sample) for path, sample in zip(paths, samples)]
profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
convert = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "calculated"]
subprocess.run([*convert, *map(str, paths + copies)], check=True, capture_output=True)

for path, copy, sample in zip(paths, copies, samples):
    labels, (typical, *answers, nonsense) = results("calculated" / copy, sample)
    assert all(value in ("#N/A", "#VALUE!") for value in nonsense), nonsense
    for untouched in path, "calculated" / path:
        stored = results(untouched, sample)[1][0]
        assert all(math.isclose(*pair, rel_tol=1e-9) for pair in zip(stored, typical)), (untouched, stored, typical)
    if sample.classes:
        sample.check_labels(answers, labels[1:-1])
    report(answers)
