"""Whole sweeps against exact laws, known rates and published figures."""

import numpy as np
import pytest
from harness import JOBS, public_data, records, run_sweep, saddlesweep
from sklearn.datasets import dump_svmlight_file, load_breast_cancer

from .compare import inspect, read, results

pytestmark = pytest.mark.heavy

SIGNS = {"name": "quadratic", "dim": 5, "radius": 2, "noise": "sign"}
SIZES = [64, 256, 1024, 4096]


def run_job(name, *settings):
    options = [word for setting in settings for word in ("--set", setting)]
    saddlesweep("run", JOBS / name, "-o", "job.h5", "--quiet", *options)
    return read("job.h5")


def exponent(sizes, values):
    """Of the mean size of `values`, whose last two axes are n and seed."""
    return -np.polyfit(np.log(sizes), np.log(abs(values).mean(-1)).T, 1)[0]


def standard_error(values):
    return values.std(-1, ddof=1) / np.sqrt(values.shape[-1])


def test_the_error_on_the_papers_problem_is_25_over_n():
    sizes = np.array([40, 80, 160])
    job = run_job("paper.yaml", "n=[40,80,160]", "seeds=32", "replays=0", "measures=[plain_error]",
                  "algorithms.sgda.max_n=40")
    scaled = abs(job["plain_error"]) * sizes[:, None]
    ran = job["status"][..., 0] == 1
    assert ran.shape == (6, 3) and ran.sum() == 16
    assert (abs(scaled.mean(-1) - 25)[ran] < 3 * standard_error(scaled)[ran]).all()
    # All six see the same samples, which makes this comparison far sharper.
    assert abs(scaled / scaled[0] - 1)[ran].max() < 0.01


def mean_remainder(name, output, mu, step, T):
    """With x + iy as one complex number and lam = mu + i, an iterate is -(1 - p) mean(z)/lam."""
    lam = mu + 1j
    if name == "gda":  # with step 1/(mu (t + step))
        last = np.prod(1 - lam / (mu * (np.arange(1, T + 1) + step)))
        return last if output == "last" else 1j * mu * ((T + step) * last - step) / T
    a = step * lam
    if name == "ogda":
        p = [1, 1]
        for _ in range(T):
            p.append((1 - 2 * a) * p[-1] + a * p[-2])
        return np.mean(p[2:])
    c = 1 / (1 + a) if name == "ppm" else 1 - a + a * a
    return (1 - a if output == "midpoint" else c) * (1 - c**T) / ((1 - c) * T)


@pytest.mark.parametrize("n", [7, 40, 300])
@pytest.mark.parametrize("name, output, mu, step", [
    ("gda", "average", 1, 0),
    ("gda", "last", 0.3, 12),
    ("ppm", "average", 1, 0.003),
    ("eg", "average", 1, 0.003),
    ("eg", "midpoint", 0.1, 0.2),
    ("ogda", "average", 1, 0.003),
])
def test_single_units_follow_the_exact_law(name, output, mu, step, n):
    schedule = f"1/(mu*(t+{step}))" if name == "gda" else step
    unit = inspect({"name": "quadratic", "mu": mu},
                   {"name": name, "step": schedule, "output": output}, n)
    factor = -(1 - mean_remainder(name, output, mu, step, n * n)) / (mu + 1j)
    mean = unit["sample"].mean(0)
    moved = np.linalg.norm(unit["sample"][unit["replaced"]] - unit["replacement"], axis=1) / n
    np.testing.assert_allclose(unit["x"][0] + 1j * unit["y"][0], factor * mean, rtol=1e-10)
    np.testing.assert_allclose(unit["plain_error"], -factor.real * mean @ mean, rtol=1e-10)
    np.testing.assert_allclose(unit["argument_stability"],
                               (abs(factor.real) + abs(factor.imag)) * moved, rtol=1e-10)


