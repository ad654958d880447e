"""Time limits, signals and checkpoints."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import harness
import pytest
import runs
from harness import run_sweep, saddlesweep, write_sweep
from runs import assert_same, checkpoints, moody_sweep, updates_made, wait_until

T = 2000
COUNTED = {"MOODY_LOG": "updates"}
SLOW = {**COUNTED, "MOODY_NAP": "0.0002"}


def stop_midway(sweep, *options, **keywords):
    """Leaves a checkpoint, and returns the run's messages."""
    env = {**SLOW, "MOODY_STOP_AT": "300"}
    arguments = ["run", write_sweep(sweep), "-o", "out.h5", *options]
    messages = saddlesweep(*arguments, expect=75, env=env, **keywords).stderr
    assert checkpoints() and 300 <= updates_made() < T
    return messages


def test_a_unit_ten_times_the_time_limit_finishes():
    sweep, env = moody_sweep(200, trace=4), {**COUNTED, "MOODY_NAP": "0.005"}
    reference = run_sweep(sweep, out="unbroken.h5")
    statuses = []
    while 0 not in statuses:
        arguments = ["run", "sweep.yaml", "-o", "out.h5", "--time-limit", "0.1s"]
        ranks = [None, None, 2][len(statuses) % 3]
        done = saddlesweep(*arguments, ranks=ranks, env=env, expect=None)
        assert done.returncode in (0, 75) and len(statuses) < 200, done.stderr
        statuses.append(done.returncode)
    assert len(statuses) >= 8
    assert updates_made() == 200
    assert_same("out.h5", reference)
    assert runs.leftovers() == []


@pytest.mark.parametrize(
    "name, ranks, writers",
    [
        ("SIGUSR1", 3, "all"),
        ("SIGUSR2", 3, "master"),
        ("SIGTERM", None, "all"),
        ("SIGINT", None, "all"),
    ],
)
def test_a_signal_to_one_rank_stops_all(name, ranks, writers):
    sweep = moody_sweep(T, n=[10, 11, 12], seeds=2)
    reference = run_sweep(sweep, out="unbroken.h5", env={"MOODY_LOG": "needed"})
    env = {"SADDLESWEEP_WRITERS": writers}
    with runs.started(sweep, ranks=ranks, env={**env, **COUNTED, "MOODY_NAP": "0.005"}) as run:
        wait_until(lambda: updates_made() > 30)
        run.signal(run.ranks()[-1:], signal.Signals[name])
        status, messages = run.finish()
    assert status == 75 and messages.count(f"stopped by {name}") == 1, messages
    assert checkpoints()
    saddlesweep("status", "out.h5", expect=75)
    assert_same(run_sweep(sweep, ranks=2, env={**env, **COUNTED}), reference)
    assert updates_made() == updates_made("needed")
    assert runs.leftovers() == []


def test_the_printed_command_continues_and_does_not_overwrite():
    messages = stop_midway(moody_sweep(T), "--overwrite", "--set", "n=[7]", "--set=seeds= 1")
    subprocess.run(f"MOODY_LOG=updates {messages.splitlines()[-1]}", shell=True, check=True)
    assert list(runs.read("out.h5", "n")) == [7]
    assert updates_made() == T


def test_a_requeued_job_does_not_overwrite():
    stop_midway(moody_sweep(T))
    run_sweep(moody_sweep(T), "--overwrite", env={**COUNTED, **runs.REQUEUED})
    assert updates_made() == T


def test_overwrite_starts_again():
    stop_midway(moody_sweep(T))
    before = updates_made()
    run_sweep(moody_sweep(T), "--overwrite", env=COUNTED)
    assert updates_made() == before + T
    assert runs.leftovers() == []


def test_periodic_checkpoints_survive_a_kill():
    sweep = moody_sweep(T)
    reference = run_sweep(sweep, out="unbroken.h5")
    with runs.started(sweep, "--checkpoint-every", "0.02s", env={"MOODY_NAP": "0.001"}) as run:
        wait_until(checkpoints)
        run.kill()
    assert_same(run_sweep(sweep, env=COUNTED), reference)
    assert 0 < updates_made() < T
    assert runs.leftovers() == []


def test_no_long_unit_waits_while_a_rank_idles():
    """The naps make these look short, so that the first ranks to ask take two each."""
    sweep = moody_sweep(200000, n=[10, 11, 12, 13, 14])
    env = {"MOODY_NAP": "0.001"}
    with runs.started(sweep, "--checkpoint-every", "0.1s", ranks=5, env=env) as run:
        wait_until(lambda: len(checkpoints()) == 5)
        run.signal(run.ranks(), signal.SIGUSR1)
        assert run.finish()[0] == 75


