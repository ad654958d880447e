"""A sampler is a distribution: its samples, their population, and that population's error."""

from pathlib import Path

import numpy as np
import pytest
import yaml
from harness import JOBS, peak_bytes, records, run_sweep, saddlesweep, write_sweep
from scipy import stats

from . import measures
from .compare import assert_agree, inspect, model_of, read, recompute, results

REGRESSION = {"plugin": str(Path(__file__).with_name("drawn_regression.c"))}
LOGISTIC = {"name": "logistic", "dim": 3, "rows": "fresh"}
SGDA = {"name": "sgda", "step": 0.3, "iterations": 30}
FOLDS = 16

# With one feature of 1, this gives the mean of the sample's targets.
AVERAGING = {"name": "sgda", "step": "1/(2*t)", "iterations": "n", "sampling": "shuffle",
             "output": "last"}


def regression(n, seeds, names, algorithms=("esp",), **keys):
    return {"problem": {**REGRESSION, **keys}, "n": n, "seeds": seeds, "replays": 0,
            "measures": names, "algorithms": list(algorithms)}


def as_set(rows):
    return {row.tobytes() for row in rows}


def test_a_population_is_the_samples_of_a_block():
    first, last, beyond = (inspect(LOGISTIC, SGDA, 40, seed) for seed in (0, 127, 128))
    population = as_set(first["population"])
    assert len(population) == 128 * 40 and first["problem_block"] == 128
    np.testing.assert_array_equal(first["population"], last["population"])
    assert as_set(first["sample"]) | as_set(last["sample"]) <= population
    assert len(as_set(first["sample"]) | as_set(last["sample"])) == 2 * 40
    assert not population & (as_set(beyond["population"]) | as_set(first["replacement"]))


def test_a_population_has_128_draws_for_each_feature():
    unit = inspect({**LOGISTIC, "dim": 50}, SGDA, 7)
    assert len(unit["population"]) == 7 * unit["problem_block"] >= 128 * 50


@pytest.mark.parametrize("scale", ["unit", "standard"])
def test_measures_and_their_sampling_errors_are_recomputed(scale):
    problem, seed = {**LOGISTIC, "scale": scale}, 3
    unit = inspect(problem, SGDA, 40, seed)
    model = model_of(problem, unit)
    pool = inspect({**problem, "rows": 4096}, SGDA, 40)["population"]
    expected = recompute(model, SGDA, unit)
    outputs = np.hstack([expected["x"], expected["y"]])
    x, y = model.split(outputs[0])
    for k, other in enumerate(outputs[1:]):
        rows = np.vstack([pool, unit["sample"][unit["replaced"][k]], unit["replacement"][k]])
        changes = model.f(x, y, rows) - model.f(*model.split(other), rows)
        expected["uniform_stability"][k] = abs(changes).max()

    block = model.population
    fold = np.split(block, FOLDS)[(seed + 1) % FOLDS]
    saddle = model.split(model.saddle(block))
    best_x, best_y = model.best_x(y, block), model.best_y(x, block)
    on_rows = {
        "risk": lambda rows: model.f(x, y, rows).mean(),
        "plain_error": lambda rows: model.f(x, y, rows).mean(),
        "excess_primal_risk": lambda rows: np.mean(model.f(x, best_y, rows)
                                                   - model.f(*saddle, rows)),
        "strong_error": lambda rows: np.mean(model.f(x, best_y, rows) - model.f(best_x, y, rows)),
        "accuracy": lambda rows: model.scores(x, rows)["accuracy"],
    }
    for name, measure in on_rows.items():
        expected[f"sampling_error_{name}"] = (measure(fold) - measure(block)) / np.sqrt(FOLDS - 1)
    overfitting = np.mean([model.primal_risk(saddle[0], rows) - model.least_primal_risk(rows)
                           for rows in np.split(block, FOLDS)]) / (FOLDS - 1)
    for name in ["excess_primal_risk", "strong_error"]:
        expected[f"sampling_error_{name}"] -= overfitting / np.sqrt(FOLDS - 1)
    assert_agree(unit, expected, 2e-9)
    if scale == "standard":  # The scaler is that of the 4,096 draws, so these are only near it.
        assert 1e-3 < abs(block[:, :3].std(0) - 1).max() < 0.05
    toward_fold = (model.operator(outputs[0], fold) - model.operator(outputs[0], block)) / 15**0.5
    model.operator = lambda v, rows, plain=model.operator: plain(v, rows) + toward_fold
    np.testing.assert_allclose(unit["gradient_norm"] + unit["sampling_error_gradient_norm"],
                               measures.gradient_norm(model, outputs[0], block), rtol=1e-9)


