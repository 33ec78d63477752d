"""Runs Python exports on each kind of table that they take."""

import io
import runpy
import sys
from pathlib import Path
from unittest import TestCase

import numpy as np
import pandas as pd
from sample import Sample, report

for path in map(Path, sys.argv[1:]):
    sample, model = Sample(path), runpy.run_path(str(path))
    assert [line for line in path.read_text(encoding="utf-8").split("\n") if "import " in line] == [
        "import numpy as np"
    ]
    assert (model["INPUTS"], model["OUTPUTS"]) == (sample.names, sample.outputs)
    answers = model["predict"](sample.rows)

    frame = pd.DataFrame(sample.dated_rows(), columns=sample.names)
    text = io.StringIO(frame.to_csv(index=False))
    tables = [
        frame.iloc[:, ::-1].assign(unused=1),
        frame.convert_dtypes(),
        frame.to_numpy(),
        frame.to_dict("list"),
        pd.read_csv(text, skip_blank_lines=False),
    ]
    for table in tables:
        np.testing.assert_allclose(model["predict"](table), answers, rtol=1e-9)
    for row in sample.rows[1], dict(zip(sample.names, sample.rows[1])):
        np.testing.assert_allclose(model["predict"](row), answers[1:2], rtol=1e-9)
    if sample.classes:
        sample.check_labels(answers, model["classify"](frame))

    faults = [(["new"] * len(sample.names), "'new'"), ([[0] * 99], "each row needs"), ({"other": [1]}, "no column")]
    for table, cause in faults:
        TestCase().assertRaisesRegex(ValueError, cause, model["predict"], table)
    report(answers)
