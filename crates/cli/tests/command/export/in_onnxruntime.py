"""Checks ONNX exports and runs them in ONNX Runtime."""

import json
import sys
from pathlib import Path
from unittest import TestCase

import numpy as np
import onnx
import onnxruntime
from sample import Sample, report

TYPES = {"tensor(double)": np.float64, "tensor(float)": np.float32, "tensor(string)": np.object_}

for path in map(Path, sys.argv[1:]):
    onnx.checker.check_model(path, full_check=True)
    sample, session = Sample(path), onnxruntime.InferenceSession(path)
    columns = {key: json.loads(names) for key, names in session.get_modelmeta().custom_metadata_map.items()}
    assert columns[session.get_outputs()[0].name] == sample.outputs

    feed = {}
    for tensor in session.get_inputs():
        places, gap = (
            [sample.names.index(name) for name in columns[tensor.name]],
            "" if "string" in tensor.type else np.nan,
        )
        cells = [[gap if row[at] is None else row[at] for at in places] for row in sample.rows]
        feed[tensor.name] = np.array(cells, dtype=TYPES[tensor.type])
    answers, *labels = session.run(None, feed)
    if sample.classes:
        sample.check_labels(answers, labels[0])
    if any(sample.levels):
        feed["categories"][0, 0] = "new"
        TestCase().assertRaisesRegex(Exception, "unknown label in", session.run, None, feed)
    report(answers)
