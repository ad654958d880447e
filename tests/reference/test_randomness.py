"""What the random draws depend on, and their distributions.

The draws are fixed by the seeds, so each test of a distribution always gives the same p-value.
"""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from .compare import DRAWS, cpu_paths, inspect, results

SIGNIFICANT = 1e-4
ESP = {"name": "esp"}
PROBLEMS = [
    {"name": "quadratic", "dim": 40, "radius": 1},
    {"name": "warped"},
    {"name": "logistic", "dim": 4, "rows": 50},
    {"name": "auc", "dim": 4, "rows": 50},
]
ALGORITHMS = [
    "esp",
    {"name": "sgda", "iterations": 700},
    {"name": "eg", "iterations": 5000},
    {"name": "ppm", "iterations": 10, "batch": 2, "sampling": "shuffle"},
    {"name": "gdmax", "iterations": 10},
]
REPEATABLE = ["x", "y", "gradients", "projected_share", "plain_error", "primal_error",
              "excess_primal_risk", "strong_error", "argument_stability", "uniform_stability"]


def assert_even(draws, choices):
    assert draws.min() >= 0 and draws.max() < choices
    assert stats.chisquare(np.bincount(draws, minlength=choices)).pvalue > SIGNIFICANT


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem["name"])
def test_a_unit_has_the_same_bits_whatever_else_is_run(problem):
    for path in cpu_paths():
        def run(**keys):
            sweep = {"problem": problem, "n": 6, "algorithms": ALGORITHMS, **keys}
            return results(sweep, env={"SADDLESWEEP_CPU": path})

        alone = run(seeds=[5], replays=1)
        for among in run(seeds=11, replays=1, trace=6), run(seeds=7, replays=9):
            for name in REPEATABLE:
                mine = alone[name][:, 0, 0].reshape(len(ALGORITHMS), -1)
                theirs = among[name][:, 0, 5].reshape(len(ALGORITHMS), -1)[:, :mine.shape[1]]
                np.testing.assert_array_equal(mine, theirs, f"{name} on {path}")


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem["name"])
def test_draws_depend_on_neither_the_algorithm_nor_the_objective(problem):
    changed = {**problem, "mu" if problem["name"] == "warped" else "mu_x": 0.3}
    first = inspect(problem, {"name": "sgda", "iterations": 40}, n=9)
    for other in (inspect(changed, {"name": "agda", "iterations": 20}, n=9),
                  inspect(problem, {"name": "eg", "batch": 4, "iterations": 5}, n=9)):
        for name in DRAWS & first.keys():
            np.testing.assert_array_equal(other[name], first[name], name)
    np.testing.assert_array_equal(inspect(problem, ESP, n=9)["sample"], first["sample"])


def test_gaussian_samples_are_independent_across_rows_seeds_and_n():
    problem = {"name": "quadratic", "dim": 4, "shift": 3}
    units = [inspect(problem, ESP, n, seed, replays=500)
             for n, seed in [(5000, 0), (5000, 1), (5001, 0)]]
    noise = np.hstack([unit["sample"][:5000] for unit in units]) - 1.5
    assert stats.kstest(noise.ravel(), "norm").pvalue > SIGNIFICANT
    assert stats.kstest(units[0]["replacement"].ravel() - 1.5, "norm").pvalue > SIGNIFICANT
    assert not np.isin(units[0]["replacement"], units[0]["sample"]).any()
    columns = np.hstack([noise[1:], noise[:-1]])
    assert abs(np.corrcoef(columns.T) - np.eye(24)).max() < 5 / np.sqrt(5000)


@pytest.mark.parametrize("problem, mean, size", [
    ({"name": "quadratic", "dim": 4, "shift": 3, "noise": "sign"}, 1.5, 0.5),
    ({"name": "warped", "dim": 4, "shift": 0.25}, 0.25, 1),
])
def test_sign_noise(problem, mean, size):
    noise = inspect(problem, ESP, n=4000)["sample"] - mean
    assert (abs(noise) == size).all()
    assert_even((noise > 0) @ 2 ** np.arange(4), 16)


def test_rows_replays_and_batches_are_drawn_uniformly():
    problem = {"name": "logistic", "dim": 2, "rows": 13}
    unit = inspect(problem, {"name": "sgda", "iterations": 4000}, n=7, replays=500)
    number = {row.tobytes(): i for i, row in enumerate(unit["population"])}
    assert_even(np.array([number[row.tobytes()] for row in unit["replacement"]]), 13)
    assert_even(unit["replaced"], 7)
    assert_even(unit["indices"].reshape(-1, 2) @ [1, 7], 49)
    assert_even(np.array([number[row.tobytes()] for row in inspect(problem, ESP, 3000)["sample"]]),
                13)


def test_each_shuffled_pass_is_a_uniform_permutation():
    entry = {"name": "sgda", "iterations": 4000, "batch": 3, "sampling": "shuffle"}
    passes = inspect({"name": "quadratic", "dim": 1}, entry, n=4)["indices"].reshape(-1, 4)
    assert (np.sort(passes) == np.arange(4)).all()
    assert_even(np.unique(passes, axis=0, return_inverse=True)[1].ravel(), 24)
    assert_even(passes[::2, 0] * 4 + passes[1::2, 0], 16)


def test_the_synthetic_population():
    rows = inspect({"name": "logistic"}, ESP, n=2, replays=0)["population"]
    assert rows.shape == (4096, 21)
    np.testing.assert_allclose(np.linalg.norm(rows[:, :-1], axis=1), 1, rtol=1e-14)
    assert stats.kstest((rows[:, 7] + 1) / 2, stats.beta(9.5, 9.5).cdf).pvalue > SIGNIFICANT
    chance = expit(2 * np.sqrt(20) * rows[:, 0])
    surprise = (rows[:, -1] > 0) - chance
    for weight in np.ones(4096), rows[:, 0]:
        assert abs(weight @ surprise) < 4 * np.sqrt(weight**2 @ (chance * (1 - chance)))


@pytest.mark.parametrize("problem", [{"name": "quadratic"}, {"name": "logistic", "rows": 100}],
                         ids=lambda problem: problem["name"])
def test_neighbouring_seeds_and_sizes_are_uncorrelated(problem):
    file = results({"problem": {**problem, "dim": 1}, "n": [8, 9, 16], "seeds": 10000, "replays": 0,
                    "algorithms": [{"name": "sgda", "iterations": 5}],
                    "measures": ["empirical_risk"]})
    lagged = np.vstack([np.roll(file["x"][0, :, :, 0], lag, axis=1) for lag in (0, 1, 2, 8, 256)])
    assert abs(np.corrcoef(lagged) - np.eye(15)).max() < 4.5 / np.sqrt(10000)
