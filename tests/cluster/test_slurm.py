"""The shipped scripts, and those of `plan`, through a real SLURM."""

import os
from pathlib import Path

import pytest
import runs
import slurm
from harness import JOBS, PROGRAM, run_sweep, saddlesweep, write_sweep
from runs import PROMPT, assert_same, moody_sweep, updates_made, wait_until

pytestmark = pytest.mark.heavy

SWEEP = moody_sweep(2000, n=[10, 11, 12], seeds=4)
SLOW = {**PROMPT, "MOODY_NAP": "0.001", "MOODY_LOG": "updates"}
TWO_NODES = ["--nodes=2", "--ntasks=4"]


@pytest.fixture(scope="module")
def cluster():
    with slurm.two_nodes() as nodes:
        if "pmix" not in "".join(nodes.run("srun", "--mpi=list").stdout):
            pytest.skip("this SLURM has no PMIx")
        yield nodes


def log():
    return Path("job.log").read_text()


@pytest.mark.parametrize("launcher", ["srun --mpi=pmix", "mpirun"])
def test_a_signalled_job_requeues_and_finishes(cluster, launcher):
    Path("rows.csv").write_text("0.5,1,1\n-1,0.25,0\n2,-1,1\n")
    sweep = {**SWEEP, "problem": {"name": "logistic", "data": "rows.csv"}}
    reference = run_sweep(sweep, out="unbroken.h5")
    env = {**SLOW, "SADDLESWEEP_LAUNCHER": launcher}
    job = cluster.submit(*TWO_NODES, JOBS / "sweep.sh", "sweep.yaml", "-o", "out.h5", env=env)
    wait_until(updates_made)
    cluster.run("scancel", "--batch", "--signal=USR1", job)
    assert cluster.outcomes(job) == [("COMPLETED", 1)], log()
    assert "on 4 ranks" in log() and "stopped by SIGUSR1" in log() and "from a checkpoint" in log()
    assert_same("out.h5", reference)
    assert runs.leftovers() == []


@pytest.mark.parametrize("launcher", ["srun --mpi=pmix", "mpirun"])
def test_an_array_requeues_and_merges(cluster, launcher):
    reference = run_sweep(SWEEP, out="unbroken.h5")
    env = {**SLOW, "SADDLESWEEP_LAUNCHER": launcher}
    arguments = ["--array=1-2", *TWO_NODES, JOBS / "array.sh", "sweep.yaml", "out.h5"]
    job = cluster.submit(*arguments, env=env)
    wait_until(lambda: Path("out.h5.shards/1-of-2.h5").exists())
    cluster.run("scancel", "--batch", "--signal=USR1", f"{job}_2")
    assert sorted(cluster.outcomes(job)) == [("COMPLETED", 0), ("COMPLETED", 1)], log()
    assert_same("out.h5", reference)


def test_a_crash_ends_the_job_and_is_not_requeued(cluster):
    env = {"MOODY_CRASH": "fault"}
    job = cluster.submit(*TWO_NODES, JOBS / "sweep.sh", write_sweep(moody_sweep(5)), env=env)
    assert cluster.outcomes(job) == [("FAILED", 0)], log()
    assert "crashed with SIGSEGV" in log()


def test_the_script_of_plan_runs(cluster):
    reference = run_sweep(SWEEP, "--set", "n=[4, 5]", out="unbroken.h5")
    name = "it's a $(sweep).yaml"
    options = ["--sbatch", "--ranks", 3, "--partition", "test", "--set", "n=[4, 5]"]
    Path("job.sh").write_text(saddlesweep("plan", write_sweep(SWEEP, name), *options).stdout)
    assert cluster.outcomes(cluster.submit("job.sh")) == [("COMPLETED", 0)], log()
    assert "on 3 ranks" in log()
    assert_same("it's a $(sweep).h5", reference)


def test_the_wrong_mpi_option_is_refused(cluster):
    command = ["srun", "--mpi=none", "--ntasks=3", PROGRAM, "run", write_sweep(SWEEP)]
    assert cluster.run(*command, expect=2).stderr.count("--mpi=pmix") == 1
    assert os.listdir() == ["sweep.yaml"]


def test_srun_passes_on_exit_75(cluster):
    command = ["srun", "--mpi=pmix", *TWO_NODES, PROGRAM, "run", write_sweep(SWEEP)]
    done = cluster.run(*command, "--time-limit=0.1s", env=SLOW, expect=75)
    assert "srun -n 4" in done.stderr
