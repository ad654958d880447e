"""Intervals on real runs, and the cells that must have no value or no interval."""

from pathlib import Path

import numpy as np
import pytest
from analysed import fit, only, small_run, stored, table
from harness import records, run_sweep, saddlesweep
from scipy import stats

# By release 0.1.0, of CVaR on synthetic rows, whose kinks it could not solve.
KINKED = Path(__file__).parent / "format1" / "kinked.h5"


def test_a_mean_of_rare_hits_has_an_interval_that_covers_or_none():
    """With step h and no coupling, each draw of the replaced row, t steps before the end, moves x
    by h (1 - h)^t |z - z'|. That sums to |z - z'|/n on average. Each n is a new trial."""
    sgda = {"name": "sgda", "step": 0.1, "iterations": 150, "output": "last"}
    problem = {"dim": 1, "coupling": 0, "noise": "gaussian", "radius": 100}
    sizes = [*range(100, 160), *range(600, 640), *range(3000, 3020)]
    path = small_run([sgda], sizes, 25, problem, measures=["euclidean_stability"])
    rows = table(path, "euclidean_stability")
    given = [row for row in rows if row["low"] is not None]
    covered = [row["low"] <= 2 / np.sqrt(np.pi) / row["n"] <= row["high"] for row in given]
    assert len(given) > 40 and np.mean(covered) >= 0.9
    for row in rows[-20:]:
        assert row["value"] is not None and row["high"] is None
        assert "more seeds" in row["notes"] and row["more_seeds"] > 100
    rate = fit(path, "euclidean_stability", "--min-n", 3000)
    assert (rate["exponent"], rate["verdict"]) == (None, "too few seeds")


def test_a_score_that_is_often_undefined_says_so_and_stays_below_1():
    problem = {"name": "auc", "dim": 3, "rows": 30}
    sweep = {"problem": problem, "n": [10, 80], "seeds": 60, "replays": 0, "algorithms": ["esp"]}
    path = run_sweep(sweep)
    whole, part = table(path, "unseen_auc")
    values = stored(path, "unseen_auc")[0, 1]
    assert 2 < part["seeds"] == np.isfinite(values).sum() < 50
    assert part["value"] == pytest.approx(np.nanmean(values))
    assert 0 < part["low"] < part["value"] < part["high"] <= 1
    assert "undefined" in part["notes"] and "undefined" not in whole["notes"]


def test_a_score_that_leaves_its_range_gets_the_intervals_of_any_measure():
    text = "min b\nf = (b - target)^2\nscore high = 100*b - 40\nmeasure same = 100*b - 40"
    sweep = {"problem": {"define": text, "rows": 100}, "n": 20, "seeds": 20, "replays": 0}
    sgda = {"name": "sgda", "step": [0.01, 0.1], "iterations": 20}
    path = run_sweep({**sweep, "algorithms": [sgda], "measures": ["high", "same"]})
    high, same = (table(path, name, "--versus", "sgda(step=0.01)")[1] for name in ("high", "same"))
    assert high["low"] < high["value"] < high["high"] < 0
    assert {**high, "measure": "same"} == same


def test_a_maximum_and_a_quantile_have_intervals_of_their_own():
    path = small_run(["esp"], [16], 100, {"noise": "gaussian"}, replays=0)
    values = np.sort(stored(path, "strong_risk").ravel())
    (largest,) = table(path, "strong_risk", "--statistic", "max")
    assert (largest["low"], largest["high"]) == (values[-1], np.inf)
    (quantile,) = table(path, "strong_risk", "--statistic", "q95")
    low, high = stats.binom.interval(0.95, 100, 0.95)
    assert (quantile["low"], quantile["high"]) == (values[int(low) - 1], values[int(high)])
    (few,) = table(path, "strong_risk", "--statistic", "q95", "--where", "seed=0..19")
    assert (few["low"], few["more_seeds"]) == (None, 39)
    median, q99, q999 = table(path, "strong_risk", *(f"--statistic={s}" for s in
                                                     ("median", "q99", "q99.9")))
    low, high = stats.binom.interval(0.95, 100, 0.5)
    assert (median["low"], median["high"]) == (values[int(low) - 1], values[int(high)])
    assert (q99["low"], q99["more_seeds"]) == (None, 200) and "reach" not in q99["notes"]
    assert "too few seeds to reach" in q999["notes"]


