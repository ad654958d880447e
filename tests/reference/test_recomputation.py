"""Every algorithm on every problem, and then the cases that the engine treats specially."""

import re
from pathlib import Path

import numpy as np
import pytest
from harness import saddlesweep
from numpy.linalg import norm
from scipy.linalg import null_space

from .algorithms import ALGORITHMS
from .compare import assert_agree, check, inspect, model_of, recompute, results
from .registry import MODELS, PROBLEMS

ESP = {"name": "esp"}
QUADRATIC = {"name": "quadratic", "dim": 3}
LOGISTIC = {"name": "logistic", "dim": 3, "rows": 30}
AUC = {"name": "auc", "dim": 3, "rows": 30}
ROWS = {"dim": 3, "rows": 30}

# For each problem, keys that leave the constraints slack, and keys that make them bind.
SLACK = {
    "quadratic": {**QUADRATIC, "mu_x": 0.7, "mu_y": 1.3, "coupling": 0.8, "shift": 0.4},
    "warped": {"name": "warped", "dim": 3, "warp_y": 0.3},
    "logistic": LOGISTIC,
    "auc": {**AUC, "mu_x": 0.05},
    "classifier": {"name": "classifier", **ROWS, "mu_x": 0.1, "intercept": True},
    "dro": {"name": "dro", **ROWS, "ambiguity": "chi2", "mu_x": 0.1},
    "groups": {"name": "groups", **ROWS, "mu_x": 0.1, "mu_y": 2},
    "game": {"name": "game", "dim": 3, "rows": 9, "mu": 0.4, "curvature": 0.7},
}
BINDING = {
    "quadratic": {**QUADRATIC, "mu": 0.5, "radius_x": 0.4, "radius_y": 0.2, "shift": 1.5,
                  "noise": "sign"},
    "warped": {"name": "warped", "dim": 2, "mu": 0.5, "warp_x": 0.2, "shift": 7},
    "logistic": {**LOGISTIC, "radius_x": 0.05, "radius_y": 0.001, "penalty": 0.3},
    "auc": {**AUC, "radius": 0.05},
    "classifier": {"name": "classifier", **ROWS, "radius": 0.05},
    "dro": {"name": "dro", **ROWS, "ambiguity": "chi2", "lambda": 0.5, "radius": 0.05},
    "groups": {"name": "groups", **ROWS, "radius": 0.05},
    "game": {"name": "game", "dim": 2, "rows": 10, "shift": 3, "matrix_noise": 2, "radius": 0.3},
}
WITHOUT_Y = {"classifier", "dro"}
OPTIONS = [
    {"step": "0.3/sqrt(t)", "step_y": "1/T", "output": "last", "batch": "full"},
    {"step": 0.2, "output": "average", "batch": 3, "sampling": "shuffle", "regularization": "2/n"},
    {"step": "1/(t+3)", "step_y": 0.3, "batch": 2},
]
ITERATIVE = [name for name in ALGORITHMS if name != "esp"]


def entry(name, **keys):
    return {"name": name} if name == "esp" else {"name": name, "iterations": 9, **keys}


def test_the_reference_has_all_that_the_program_lists():
    sections = re.split(r"^(?=\w)", saddlesweep("list").stdout, flags=re.M)
    listed = {text.split()[0].lower().strip(":"): set(re.findall(r"^  (\w+)", text, re.M))
              for text in sections if text}
    assert listed["problems"] == MODELS.keys()
    assert PROBLEMS.keys() == SLACK.keys() == BINDING.keys()
    assert listed["algorithms"] == ALGORITHMS.keys()


@pytest.mark.heavy
@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_defaults(algorithm, problem):
    """Where those come from pilot runs, tests/e2e/test_defaults.py shows that they learn."""
    has_pilot = problem in WITHOUT_Y | {"groups"} and algorithm != "esp"
    keys = {"step": "1/(beta*sqrt(1 + t/100))", "iterations": 16} if has_pilot else {}
    check(SLACK[problem], {"name": algorithm, **keys}, n=4, replays=1)


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_binding_constraints(algorithm, problem):
    unit = check(BINDING[problem], entry(algorithm, step=0.3, iterations=12), n=12)
    assert algorithm == "esp" or unit["projected_share"] > 0


@pytest.mark.heavy
@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("algorithm", ITERATIVE)
def test_options(algorithm, problem):
    """Each algorithm and each problem meets each set of options."""
    turn = ITERATIVE.index(algorithm) + list(PROBLEMS).index(problem)
    keys = {**SLACK[problem], "warp_y": 0, "warp_x": 0.1} if problem == "warped" else SLACK[problem]
    options = {key: value for key, value in OPTIONS[turn % len(OPTIONS)].items()
               if key != "step_y" or not (problem in WITHOUT_Y or "gdmax" in algorithm)}
    check(keys, entry(algorithm, **options), n=7)


