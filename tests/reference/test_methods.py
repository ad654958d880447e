"""Clipping, noise, the keys of single algorithms, and the random numbers of plug-ins."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import JOBS, saddlesweep, write_sweep
from scipy import stats

from .algorithms import ALGORITHMS, DECAYING, parts_of
from .compare import assert_agree, check, inspect, results
from .problems import Problem
from .solvers import Ball

QUADRATIC = {"name": "quadratic", "dim": 3, "shift": 1, "radius_x": 0.5}
LOGISTIC = {"name": "logistic", "dim": 3, "rows": 30}
AUC = {"name": "auc", "dim": 3, "rows": 30, "radius": 0.3}
NOISY_PROBLEM = {"plugin": "noisy_problem.c", "dim": 12, "rows": 30}
WITH_INNER_SOLVE = {"esp", "ppm", "gdmax", "sgdmax"}
PRIVATE = [
    {"clip": "0.4/sqrt(t)", "sigma": "0.1*(t - 1)/T", "batch": 1},
    {"clip": "1/sqrt(T)", "batch": "full", "regularization": 0.3},
    {"clip": 0.3, "sigma": "sqrt(T)/n", "batch": 3, "sampling": "shuffle", "regularization": 0.1},
    {"sigma": 0.2, "batch": "full"},
]


@pytest.fixture(autouse=True)
def plug_ins(own_folder):
    for source in [*Path(__file__).parent.glob("noisy_*.c"), JOBS / "svrg.c"]:
        shutil.copy(source, ".")


def entry(name, **keys):
    return {"plugin" if name.endswith(".c") else "name": name, "step": 0.3, "iterations": 9, **keys}


def refusal(problem, algorithm):
    sweep = write_sweep({"problem": problem, "n": 5, "seeds": 1, "algorithms": [algorithm]})
    done = saddlesweep("inspect", sweep, "--n", 5, expect=None)
    assert done.returncode != 0
    return done.stderr


@pytest.mark.parametrize("turn, algorithm", enumerate(sorted(ALGORITHMS.keys() - WITH_INNER_SOLVE)))
def test_clipping_and_noise(turn, algorithm):
    """Each set of keys meets each problem."""
    for number in turn, turn + 5:
        check([QUADRATIC, LOGISTIC, AUC][number % 3], entry(algorithm, **PRIVATE[number % 4]), n=7)


@pytest.mark.parametrize("problem, algorithm, batch", [
    ({"name": "logistic", "dim": 33, "rows": 30}, "eg", 50),
    ({"name": "auc", "dim": 40, "rows": 30}, "adam", "full"),
    ({"name": "groups", "dim": 35, "rows": 30, "intercept": True}, "mirror", 5),
    ({"name": "classifier", "data": "sparse.txt", "eps": 0.1}, "sgda", 1),
    ({"name": "logistic", "data": "sparse.txt"}, "eag", 45),
], ids=["logistic", "auc", "groups", "sparse classifier", "sparse logistic"])
def test_clipping_of_wide_rows(problem, algorithm, batch):
    """Their gradients are then never formed one by one."""
    Path("sparse.txt").write_text("".join(f"{(-1) ** (i // 3)} {i % 7 + 1}:1 {i + 8}:{i / 9 - 2}\n"
                                          for i in range(30)))
    keys = entry(algorithm, clip="0.3/t", sigma=0.01, batch=batch, iterations=4)
    sweep = {"problem": problem, "n": 9, "seeds": 3, "replays": 2, "measures": ["risk"],
             "algorithms": [keys]}
    fast, plain = results(sweep), results({**sweep, "shortcuts": False})
    assert_agree(fast, {name: plain[name] for name in "xy"}, within=1e-12)
    np.testing.assert_array_equal(results({**sweep, "seeds": [1], "replays": 0})["x"][0, 0, 0],
                                  fast["x"][0, 0, 1])


@pytest.mark.parametrize("keys", [{"clip": 0.05}, {"sigma": 1e-3}], ids=["clip", "sigma"])
@pytest.mark.parametrize("problem, algorithm", [
    ({"name": "quadratic", "dim": 12, "shift": 1}, "gda"),
    ({"name": "logistic", "dim": 12, "rows": 30, "mu_x": 1}, "sgda"),
], ids=["gda", "sgda"])
def test_no_shortcut_is_taken_that_they_void(problem, algorithm, keys):
    """Without them, these runs stay in a subspace, and the first stops early."""
    check(problem, entry(algorithm, iterations=600, **keys), n=3, replays=1)


@pytest.mark.parametrize("algorithm", ["eg", "eag"])
@pytest.mark.parametrize("problem, keys", [
    (QUADRATIC, {"same_batch": True, "batch": 1, "step_y": 0.1}),
    (LOGISTIC, {"same_batch": True, "batch": 3, "sampling": "shuffle", "sigma": 0.1}),
    (AUC, {"same_batch": False, "batch": 2, "midpoint_step": "1/(beta*t)", "step_y": 0.1}),
])
def test_extrapolation(algorithm, problem, keys):
    check(problem, entry(algorithm, **keys), n=7)


def test_a_midpoint_step_that_changes_over_a_long_run():
    keys = {"step": 1e-3, "midpoint_step": "t/T", "iterations": 600, "output": "last"}
    check({**QUADRATIC, "radius_x": 9}, entry("eg", **keys), n=4, replays=0)


@pytest.mark.parametrize("algorithm, keys", [
    ("agda", {"y_steps": 3, "batch": 2, "sigma": 0.1}),
    ("agda", {"y_steps": 2, "batch": "full"}),
    ("adam", {"beta1": 0, "beta2": 0.5, "iterations": 100, "step": 0.02}),
])
def test_own_keys(algorithm, keys):
    check(LOGISTIC, entry(algorithm, **keys), n=7)


@pytest.mark.parametrize("algorithm, blamed", [
    *[({"name": name, key: 1}, key) for name in sorted(WITH_INNER_SOLVE)
      for key in ("clip", "sigma")],
    ({"name": "sgda", "same_batch": True}, "same_batch"),
    ({"name": "ogda", "midpoint_step": 1}, "midpoint_step"),
    ({"name": "eg", "midpoint_step": "3 - t"}, "midpoint_step"),
    ({"name": "eg", "y_steps": 2}, "y_steps"),
    ({"name": "sgda", "clip": 0}, "clip must be positive"),
    ({"name": "sgda", "sigma": "3 - t"}, "at t = 4, sigma must not be negative"),
    ({"name": "adam", "beta2": 1}, "below 1"),
])
def test_what_makes_no_sense_is_refused(algorithm, blamed):
    assert blamed in refusal(QUADRATIC, algorithm)


def test_y_steps_needs_a_y():
    assert "y_steps needs" in refusal(NOISY_PROBLEM, {"name": "agda", "y_steps": 2})


def test_the_noise_is_normal_and_differs_between_seeds():
    """With no gradient but the noise, one step of 1 from 0 ends at minus the noise."""
    file = results({"problem": {"name": "quadratic", "dim": 50, "radius": 1e9}, "n": [2, 3],
                    "seeds": 40, "replays": 1,
                    "algorithms": [entry("sgda", step=1, iterations=1, output="last", sigma=3)]})
    assert stats.kstest(file["y"].ravel() / 3, "norm").pvalue > 1e-4
    assert len(np.unique(file["y"])) == file["y"].size
    assert np.median(file["argument_stability"]) < 20  # 60, were a replay's noise its own


class Noisy(Problem):
    def __init__(self, rows, n, mu=1):
        self.population, self.dim, self.mu, self.beta = rows, rows.shape[1] - 1, mu, mu
        self.X, self.Y = Ball(self.dim, 2), Ball(0, 1)
        self.row_noise = {"uniforms": 2, "normals": self.dim}

    def f(self, x, y, rows):
        return rows[:, -1] * (rows[:, :-1] @ x) + self.mu / 2 * x @ x

    def gradient(self, x, y, rows):
        features, label, uniforms, normals = np.split(rows, self.dim + np.array([0, 1, 3]), axis=1)
        slopes = 2 * uniforms[:, 1:] * label * features + normals if normals.size else (
            label * features)
        return slopes.mean(0) + self.mu * x, y

    def best_y(self, x, rows, ridge=0):
        return np.zeros(0)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_problem_with_random_numbers_and_no_y(algorithm):
    keys = {"name": "esp"} if algorithm == "esp" else entry(algorithm, iterations=17)
    check(NOISY_PROBLEM, keys, n=4, kind=Noisy, replays=1)


@pytest.mark.parametrize("keys", [entry("eg", batch=2, same_batch=True), entry("ppm", batch=2),
                                  entry("gda", clip=0.3)], ids=lambda keys: keys["name"])
def test_a_row_keeps_its_random_numbers_and_has_none_in_a_full_batch(keys):
    check(NOISY_PROBLEM, keys, n=4, kind=Noisy, replays=1)


def noisy(run, h):
    rows = run.draw()
    largest = np.max([run.operator(run.v, row[None]) for row in rows], 0)
    run.level = run.value_of("memory") * getattr(run, "level", 0) + run.value(run.v, rows)
    run.v = run.project(run.v - h * run.take("update_uniforms", 1) / (1 + run.level**2) * largest)
    shake = np.array([(0.1 if isinstance(part, Ball) else 0.01) / part.size
                      for part, _ in parts_of(run.feasible) for _ in range(part.size)])
    run.v = run.project(run.v + shake * run.take("update_normals", len(shake)))
    return run.v if 2 * run.t > run.T else None


@pytest.mark.parametrize("problem, keys", [
    ({**QUADRATIC, "dim": 12}, {"iterations": 300}),
    ({**AUC, "dim": 12}, {"batch": 3, "clip": 0.4, "sigma": 0.1, "regularization": 0.2}),
])
def test_an_algorithm_with_random_numbers_sets_and_rows(problem, keys):
    check(problem, entry("noisy_algorithm.c", **keys), n=4, replays=1,
          defaults={"update": noisy, "step": DECAYING, "memory": "1 - 1/t"})


def test_random_numbers_differ_between_seeds_and_between_uses():
    algorithm = entry("noisy_algorithm.c", batch=2, sigma=1)
    units = [inspect(NOISY_PROBLEM, algorithm, 4, seed) for seed in (0, 1)]
    for names, law in [(("row_uniforms", "update_uniforms"), "uniform"),
                       (("start", "noise", "row_normals", "update_normals"), "norm")]:
        numbers = np.concatenate([unit[name] for unit in units for name in names])
        assert len(np.unique(numbers)) == len(numbers)
        assert stats.kstest(numbers, law).pvalue > 1e-4


def edited(name, old, new):
    source = Path(name).read_text()
    assert old in source
    Path("edited.c").write_text(source.replace(old, new))
    return "edited.c"


@pytest.mark.parametrize("old, new, keys, blamed", [
    (".is_random = true,", "", {}, "must set .is_random"),
    (".takes_rows = true,", "", {}, "must set .takes_rows"),
    ("i < run->batch", "i <= run->batch", {}, "not in the batch"),
    ("ss_draw(run);", "ss_respond(run, v);", {"clip": 1}, "inner solve"),
])
def test_an_update_that_breaks_the_contract_fails(old, new, keys, blamed):
    assert blamed in refusal(QUADRATIC, entry(edited("noisy_algorithm.c", old, new), **keys))


def test_a_plug_in_s_own_key_hides_the_core_s():
    def outputs(plugin, **keys):
        return inspect(LOGISTIC, entry(plugin, **keys), 6)["x"]

    expected = outputs("svrg.c", epoch=2)
    np.testing.assert_array_equal(outputs(edited("svrg.c", "epoch", "sigma"), sigma=2), expected)
