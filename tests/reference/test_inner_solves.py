"""The general solvers where a small gradient proves little: at kinks, on nearly flat losses, among
many solutions, and without convexity."""

from pathlib import Path

import numpy as np
import pytest
from harness import saddlesweep, write_sweep
from numpy.linalg import norm
from scipy.optimize import brentq, linprog, minimize, minimize_scalar
from scipy.special import logsumexp

from .compare import inspect, model_of, read, results, samples_of
from .solvers import Ball, Box, Simplex

HINGE_GAME = str(Path(__file__).with_name("hinge_game.c"))
hidden_or_shown = pytest.mark.parametrize("shown", [0, 1], ids=["hidden", "shown"])
STABILITIES = ["argument_stability", "euclidean_stability", "uniform_stability"]


class HingeGame:
    """hinge_game.c as a quadratic program, with a slack for each row's hinge."""

    def __init__(self, dim, mu, shown=0, coupling=0.1, lasso=0.02):
        self.Y = Ball(dim, np.inf)
        self.dim, self.mu, self.coupling, self.lasso = dim, mu, coupling, lasso
        rng = np.random.default_rng(0)
        features = rng.standard_normal((40, dim))
        labels = np.sign(features[:, 0] + 0.3 * rng.standard_normal(40))
        np.savetxt("rows.csv", np.column_stack((features, labels)), delimiter=",")
        self.keys = {"plugin": HINGE_GAME, "data": "rows.csv", "scale": "none", "mu": mu,
                     "shows_kinks": shown}

    def f(self, x, y, rows):
        hinge = np.maximum(1 - rows[:, -1] * (rows[:, :-1] @ x), 0).mean()
        return (hinge + self.mu / 2 * (x @ x - y @ y) + self.coupling * x @ y
                - self.lasso * norm(y, 1))

    def best_y(self, x, pull=0, centre=0):
        force = self.coupling * x + pull * centre
        if not isinstance(self.Y, Simplex):  # where |y|_1 is constant
            force = np.sign(force) * np.maximum(abs(force) - self.lasso, 0)
        return self.Y.project(force / (self.mu + pull))

    def least(self, rows, smooth):
        """The x that minimizes the mean hinge plus `smooth`, which returns its gradient too."""
        count, dim = len(rows), self.dim
        margins = np.hstack((rows[:, :-1] * rows[:, -1:], np.eye(count)))

        def objective(v):
            value, gradient = smooth(v[:dim])
            return value + v[dim:].mean(), np.append(gradient, np.full(count, 1 / count))

        return minimize(
            objective, np.append(np.zeros(dim), np.ones(count)), jac=True, method="SLSQP",
            bounds=[(None, None)] * dim + [(0, None)] * count,
            constraints={"type": "ineq", "fun": lambda v: margins @ v - 1,
                         "jac": lambda v: margins},
            options={"ftol": 1e-16, "maxiter": 500}).x[:dim]

    def best_x(self, y, rows):
        force = self.coupling * y
        return self.least(rows, lambda x: (self.mu / 2 * x @ x + force @ x, self.mu * x + force))

    def saddle(self, rows, pull=0, x0=0, y0=0):
        """With a pull, the implicit step from (x0, y0)."""
        def smooth(x):
            y = self.best_y(x, pull, y0)
            return ((self.mu + pull) / 2 * (x @ x - y @ y) + pull * np.sum(y0 * y - x0 * x)
                    + self.coupling * x @ y - self.lasso * norm(y, 1),
                    (self.mu + pull) * x - pull * x0 + self.coupling * y)

        x = self.least(rows, smooth)
        return x, self.best_y(x, pull, y0)

    def gap(self, x, y, rows):
        return self.f(x, self.best_y(x), rows) - self.f(self.best_x(y, rows), y, rows)


def assert_outputs(unit, expected):
    """The bound that the unit states is small, and true as far as SciPy can tell."""
    assert unit["flags"] == 0 and unit["output_tolerance"] < 3e-7
    for x, y, (right_x, right_y) in zip(unit["x"], unit["y"], expected, strict=True):
        assert norm(x - right_x) + norm(y - right_y) < 1e-6


@hidden_or_shown
def test_esp_and_its_measures_at_kinks(shown):
    game = HingeGame(10, 0.05, shown)
    unit = inspect(game.keys, {"name": "esp"}, n=25, replays=4)
    assert_outputs(unit, map(game.saddle, samples_of(unit)))
    x, y, rows, sample = unit["x"][0], unit["y"][0], unit["population"], unit["sample"]
    on_kink = abs(sample[:, -1] * (sample[:, :-1] @ x) - 1) < 1e-7
    assert unit["is_estimate"] == shown
    assert on_kink.sum() >= 3 and (abs(y) < 1e-9).any()
    assert unit["strong_risk"] == pytest.approx(game.gap(x, y, rows), abs=1e-6)
    assert unit["excess_primal_risk"] == pytest.approx(
        game.f(x, game.best_y(x), rows) - game.f(*game.saddle(rows), rows), abs=1e-6)


