"""The manual's examples must work. Each page's blocks run in order, in a folder that holds only `examples`."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
# Installing and testing the project is the test suite's own business.
NOT_RUN = re.compile(r"^.*(cargo install|pip install|scripts/test).*$", re.M)
RUNNERS = {
    "python": [sys.executable, "-c"],
    "matlab": ["octave", "--no-gui", "--norc", "--eval"],
    "c": ["bash", "-c", 'gcc -Wall -Werror -fsyntax-only -I. -xc - <<< "$0"'],
}
PROGRAMS = {"matlab": "octave", "c": "gcc"}


def blocks(page, language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "(?:sh|python)")], ids=lambda page: page.name)
def test_examples(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    program = shlex.quote(str(Path(sysconfig.get_path("scripts")) / "bpfit"))
    script = NOT_RUN.sub("", blocks(page, "sh")).replace("cargo run --release --", "bpfit")
    # One repeat shows that a long comparison works.
    script = script.replace("$CLASSIC --vary", "$CLASSIC --repeats 1 --vary")
    commands = {"sh": ["bash", "-ec", f'bpfit() {{ {program} "$@"; }}\n{script}']}
    commands |= {language: [*runner, code] for language, runner in RUNNERS.items() if (code := blocks(page, language))}
    for language, command in commands.items():
        if language in PROGRAMS and not shutil.which(PROGRAMS[language]) and "CI" not in os.environ:
            pytest.skip(f"{PROGRAMS[language]} is not installed")
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, f"{language}: {done.stderr}"
