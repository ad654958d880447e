"""--tune and --by, against a recomputation and against entries that are all equally good."""

import numpy as np
import pytest
from analysed import SMALL, fit, only, small_run, stored, table
from harness import records, run_sweep, saddlesweep


def cross_fitted(by, measure):
    """Both are indexed by value and seed."""
    best = [by[:, 1 - half::2].mean(axis=1).argmin() for half in (0, 1)]
    return np.array([measure[best[seed % 2], seed] for seed in range(by.shape[1])]), best


@pytest.mark.parametrize("entries", [3, 12])
def test_equally_good_entries_gain_nothing_and_intervals_cover(entries):
    """A step of 1 forgets all but the last row z, so each T draws an excess risk |z|^2/2 afresh,
    whose mean is dim/2. Each n has samples of its own, and so is one more trial."""
    sgda = {"name": "sgda", "step": 1, "output": "last", "iterations": list(range(1, entries + 1))}
    problem = {"dim": 4, "coupling": 0, "noise": "gaussian", "radius": 100}
    path = small_run([sgda], range(100, 200), 12, problem, replays=0, keep_solutions=False,
                     measures=["excess_primal_risk"])
    rows = table(path, "excess_primal_risk", "--tune", "iterations")
    values = [row["value"] for row in rows]
    assert len(rows) == 100 and np.mean(values) == pytest.approx(2, abs=0.13)
    assert np.mean([row["low"] <= 2 <= row["high"] for row in rows]) >= 0.9
    # Choosing and reporting on the same seeds would gain far more than that.
    assert stored(path, "excess_primal_risk").mean(axis=-1).min(axis=0).mean() < 1.75


def test_each_half_is_reported_at_the_best_of_the_other():
    steps = [0.001, 0.02, 0.025, 0.03, 0.035, 1]
    algorithms = ["esp", {"name": "sgda", "step": steps, "iterations": 100, "output": "last"}]
    path = small_run(algorithms, seeds=10, problem={"shift": 1}, replays=0)
    rows = table(path, "plain_error", "--tune", "step", "--versus", "esp")
    by, errors = stored(path, "excess_primal_risk"), np.abs(stored(path, "plain_error"))
    means = []
    for at, n in enumerate([16, 32, 64, 128]):
        expected, best = cross_fitted(by[1:, at], errors[1:, at])
        row = only(rows, algorithm="sgda", n=n)
        assert row["chosen"] == list(dict.fromkeys(steps[i] for i in best))
        assert row["value"] == pytest.approx(expected.mean())
        assert row["difference"] == pytest.approx((expected - errors[0, at]).mean())
        assert ("end of its list" in row["notes"]) == (0 in best or 5 in best)
        means.append(expected.mean())
    assert any(len(row["chosen"]) == 2 for row in rows)

    law = fit(path, "plain_error", "--tune", "step", "--min-n", 1, algorithm="sgda")
    slope = np.polyfit(np.log([16, 32, 64, 128]), np.log(means), 1)[0]
    assert law["exponent"] == pytest.approx(-slope) and law["predicted_exponent"] is None
    (figure,) = records("plot", path, "--tune=step", "--measure=plain_error", "--kind=rate")
    assert [row["value"] for row in figure["rows"][4:]] == pytest.approx(means)


def test_a_score_is_better_when_higher_and_an_axis_can_be_tuned():
    problem = {"name": "logistic", "dim": 20, "rows": 300, "mu_x": [0.001, 0.1, 10]}
    sweep = {"problem": problem, "n": 30, "seeds": 10, "algorithms": ["esp"]}
    path = run_sweep({**sweep, "measures": ["accuracy", "excess_primal_risk"]})
    refusal = saddlesweep("table", path, "--tune", "mu_x", expect=2).stderr
    assert "needs --by" in refusal and "mu_x changes the problem" in refusal
    (row,) = table(path, "accuracy", "--tune", "mu_x", "--by", "accuracy")
    accuracy = stored(path, "accuracy")[0, :, 0]
    assert row["value"] == pytest.approx(cross_fitted(-accuracy, accuracy)[0].mean())
    assert "mu_x" not in row


def test_a_diverged_value_loses_and_of_equals_the_first_wins():
    gda = {"name": "gda", "step": [1e308, 0.1], "iterations": 9}
    path = small_run([gda], [8], 4, {"shift": 9})
    (row,) = table(path, "risk", "--tune", "step")
    assert (row["chosen"], row["seeds"], row["diverged"]) == ([0.1], 4, 0)
    assert "end of its list" in row["notes"]
    path.unlink()
    path = small_run([{"name": "gda", "step": [0.3, 0.1, 0.2], "iterations": 9}], [8], 4)
    assert table(path, "risk", "--tune", "step", "--by", "iterations")[0]["chosen"] == [0.3]


def test_series_that_tuning_would_give_one_label_name_what_differs():
    sgda = {"name": "sgda", "iterations": 20}
    algorithms = [{**sgda, "step": [0.01, 0.3]}, {**sgda, "step": 0.3, "sigma": 0.1}]
    path = small_run(algorithms, [16], 4, replays=0, measures=["risk"])
    assert "needs --by" in saddlesweep("table", path, "--tune", "step", expect=2).stderr
    rows = table(path, "risk", "--tune", "step", "--by", "risk", "--versus", "sgda(sigma=0.1)")
    assert [row["algorithm"] for row in rows] == ["sgda", "sgda(sigma=0.1)"]
    assert [row["pairs"] for row in rows] == [4, None]
    rows = table(path, "risk", "--tune", "step", "--by", "risk", "--versus", "sgda")
    assert [row["pairs"] for row in rows] == [None, 4]


@pytest.mark.parametrize("lacking, chosen", [(0.3, []), (0.001, [0.3])])
def test_a_setting_with_gaps_is_passed_over_only_if_it_cannot_be_the_best(lacking, chosen):
    """Two seeds, one in each half, have the measure that decides at only one of the steps."""
    gda = {"name": "gda", "iterations": 50, "output": "last"}
    sweep = {"problem": {**SMALL, "shift": 1}, "n": 100, "replays": 0}
    both, other = ["risk", "excess_primal_risk"], 0.001 if lacking == 0.3 else 0.3
    parts = [(lacking, [0, 1], ["risk"]), (lacking, [2, 3, 4, 5], both), (other, 6, both)]
    for i, (step, seeds, measures) in enumerate(parts):
        entry = {**gda, "step": step, "label": f"h{step}"}
        run_sweep({**sweep, "seeds": seeds, "measures": measures, "algorithms": [entry]},
                  out=f"{i}.h5")
    saddlesweep("merge", "0.h5", "1.h5", "2.h5", "-o", "all.h5")
    (row,) = table("all.h5", "risk", "--tune", "step")
    assert row["chosen"] == chosen
    assert (row["value"] is None) == ("give another --by" in row["notes"]) == (not chosen)
