"""The example sweeps stay valid."""

import pytest
from harness import JOBS, saddlesweep


@pytest.mark.parametrize("sweep", sorted(JOBS.rglob("*.yaml")), ids=lambda path: path.name)
def test_a_shipped_sweep_loads_and_its_problem_passes_check(sweep):
    """The check of a gradient takes time in the square of the weights."""
    saddlesweep("check", sweep, *(["--set", "problem.hidden=3"] if sweep.stem == "gan" else []))
