"""Local and decentralized runs, and `epochs`."""

import numpy as np
import pytest
from harness import records, saddlesweep, write_sweep

from .compare import assert_agree, check, inspect, results

QUADRATIC = {"name": "quadratic", "dim": 3, "shift": 1, "radius_x": 0.5}
LOGISTIC = {"name": "logistic", "dim": 3, "rows": 30}
WIDE = {"name": "auc", "dim": 150, "rows": 30, "radius": 0.3}


@pytest.mark.parametrize("problem, keys", [
    (QUADRATIC, {"name": "sgda", "agents": 3, "local_steps": 4, "iterations": 301}),
    (QUADRATIC, {"name": "gda", "agents": 4, "topology": "ring", "output": "last"}),
    (LOGISTIC, {"name": "adam", "agents": 7, "topology": "ring", "local_steps": 2, "sigma": 0.1}),
    (LOGISTIC, {"name": "eg", "agents": 2, "batch": 4, "sampling": "shuffle", "topology": "ring"}),
    (WIDE, {"name": "ogda", "agents": 3, "clip": 0.2, "local_steps": 100, "iterations": 40}),
], ids=lambda case: case["name"])
def test_agents_follow_their_definition(problem, keys):
    check(problem, {"step": 0.3, "iterations": 9, **keys}, n=7)


def test_gda_on_equal_shares_is_gda_on_the_whole_sample():
    file = results({"problem": {**LOGISTIC, "radius_x": 2, "mu_x": 1}, "n": 12, "seeds": 3,
                    "replays": 3, "trace": 4, "measures": ["argument_stability", "worst_stability"],
                    "algorithms": [{"name": "gda", "step": 0.2, "iterations": 30,
                                    "agents": [1, 3, 12]}]})
    names = "x", "y", "gradients", "trace_argument_stability", "worst_stability"
    assert_agree({name: file[name][1:] for name in names},
                 {name: file[name][:1] for name in names}, within=1e-12)


def test_agents_draw_independently():
    unit = inspect(LOGISTIC, {"name": "sgda", "agents": 2, "sigma": 1, "iterations": 2000}, n=40)
    for name in "indices", "noise":
        assert abs(np.corrcoef(unit[name].reshape(2, -1))[0, 1]) < 4 / np.sqrt(2000)


def test_epochs_are_passes_over_the_sample():
    entries = [{"name": "sgda", "epochs": 0.1}, {"name": "adam", "epochs": 2, "batch": 7},
               {"name": "gda", "epochs": "n/4"}]
    sweep = write_sweep({"problem": LOGISTIC, "n": 30, "seeds": 1, "algorithms": entries})
    assert [row["iterations"] for row in records("plan", sweep, "--explain")] == [3, 9, 8]


@pytest.mark.parametrize("entry, said", [
    ({"name": "ppm", "agents": 2}, "inner solve"),
    ({"name": "sgdmax", "agents": 2}, "inner solve"),
    ({"name": "esp", "agents": 2}, "agents"),
    ({"name": "sgda", "agents": 6}, "6 agents need a row each"),
    ({"name": "sgda", "epochs": 2, "iterations": 10}, "give one of them"),
])
def test_refusals(entry, said):
    sweep = write_sweep({"problem": QUADRATIC, "n": 5, "seeds": 1, "algorithms": [entry]})
    assert said in saddlesweep("plan", sweep, "--explain", expect=2).stderr
