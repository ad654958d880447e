"""The shipped scripts, and those of `plan`, through a real SLURM."""

import os
from pathlib import Path

import pytest
import runs
import slurm
from harness import JOBS, PROGRAM, run_sweep, saddlesweep, write_sweep
from runs import assert_same, moody_sweep, wait_until

pytestmark = pytest.mark.slow

SWEEP = moody_sweep(2000, n=[10, 11, 12], seeds=4)
SLOW = {"MOODY_NAP": "0.001"}
IN_SALLOC = {"SLURM_MEM_PER_NODE": "1000"}
TWO_NODES = ["--nodes=2", "--ntasks=4"]


@pytest.fixture(scope="module")
def cluster():
    with slurm.two_nodes() as nodes:
        if nodes.pmi not in nodes.run("srun", "--mpi=list").stdout:
            pytest.skip(f"this SLURM has no {nodes.pmi}")
        yield nodes


def log(name="job"):
    return Path(f"{name}.log").read_text()


def submit_with_each_launcher(cluster, *arguments):
    """Both at once, since SLURM holds a requeued job for some seconds. NAME stands for either."""
    return {
        name: cluster.submit(
            f"--output={name}.log",
            *TWO_NODES,
            *(word.replace("NAME", name) for word in map(str, arguments)),
            env={**SLOW, "SADDLESWEEP_LAUNCHER": launcher, "MOODY_LOG": f"{name}.updates"},
        )
        for name, launcher in cluster.launchers.items()
    }


def signal_once_under_way(cluster, cues, task_of=str):
    """`cues` gives, for each job, a file that its run makes."""
    while cues:
        wait_until(lambda: any(map(os.path.exists, cues.values())))
        for job in [job for job, cue in cues.items() if os.path.exists(cue)]:
            cluster.run("scancel", "--batch", "--signal=USR1", task_of(job))
            del cues[job]


def test_a_signalled_job_requeues_and_finishes(cluster):
    Path("rows.csv").write_text("0.5,1,1\n-1,0.25,0\n2,-1,1\n")
    sweep = {**SWEEP, "problem": {"name": "logistic", "data": "rows.csv"}}
    reference = run_sweep(sweep, out="unbroken.h5")
    jobs = submit_with_each_launcher(cluster, JOBS / "sweep.sh", "sweep.yaml", "-o", "NAME.h5")
    signal_once_under_way(cluster, {job: f"{name}.updates" for name, job in jobs.items()})
    for name, job in jobs.items():
        assert cluster.outcomes(job) == [("COMPLETED", 1)], log(name)
        for words in ("on 4 ranks", "stopped by SIGUSR1", "from a checkpoint"):
            assert words in log(name)
        assert "master writes" not in log(name)
        assert_same(f"{name}.h5", reference)
        assert runs.leftovers(f"{name}.h5") == []


def test_an_array_requeues_and_merges(cluster):
    reference = run_sweep(SWEEP, out="unbroken.h5")
    arguments = ["--array=1-2", JOBS / "array.sh", "sweep.yaml", "NAME.h5"]
    jobs = submit_with_each_launcher(cluster, *arguments)
    names = {job: name for name, job in jobs.items()}

    def first_task(job):
        return f"{job}_{os.readlink(f'{names[job]}.h5.shards/job-{job}/0')}"

    cues = {job: f"{name}.h5.shards/0-of-2.h5" for name, job in jobs.items()}
    signal_once_under_way(cluster, cues, first_task)
    for name, job in jobs.items():
        assert sorted(cluster.outcomes(job)) == [("COMPLETED", 0), ("COMPLETED", 1)], log(name)
        assert_same(f"{name}.h5", reference)


def test_an_array_may_have_any_ids_and_runs_only_what_is_missing(cluster):
    sweep = moody_sweep(50, seeds=8, replays=0)
    reference = run_sweep(sweep, out="unbroken.h5")

    def submit(ids):
        arguments = [f"--array={ids}", JOBS / "array.sh", "sweep.yaml", "out.h5"]
        outcomes = cluster.outcomes(cluster.submit(*arguments, env={"MOODY_LOG": "updates"}))
        assert set(outcomes) == {("COMPLETED", 0)}, log()
        assert_same("out.h5", reference)
        return runs.updates_made()

    assert submit("0-6:2") == 4 * 50  # A shard's two seeds share their updates.
    for lost in "out.h5", "out.h5.shards/2-of-4.h5":
        os.remove(lost)
    assert submit("4") == 5 * 50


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
    assert cluster.outcomes(cluster.submit("job.sh", env=IN_SALLOC)) == [("COMPLETED", 0)], log()
    assert "on 3 ranks" in log()
    assert_same("it's a $(sweep).h5", reference)


def test_the_wrong_mpi_option_is_refused(cluster):
    command = ["srun", "--mpi=none", "--ntasks=3", PROGRAM, "run", write_sweep(SWEEP)]
    assert cluster.run(*command, expect=2).stderr.count("--mpi=pmix") == 1
    assert os.listdir() == ["sweep.yaml"]


def test_a_lone_run_works_in_a_step_of_several_tasks(cluster):
    """As from a notebook or a shell, which only the first task starts."""
    notebook = f'test "$SLURM_PROCID" != 0 || {PROGRAM} run {write_sweep(SWEEP)}; exit $?'
    step = ["srun", "--mpi=none", "--ntasks=3", "sh", "-c", notebook]
    assert "ran 12 units" in cluster.run(*step).stderr


def launcher_that_logs(cluster, word):
    """The environment in which a job logs those of srun's variables that hold the word."""
    Path("launch").write_text(f'env | grep {word}; exec {cluster.launchers["srun"]} "$@"\n')
    return {"SADDLESWEEP_LAUNCHER": "sh launch"}


def test_a_job_from_inside_a_step_has_cpus_of_its_own(cluster):
    """The step's mask names a CPU that no job here can have."""
    step = {"SLURM_STEP_ID": "0", "SLURM_CPU_BIND": "quiet,mask_cpu:0x" + "1" + 200 * "0"}
    env = {**step, **launcher_that_logs(cluster, "CPU_BIND")}
    job = cluster.submit("--ntasks=2", JOBS / "sweep.sh", write_sweep(moody_sweep(5)), env=env)
    assert cluster.outcomes(job) == [("COMPLETED", 0)] and "CPU_BIND" not in log(), log()


@pytest.mark.parametrize(
    "options, script, out", [([], "sweep.sh", []), (["--array=0"], "array.sh", ["out.h5"])]
)
def test_the_scripts_ask_for_a_barrier_that_holds(cluster, options, script, out):
    """The crash that this prevents is too rare to wait for."""
    arguments = [*options, *TWO_NODES, JOBS / script, write_sweep(moody_sweep(5)), *out]
    job = cluster.submit(*arguments, env=launcher_that_logs(cluster, "FENCE"))
    assert cluster.outcomes(job) == [("COMPLETED", 0)] and "SLURM_PMIX_FENCE=ring" in log(), log()


def test_srun_passes_on_exit_75(cluster):
    command = ["srun", f"--mpi={cluster.pmi}", *TWO_NODES, PROGRAM, "run", write_sweep(SWEEP)]
    env = {**SLOW, "SLURM_PMIX_FENCE": "ring"}  # as the manual says
    done = cluster.run(*command, "--time-limit=0.1s", env=env, expect=75)
    assert f"srun --mpi={cluster.pmi} -n 4" in done.stderr