def test_a_checkpoint_outlasts_growing_and_other_sweeps():
    stop_midway(moody_sweep(T, seeds=[3, 9], replays=0))
    run_sweep({**moody_sweep(T, seeds=[3, 9], replays=0), "algorithms": ["esp"]})
    grown = moody_sweep(T, seeds=[1, 3, 5, 9], n=[5, 10], replays=0)
    grown["algorithms"] = ["esp", {**grown["algorithms"][0], "label": "renamed"}]
    done = saddlesweep("run", write_sweep(grown), "-o", "out.h5", ranks=2)
    assert "go on from a checkpoint: 2" in done.stderr
    assert_same("out.h5", run_sweep(grown, out="unbroken.h5"))
    assert runs.leftovers() == []


@pytest.mark.parametrize("damage", ["flip", "cut", "empty"])
def test_a_damaged_checkpoint_is_not_used(damage):
    stop_midway(moody_sweep(T))
    (path,) = checkpoints()
    saved = bytearray(path.read_bytes())
    saved[-20] ^= 1
    path.write_bytes({"flip": saved, "cut": saved[:-100], "empty": b""}[damage])
    Path("updates").unlink()
    run_sweep(moody_sweep(T), env=COUNTED)
    assert updates_made() == T
    assert runs.leftovers() == []


def test_another_build_does_not_use_a_checkpoint(tmp_path, monkeypatch):
    stop_midway(moody_sweep(T))
    (tmp_path / "bin").mkdir()
    (tmp_path / "include").symlink_to(harness.ROOT / "include")
    monkeypatch.setattr(harness, "PROGRAM", shutil.copy(harness.PROGRAM, tmp_path / "bin"))
    with open(harness.PROGRAM, "ab") as program:
        program.write(b"another build")
    Path("updates").unlink()
    done = saddlesweep("run", "sweep.yaml", "-o", "out.h5", env=COUNTED)
    assert "another build or CPU path: 1" in done.stderr
    assert updates_made() == T
    assert runs.leftovers() == []


def test_a_run_finishes_without_checkpoints_that_cannot_be_written():
    Path("out.h5.checkpoints").touch()
    sweep = moody_sweep(T, n=[10, 11, 12])
    with runs.started(sweep, "--checkpoint-every", "0.01s", ranks=3, env=SLOW) as run:
        status, messages = run.finish()
    assert status == 0 and messages.count("cannot write a checkpoint") == 1, messages
    assert_same("out.h5", run_sweep(sweep, out="unbroken.h5"))


def test_a_stop_that_keeps_nothing_is_a_failure():
    """Exit 75 would have the job requeued for ever."""
    Path("sweep.h5.checkpoints").touch()
    env = {**SLOW, "MOODY_STOP_AT": "300"}
    done = saddlesweep("run", write_sweep(moody_sweep(T)), env=env, expect=1)
    assert "cannot write a checkpoint" in done.stderr


@pytest.mark.parametrize("cause", ["signal", pytest.param("time", marks=pytest.mark.slow)])
def test_the_start_of_a_huge_sweep_can_be_stopped(cause):
    axis = {"from": 0.1, "to": 10, "points": 1000}
    sweep = {"problem": {"name": "quadratic", "dim": 2, "mu": axis, "coupling": axis}, "n": 2,
             "seeds": 2, "algorithms": [{"name": "gda", "step": "1/t", "iterations": 10**4}]}
    with runs.started(sweep, *(["--time-limit=0.1s"] if cause == "time" else [])) as run:
        if cause == "signal":
            wait_until(lambda: runs.is_catching(run.pid, signal.SIGUSR2))
            run.send_signal(signal.SIGUSR2)
        status, messages = run.finish()
    assert status == 75 and "stopped while" in messages and not Path("out.h5").exists(), messages


def test_a_second_writer_is_refused():
    with runs.started(moody_sweep(10**6), env=SLOW):
        wait_until(updates_made)
        done = saddlesweep("run", "sweep.yaml", "-o", "out.h5", ranks=2, expect=2)
    assert "out.h5" in done.stderr


@pytest.mark.parametrize("source", ["environment", "filtered squeue"])
def test_slurms_time_limit_is_found(source):
    squeue = Path("squeue")
    env = {**SLOW, "SLURM_JOB_ID": "7", "PATH": f"{Path.cwd()}:{os.environ['PATH']}"}
    if source == "environment":
        squeue.write_text("#!/bin/sh\nexit 127\n")
        env["SLURM_JOB_END_TIME"] = str(int(time.time()) + 5)
    else:
        squeue.write_text('#!/bin/sh\n[ "$SQUEUE_PARTITION" ] || echo 7 0:01\n')
        env["SQUEUE_PARTITION"] = "gpu"
    squeue.chmod(0o755)
    done = saddlesweep("run", write_sweep(moody_sweep(10**6)), env=env, expect=75, timeout=60)
    assert "stopped at the time limit" in done.stderr
