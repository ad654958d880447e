"""Runs each C test program of this folder."""

import subprocess
from pathlib import Path

import pytest
from harness import BUILD, with_lines

NAMES = sorted(source.stem for source in Path(__file__).parent.glob("test_*.c"))


@pytest.mark.parametrize("name", NAMES)
def test_program(name):
    done = subprocess.run([BUILD / "tests/unit" / name], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + with_lines(done.stderr)
