"""The example plug-ins and a minimal one. Every test works on copies outside the checkout."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import JOBS, saddlesweep, write_sweep

from .algorithms import ALGORITHMS
from .compare import assert_agree, check, inspect, read, results
from .problems import Problem
from .solvers import Ball, Simplex

GROUPS = {"plugin": "group-robust.c", "data": "synthetic-groups.csv",
          "columns": ["one", "dose", "age", "response", "group"]}
ROWS = {"dim": 3, "rows": 30}


@pytest.fixture(autouse=True)
def examples(own_folder):
    shutil.copytree(JOBS, ".", dirs_exist_ok=True)
    shutil.copy(Path(__file__).with_name("plain_logistic.c"), ".")


class GroupRobust(Problem):
    beta = np.nan

    def __init__(self, rows, n, mu=0.5, radius=2):
        self.population, self.mu = rows, mu
        self.share = np.bincount(rows[:, -1].astype(int)) / len(rows)
        self.X, self.Y = Ball(rows.shape[1] - 2, radius), Simplex(len(self.share))

    def parts(self, x, rows):
        membership = np.eye(self.Y.size)[rows[:, -1].astype(int)] / self.share
        return membership, rows[:, :-2] @ x - rows[:, -2]

    def f(self, x, y, rows):
        membership, miss = self.parts(x, rows)
        return (membership @ y * miss**2 + self.mu * (x @ x - y @ y)) / 2

    def gradient(self, x, y, rows):
        membership, miss = self.parts(x, rows)
        return ((membership @ y * miss) @ rows[:, :-2] / len(rows) + self.mu * x,
                miss**2 @ membership / (2 * len(rows)) - self.mu * y)


def svrg(run, h):
    if (run.t - 1) % run.settings["epoch"] == 0:
        run.snapshot, run.full = run.v, run.operator(run.v, run.sample)
    rows = run.draw()
    direction = run.operator(run.v, rows) - run.operator(run.snapshot, rows) + run.full
    run.v = run.project(run.v - h * direction)
    return run.v


SVRG = {"update": svrg, "step": "mu/(4*beta^2)", "iterations": "20*n", "batch": 1, "output": "last",
        "epoch": 100}


def entry(name):
    return {"name": name} if name == "esp" else {"name": name, "step": 0.3, "iterations": 9}


def edited(name, old, new):
    source = Path(name).read_text()
    assert source.count(old) == 1
    Path("edited.c").write_text(source.replace(old, new))
    return "edited.c"


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_group_robust_regression(algorithm):
    unit = check(GROUPS, entry(algorithm), n=12, kind=GroupRobust)
    table = np.loadtxt("synthetic-groups.csv", delimiter=",", skiprows=1)
    np.testing.assert_array_equal(unit["population"], table)


def test_group_robust_regression_on_an_edge_of_the_simplex():
    unit = check({**GROUPS, "mu": 0.02, "radius": 0.3}, {"name": "esp"}, n=30, kind=GroupRobust)
    assert unit["y"].min() == 0


@pytest.mark.parametrize("problem, keys", [
    ({"name": "quadratic", "dim": 3, "radius": 0.2}, {}),
    ({"name": "logistic", **ROWS}, {"step": 0.3, "epoch": 7, "batch": 2, "output": "average"}),
    ({"name": "auc", **ROWS}, {"step": 0.1, "epoch": 5, "regularization": 0.1}),
])
def test_svrg(problem, keys):
    check(problem, {"plugin": "svrg.c", **keys}, n=6, defaults=SVRG)


@pytest.mark.heavy
def test_the_svrg_sweep_shows_what_it_says():
    saddlesweep("run", "svrg.yaml", "--set", "n=256", "--set", "seeds=4")
    esp, variance_reduced, plain = read("svrg.h5")["strong_risk"][:, 0]
    np.testing.assert_allclose(variance_reduced, esp, rtol=1e-6)
    assert plain.mean() > 3 * esp.mean()


def test_the_group_robust_sweep_runs_with_certified_measures():
    saddlesweep("run", "group-robust.yaml", "--set", "n=64", "--set", "seeds=4")
    assert read("group-robust.h5")["tolerance"].max() <= 1e-9


@pytest.mark.parametrize("radius_x", [2, 0.05])
def test_a_minimal_copy_of_logistic_gives_the_same_results(radius_x):
    sweep = {"n": 10, "seeds": 4, "replays": 2, "algorithms": [entry(name) for name in ALGORITHMS]}
    keys = {**ROWS, "radius_x": radius_x}
    built_in = results({**sweep, "problem": {"name": "logistic", **keys}})
    names = {name for name in built_in if name.endswith(("risk", "error", "stability"))}
    assert len(names) == 20
    copy = results({**sweep, "problem": {"plugin": "plain_logistic.c", **keys},
                    "measures": sorted(names)})
    assert_agree(copy, {name: built_in[name] for name in names | {"x", "y"}}, within=2e-9)


def test_a_nonconcave_problem_has_an_infinite_tolerance():
    moduli = ("shape->constants.mu_x = p->mu_x;"
              "shape->constants.mu_y = p->penalty - p->radius_x * p->radius_x / 4;")
    plugin = edited("plain_logistic.c", "return NULL;", moduli + "return NULL;")
    problem = {"plugin": plugin, **ROWS}
    assert inspect(problem, entry("gda"), n=10)["tolerance"] <= 1e-9
    unit = results({"problem": {**problem, "penalty": 0.001}, "n": 10, "seeds": 1,
                    "algorithms": [entry("gda")], "measures": ["risk", "primal_risk"]})
    assert unit["tolerance"] == np.inf
    assert unit["primal_risk"] > unit["risk"]


@pytest.mark.parametrize("old, new, blamed", [
    ("p->mu_x * x[j]", "1.01 * p->mu_x * x[j]", "gradient"),
    ("return NULL;", "shape->constants.beta = 1; return NULL;", "beta"),
    ("return NULL;", "shape->constants.mu_x = 0.2; return NULL;", "mu_x"),
    ("return NULL;", "shape->constants.L = 1.5; return NULL;", "L"),
])
def test_check_catches_a_mistake(old, new, blamed):
    problem = {"plugin": edited("plain_logistic.c", old, new), **ROWS}
    sweep = write_sweep({"problem": problem, "n": 10, "seeds": 1, "algorithms": [entry("gda")]})
    done = saddlesweep("check", sweep, expect=1)
    assert blamed in done.stdout + done.stderr
