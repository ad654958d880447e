"""Shared file systems, whose locks may be local to a node and whose clients may cache writes."""

import os
from pathlib import Path

import pytest
import runs
from harness import preloaded, run_sweep, saddlesweep, write_sweep
from runs import assert_same, moody_sweep, updates_made, wait_until

ENDLESS = moody_sweep(10**6)
SLOW = {"MOODY_LOG": "updates", "MOODY_NAP": "0.002"}


@pytest.mark.parametrize("host", [{"HOST_NAME": "node2"}, {}])
def test_a_second_run_is_refused_where_locks_are_local(host):
    with runs.started(ENDLESS, env=SLOW):
        wait_until(updates_made)
        file = os.stat("out.h5").st_ino
        again = ["run", "sweep.yaml", "-o", "out.h5", "--overwrite"]
        done = saddlesweep(*again, env=preloaded("other_node", **host), expect=2)
        assert f"another saddlesweep on {os.uname().nodename}" in done.stderr
        assert os.stat("out.h5").st_ino == file


@pytest.mark.slow
def test_another_node_continues_after_a_kill():
    sweep = moody_sweep(5000)
    with runs.started(sweep, env=SLOW):
        wait_until(updates_made)
    assert Path("out.h5.lock").exists()
    run_sweep(sweep, env=preloaded("other_node", HOST_NAME="node2"))
    assert_same("out.h5", run_sweep(sweep, out="unbroken.h5"))
    assert runs.leftovers() == []


@pytest.mark.parametrize("fate", ["removed", "replaced", "overwritten"])
def test_a_run_that_loses_its_file_fails(fate):
    sweep = moody_sweep(500, n=[10, 11])
    other = run_sweep(moody_sweep(5), out="other.h5")
    with runs.started(sweep, env=SLOW) as run:
        wait_until(updates_made)
        if fate == "overwritten":
            Path("out.h5").write_bytes(other.read_bytes())
        else:
            os.remove("out.h5") if fate == "removed" else other.replace("out.h5")
        status, messages = run.finish()
    assert status == 1 and "out.h5" in messages.splitlines()[-1], messages


@pytest.mark.parametrize("kind", ["BeeGFS", "NFS", "unknown", "trusted wrongly"])
def test_a_write_back_cache_loses_no_seed_of_the_weak_measures(kind):
    types = {"BeeGFS": "19830326", "NFS": "6969", "unknown": "1234", "trusted wrongly": "ef53"}
    sweep = moody_sweep(100, n=[10, 11, 12], seeds=32)
    env = preloaded("write_back", FILE_SYSTEM=types[kind], MOODY_NAP="0.0001")
    done = saddlesweep("run", write_sweep(sweep), ranks=3, env=env)
    assert ("master writes" in done.stderr.splitlines()[0]) == (kind != "trusted wrongly")
    assert_same("sweep.h5", run_sweep(sweep))


def test_a_file_is_made_and_grown_on_an_smb_mount():
    env = preloaded("smb")
    run_sweep(moody_sweep(5), env=env)
    larger = moody_sweep(5, seeds=3)
    assert_same(run_sweep(larger, ranks=2, env=env), run_sweep(larger, out="fresh.h5"))
    assert runs.leftovers() == []
