"""The number of ranks, and who writes, changes nothing."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import runs
from harness import PROGRAM, command, run_sweep, saddlesweep, write_sweep
from runs import assert_same, read

SWEEP = {
    "problem": {"name": "quadratic", "dim": 6, "mu": [0.5, 1]},
    "n": [4, 9, 30],
    "seeds": 37,
    "replays": 2,
    "trace": 3,
    "algorithms": ["esp", "eg", {"name": "sgda", "iterations": "n^3", "max_n": 9}, "gda"],
}
ON_DATA = {"problem": {"name": "logistic", "data": "rows.csv"}, "n": [5, 20], "seeds": 9}


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alone")
    saddlesweep("run", write_sweep(SWEEP, folder / "sweep.yaml"), "-o", folder / "out.h5")
    assert set(np.unique(read(folder / "out.h5", "status"))) == {runs.DONE, runs.SKIPPED}
    assert np.isfinite(read(folder / "out.h5", "weak_risk")).sum() == 22
    return folder / "out.h5"


def write_rows():
    rows = np.random.default_rng(1).normal(size=(50, 3))
    Path("rows.csv").write_text("".join(f"{a},{b},{int(c > 0)}\n" for a, b, c in rows))


@pytest.mark.parametrize("ranks", [1, 2, 5, pytest.param(64, marks=pytest.mark.slow)])
def test_equal_bits_on_any_number_of_ranks(alone, ranks):
    env = {"SADDLESWEEP_WRITERS": "all"}
    done = saddlesweep("run", write_sweep(SWEEP), "-o", "out.h5", ranks=ranks, env=env)
    assert "master writes" not in done.stderr
    assert_same("out.h5", alone)
    assert runs.leftovers() == []


def test_the_master_can_write_for_all(alone):
    done = saddlesweep("run", write_sweep(SWEEP), ranks=3, env={"SADDLESWEEP_WRITERS": "master"})
    assert "the master writes for all ranks" in done.stderr
    assert_same("sweep.h5", alone)


@pytest.mark.parametrize("has_own_file", [False, True])
def test_a_rank_with_another_disk_loses_no_results(alone, has_own_file):
    """A second working folder stands for the /tmp of another node."""
    other = Path("other", "out.h5").resolve()
    other.parent.mkdir()
    before = run_sweep({**SWEEP, "seeds": 1}, out=other).read_bytes() if has_own_file else None
    run = ["run", write_sweep(SWEEP), "-o", "out.h5"]
    second_rank = [":", "-n", 1, "-wdir", other.parent, PROGRAM, *run]
    done = saddlesweep(*run, *second_rank, ranks=1, timeout=60)
    assert "some ranks do not see this file" in done.stderr
    assert_same("out.h5", alone)
    assert (other.read_bytes() if other.exists() else None) == before


def test_more_seeds_renew_the_weak_measures(alone):
    run_sweep({**SWEEP, "seeds": list(range(0, 37, 3))})
    done = saddlesweep("run", write_sweep(SWEEP), "-o", "out.h5", ranks=2)
    assert f"ran {22 * (37 - 13)} units" in done.stderr
    assert_same("out.h5", alone)


def test_shards_cover_every_seed_once(alone):
    for shard in (1, 2, 3):
        run_sweep(SWEEP, "--shard", f"{shard}/3", out=f"{shard}.h5")
        assert list(read(f"{shard}.h5", "seed")) == list(range(shard % 3, 37, 3))
    saddlesweep("merge", "1.h5", "2.h5", "3.h5", "-o", "out.h5")
    for words in "took the weak measures", "no units to run":
        assert words in saddlesweep("run", "sweep.yaml", "-o", "out.h5").stderr
    assert_same("out.h5", alone)


def test_data_is_read_once_for_all_ranks():
    write_rows()
    sweep = {**ON_DATA, "algorithms": ["esp", "sgda"]}
    reference = run_sweep(sweep, out="alone.h5")
    # A pipe gives its rows to one reader, and would keep any other waiting.
    rows = Path("rows.csv").read_text()
    os.remove("rows.csv")
    os.mkfifo("rows.csv")
    with runs.started(sweep, ranks=3) as run:
        Path("rows.csv").write_text(rows)
        status, messages = run.finish()
    assert status == 0, messages
    assert messages.count("50 rows") == 1
    assert_same("out.h5", reference)


@pytest.mark.parametrize("component", ["ucx", "rdma", "^sm"])
def test_data_is_shared_whatever_one_sided_component_is_set(component):
    write_rows()
    sweep = {**ON_DATA, "algorithms": ["esp"]}
    shared = run_sweep(sweep, ranks=2, env={"OMPI_MCA_osc": component})
    assert_same(shared, run_sweep(sweep, out="alone.h5"))


def test_data_need_not_fit_in_shared_memory():
    """A container has only 64 MB of it by default. These rows take 29 MB."""
    script = 'mount -t tmpfs -o size=24m shm /dev/shm && exec "$@"'
    confined = ["unshare", "--mount", "sh", "-c", script, "sh"]
    if not shutil.which("unshare") or subprocess.run([*confined, "true"]).returncode:
        pytest.skip("this user cannot mount a smaller /dev/shm")
    Path("rows.csv").write_text("".join(f"{i % 2} {1 + i % 299}:1 300:{i}\n" for i in range(12000)))
    sweep = {**ON_DATA, "replays": 0, "algorithms": [{"name": "sgda", "iterations": 5}]}
    reference = run_sweep(sweep, out="alone.h5")
    subprocess.run([*confined, *command("run", "sweep.yaml", ranks=2)], check=True, timeout=120)
    assert_same("sweep.h5", reference)


def test_a_plugin_is_compiled_once_for_all_ranks(tmp_path):
    compiler = tmp_path / "cc"
    compiler.write_text('#!/bin/sh\necho >> compilations\nexec cc "$@"\n')
    compiler.chmod(0o755)
    env = {"CC": str(compiler), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    run_sweep(runs.moody_sweep(5), ranks=4, env=env)
    assert Path("compilations").read_text() == "\n"


@pytest.mark.parametrize(
    "sweep, options, cause",
    [
        ({**SWEEP, "seed": 3}, [], "seeds"),
        ({**ON_DATA, "algorithms": ["esp"]}, [], "rows.csv"),
        (SWEEP, ["--time-limit", "soon"], "--time-limit"),
        (SWEEP, ["--shard", "4/3"], "--shard"),
        (SWEEP, ["--shard", "0/38"], "more shards"),
        (SWEEP, ["-o", "missing/out.h5"], "missing"),
    ],
)
def test_bad_input_is_reported_once_and_leaves_nothing(sweep, options, cause):
    done = saddlesweep("run", write_sweep(sweep), *options, ranks=3, expect=2)
    (message,) = [line for line in done.stderr.splitlines() if line.startswith("saddlesweep:")]
    assert cause in message
    assert os.listdir() == ["sweep.yaml"]


def test_a_sweep_too_large_for_memory_is_refused_at_once():
    sweep = {"problem": {"name": "quadratic"}, "n": 5000000, "seeds": 1, "algorithms": ["sgda"]}
    options = ["--set", "algorithms.sgda.iterations=n"]
    done = saddlesweep(
        "run", write_sweep(sweep), *options, expect=2, env={"SLURM_MEM_PER_NODE": "100"}
    )
    assert "n=5000000" in done.stderr and "GB of memory" in done.stderr
    assert os.listdir() == ["sweep.yaml"]


def test_lone_runs_share_no_temporary_folder():
    """Open MPI 4 gives them all this one, and each that ends removes it under the others."""
    Path("tmp").mkdir()
    env = {"TMPDIR": os.path.abspath("tmp"), "MOODY_NAP": "0.01", "MOODY_LOG": "updates"}
    with runs.started(runs.moody_sweep(10**5), env=env):
        runs.wait_until(runs.updates_made)
        assert not any(Path("tmp").glob("ompi*/jf.0/1"))


def test_copies_from_the_wrong_launcher_are_refused():
    copy = {"PMI_SIZE": "4", "PMI_RANK": "0"}
    assert "4 copies" in saddlesweep("run", write_sweep(SWEEP), env=copy, expect=2).stderr
    assert os.listdir() == ["sweep.yaml"]


def test_messages_are_plain_lines_and_quiet_has_none():
    done = saddlesweep("run", write_sweep(SWEEP))
    lines = done.stderr.splitlines()
    assert lines[0] == "sweep.h5: 814 units to run on 1 rank"
    assert lines[-1].startswith("sweep.h5: ran 814 units in ")
    assert done.stdout == "" and "\033" not in done.stderr
    assert saddlesweep("run", "sweep.yaml", "--overwrite", "--quiet").stderr == ""
