"""Each shortcut is seen to be chosen, and is compared with the general path."""

import re

import numpy as np
import pytest
from harness import records, saddlesweep, write_sweep

from .compare import results
from .test_shortcuts_at_random import sparse_file

LOGISTIC = {"name": "logistic", "dim": 70, "rows": 100}
SGDA = {"name": "sgda", "step": 0.1, "iterations": 600}
GDA = {**SGDA, "name": "gda"}
CASES = {
    "span": (LOGISTIC, GDA, 5),
    "empty_columns": ({"name": "logistic", "data": "wide.svm", "scale": "unit"}, SGDA, 50),
    "leaps": ({"name": "quadratic", "dim": 4}, SGDA, 50),
    "lazy_scaling": (LOGISTIC, SGDA, 80),
    "one_pass": ({**LOGISTIC, "dim": 5}, SGDA, 50),
    "batch_products": (LOGISTIC, {**SGDA, "batch": 8}, 80),
    "batch_coefficients": (LOGISTIC, {**SGDA, "batch": 8, "clip": 0.2}, 80),
    "stopping": ({"name": "quadratic", "dim": 4}, {**GDA, "iterations": 5000}, 50),
    "hessian": ({"name": "auc", "dim": 4, "rows": 100}, GDA, 50),
    "restriction": (LOGISTIC, {**GDA, "name": "gdmax", "iterations": 5}, 80),
    "closed_forms": ({"name": "quadratic", "dim": 4, "radius": 0.1}, "esp", 50),
}


def sweep_for(name):
    problem, entry, n = CASES[name]
    if "data" in problem:
        sparse_file(problem["data"], np.random.default_rng(0), 3000)
    return {"problem": problem, "n": n, "seeds": 2, "replays": 1, "algorithms": [entry],
            "measures": ["argument_stability"]}


@pytest.mark.parametrize("name", CASES)
def test_a_shortcut_changes_only_the_rounding(name):
    sweep = sweep_for(name)
    plan, = records("plan", write_sweep(sweep), "--explain")
    assert plan[name] == "taken"
    assert list(plan)[-len(CASES) - 1:] == ["step_y", *CASES]
    fast, general = results(sweep), results({**sweep, "shortcuts": {name: False}})
    assert (fast["x"] != general["x"]).any()
    for variable in "x", "y", "argument_stability":
        np.testing.assert_allclose(fast[variable], general[variable], rtol=0, atol=1e-9)


def test_explain_gives_the_reason_for_each_that_is_not_taken():
    sweep = {**sweep_for("lazy_scaling"), "n": [5, 80, 90], "shortcuts": {"leaps": False}}
    lines = saddlesweep("plan", write_sweep(sweep), "--explain").stdout.splitlines()
    assert [line for line in lines if line[0] != " "] == ["sgda, n=5",
                                                          "sgda, n=90, and 1 more cell alike"]
    assert {"  not leaps: the sweep switches it off", "  not empty_columns: the rows are dense",
            "  takes lazy_scaling, restriction"} <= set(lines)
    assert re.fullmatch(r"  works in \d+ of \d+ features, in about [\d.]+ [kM]B", lines[1])


def test_a_file_keeps_its_choice_of_shortcuts():
    sweep = sweep_for("leaps")
    results({**sweep, "shortcuts": {"leaps": False}})
    saddlesweep("run", write_sweep({**sweep, "seeds": 3}), "-o", "out.h5")
    said = saddlesweep("run", write_sweep({**sweep, "shortcuts": True}), "-o", "out.h5", expect=2)
    assert "shortcuts was" in said.stderr
    assert "leap" in saddlesweep("plan", write_sweep({**sweep, "shortcuts": {"leap": False}}),
                                 expect=2).stderr