@pytest.mark.parametrize("problem", PROBLEMS)
def test_extragradient_midpoints(problem):
    check(BINDING[problem], entry("eg", step=0.3, output="midpoint", batch=2), n=7)


@pytest.mark.parametrize("keys", [SLACK, BINDING], ids=["slack", "binding"])
@pytest.mark.parametrize("problem", ["quadratic", "logistic", "auc"])
def test_regularized_esp(problem, keys):
    check(keys[problem], {"name": "esp", "regularization": "1/sqrt(n)"}, n=9)


@pytest.mark.parametrize("shift", [0.5, 2.5])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_bilinear_game(algorithm, shift):
    check({**QUADRATIC, "mu": 0, "radius": 2, "shift": shift}, entry(algorithm), n=10)


@pytest.mark.parametrize("mu_y", [-0.3, 0.8])
@pytest.mark.parametrize("algorithm", ["gda", "sgda", "ppm", "eg", "ogda", "agda"])
def test_weakly_convex_game(algorithm, mu_y):
    problem = {**QUADRATIC, "mu_x": -0.5, "mu_y": mu_y, "radius": 1.5, "shift": 1}
    check(problem, entry(algorithm), n=10)


@pytest.mark.parametrize("problem", [{**QUADRATIC, "shift": 1}, AUC], ids=["quadratic", "auc"])
def test_each_cell_of_a_sweep_has_its_own_population_optimum(problem):
    """Cells share what they can, which an axis or a formula in n must prevent."""
    problem, radii, sizes = {**problem, "mu_x": "1/sqrt(n)"}, [0.1, 3], [4, 16]
    file = results({"problem": {**problem, "radius": radii}, "n": sizes, "seeds": [3],
                    "replays": 2, "algorithms": [entry("sgda")]})
    for i, j in np.ndindex(2, 2):
        keys = {**problem, "radius": radii[i]}
        unit = inspect(keys, entry("sgda"), sizes[j])
        expected = recompute(model_of(keys, unit), entry("sgda"), unit)
        expected.update(x=expected["x"][0], y=expected["y"][0])
        assert_agree({name: file[name][0, i, j, 0] for name in expected}, expected, within=2e-9)


def test_the_proximal_step_is_not_a_solve_followed_by_a_projection():
    """With |mean z| = 1.6 that shortcut stalls at lengths (0.8, 1). The saddle is at (1, 1)."""
    problem = {"name": "quadratic", "dim": 1, "mu": 0.5, "radius": 1, "noise": "sign", "shift": 1.6}
    ppm = {"name": "ppm", "step": 1, "iterations": 60, "output": "last"}
    seed = next(seed for seed in range(50)
                if np.isclose(inspect(problem, ppm, 2, seed)["sample"].mean(), 1.6))
    unit = check(problem, ppm, n=2, seed=seed)
    assert (unit["x"][0, 0], unit["y"][0, 0]) == pytest.approx((-1, 1), abs=1e-9)


@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_proximal_step_longer_than_one_over_beta(problem):
    step = 0.9 if problem == "warped" else 20
    keys = {**SLACK[problem], "warp_x": 0.1, "warp_y": 0} if problem == "warped" else SLACK[problem]
    check(keys, entry("ppm", step=step, iterations=3), n=8, replays=1)


@pytest.mark.parametrize("replays", [0, 1, 3, 4, 7, 8, 20])
def test_any_number_of_replays(replays):
    check(SLACK["quadratic"], entry("sgda"), n=3, replays=replays)
    check(LOGISTIC, entry("eg"), n=5, replays=replays)


@pytest.mark.parametrize("n", [2, 200])
@pytest.mark.parametrize("algorithm", ["esp", "sgda", "eg"])
@pytest.mark.parametrize("problem", ["logistic", "auc"])
def test_far_fewer_or_more_draws_than_rows(problem, algorithm, n):
    check(SLACK[problem], entry(algorithm), n=n)


@pytest.mark.parametrize("problem", [
    {"name": "quadratic", "dim": 70, "shift": 1, "radius_x": 1.2},
    {"name": "logistic", "dim": 70, "rows": 40},
    {"name": "auc", "dim": 70, "rows": 40, "mu_x": 0.05, "radius": 0.5},
], ids=lambda problem: problem["name"])
@pytest.mark.parametrize("algorithm", ["sgda", "eg", "agda"])
def test_long_runs_in_many_more_dimensions_than_samples(algorithm, problem):
    """The engine then works in a basis of the sample's span."""
    check(problem, entry(algorithm, step="0.5/sqrt(t)", iterations=150), n=4)


