"""Only the measures asked for are recorded, and each is right or absent."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from harness import ROOT, run_sweep, saddlesweep, with_own_measure, write_sweep
from stored import load

SMALL = {"problem": {"name": "auc", "dim": 3, "rows": 40}, "n": 12, "seeds": 3, "replays": 2,
         "algorithms": ["esp", {"name": "sgda", "step": 0.1, "iterations": 30}]}
BOOKKEEPING = {"iterations", "gradients", "seconds", "projected_share", "output_tolerance",
               "tolerance", "is_estimate", "flags", "x", "y", "iteration"}


def run(sweep, *options, out="out.h5"):
    return load(run_sweep(sweep, "--quiet", *options, out=out))


def measures_of(results):
    return {name for name in results.attrs["measures"].split()
            if name.removeprefix("trace_") not in BOOKKEEPING}


def has_flag(results, meaning):
    masks = dict(zip(results.flags.flag_meanings.split(), results.flags.flag_masks))
    return results.flags.fillna(0).astype(int) & int(masks[meaning]) != 0


def test_a_list_records_those_alone_and_with_the_same_bits():
    everything = run({**SMALL, "trace": 2}, out="all.h5")
    assert "worst_stability" not in everything and not everything.flags.any()
    some = run({**SMALL, "trace": 2, "measures": ["Strong_Risk", "unseen_auc", "weak_error"]})
    assert measures_of(some) == {"strong_risk", "unseen_auc", "trace_strong_risk",
                                 "trace_unseen_auc", "weak_error", "weak_error_low",
                                 "weak_error_high"}
    for name in measures_of(some) | {"status", "x", "y", "gradients"}:
        np.testing.assert_array_equal(some[name], everything[name], name)


@pytest.mark.parametrize("change, message", [
    ({"measures": ["strong_rsk"]}, "the nearest is 'strong_risk'"),
    ({"measures": "argument_stability", "replays": 0}, "since replays is 0"),
    ({"measures": ["weak_risk"], "keep_solutions": False}, "since keep_solutions is false"),
])
def test_a_measure_that_cannot_be_had_is_refused(change, message):
    assert message in saddlesweep("run", write_sweep({**SMALL, **change}), expect=2).stderr


def test_a_file_keeps_the_measures_that_it_was_started_with():
    run({**SMALL, "measures": ["risk", "weak_risk"]})
    for seeds, more in [(4, {}), (5, {"measures": ["risk"]})]:
        grown = run({**SMALL, "seeds": seeds, **more})
        assert measures_of(grown) == {"risk", "weak_risk", "weak_risk_low", "weak_risk_high"}
        assert grown.risk.notnull().all() and (grown.weak_seeds == seeds).all()
    assert yaml.safe_load(grown.attrs["sweep"])["measures"] == ["risk", "weak_risk"]
    assert run({**SMALL, "seeds": 5, "measures": ["risk", "auc"]}).auc.notnull().all()


def test_a_sup_that_cannot_be_certified_is_recorded_only_by_name_and_is_marked():
    shutil.copy(ROOT / "tests/reference/plain_logistic.c", ".")
    sweep = {**SMALL, "problem": {"plugin": "plain_logistic.c", "dim": 3, "rows": 40},
             "algorithms": SMALL["algorithms"][1:]}
    default = run(sweep, out="default.h5")
    assert measures_of(default) == {
        "risk", "empirical_risk", "plain_error", "gradient_norm", "empirical_gradient_norm",
        "second_moment", "argument_stability", "uniform_stability", "euclidean_stability",
        "unseen_risk", "unseen_error"}
    named = run({**sweep, "measures": ["strong_risk"]})
    assert (named.strong_risk > 0).all() and np.isinf(named.tolerance).all()
    assert has_flag(named, "local_sup").all() and has_flag(named, "local_inf").all()


def test_a_difference_that_is_lost_in_rounding_is_absent():
    """GDA's iterate has norm 1e20, so F and F_S agree in all their digits."""
    results = run({"problem": {"name": "quadratic", "radius": 1e20}, "n": 20, "seeds": 3,
                   "algorithms": ["esp", {"name": "gda", "step": 1.5, "output": "last"}]})
    esp, gda = results.sel(algorithm="esp"), results.sel(algorithm="gda")
    assert (results.status == 1).all() and gda.plain_error.isnull().all()
    assert has_flag(gda, "rounding").all() and gda.strong_risk.notnull().all()
    assert gda.weak_error.isnull().all() and esp.weak_error.notnull().all()
    # At the saddle point x = -z/2 for the sample's mean z, and F - F_S = -x'z.
    np.testing.assert_allclose(esp.plain_error, 2 * (esp.x ** 2).sum("x_index"), rtol=1e-12)
    assert not esp.flags.any()


