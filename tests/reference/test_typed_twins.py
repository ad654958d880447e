"""The built-in problems and algorithms, typed from their formulas, give the same outputs."""

import numpy as np
import pytest
from harness import JOBS

from .compare import assert_agree, inspect, results

LOGISTIC = """
min x[dim] in ball(radius_x)
max y[dim] in ball(radius_y)
f = log(1 + exp(-label*x'(s + y))) + mu_x/2*|x|^2 - penalty/2*|y|^2
assume mu_y = penalty - radius_x^2/4
"""
AUC = """
reach = radius*largest_norm
min w[dim] in ball(radius), a in box(-reach, reach), b in box(-reach, reach)
max y in box(-2*reach, 2*reach)
p = E(label == 1)
loss = where(label == 1, 1 - p, p)*((w's - where(label == 1, a, b))^2 - 2*label*(1 + y)*w's)
f = loss - p*(1 - p)*y^2 + mu_x/2*(|w|^2 + a^2 + b^2)
score auc = auc(w's)
"""
CLASSIFIER = """
min w[dim] in ball(radius)
f = max(0, 1 - (label*w's - eps*norm(w, 1))) + mu_x/2*|w|^2
"""
DRO = """
min w[dim] in ball(radius)
auxiliary eta in box(-lambda, softplus(radius*largest_norm))
f = eta + relu(softplus(-label*w's) - eta)^2/(2*lambda) + lambda/2 + mu_x/2*|w|^2
"""
GROUPS = """
min w[dim] in ball(radius)
max y[groups] in simplex
share = E(range(groups) == group)
f = y[group]/share[group]*softplus(-label*w's) + mu_x/2*|w|^2 - mu_y/2*|y|^2
"""
QUADRATIC = """
min x[dim] in ball(radius)
max y[dim] in ball(radius)
f = x's - coupling*x'y + mu_x/2*|x|^2 - mu_y/2*|y|^2
"""

# With 70 features and 12 rows, runs take the shortcuts that the derived promises allow.
WIDE = {"dim": [4, 70], "rows": 60, "mu_x": 0.1}
TWINS = [
    ({"name": "logistic"}, LOGISTIC, {**WIDE, "penalty": 1.1, "radius_x": 0.8, "radius_y": 0.1}),
    ({"name": "auc"}, AUC, {**WIDE, "radius": 0.7}),
    ({"name": "classifier", "loss": "hinge", "attack": "linf"}, CLASSIFIER,
     {**WIDE, "radius": 2, "eps": 0.01}),
    ({"name": "dro"}, DRO, {**WIDE, "radius": 2, "lambda": 0.3}),
    ({"name": "groups"}, GROUPS,
     {"data": str(JOBS / "synthetic-minority.csv"), "label": "label", "group": "group",
      "intercept": True, "radius": 1, "mu_x": 0.1, "mu_y": 0.2}),
]
STEPS = {"step": 0.2, "iterations": 40}
ENTRIES = [{"name": "esp"}, {"name": ["sgda", "eg", "adam", "mirror"], "batch": [1, 5], **STEPS},
           {"name": ["gda", "ogda"], **STEPS}]
MEASURES = ["risk", "primal_risk", "excess_primal_risk", "strong_empirical_risk",
            "euclidean_stability", "uniform_stability"]


@pytest.mark.parametrize("built_in, text, keys", TWINS, ids=[twin[0]["name"] for twin in TWINS])
def test_the_twin_of_a_problem(built_in, text, keys):
    names = MEASURES + ["auc"] * (text is AUC)
    sweep = {"n": 12, "seeds": 2, "replays": 1, "algorithms": ENTRIES, "measures": names}
    expected, twin = (results({**sweep, "problem": {**problem, **keys}})
                      for problem in (built_in, {"define": text}))
    for name in "x", "y", *names:
        assert name in "xy" or np.isfinite(twin[name]).all(), name
        np.testing.assert_allclose(twin[name], expected[name], 1e-8, 1e-8, err_msg=name)


@pytest.mark.parametrize("entry", [{"name": "esp"}, {"name": "eg", **STEPS}], ids=["esp", "eg"])
def test_the_twin_of_quadratic(entry):
    """The built-in has no table of rows, so its sample becomes the twin's file."""
    keys = {"radius": 0.4, "coupling": 2, "mu_x": 0.5, "mu_y": 0.3}
    unit = inspect({"name": "quadratic", "dim": 4, "shift": 2, **keys}, entry, 9, replays=0)
    np.savetxt("rows.csv", unit["sample"], delimiter=",")
    twin = inspect({"define": QUADRATIC, "data": "rows.csv", "scale": "none", "replace": False,
                    **keys}, entry, 9, replays=0)
    names = "x", "y", "empirical_risk", "strong_empirical_risk"
    assert_agree(twin, {name: unit[name] for name in names}, 1e-8)


UPDATES = {
    "sgda": "v = v - h*P(v)",
    "eg": "middle = proj(v - h*P(v))\ndraw\nv = proj(v - h*P(middle))\naverage v",
    "ogda": """state before = 0*v
               g = P(v)
               v = proj(v - h*(2*g - where(t == 1, g, before)))
               before = g
               average v""",
    "adam": """state m = 0*v, s = 0*v
               m = 0.9*m + 0.1*P(v)
               s = 0.999*s + 0.001*P(v)^2
               v = v - h*m/(1 - 0.9^t)/(sqrt(s/(1 - 0.999^t)) + 1e-8)""",
}


@pytest.mark.parametrize("problem", [{"name": "quadratic", "dim": 30, "shift": 2, "radius": 0.5},
                                     {"name": "auc", **WIDE, "radius": 0.7}],
                         ids=["quadratic", "auc"])
def test_the_twins_of_algorithms(problem):
    keys = {"step": 0.05, "step_y": 0.1, "iterations": 300, "batch": [1, 5, "full"],
            "output": ["last", "average"]}
    sweep = {"problem": problem, "n": 12, "seeds": 2, "replays": 1,
             "measures": ["euclidean_stability"]}
    expected = results({**sweep, "algorithms": [{"name": name, **keys} for name in UPDATES]})
    twin = results({**sweep, "algorithms": [{"label": name, "update": text, **keys}
                                            for name, text in UPDATES.items()]})
    for name in "x", "y", "euclidean_stability", "gradients":
        np.testing.assert_allclose(twin[name], expected[name], 1e-8, 1e-8, err_msg=name)
