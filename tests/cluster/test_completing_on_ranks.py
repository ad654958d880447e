"""Stored units are completed on any ranks, with no more runs than they need, across stops."""

import os

import pytest
import runs
from harness import run_sweep, saddlesweep
from runs import assert_same, moody_sweep, updates_made

UPDATES = 50
SMALL = moody_sweep(UPDATES, replays=5, measures=["risk", "argument_stability"])
MORE = {"measures": [*SMALL["measures"], "strong_error", "weak_risk"]}
COUNTED = {"MOODY_LOG": "updates", "SADDLESWEEP_CPU": "baseline"}  # which has two lanes


@pytest.mark.parametrize("writers", ["all", "master"])
def test_measures_take_no_run(writers):
    sweep = {**SMALL, "seeds": 40, "n": [10, 11]}
    run_sweep(sweep)
    run_sweep(sweep | MORE, ranks=3, env={"MOODY_LOG": "updates", "SADDLESWEEP_WRITERS": writers})
    assert updates_made() == 0
    assert_same("out.h5", run_sweep(sweep | MORE, out="fresh.h5"))


def test_one_more_replay_runs_beside_the_sample_and_goes_on_from_its_checkpoint():
    run_sweep(SMALL, env=COUNTED)
    assert updates_made() == 3 * UPDATES
    os.remove("updates")
    larger = {**SMALL, "replays": 6}
    slow = {**COUNTED, "MOODY_NAP": "0.002"}
    run_sweep(larger, env={**slow, "MOODY_STOP_AT": "20"}, expect=75)
    assert len(runs.checkpoints()) == 1 and updates_made() < UPDATES
    assert "1 lack" in saddlesweep("status", "out.h5", expect=75).stderr
    run_sweep(larger, env=COUNTED)
    assert updates_made() == UPDATES and runs.leftovers() == []
    assert_same("out.h5", run_sweep(larger, out="fresh.h5", env=COUNTED))


def test_a_crash_leaves_the_stored_unit():
    risk = runs.read(run_sweep(SMALL), "risk")
    traced = {**SMALL, "trace": 2}
    run_sweep(traced, env={"MOODY_CRASH": "exit"}, expect=1)
    run_sweep(traced, env={"MOODY_CRASH": "exit"}, expect=1)
    assert runs.read("out.h5", "risk") == risk and runs.read("out.h5", "status") == runs.DONE
    assert_same(run_sweep(traced), run_sweep(traced, out="fresh.h5"))


@pytest.mark.parametrize("ranks", [None, 2])
def test_more_measures_lose_no_checkpoint(ranks):
    run_sweep(SMALL, env={**COUNTED, "MOODY_NAP": "0.002", "MOODY_STOP_AT": "20"}, expect=75)
    run_sweep(SMALL | MORE, env=COUNTED, ranks=ranks)
    assert updates_made() == 3 * UPDATES and runs.leftovers() == []
    assert_same("out.h5", run_sweep(SMALL | MORE, out="fresh.h5", env=COUNTED))
