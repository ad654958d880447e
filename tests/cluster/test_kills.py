"""kill -9 at random moments. SADDLESWEEP_KILLS sets how many."""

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
SMALL = {
    "problem": {"name": "quadratic", "dim": 40},
    "n": [6, 20],
    "seeds": list(range(0, 300, 2)),
    "replays": 1,
    "algorithms": ["esp", {"name": "sgda", "iterations": "40*n"}],
}
GROWN = {
    **SMALL,
    "seeds": 300,
    "algorithms": ["eg", *SMALL["algorithms"], {"name": "sgda", "label": "long", "max_n": 6,
                                                "iterations": 20000}],
}

NEW_FILE, CHECKPOINT = "out.h5.unfinished", "out.h5.checkpoints/*.draft"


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


@pytest.mark.heavy
def test_killed_runs_end_equal_to_an_unbroken_one():
    began = time.monotonic()
    reference = run_sweep(GROWN, out="unbroken.h5")
    seconds = time.monotonic() - began
    chance, kills = random.Random(9), Counter()
    while sum(kills.values()) < KILLS or len(kills) < 4:
        assert sum(kills.values()) < KILLS + 200, f"no kill lands in some phase: {kills}"
        Path("out.h5").unlink(missing_ok=True)
        done = 0
        for sweep, cues in ((SMALL, [None, None]), (GROWN, [None, CHECKPOINT, None, CHECKPOINT])):
            for cue in [NEW_FILE, *cues]:
                if not kill_a_run(sweep, chance, cue, seconds / 3):
                    break
                kills[phase_of_last_kill()] += 1
                done, before = done_units(), done
                assert done >= before
        assert_same(run_sweep(GROWN, ranks=2), reference)
        assert runs.leftovers() == []
    print(kills)
