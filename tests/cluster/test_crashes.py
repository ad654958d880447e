"""Units that fail, or that take their process with them."""

import signal

import numpy as np
import pytest
import runs
from harness import run_sweep, saddlesweep, write_sweep
from runs import DONE, FAILED, assert_same, moody_sweep, read

# AddressSanitizer would turn the fault into a report and a status of its own.
UNWATCHED = {"ASAN_OPTIONS": "handle_segv=0:detect_leaks=0"}


@pytest.mark.parametrize(
    "how, reason, ranks",
    [("fault", "SIGSEGV", 2), ("abort", "SIGABRT", None), ("exit", "a call of exit", None)],
)
def test_only_the_unit_that_crashes_is_failed(how, reason, ranks):
    sweep = moody_sweep(1, seeds=6, replays=0)
    sweep["algorithms"][0]["output"] = "last"
    reference = run_sweep(sweep, out="calm.h5")
    x = read(reference, "x")[0, 0, :, 0]
    env = {**UNWATCHED, "MOODY_CRASH": how, "MOODY_CRASH_ABOVE": str(np.sort(x)[-2:].mean())}

    def attempt():
        return saddlesweep("run", "sweep.yaml", "-o", "out.h5", ranks=ranks, env=env, expect=None)

    for _ in ("in its bundle", "alone"):
        done = attempt()
        assert done.returncode not in (0, 75)
        assert f"moody, n=10 crashed with {reason}" in done.stderr
    done = attempt()
    assert done.returncode == 1 and f"seed {x.argmax()}" in done.stderr
    assert list(read("out.h5", "status").flat) == list(np.where(x == x.max(), FAILED, DONE))
    assert f"crashed with {reason}" in saddlesweep("status", "out.h5", expect=1).stdout

    assert_same(run_sweep(sweep), reference)
    assert runs.leftovers() == []


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGABRT])
def test_kills_from_outside_never_count_against_a_unit(number):
    sweep = moody_sweep(10000)
    for _ in range(3):
        before = runs.updates_made()
        with runs.started(sweep, env={"MOODY_NAP": "0.001", "MOODY_LOG": "updates"}) as run:
            runs.wait_until(lambda: runs.updates_made() > before)
            run.send_signal(number)
            assert run.finish()[0] == -number
    assert read(run_sweep(sweep), "status").item() == DONE


def test_a_failed_unit_keeps_its_reason_and_is_tried_again():
    sweep = moody_sweep(100, n=[10, 20], seeds=3)
    sweep["algorithms"].append({"name": "gda", "iterations": 1})
    reference = run_sweep(sweep, out="calm.h5")
    env = {"MOODY_FAIL_AT_N": "20"}
    run_sweep(sweep, ranks=2, env=env, expect=1)
    assert read("out.h5", "status")[..., 0].tolist() == [[DONE, FAILED], [DONE, DONE]]
    assert "not in the batch" in saddlesweep("status", "out.h5", expect=1).stdout
    requeued = saddlesweep("run", "sweep.yaml", "-o", "out.h5", env=runs.REQUEUED, expect=1)
    assert "no units to run" in requeued.stderr and "3 failed" in requeued.stderr
    assert "ran 3 units" in saddlesweep("run", "sweep.yaml", "-o", "out.h5").stderr
    assert_same("out.h5", reference)


def test_a_run_counts_the_units_that_diverged():
    problem = {"name": "quadratic", "dim": 2, "radius": 1e300}
    wild = {"name": "gda", "step": 100, "iterations": 1000}
    sweep = write_sweep({"problem": problem, "n": 5, "seeds": 11, "algorithms": ["esp", wild]})
    assert "diverged, and have no measures: 11" in saddlesweep("run", sweep, ranks=2).stderr


def test_fail_fast_stops_at_the_first_failure():
    sweep = write_sweep(moody_sweep("100*n", n=[10, 20]))
    done = saddlesweep("run", sweep, "--fail-fast", env={"MOODY_FAIL_AT_N": "20"}, expect=1)
    assert "moody, n=20 failed: moody asks for a row" in done.stderr
    assert list(read("sweep.h5", "status").flat) == [runs.PENDING, FAILED]
