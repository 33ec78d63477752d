"""Reads formula and LaTeX exports as a person would, and works their equations out."""

import math
import re
import sys
from pathlib import Path
from typing import Any

from sample import Sample, report

FUNCTIONS = {name: getattr(math, name) for name in ("log", "tanh", "sin")} | {
    "exp": lambda u: math.exp(u) if u < 709 else math.inf,
    "ifgap": lambda x, fill: fill if x is None else x,
    "isgap": lambda x: x is None,
}
LATEX_TO_PLAIN = [
    (r" \\\\\n  &\\qquad ", " "),
    (r" \\\\\n", "\n"),
    (r"([a-z])_\{(\d+)\}", r"\1\2"),
    (r" \\times 10\^\{(-?\d+)\}", r"e\1"),
    (r"\\operatorname\{([^}]*)\}", r"\1"),
    (r"\\frac\{([^}]*)\}\{([^}]*)\}", r"(\1) / (\2)"),
    (r"\\lvert(.*?)\\rvert", r"abs(\1)"),
    (r"\\,|\\cdot", "*"),
    (r"\\ln", "log"),
    (r"[\\&]", ""),
]


def from_latex(document: str, sample: Sample) -> str:
    """Labels are typeset beyond recovery, so they are taken in the order in which the model lists them."""
    labels = iter([label for levels in sample.levels for label in levels or []])
    notes, equations = document.split("\\end{align*}")[0].split("\\begin{align*}\n")
    equations = re.sub(r"\[(x_\{\d+\}) = \\text\{.*\}\]", r"(\1 == LABEL)", equations)
    text = "# " + " ".join(notes.partition("stands in")[2].replace("$", "").split()) + "\n" + equations
    for pattern, replacement in LATEX_TO_PLAIN:
        text = re.sub(pattern, replacement, text)
    return re.sub("LABEL", lambda _: repr(next(labels)), text)


def work_out(text: str, row: list[Any], outputs: int) -> list[float]:
    lines = text.replace("\n    ", " ").split("\n")
    notes = " ".join(line for line in lines if line.startswith("#"))
    fills = {name: float(fill.rstrip(".")) for name, fill in re.findall(r"(x\d+) = ([-+\de.]+)", notes)}
    known: dict[str, Any] = FUNCTIONS | {
        f"x{at}": fills.get(f"x{at}") if x is None else x for at, x in enumerate(row, start=1)
    }
    for line in lines:
        if line and not line.startswith("#"):
            exec(re.sub(r"^(\w+)\(u\) =", r"\1 = lambda u:", line), known)  # noqa: S102
    return [known[f"y{at + 1}"] for at in range(outputs)]


for path in map(Path, sys.argv[1:]):
    sample, content = Sample(path), path.read_text(encoding="utf-8")
    plain = from_latex(content, sample) if path.suffix == ".tex" else content
    report(work_out(plain, row, len(sample.outputs)) for row in sample.rows)
