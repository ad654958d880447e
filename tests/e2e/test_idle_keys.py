"""A key that changes nothing in a whole sweep is refused by name."""

from pathlib import Path

import pytest
from harness import records, saddlesweep, write_sweep

SGDA = {"name": "sgda", "step": 0.1, "iterations": 5}


def plan(problem, entry, expect):
    Path("points.csv").write_text("0,1\n1,0\n2,2\n")
    sweep = {"problem": problem, "n": 4, "seeds": 1, "algorithms": [{**SGDA, **entry}]}
    return saddlesweep("plan", write_sweep(sweep), "--explain", expect=expect).stderr


@pytest.mark.parametrize("problem, entry, key", [
    ({"name": "dro", "alpha": 0.5, "lambda": [0.1, 10]}, {}, "lambda"),
    ({"name": "dro", "ambiguity": "chi2", "alpha": [0.9, 0.5]}, {}, "alpha"),
    ({"name": "classifier", "attack": "linf"}, {}, "attack"),
    ({"name": "quadratic", "mu": [2, 3], "mu_x": 2.5, "mu_y": 1}, {}, "mu"),
    ({"name": "game", "coupling": 0, "condition": 2}, {}, "condition"),
    ({"name": "gan", "data": "points.csv", "modes": 3}, {}, "modes"),
    ("classifier", {"step_y": 0.2}, "step_y"),
    ("quadratic", {"name": "gdmax", "step_y": 0.2}, "step_y"),
    ("quadratic", {"batch": "full", "sampling": "shuffle"}, "sampling"),
    ("quadratic", {"name": "eg", "same_batch": True}, "same_batch"),
    ("quadratic", {"local_steps": 2}, "local_steps"),
    ("quadratic", {"topology": "ring"}, "topology"),
], ids=lambda case: case if isinstance(case, str) else "")
def test_an_idle_key_is_refused(problem, entry, key):
    assert f": {key} changes nothing in this sweep" in plan(problem, entry, expect=2)


@pytest.mark.parametrize("problem, entry", [
    ({"name": "dro", "ambiguity": ["cvar", "chi2"], "alpha": 0.5, "lambda": 0.1}, {}),
    ({"name": "dro", "alpha": 0.5, "lambda": "1.0"}, {"step_y": "1e-1"}),
    ("quadratic", {"batch": ["full", 2], "sampling": "shuffle", "agents": [1, 2],
                   "local_steps": 2}),
])
def test_a_key_is_taken_at_its_default_or_where_some_cell_needs_it(problem, entry):
    plan(problem, entry, expect=0)


def test_list_shows_a_problem_s_own_defaults():
    assert {row["key"]: row["default"] for row in records("list", "game")}["rows"] == "512"