@pytest.mark.parametrize("name, feasible", [("all", Ball(5, np.inf)), ("ball", Ball(5, 0.2)),
                                            ("box", Box(5, 0.2)), ("simplex", Simplex(5))])
@hidden_or_shown
def test_kinks_on_every_kind_of_set(name, feasible, shown):
    game = HingeGame(5, 0.02, shown)
    game.Y = feasible
    unit = inspect({**game.keys, "y_set": name, "y_radius": 0.2}, {"name": "esp"}, n=20)
    assert_outputs(unit, map(game.saddle, samples_of(unit)))


@hidden_or_shown
def test_implicit_steps_at_kinks(shown):
    def run(rows):
        x = y = np.zeros(game.dim)
        for _ in range(4):
            x, y = game.saddle(rows, 1 / 2, x, y)
        return x, y

    game = HingeGame(5, 0.1, shown)
    unit = inspect(game.keys, {"name": "ppm", "step": 2, "iterations": 4, "output": "last"}, n=20)
    assert_outputs(unit, map(run, samples_of(unit)))


def test_best_responses_at_kinks():
    game = HingeGame(dim=5, mu=0.1)
    unit = inspect(game.keys, {"name": "gdmax", "step": 0.3, "iterations": 5, "output": "last"}, 20)
    assert_outputs(unit, [(x, game.best_y(x)) for x in unit["x"]])


@hidden_or_shown
def test_a_cell_with_kinks_has_every_measure(shown):
    file = results({"problem": HingeGame(4, 0.1, shown).keys, "n": 20, "seeds": 6,
                    "algorithms": ["esp", {"name": "sgda", "step": 0.1, "iterations": 50}]})
    assert not file["flags"].any()
    for name in ["weak_risk", "weak_empirical_risk", "strong_error", *STABILITIES]:
        assert np.isfinite(file[name]).all(), name


@hidden_or_shown
def test_kinks_do_not_let_one_seed_change_another(shown):
    sweep = {"problem": HingeGame(4, 0.1, shown).keys, "n": 20, "algorithms": ["esp"]}
    alone = results({**sweep, "seeds": [2], "replays": 1})
    together = results({**sweep, "seeds": 4, "replays": 2})
    for name in ["x", "y", "strong_risk", "excess_primal_error", "output_tolerance"]:
        assert np.array_equal(alone[name][0, 0, 0], together[name][0, 0, 2]), name


def test_values_at_kinks_without_a_modulus():
    """The sup over y is linear in y but for the lasso, so it lies on the sphere."""
    game = HingeGame(dim=3, mu=0)
    unit = inspect({**game.keys, "radius": 50}, {"name": "gda", "step": 0.3, "iterations": 9}, 20)
    x, y, rows = unit["x"][0], unit["y"][0], unit["population"]
    sup = game.f(x, 0 * y, rows) + 50 * norm(np.maximum(0.1 * abs(x) - game.lasso, 0))
    best_x = game.best_x(y, rows)
    assert norm(best_x) < 50
    assert unit["strong_risk"] == pytest.approx(sup - game.f(best_x, y, rows), abs=1e-6)


@pytest.mark.heavy
def test_hidden_kinks_among_too_many_coordinates_leave_numbers_absent():
    game = HingeGame(dim=170, mu=0.05)
    file = results({"problem": game.keys, "n": 25, "seeds": 1, "replays": 1,
                    "measures": ["risk", *STABILITIES],
                    "algorithms": ["esp", {"name": "sgda", "step": 0.1, "iterations": 50}],
                    "replays": 1})
    for name in ["risk", *STABILITIES]:
        assert np.isnan(file[name][0]).all() and np.isfinite(file[name][1]).all(), name


def test_at_a_hidden_kink_shrinking_ridges_lead_to_the_least_norm():
    """The hinge alone is a linear program. Twin columns may share their weight in any way."""
    keys = {**HingeGame(dim=2, mu=0).keys, "coupling": 0}
    np.savetxt("rows.csv", np.loadtxt("rows.csv", delimiter=",")[:, [0, 0, 1, 2]], delimiter=",")
    unit = inspect(keys, {"name": "esp"}, n=20, replays=0)
    margins = unit["sample"][:, 1:3] * unit["sample"][:, 3:]
    w = linprog(np.r_[0, 0, np.ones(20)], A_ub=-np.c_[margins, np.eye(20)], b_ub=-np.ones(20),
                bounds=[(None, None)] * 2 + [(0, None)] * 20).x
    error = norm(unit["x"][0] - [w[0] / 2, w[0] / 2, w[1]])
    assert error <= 1e-4 and error <= unit["output_tolerance"] < np.inf