def test_the_one_tolerance_of_format_1_holds_back_only_what_rests_on_a_solve():
    assert (stored(KINKED, "tolerance").max(axis=-1) > 0.01).all()
    for row in table(KINKED, "argument_stability", "--measure", "excess_primal_risk"):
        is_solved = row["algorithm"] == "esp" or row["measure"] == "excess_primal_risk"
        assert (row["value"] is None) == is_solved == ("tolerance" in row["notes"])
    means = stored(KINKED, "argument_stability")[1].mean(axis=(1, 2))
    slope = np.polyfit(np.log([10, 20, 40]), np.log(means), 1)[0]
    assert fit(KINKED, "argument_stability", algorithm="sgda")["exponent"] == pytest.approx(-slope)
    assert only(records("bounds", KINKED), algorithm="esp", n=10, part="B")["measured"] is None
    refusal = saddlesweep("plot", KINKED, "--measure", "strong_risk", expect=2)
    assert "tolerance" in refusal.stderr


def test_a_diverged_replay_leaves_no_stability_and_all_else():
    problem = {"name": "auc", "dim": 3, "rows": 30, "radius": 1e200}
    gda = {"name": "gda", "step": 1.5, "iterations": 3000}
    path = run_sweep({"problem": problem, "n": 6, "seeds": 8, "algorithms": [gda]})
    assert 0 < np.isnan(stored(path, "argument_stability")).mean() < 0.5
    stability, error = table(path, "argument_stability", "--measure", "plain_error")
    assert stability["value"] is None and "replay diverged" in stability["notes"]
    assert error["seeds"] == 8 and "diverged" not in error["notes"]


def test_a_file_without_the_usual_measures_shows_those_that_it_has():
    path = small_run(["esp"], seeds=4, measures=["gradient_norm"])
    for command in "table", "fit":
        assert "gradient_norm" in saddlesweep(command, path).stdout
    assert [figure["measure"] for figure in records("plot", path)] == ["gradient_norm"]
    assert {row["measured"] for row in records("bounds", path)} == {None}


def test_a_simplex_has_no_radius_to_blame():
    gda = {"name": "gda", "iterations": 50, "step": 0.01}
    problem = {"name": "groups", "dim": 3, "rows": 100}
    run_sweep({"problem": problem, "n": 20, "seeds": 4, "measures": ["risk"], "algorithms": [gda]})
    assert stored("out.h5", "projected_share").min() > 0.5
    assert not any("radius" in row["notes"] for row in table("out.h5", "risk"))


def test_the_seeds_that_survive_a_divergence_give_no_value():
    """A step multiplies w - 1 by 1 - a, so a run diverges just if its one row has a above 2."""
    problem = {"define": "draw a = where(uniform() < 0.2, 5, 1)\nmin w\nf = a/2*(w - 1)^2",
               "rows": 50}
    sweep = {"problem": problem, "n": 1, "seeds": 24, "replays": 0,
             "measures": ["risk", "weak_risk"],
             "algorithms": [{"name": "gda", "step": [1, 0.01], "iterations": 600}]}
    first_diverged = np.argmax(stored(run_sweep(sweep, out="all.h5"), "status")[0, 0] == 2)
    assert first_diverged >= 2
    path = run_sweep({**sweep, "seeds": int(first_diverged)})
    assert np.isfinite(stored(path, "weak_risk")).all()
    run_sweep({**sweep, "seeds": int(first_diverged) + 1})
    for file in path, "all.h5":
        assert np.isnan(stored(file, "weak_risk")).ravel().tolist() == [True, False]
        long, short = table(file, "risk")
        assert long["value"] is None and "diverged" in long["notes"] and short["value"] > 0
    assert table(path, "risk", "--tune", "step", "--by", "risk")[0]["value"] is None


def test_a_measure_that_overflows_for_some_seeds_has_no_value():
    problem = {"define": "draw a = normal()\nmin w\nf = (w - a)^2\nmeasure m = exp(1e6*w)",
               "rows": 50}
    path = run_sweep({"problem": problem, "n": 1, "seeds": 12, "replays": 0, "measures": ["m"],
                      "algorithms": ["esp"]})
    assert 0 < np.isnan(stored(path, "m")).sum() == (stored(path, "x") > 0).sum() < 12
    (row,) = table(path, "m")
    assert row["value"] is None and "infinite" in row["notes"]
