"""`run` computes whatever a file lacks, and the file then equals that of a fresh run to the bit."""

import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import records, saddlesweep, write_sweep
from stored import SWEEP, assert_same_results, load, run

NOT_MEASURED = 1024
ROWS = {"name": "logistic", "dim": 3, "rows": 30}
ALGORITHMS = ["esp", {"name": "sgda", "iterations": 20, "max_n": 4}]
FEW = ["risk", "argument_stability", "weak_risk"]
MANY = [*FEW, "strong_error", "excess_primal_risk", "saddle_variance", "unseen_accuracy",
        "uniform_stability", "worst_stability", "weak_error"]
WHOLE = {"problem": ROWS, "algorithms": ALGORITHMS, "measures": MANY, "replays": 3, "trace": 3}


def but(name):
    return {"measures": [measure for measure in MANY if measure != name]}


LACKING = {
    "measures": {"measures": FEW},
    "a measure with no trace": but("saddle_variance"),
    "the worst neighbour": but("worst_stability"),
    "a weak measure": but("weak_error"),
    "replays": {"replays": 1},
    "a trace": {"trace": 0},
    "the outputs": {"keep_solutions": False, "measures": ["risk", "strong_error"]},
    "everything": {"measures": [], "replays": 0, "trace": 0, "seeds": 2, "n": 8},
}


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("fresh"))
        return {trace: load(run(f"{trace}.h5", **{**WHOLE, "trace": trace})) for trace in (0, 3)}


@pytest.mark.parametrize("lacking", LACKING.values(), ids=LACKING)
def test_a_file_gains_what_it_lacks(fresh, lacking):
    run(**{**WHOLE, **lacking})
    assert_same_results(load(run(**WHOLE, keep_solutions=True)), fresh[3])
    saddlesweep("status", "out.h5")


@pytest.mark.parametrize("lacking", ["measures", "replays"])
def test_so_does_one_without_a_trace(fresh, lacking):
    untraced = {**WHOLE, "trace": 0}
    run(**{**untraced, **LACKING[lacking]})
    assert_same_results(load(run(**untraced)), fresh[0])


def test_default_measures_come_with_the_replays_and_outputs_that_they_need():
    run(replays=0, keep_solutions=False)
    assert_same_results(load(run(keep_solutions=True)), load(run("fresh.h5")))


def test_a_smaller_sweep_takes_nothing_away(fresh):
    run(**WHOLE, seeds=2)
    less = {"measures": ["risk"], "replays": 1, "trace": 0, "keep_solutions": False}
    assert_same_results(load(run(**{**WHOLE, **less})), fresh[3])


def test_a_diverged_unit_gains_its_trace():
    keys = {"problem": {"name": "quadratic", "dim": 2, "radius": 1e300}, "n": 4, "replays": 1,
            "measures": FEW[:2],
            "algorithms": [{"name": "gda", "step": 100, "iterations": 400}]}
    assert (load(run(**keys, trace=0)).status == 2).all()
    expected = load(run("fresh.h5", **keys))
    assert expected.trace_risk.isel(point=0).notnull().all()
    assert_same_results(load(run(**keys)), expected)


def test_naming_a_measure_fills_in_its_local_values():
    keys = {"problem": {"name": "gan", "rows": 20}, "n": 4, "seeds": 2, "replays": 0, "trace": 0,
            "algorithms": [{"name": "sgda", "iterations": 5}]}
    before = load(run(**keys))
    assert "primal_risk" not in before
    after = load(run(**keys, measures=["primal_risk"]))
    expected = load(run("fresh.h5", **keys, measures=["primal_risk"]))
    assert after.primal_risk.notnull().all() and after.primal_risk.equals(expected.primal_risk)
    assert after.risk.equals(before.risk) and "strong_risk" not in after


def half_measured():
    """The odd seeds have few measures, and one replay."""
    keys = {**WHOLE, "trace": 0}
    run("odd.h5", **{**keys, "measures": FEW, "replays": 1})
    run("even.h5", "--shard", "0/2", **keys)
    saddlesweep("merge", "odd.h5", "even.h5", "-o", "out.h5")
    return keys