@pytest.mark.parametrize("problem", [
    {"name": "groups", "dim": 3, "rows": "fresh", "scale": "auto"},  # which has its own solver
    {**REGRESSION, "dim": 4},
], ids=["groups", "regression"])
def test_a_unit_has_the_same_bits_alone_as_in_a_grid_on_two_ranks(problem):
    names = ["excess_primal_risk", "plain_error", "uniform_stability", "worst_stability"]
    algorithms = ["esp", {**SGDA, "step": 0.05}]
    sweep = {"problem": problem, "n": [8, 33], "seeds": [{"from": 125, "to": 129}], "replays": 1,
             "trace": 2, "measures": names, "algorithms": algorithms}
    grid = results(sweep, ranks=2)
    alone = results({**sweep, "n": 33, "seeds": [128]})
    fewer = results({**sweep, "n": 33, "seeds": [127], "measures": names[2:3]})
    for name in ["x", *names, "sampling_error_plain_error", "trace_sampling_error_plain_error"]:
        assert np.isfinite(alone[name][1]).all()
        np.testing.assert_array_equal(grid[name][:, 1, 3], alone[name][:, 0, 0], name)
    np.testing.assert_array_equal(grid[names[2]][:, 1, 2], fewer[names[2]][:, 0, 0])


def test_samples_do_not_depend_on_the_objective():
    other = inspect({"name": "auc", "dim": 3, "rows": "fresh"}, {"name": "esp"}, 40, replays=5)
    unit = inspect(LOGISTIC, SGDA, 40)
    np.testing.assert_array_equal(unit["sample"], other["sample"])
    np.testing.assert_array_equal(unit["replacement"], other["replacement"][:2])


def test_check_compares_runs_on_samples_larger_than_the_draws_that_setup_sees():
    claims = records("check", write_sweep(regression(5000, 1, ["risk"], ["gda"], dim=3)))
    assert [c["worst_seen"] for c in claims if c["claim"] == "independence"] == [0]


def test_a_file_on_a_pool_grows_on_it():
    pooled = regression(10, 4, ["risk"], dim=3, rows=4096)
    run_sweep({**pooled, "seeds": 2}, out="grown.h5")
    grown = read(run_sweep(regression(10, 4, ["risk"], dim=3), out="grown.h5"))
    np.testing.assert_array_equal(grown["risk"], results(pooled)["risk"])
    assert "sampling_error_risk" not in grown


def test_a_file_with_a_pool_and_fresh_draws_grows_on_either():
    run_sweep(regression(10, 2, ["risk"], dim=3, rows=[100, "fresh"]))
    errors = read(run_sweep(regression(10, 3, ["risk"], dim=3, rows=[100])))["sampling_error_risk"]
    assert (errors[0, 0] == 0).all() and (abs(errors[0, 1, 0, :2]) > 0).all()


def test_stabilities_need_no_population():
    """This one would take 1 GB."""
    sweep = regression(10000, 1, ["uniform_stability"], [{**SGDA, "step": 1e-3}], dim=100)
    assert peak_bytes("run", write_sweep({**sweep, "replays": 1})) < 300e6
    assert np.isfinite(read("sweep.h5")["uniform_stability"]).all()


@pytest.mark.parametrize("n, advice", [(10**7, "a number of `rows` would make that smaller"),
                                       (10**8, "on fresh draws n may be at most 10000000")])
def test_a_population_beyond_the_memory_is_refused(n, advice):
    sweep = write_sweep(regression(n, 1, ["risk"], dim=1000))
    assert advice in saddlesweep("run", sweep, expect=2).stderr


def test_means_beyond_the_memory_are_refused():
    text = "draw z = normal(dim)\nmin x[dim]\nf = |x - z + E(z)|^2"
    sweep = {"problem": {"define": text, "dim": 1000}, "n": 10**6, "seeds": 1,
             "algorithms": ["esp"]}
    assert "give a number of `rows`" in saddlesweep("run", write_sweep(sweep), expect=2).stderr


def test_heavy_tails_are_kept():
    """A pool of 4,096 rows has a variance, and would give means that are normal."""
    n = 4000
    errors = results(regression(n, 500, ["empirical_risk"], [AVERAGING], dim=2, nu=1.5))["x"] - 1
    expected = np.random.default_rng(0).standard_t(1.5, (500, n)).mean(1)
    assert stats.ks_2samp(errors.ravel(), expected).pvalue > 0.01
    assert stats.kurtosistest(errors.ravel()).pvalue < 1e-6


@pytest.mark.parametrize("seeds", [8, 128])
def test_an_excess_risk_of_0_is_not_taken_for_the_error_of_its_population(seeds):
    """The targets are nearly all noise, so the start 0 is as good as optimal. On a block of 128 n
    rows its excess risk is still 10^4 times 40 / (128 n)."""
    stay = {"name": "gda", "iterations": 1, "step": 1e-12}
    out = run_sweep(regression(50, seeds, ["excess_primal_risk"], [stay], dim=41, noise=100))
    (row,) = records("table", out, "--measure", "excess_primal_risk")
    assert row["low"] < 1 and row["value"] == pytest.approx(62.5, rel=0.5)