@pytest.mark.parametrize("problem, algorithm, output", [
    (SLACK["quadratic"], "gda", "average"),
    (BINDING["quadratic"], "ogda", "average"),
    (BINDING["quadratic"], "gdmax", "last"),
    (SLACK["warped"], "gda", "last"),
    ({**LOGISTIC, "mu_x": 0.4, "penalty": 1.5}, "eg", "midpoint"),
    ({**AUC, "mu_x": 0.4}, "eg", "average"),
])
def test_stopping_on_convergence_changes_nothing(problem, algorithm, output):
    long_run = entry(algorithm, step=0.15, iterations=3000, output=output)
    check(problem, long_run, n=10, replays=1, within=1e-10)


def write_libsvm(features, labels):
    lines = [f"{label:+d}" + "".join(f" {j + 1}:{row[j]!s}" for j in np.flatnonzero(row))
             for row, label in zip(features, labels)]
    Path("rows.txt").write_text("\n".join(lines) + "\n")
    return "rows.txt"


@pytest.mark.parametrize("scale", ["unit", "none"])
@pytest.mark.parametrize("algorithm", ["esp", "sgda", "eg"])
@pytest.mark.parametrize("problem", [{"name": "logistic"}, {"name": "auc", "mu_x": 0.02}],
                         ids=["logistic", "auc"])
def test_sparse_rows(problem, algorithm, scale):
    random = np.random.default_rng(1)
    features = random.normal(size=(40, 24)) * (random.random((40, 24)) < 0.12)
    features[:-1] += np.eye(24)[np.arange(39) % 24]
    features[-1] = 0
    labels = np.where(random.random(40) < 0.3, 1, -1)
    keys = {**problem, "data": write_libsvm(features, labels), "scale": scale}
    unit = check(keys, entry(algorithm), n=25)
    if scale == "unit":
        features[:-1] /= norm(features[:-1], axis=1, keepdims=True)
    np.testing.assert_allclose(unit["population"], np.c_[features, labels], rtol=1e-14)


def affine_operator(problem, unit):
    model, rows = model_of(problem, unit), unit["sample"]
    offset = model.operator(np.zeros(model.X.size + 1), rows)
    return np.array([model.operator(v, rows) - offset for v in np.eye(len(offset))]).T, offset


def check_least_norm(problem, n, seed=3):
    """On these samples `auc` has a whole line or plane of saddle points."""
    unit = check(problem, ESP, n, seed=seed)
    assert null_space(affine_operator(problem, unit)[0], rcond=1e-12).size > 0


def seed_with(positives, problem, n):
    return next(seed for seed in range(99)
                if (inspect(problem, ESP, n, seed)["sample"][:, -1] > 0).sum() == positives)


def test_least_norm_with_fewer_samples_than_dimensions():
    check_least_norm({"name": "auc", "dim": 12, "rows": 60}, n=6)


def test_least_norm_with_one_class():
    features = np.random.default_rng(2).normal(size=(40, 2))
    problem = {"name": "auc", "data": write_libsvm(features, [1] * 4 + [-1] * 36),
               "scale": "unit"}
    check_least_norm(problem, 6, seed_with(0, problem, 6))


def test_least_norm_with_a_constant_feature():
    """Unless the sample has the population's share of positives, that feature takes over."""
    features = np.c_[np.random.default_rng(3).normal(size=(40, 2)), np.ones(40)]
    problem = {"name": "auc", "data": write_libsvm(features, [1, -1] * 20), "scale": "none"}
    check_least_norm(problem, 16, seed_with(8, problem, 16))
    assert check(problem, ESP, 16, seed=seed_with(6, problem, 16))["auc"] == pytest.approx(0.5)


def test_least_norm_where_the_ball_cuts_the_plane_of_saddle_points():
    """Weighting w more than a and b gives the answer for some radius, which is then asked for."""
    problem = {"name": "auc", "dim": 12, "rows": 60}
    matrix, offset = affine_operator(problem, inspect(problem, ESP, 6))
    stretch = np.r_[np.ones(12), 3, 3, 1]
    expected = -stretch * (np.linalg.pinv(matrix * stretch, rcond=1e-12) @ offset)
    assert norm(expected + np.linalg.pinv(matrix, rcond=1e-12) @ offset) > 1e-5
    unit = inspect({**problem, "radius": norm(expected[:12])}, ESP, 6)
    np.testing.assert_allclose(np.r_[unit["x"][0], unit["y"][0]], expected, atol=1e-9)