def saddle_of_one_row(a):
    """Of least norm, at mu = 0. Where no |x_j| is above lasso/coupling, y = 0 is best."""
    cap, size = 0.2, abs(a)
    if cap * size.sum() < 1:  # y is then pulled out to its sphere, if |a| > 1
        return np.sign(a) * cap + (1 - cap * size.sum()) * a / (a @ a), 10 * a / norm(a)
    level = brentq(lambda level: size @ np.minimum(level * size, cap) - 1, 0, 1e6, xtol=1e-15)
    return np.sign(a) * np.minimum(level * size, cap), 0 * a


@pytest.mark.parametrize("seed, is_unique", [(8, True), (3, False)])
def test_a_game_with_kinks_and_no_modulus_has_the_least_norm_and_a_true_bound(seed, is_unique):
    unit = inspect(HingeGame(5, 0, shown=1).keys, {"name": "esp"}, n=1, seed=seed, replays=0)
    x, y = saddle_of_one_row(unit["sample"][0, :-1] * unit["sample"][0, -1])
    assert y.any() == is_unique
    assert norm(np.r_[unit["x"][0] - x, unit["y"][0] - y]) <= unit["output_tolerance"] < 1e-4


def test_a_nearly_flat_loss_is_followed_to_the_boundary():
    """The gradient there is below 1e-20. The solution is on a circle in the two rows' plane."""
    problem = {"name": "logistic", "mu_x": 0, "radius_x": 100, "penalty": 2600}
    unit = inspect(problem, {"name": "esp"}, n=2, seed=0)
    for x, sample in zip(unit["x"], samples_of(unit)):
        signed = sample[:, :-1] * sample[:, -1:]
        along, across = (v / norm(v) for v in (signed[0] + signed[1], signed[0] - signed[1]))
        angle = minimize_scalar(
            lambda a: logsumexp(-100 * signed @ (np.cos(a) * along + np.sin(a) * across)),
            bounds=(-1, 1), method="bounded", options={"xatol": 1e-12}).x
        assert norm(x - 100 * (np.cos(angle) * along + np.sin(angle) * across)) < 1e-5
    assert unit["flags"] == 0 and unit["plain_error"] == pytest.approx(8.10, abs=0.005)


@pytest.mark.parametrize("radius", [500, 1e4])
def test_a_loss_too_flat_for_doubles_leaves_the_point_absent(radius):
    problem = {"name": "logistic", "mu_x": 0, "radius_x": radius, "penalty": 0.26 * radius**2}
    unit = inspect(problem, {"name": "esp"}, n=2, seed=0)
    assert np.isnan(unit["plain_error"]) and np.isnan(unit["argument_stability"]).all()


@pytest.mark.parametrize("dim", [40, 500])
def test_auc_takes_the_least_norm_on_wide_rows(dim):
    """A sample this small can give each class one score. Then y = -1 is the best response if the
    scores' difference is right, and the solutions are those of a linear system."""
    problem = {"name": "auc", "dim": dim, "rows": 200, "radius": 1000}
    unit = inspect(problem, {"name": "esp"}, n=15)
    share = (unit["population"][:, -1] > 0).mean()
    for x, sample in zip(unit["x"], samples_of(unit)):
        positive = sample[:, -1] > 0
        scores = np.column_stack((sample[:, :-1], -1.0 * positive, -1.0 * ~positive))
        response = np.append(np.zeros(dim), [positive.mean() / share,
                                             -(~positive).mean() / (1 - share)])
        system, right = np.vstack((scores, response)), np.append(np.zeros(15), 1)
        assert norm(x - np.linalg.lstsq(system, right, rcond=None)[0]) < 1e-9
    assert unit["flags"] == 0


def test_a_local_gap_is_at_least_what_gradient_steps_open():
    problem = {"name": "gan", "hidden": 2, "rows": 40}
    sweep = {"problem": problem, "n": 20, "seeds": 1, "measures": ["strong_risk"],
             "algorithms": [{"name": "sgda", "step": 0.02, "iterations": 500, "output": "last"}]}
    saddlesweep("inspect", write_sweep(sweep), "--algorithm", "sgda", "--n", 20, "--seed", 0,
                "-o", "unit.h5")
    unit = read("unit.h5")
    model, rows, x, y = model_of(problem, unit), unit["population"], unit["x"][0], unit["y"][0]
    lower, higher = x, y
    for _ in range(100):
        lower = model.X.project(lower - 0.2 * model.gradient(lower, y, rows)[0])
        higher = model.Y.project(higher + 0.2 * model.gradient(x, higher, rows)[1])
    opened = model.f(x, higher, rows).mean() - model.f(lower, y, rows).mean()
    assert unit["strong_risk"] >= opened > 0