def test_a_wild_draw_does_not_throw_a_quantile_off():
    """The optimum is 1, so the true excess risk follows from x. Of these blocks one is wild."""
    seeds = [{"from": 230 * 128, "to": 238 * 128 - 1}]
    out = run_sweep(regression(32, seeds, ["excess_primal_risk"], [AVERAGING], dim=2, nu=1.5))
    truth = np.quantile((read(out)["x"] - 1) ** 2, 0.95)
    assert np.quantile(read(out)["excess_primal_risk"], 0.95) > 1.4 * truth
    (row,) = records("table", out, "--measure", "excess_primal_risk", "--statistic", "q95")
    assert row["value"] == pytest.approx(truth, rel=0.1) and "wild" in row["notes"]


@pytest.fixture(scope="module")
def least_squares(tmp_path_factory):
    """Four blocks at n = 400, with three features. The ridge shrinks x by about 1/41."""
    folder = tmp_path_factory.mktemp("least_squares")
    sweep = regression([40, 400], 512, ["risk", "plain_error", "weak_risk"],
                       ["esp", {"name": "esp", "label": "ridge", "regularization": 0.05}], dim=4)
    saddlesweep("run", write_sweep(sweep, folder / "sweep.yaml"), "-o", folder / "sweep.h5")
    return folder / "sweep.h5"


def estimate(path, measure, *options, n=400):
    return records("table", path, "--measure", measure, "--statistic", "signed", "--where",
                   f"n={n}", *options)


@pytest.mark.parametrize("n", [40, 400])
def test_least_squares_meets_its_closed_forms(least_squares, n):
    excess = 3 / (n - 4)
    for measure, truth in {"risk": 1 + excess, "plain_error": excess + 3 / n,
                           "weak_risk": excess}.items():
        row = estimate(least_squares, measure, n=n)[0]
        assert row["low"] < truth < row["high"]


def test_the_error_of_a_block_counts_in_a_risk_and_cancels_in_a_gap(least_squares):
    """f has variance 2. Over the seeds alone the margins would be 0.001 and 0.012."""
    of_block = 2 * np.sqrt(2 / (128 * 400))
    risk, gap = (estimate(least_squares, measure, "--where", "seed=0..127")[0]
                 for measure in ["risk", "plain_error"])
    assert 0.6 < (risk["high"] - risk["low"]) / 2 / of_block < 1.7
    assert (gap["high"] - gap["low"]) / 2 < of_block / 3
    median = records("table", least_squares, "--measure", "risk", "--statistic", "median",
                     "--where", "n=400", "--where", "seed=0..127")[0]
    assert 0.6 < (median["high"] - median["low"]) / 2 / of_block < 1.7


def test_the_error_of_a_block_cancels_between_algorithms(least_squares):
    """The ridge adds the square of its bias, and takes twice the shrinkage off the variance."""
    row = estimate(least_squares, "risk", "--versus", "esp")[1]
    low, high = row["difference_low"], row["difference_high"]
    assert low < 1 / 41**2 - 2 / 41 * 3 / 400 < high < low + 2e-4


def test_the_gap_falls_as_one_over_n(least_squares):
    fit = records("fit", least_squares, "--measure", "plain_error", "--statistic", "signed")[0]
    truth = np.log10((3 / 36 + 3 / 40) / (3 / 396 + 3 / 400))
    assert fit["exponent_low"] < truth < fit["exponent_high"] < fit["exponent_low"] + 0.2


def ridgeless(n, seeds, measure, **keys):
    sweep = yaml.safe_load((JOBS / "double-descent.yaml").read_text())
    return {**sweep, "problem": {**sweep["problem"], **keys}, "n": n, "seeds": seeds,
            "measures": [measure], "algorithms": ["esp"]}


def test_ridgeless_regression_follows_its_closed_form_on_both_sides_of_the_peak():
    """Without noise and with enough rows, the output is the teacher."""
    dim, sizes = 14, [4, 7, 24, 40]
    signal = np.sum(results(ridgeless(40, 1, "empirical_risk", dim=dim, noise=0))["x"] ** 2)
    out = run_sweep(ridgeless(sizes, 128, "risk", dim=dim, noise=0.5), out="noisy.h5")
    for n, row in zip(sizes, records("table", out, "--measure", "risk"), strict=True):
        truth = 0.25 * (1 + min(n, dim) / (abs(n - dim) - 1)) + signal * max(1 - n / dim, 0)
        assert row["low"] < truth < row["high"] < 1.5 * row["low"]


def test_interpolation_ends_at_the_number_of_features():
    """That is the peak of double descent. A pool of 4,096 would repeat a row in a third of these
    samples, and so move it."""
    risks = results(ridgeless([60, 61], 16, "empirical_risk", dim=60))["empirical_risk"][0]
    assert risks[0].max() < 1e-14 < risks[1].min()