def test_merging_keeps_all_that_any_file_has_and_knows_the_rest(fresh):
    keys = half_measured()
    merged = load("out.h5").sel(algorithm="esp")
    expected = fresh[0].sel(algorithm="esp")
    assert merged.strong_error[..., ::2].equals(expected.strong_error[..., ::2])
    assert merged.strong_error[..., 1::2].isnull().all()
    assert (merged.flags.astype(int) & NOT_MEASURED > 0).values.tolist() == 2 * [
        [False, True, False, True, False]]
    assert "6 lack measures" in saddlesweep("status", "out.h5", expect=75).stderr
    assert_same_results(load(run(**{**keys, "measures": ["strong_error"]})), fresh[0])


def test_replays_that_some_units_lack_take_no_statistic_away():
    half_measured()
    asked = "--measure", "argument_stability"
    assert records("table", "out.h5", *asked) == records("table", "odd.h5", *asked)


def test_a_completion_that_was_cut_off_loses_nothing(fresh):
    keys = half_measured()
    with h5py.File("out.h5", "r+") as file:
        file["strong_error"][0, 0, 1] = 0.5
        file["argument_stability"][0, 0, 1, 2] = 0.5
        file["seconds"][0, 0, 1] = 1000
        file["risk"][0, 0, 3] = 0.5
    assert [row["pending"] for row in records("status", "out.h5", expect=75)] == [1, 0]
    after = load(run(**keys))
    assert_same_results(after, fresh[0])
    assert after.seconds[0, 0, 1] > 1000


def test_a_unit_that_runs_otherwise_gains_nothing():
    entry = {"name": "sgda", "iterations": 20, "step": 0.1}
    before = load(run(algorithms=[entry], trace=0))
    with h5py.File("out.h5", "r+") as file:  # as if this build ran the algorithm in another way
        file.attrs["sweep"] = file.attrs["sweep"].replace("0.1", "0.1001")
    more = write_sweep({**SWEEP, "algorithms": [{**entry, "step": 0.1001}], "seeds": 6})
    assert "does not come out as it is stored" in saddlesweep(
        "run", more, "-o", "out.h5", expect=2).stderr
    after = load("out.h5")
    assert after.x.sel(seed=before.seed).equals(before.x)
    assert after.trace_risk.sel(seed=before.seed).isnull().all()
    assert (after.status == 1).all()


def test_a_typed_problem_gains_a_measure_line_with_a_key_of_its_own():
    text = "min w[dim] in ball(3)\nf = softplus(-label*w's)\n"
    keys = {"algorithms": [{"name": "gda", "step": 0.1}], "trace": 0, "replays": 1}
    run(problem={"define": text, "dim": 2}, **keys)
    text = f"# For the reviewer.\n{text}measure sure = label*w's > cut\n"
    keys["problem"] = {"define": text, "dim": 2, "cut": 0.1}
    grown = load(run(**keys))
    assert grown.unseen_sure.notnull().all() and "For the reviewer" in grown.attrs["sweep"]
    assert_same_results(grown, load(run("fresh.h5", **keys)))


def test_a_measure_keeps_its_definition():
    shutil.copy(run(problem=ROWS, algorithms=["esp"]), "other.h5")
    with h5py.File("out.h5", "r+") as file:
        file["accuracy"].attrs["definition"] = "sign(w's) == label"
    merge = ["merge", "out.h5", "other.h5", "-o", "both.h5"]
    for command in ["run", "sweep.yaml", "-o", "out.h5"], merge:
        assert "accuracy has another definition" in saddlesweep(*command, expect=2).stderr


def test_plan_prices_only_what_is_left():
    run(trace=0, measures=["risk"])

    def units(**changes):
        sweep = write_sweep({**SWEEP, "trace": 0, "measures": ["risk"], **changes})
        return [row["units"] for row in records("plan", sweep, "-o", "out.h5")]

    before = Path("out.h5").read_bytes()
    assert units() == [0, 0, 0]
    assert units(seeds=6) == [6, 4, 2]
    assert units(seeds=6, measures=["plain_error"]) == [36, 24, 12]
    assert Path("out.h5").read_bytes() == before
    assert np.isfinite(records("plan", "sweep.yaml", "-o", "out.h5")[0]["core_hours"])
    assert units(problem="game") == [15, 10, 5]
