"""kill -9 at random moments. SADDLESWEEP_KILLS sets how many."""

import itertools
import os
import random
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import runs
from harness import run_sweep, saddlesweep
from runs import DONE, assert_same, read, wait_until

KILLS = int(os.environ.get("SADDLESWEEP_KILLS", 20))


def experiment(problem, seeds, long_run, measures):
    """A sweep, and the same grown by more seeds, algorithms, replays and measures."""
    algorithms = ["esp", {"name": "sgda", "iterations": "40*n"}]
    small = {"problem": problem, "n": [6, 20], "seeds": list(range(0, seeds, 2)), "replays": 1,
             "algorithms": algorithms, "measures": ["risk", "argument_stability"]}
    more = [{"name": "eg", "iterations": "n^2"},
            {"name": "sgda", "label": "long", "max_n": 6, "iterations": long_run},
            {"name": "sgda", "label": "noisy", "iterations": 100, "clip": 1, "sigma": 0.1},
            {"name": "sgda", "label": "ring", "iterations": 100, "agents": 3, "topology": "ring"}]
    return small, {**small, "seeds": seeds, "algorithms": [*more, *algorithms], "replays": 2,
                   "measures": small["measures"] + measures}


TYPED = """
min w[dim] in ball(5)
f = softplus(-label*w's) + 0.05*|w|^2
measure margin = label*w's
"""
EXPERIMENTS = [
    experiment({"name": "quadratic", "dim": 40}, 200, 20000, ["strong_error", "weak_error"]),
    experiment({"name": "classifier", "data": "rows.svm"}, 16, 5000,
               ["worst_stability", "weak_risk"]),
    experiment({"define": TYPED, "dim": 4, "rows": 200}, 16, 20000, ["margin", "primal_error"]),
]
NEW_FILE, CHECKPOINT = "out.h5.unfinished", "out.h5.checkpoints/*.draft"


def write_sparse_rows():
    chance = random.Random(1)
    with open("rows.svm", "w") as file:
        for row in range(60):
            columns = sorted(chance.sample(range(1, 301), 5))
            print(row % 2, *(f"{j}:{chance.random():.3f}" for j in columns), file=file)


def exists(pattern):
    return any(Path().glob(pattern))


def kill_a_run(sweep, chance, cue, seconds):
    """Kills once the cue appears, or else at random. False if the run finished first."""
    ranks = chance.choice([None, 2, 3, 5])
    env = {"SADDLESWEEP_WRITERS": chance.choice(["all", "all", "master"])}
    delay, kills_all, pick = chance.uniform(0, seconds), chance.random() < 0.5, chance.random()
    Path("out.h5.lock").unlink(missing_ok=True)  # Its return shows that MPI has started.
    with runs.started(sweep, "--checkpoint-every", "0.002s", ranks=ranks, env=env) as run:
        wait_until(lambda: run.poll() is not None or exists("out.h5.lock"), pause=0.001)
        pids = run.ranks()
        if cue:
            wait_until(lambda: run.poll() is not None or exists(cue), pause=0.0001)
        else:
            time.sleep(delay)
        run.signal(pids if kills_all else pids[int(pick * len(pids)):][:1])
        status, messages = run.finish()
    assert status in (0, 9, -9, 128 + 9), messages  # Launchers differ.
    return status != 0


def phase_of_last_kill():
    if exists(NEW_FILE):
        return "growing" if exists("out.h5") else "creating"
    return "checkpoint" if exists(CHECKPOINT) else "running"


def done_units():
    if not Path("out.h5").exists():
        return 0
    assert saddlesweep("status", "out.h5", expect=None).returncode in (0, 75)
    return np.count_nonzero(read("out.h5", "status") == DONE)


def unbroken_run(sweep, out):
    began = time.monotonic()
    return run_sweep(sweep, out=out), time.monotonic() - began


@pytest.mark.slow
def test_killed_runs_end_equal_to_an_unbroken_one():
    write_sparse_rows()
    rounds = itertools.cycle(
        (small, grown, *unbroken_run(grown, f"unbroken-{i}.h5"))
        for i, (small, grown) in enumerate(EXPERIMENTS)
    )
    chance, kills = random.Random(9), Counter()
    while sum(kills.values()) < KILLS or len(kills) < 4:
        assert sum(kills.values()) < KILLS + 200, f"no kill lands in some phase: {kills}"
        small, grown, reference, seconds = next(rounds)
        Path("out.h5").unlink(missing_ok=True)
        done = 0
        for sweep, cues in ((small, [None, None]), (grown, [None, CHECKPOINT, None, CHECKPOINT])):
            for cue in [NEW_FILE, *cues]:
                if not kill_a_run(sweep, chance, cue, seconds / 3):
                    break
                kills[phase_of_last_kill()] += 1
                done, before = done_units(), done
                assert done >= before
        assert_same(run_sweep(grown, ranks=2), reference)
        assert runs.leftovers() == []
    print(kills)
