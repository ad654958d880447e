"""ESP of typed problems at hundreds of coordinates, and of losses that mislead a solver."""

from pathlib import Path

import numpy as np
import pytest
from harness import public_data, saddlesweep, write_sweep
from numpy.linalg import norm
from scipy.linalg import null_space
from scipy.optimize import linprog, minimize_scalar

from .compare import inspect, results, samples_of

ESP = {"name": "esp"}
DIM = 123

# One text, so that it is compiled once.
REGRESSION = """
min w[dim] in ball(radius), b
miss = w's + b - target
f = (square*(abs(miss) + eps*|w|)^2 + pinball*max(tau*miss, (tau - 1)*miss)
     + hinge*relu(1 - sign(target)*(w's + b)) + lasso*norm(w, 1))
"""
NOTHING = {"square": 0, "eps": 0, "pinball": 0, "tau": 0.5, "hinge": 0, "lasso": 0, "radius": 1e6}


def regression(features, size=1.0, **keys):
    random = np.random.default_rng(1)
    target = size * (features[:, :6] @ [2, -1, 1, -2, 1, -1] + random.standard_t(3, len(features)))
    np.savetxt("rows.csv", np.c_[features, target], delimiter=",")
    unit = inspect({"define": REGRESSION, "data": "rows.csv", "scale": "none", **NOTHING, **keys},
                   ESP, 200, replays=1)
    assert unit["flags"] == 0 and unit["is_estimate"] == 1
    return unit, unit["sample"][:, :-1], unit["sample"][:, -1]


def gaussian():
    return np.random.default_rng(0).normal(size=(400, DIM))


def one_hot():
    """Its columns depend on each other, and many rows share a kink."""
    random = np.random.default_rng(0)
    return np.hstack([np.eye(k)[random.integers(k, size=400)] for k in (2, 3, 5, 13, 20, 30, 50)])


def linear_program(design, target, over, under, lasso):
    """The least mean of over (miss)+ + under (-miss)+, plus the lasso on all but the intercept."""
    n, size = design.shape
    penalty = np.r_[np.full(size - 1, lasso), 0]
    found = linprog(np.r_[penalty, penalty, np.full(n, over / n), np.full(n, under / n)],
                    A_eq=np.c_[design, -design, -np.eye(n), np.eye(n)], b_eq=target)
    return found.x[:size] - found.x[size:2 * size], found.fun


@pytest.mark.parametrize("size", [1, 1e5])
@pytest.mark.parametrize("tau, lasso", [(0.5, 0), (0.8, 0.01)])
def test_the_pinball_loss_is_a_linear_program(tau, lasso, size):
    unit, _, _ = regression(gaussian(), size, pinball=1, tau=tau, lasso=lasso)
    for x, rows in zip(unit["x"], samples_of(unit)):
        right, _ = linear_program(np.c_[rows[:, :-1], np.ones(200)], rows[:, -1] / size, tau,
                                  1 - tau, lasso)
        assert norm(x / size - right) < 1e-8
        assert np.array_equal(x == 0, right == 0) or size > 1


@pytest.mark.parametrize("loss", ["pinball", "hinge"])
def test_of_many_solutions_it_takes_the_least_norm(loss):
    unit, features, target = regression(one_hot(), **{loss: 1})
    design, x = np.c_[features, np.ones(200)], unit["x"][0]
    _, least = (linear_program(design, target, 0.5, 0.5, 0) if loss == "pinball" else
                linear_program(np.sign(target)[:, None] * design, np.ones(200), 0, 1, 0))
    assert unit["empirical_risk"] == pytest.approx(least, abs=1e-8)
    assert norm(x @ null_space(design)) <= unit["output_tolerance"] + 1e-12 < 1e-5


@pytest.mark.parametrize("radius", [1e6, 2])
def test_the_lasso_meets_its_conditions(radius):
    unit, features, target = regression(gaussian(), square=1, lasso=0.2, radius=radius)
    w, miss = unit["x"][0, :-1], np.c_[features, np.ones(200)] @ unit["x"][0] - target
    slope, kept = miss @ features / 100, w != 0
    force = slope[kept] + 0.2 * np.sign(w[kept])
    multiplier = -force @ w[kept] / (w @ w)
    assert 5 < kept.sum() < 100 and abs(slope[~kept]).max() < 0.2 and abs(miss.mean()) < 1e-9
    assert norm(force + multiplier * w[kept]) < 1e-8
    assert abs(multiplier) < 1e-9 if radius > 2 else multiplier > 0 and abs(norm(w) - 2) < 1e-10