def test_a_diverged_replay_is_marked_by_itself():
    sweep = {"problem": {"name": "auc", "dim": 3, "rows": 30, "radius": 1e200}, "n": 6, "seeds": 8,
             "keep_solutions": False,
             "algorithms": [{"name": "gda", "step": 1.5, "iterations": 3000}]}
    results, alone = run(sweep), run({**sweep, "replays": 0}, out="alone.h5")
    np.testing.assert_array_equal(results.status, alone.status)
    np.testing.assert_array_equal(results.risk, alone.risk)
    unit = results.sel(seed=6).squeeze()
    assert unit.status == 1 and has_flag(results, "replay_diverged").sel(seed=6).all()
    assert 0 < unit.argument_stability.isnull().sum() < 7


def test_a_score_with_no_rows_to_take_is_flagged_undefined():
    results = run({**SMALL, "n": 2000, "algorithms": ["esp"]})
    assert results.unseen_auc.isnull().all() and has_flag(results, "undefined").all()


@pytest.mark.heavy
def test_the_low_end_of_a_weak_bracket_is_above_the_truth_one_time_in_forty():
    """In this bilinear game the weak risk is 0, and the averaged function has a kink."""
    results = run({"problem": {"name": "quadratic", "dim": 5, "mu": 0}, "n": list(range(10, 610)),
                   "seeds": 24, "replays": 0, "algorithms": ["esp"], "measures": ["weak_risk"]})
    assert results.weak_risk_low.notnull().all()
    assert (results.weak_risk_low > 0).mean() < 0.04


def test_a_plug_ins_own_measure_and_key_win_over_later_ones():
    source = with_own_measure(ROOT / "tests/reference/plain_logistic.c", "gradient_norm",
                              "return 7;")
    for key, later in {"radius_y": "flags", "penalty": "measures", "radius_x": "test"}.items():
        source = source.replace(key, later)
    Path("own.c").write_text(source)
    results = run({**SMALL, "problem": {"plugin": "own.c", "dim": 3, "rows": 40, "flags": [1, 2]},
                   "algorithms": SMALL["algorithms"][1:]})
    assert (results.gradient_norm == 7).all() and (results.empirical_gradient_norm == 7).all()
    assert list(results.flags) == [1, 2]


def test_a_merge_takes_each_unit_from_the_file_with_all_the_measures():
    run({**SMALL, "measures": ["risk"], "seeds": 4}, out="few.h5")
    more = run({**SMALL, "measures": ["risk", "strong_risk"]}, out="more.h5")
    saddlesweep("merge", "few.h5", "more.h5", "-o", "both.h5")
    both = load("both.h5")
    np.testing.assert_array_equal(both.strong_risk.sel(seed=more.seed), more.strong_risk)
    assert both.risk.notnull().all()


def test_a_local_excess_risk_is_never_negative():
    results = run({"problem": {"name": "gan", "hidden": 2, "rows": 16, "radius": 3}, "n": 6,
                   "seeds": 2, "replays": 0, "measures": ["excess_primal_empirical_risk"],
                   "algorithms": [{"name": "adam", "iterations": 300, "step": 0.02}]})
    assert (results.excess_primal_empirical_risk >= 0).all()


def test_scores_that_tie_in_theory_have_an_auc_of_one_half():
    """With a constant feature, the saddle point can give every row of a sample one score."""
    random = np.random.default_rng(0)
    levels = random.integers(3, size=(400, 8))
    rows = np.column_stack([np.eye(3)[levels].reshape(400, -1), random.integers(2, size=400)])
    np.savetxt("one-hot.csv", rows, delimiter=",", fmt="%d")
    problem = {"name": "auc", "data": "one-hot.csv", "label": 25, "scale": "none", "mu_x": 0,
               "radius": 100}
    results = run({"problem": problem, "n": 150, "seeds": 8, "replays": 0, "algorithms": ["esp"],
                   "measures": ["empirical_auc"]})
    collapsed = abs(results.y.squeeze() + 1) < 1e-6
    assert collapsed.any() and (results.empirical_auc.squeeze()[collapsed] == 0.5).all()