def test_sgda_follows_its_exact_law():
    """Over n^4 steps of 1/t, draw t has the weight -h_t/T (1 + c_{t+1} + c_{t+1} c_{t+2} + ...)."""
    unit = inspect({"name": "quadratic"}, {"name": "sgda", "step": "1/t"}, n=20)
    T, weights, echo = 20**4, np.zeros(20, complex), 0
    assert len(unit["indices"]) == T
    for t, row in zip(range(T, 0, -1), unit["indices"][::-1]):
        weights[row] -= echo / (t * T)
        echo = 1 + (1 - (1 + 1j) / t) * echo
    np.testing.assert_allclose(unit["x"][0] + 1j * unit["y"][0], weights @ unit["sample"],
                               rtol=1e-10)


def test_noise_at_the_saddle_slows_the_plain_error_but_not_the_strong_risk():
    file = results({"problem": {**SIGNS, "shift": [0, 1]}, "n": SIZES, "seeds": 600, "replays": 0,
                    "algorithms": ["esp"],
                    "measures": ["plain_error", "strong_risk", "excess_primal_risk"]})
    assert exponent(SIZES, file["plain_error"][0]) == pytest.approx([1, 0.5], abs=0.04)
    for name in "strong_risk", "excess_primal_risk":
        assert exponent(SIZES, file[name][0]) == pytest.approx([1, 1], abs=0.04)


def test_the_bilinear_game_has_exponent_one_half():
    algorithms = ["esp", {"name": "esp", "label": "r-esp", "regularization": "1/sqrt(n)"},
                  {"name": "ppm", "step": 0.5, "iterations": "10*sqrt(n)"},
                  {"name": "sgda", "step": "1/sqrt(n)", "iterations": "n"}]
    file = results({"problem": {**SIGNS, "mu": 0, "shift": 0.5}, "n": SIZES, "seeds": 200,
                    "replays": 0, "algorithms": algorithms, "measures": ["strong_risk"]})
    assert exponent(SIZES, file["strong_risk"]) == pytest.approx([0.5] * 4, abs=0.04)


def test_agda_converges_as_one_over_its_iterations():
    agda = {"name": "agda", "step": "1/(t+4)", "iterations": ["n^(2/3)", "n"]}
    file = results({"problem": {"name": "warped"}, "n": SIZES, "seeds": 300, "replays": 0,
                    "algorithms": [agda], "measures": ["excess_primal_risk"]})
    assert exponent(SIZES, file["excess_primal_risk"]) == pytest.approx([2 / 3, 1], abs=0.05)


def test_weak_convexity_makes_the_error_grow_with_training():
    job = run_job("wc-wc.yaml", "n=10", "seeds=2000", "replays=0")
    growth = np.cumprod(1 + 0.5 / np.arange(1, 1601))[[24, 99, 399, 1599]]
    exact = np.tile((growth - 1) / (0.5 * 10), 2)
    for errors in job["plain_error"][:, 0], job["primal_error"][:, 0]:
        assert (abs(errors.mean(-1) - exact) < 3 * standard_error(errors)).all()
        np.testing.assert_allclose(errors[:4], np.outer(exact[:4] / exact[0], errors[0]),
                                   atol=1e-8)


def test_the_strong_risk_on_real_data_falls_as_one_over_n():
    dump_svmlight_file(*load_breast_cancer(return_X_y=True), "rows")
    problem = {"name": "logistic", "data": "rows", "mu_x": 0.1}
    out = run_sweep({"problem": problem, "n": {"from": 64, "to": 4096, "points": 7}, "seeds": 100,
                     "replays": 0, "algorithms": ["esp"], "measures": ["strong_risk"]})
    (fit,) = records("fit", out, "--measure", "strong_risk", "--statistic", "mean")
    assert fit["exponent"] == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("data, n, published", [
    ("svmguide3", 994, [0.00239, 0.00427, 0.0204, 0.0433]),
    ("w5a", 7910, [0.000140, 0.000263, 0.000891, 0.00212]),
])
def test_auc_stability_is_near_that_of_lei_yang_yang_and_ying(data, n, published):
    job = run_job("auc-stability.yaml", f"problem.data={public_data(data)}", f"n={n}", "seeds=4",
                  "trace=0")
    ours = np.median(job["euclidean_stability"].reshape(4, -1), axis=1)
    assert (np.diff(ours) > 0).all()
    assert (abs(np.log(ours / published)) < np.log(3)).all()