def test_adversarial_regression_meets_its_conditions():
    """Rows that are fitted exactly may take any slope from -1 to 1."""
    unit, features, target = regression(gaussian(), square=1, eps=0.1)
    x = unit["x"][0]
    design, counts = np.unique(np.c_[features, np.ones(200), target], axis=0, return_counts=True)
    design, miss = design[:, :-1], design[:, :-1] @ x - design[:, -1]
    weight, fitted = counts * (abs(miss) + 0.1 * norm(x[:-1])), abs(miss) < 1e-9
    rest = ((weight * np.sign(miss))[~fitted] @ design[~fitted]
            + 0.1 * weight.sum() * np.r_[x[:-1], 0] / norm(x[:-1]))
    slopes = np.linalg.lstsq(design[fitted].T * weight[fitted], -rest, rcond=None)[0]
    assert fitted.sum() > 10 and abs(slopes).max() <= 1
    assert norm(rest + (slopes * weight[fitted]) @ design[fitted]) < 1e-7


def test_ridgeless_regression_has_the_least_norm_on_both_sides_of_the_peak():
    problem = {"define": """
        draw s = normal(dim)/sqrt(range(dim))
        draw target = s[1] + normal()
        min w[dim]
        f = (w's - target)^2""", "dim": 60, "rows": 2000, "replace": False}
    for n in 20, 59, 60, 61, 200:
        unit = inspect(problem, ESP, n, replays=0)
        right = np.linalg.lstsq(unit["sample"][:, :-1], unit["sample"][:, -1], rcond=None)[0]
        assert norm(unit["x"][0] - right) < 1e-9 * norm(right) and unit["flags"] == 0


def test_a_matrix_game_on_simplices():
    problem = {"define": """
        draw A = normal(40, 40)
        min x[40] in simplex
        max y[40] in simplex
        f = x'(A@y)""", "rows": 8}
    unit = inspect(problem, ESP, 5, replays=0)
    payoff, x, y = unit["sample"].mean(0).reshape(40, 40), unit["x"][0], unit["y"][0]
    assert (x @ payoff).max() - (payoff @ y).min() < 1e-10 and unit["flags"] == 0


def test_the_published_minimum_on_yacht():
    """Mehta et al.'s chi-square DRO, in its dual form."""
    problem = {"define": """
        min w[dim]
        auxiliary eta in box(-10, 10)
        f = eta - 1/2 + huber(relu((w's - target)^2/2 - eta + 1), 2) + |w|^2/488""",
               "data": str(public_data("yacht-standardized.csv")), "scale": "none",
               "replace": False}
    unit = inspect(problem, ESP, 244, replays=0)
    assert unit["primal_empirical_risk"] == pytest.approx(0.194196353, abs=1e-9)


AWKWARD = str(Path(__file__).with_name("awkward.c"))
Z = np.array([0.31, 0.72, -0.13, 0.54])


def awkward(**keys):
    np.savetxt("z.csv", Z)
    return {"problem": {"plugin": AWKWARD, "data": "z.csv", **keys},
            "n": 5, "seeds": 20, "replays": 0, "algorithms": ["esp"]}


def test_a_solution_at_a_kink_at_the_origin():
    file = results(awkward(loss="kink"))
    assert (file["x"] == 0).all() and (file["risk"] == 0).all()


def test_the_bound_on_a_flat_loss_is_true_and_is_marked_as_an_estimate():
    file = results(awkward(loss="flat", power=[4, 6, 8]))
    assert (abs(file["x"][..., 0] - 1) <= file["output_tolerance"]).all()
    assert (file["output_tolerance"] < 1e-6).all() and file["is_estimate"].all()


def test_the_worst_case_of_an_exponential_withholds_nothing():
    def risk(w):
        return np.exp(8 * (w - Z)).mean() - w

    file = results(awkward(loss="exponential"))
    w = file["x"].ravel()
    least = minimize_scalar(risk, bounds=(-1, 1), method="bounded", options={"xatol": 1e-10}).fun
    assert not (file["flags"].astype(int) & 7).any()
    np.testing.assert_allclose(file["excess_primal_risk"].ravel(), [risk(v) - least for v in w],
                               atol=1e-10)
    np.testing.assert_allclose(file["product"].ravel(), w * Z.mean(), atol=1e-14)


def test_a_measure_by_row_is_taken_on_the_sample_and_on_the_unseen_rows():
    unit = inspect(awkward(loss="exponential")["problem"], ESP, 3, replays=0)
    w, sample = unit["x"].item(), unit["sample"].ravel()
    assert unit["empirical_product"] == pytest.approx(w * sample.mean(), abs=1e-14)
    assert unit["unseen_product"] == pytest.approx(w * np.setdiff1d(Z, sample).mean(), abs=1e-14)


def test_check_accepts_a_gradient_that_is_lost_in_the_rounding_of_the_value():
    saddlesweep("check", write_sweep(awkward(loss="saturated")))
