"""A real SLURM of two nodes, in namespaces of its own: it has no network but loopback, and all of
it ends with one process."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import harness
import pytest
from runs import wait_until

PROGRAMS = "munged slurmctld slurmd sbatch srun unshare nsenter ip".split()
PATH = os.environ["PATH"] + ":/usr/sbin:/sbin"
UNSHARE = "unshare --net --pid --mount-proc --fork --kill-child".split()

CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket={home}/munge,cred_expire=5
StateSaveLocation={home}
SlurmdSpoolDir={home}/%n
TmpFS={home}/%n
SlurmctldPidFile={home}/controller.pid
SlurmdPidFile={home}/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
NodeName=first NodeHostname=localhost NodeAddr=127.0.0.1 Port=7001 CPUs=8 RealMemory=8000
NodeName=second NodeHostname=localhost NodeAddr=127.0.0.1 Port=7002 CPUs=8 RealMemory=8000
PartitionName=test Nodes=ALL Default=YES MaxTime=INFINITE
"""

# The resolver ignores IPv4 unless there is an address besides 127.0.0.1. MPI tells nodes apart by
# their host names.
BOOT = """
ip link set lo up && ip address add 127.0.0.2/8 dev lo || exit
mount -t tmpfs shm /dev/shm
munged --foreground --force --socket=munge --key-file="$PWD/key" \\
    --pid-file="$PWD/munge.pid" --seed-file="$PWD/seed" &
until [ -S munge ]; do sleep 0.05; done
slurmctld -D &
for node in first second; do
    unshare --uts sh -c "hostname $node && exec slurmd -D -N $node" &
done
touch booted
wait
"""


class Cluster:
    def __init__(self, home, holder):
        self.holder = holder
        mpi = subprocess.check_output(["mpirun", "--version"], text=True)
        self.pmi = "pmi2" if "HYDRA" in mpi else "pmix"
        self.launchers = {"srun": f"srun --mpi={self.pmi}"}
        if "(Open MPI) 5" not in mpi:  # whose daemons refuse a node that has only loopback
            self.launchers["mpirun"] = "mpirun"
        self.environment = {
            "PATH": PATH,
            "SLURM_CONF": f"{home}/slurm.conf",
            "TMPDIR": home,
            "SADDLESWEEP": str(harness.PROGRAM),
            "OMPI_MCA_btl": "self,vader,tcp",
            "SADDLESWEEP_LAUNCHER": "" if self.pmi == "pmix" else self.launchers["srun"],
        }

    def run(self, *command, expect=0, env=None):
        spaces = f"/proc/{self.holder.pid}/ns"
        enter = [f"--net={spaces}/net", f"--pid={spaces}/pid_for_children", f"--mount={spaces}/mnt"]
        done = subprocess.run(
            ["nsenter", *enter, f"--wd={os.getcwd()}", *map(str, command)],
            env={**os.environ, **self.environment, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert expect in (None, done.returncode), f"exit {done.returncode}\n{done.stderr}"
        return done

    def submit(self, *arguments, env=None):
        options = ["--parsable", "--output=job.log"]
        return self.run("sbatch", *options, *arguments, env=env).stdout.strip()

    def outcomes(self, job):
        """Waits for a job, or an array, and gives each task's state and number of restarts."""

        def tasks():
            form = "--Format=State,RestartCnt"
            listing = self.run("squeue", "-h", "--array", "--states=all", form, "-j", job).stdout
            return [(state, int(count)) for state, count in map(str.split, listing.splitlines())]

        wait_until(lambda: all(s in ("COMPLETED", "FAILED") for s, _ in tasks()), pause=0.2)
        return tasks()

    def is_up(self):
        return self.run("sinfo", "-h", "--states=idle", "-o%D", expect=None).stdout.strip() == "2"


@contextmanager
def two_nodes():
    for program in PROGRAMS:
        if not shutil.which(program, path=PATH):
            pytest.skip(f"{program} is not installed")
    if subprocess.run([*UNSHARE, "true"], capture_output=True).returncode:
        pytest.skip("SLURM is run in namespaces of its own, which this user may not create")
    with tempfile.TemporaryDirectory() as home, open(f"{home}/log", "w") as log:
        Path(home, "slurm.conf").write_text(CONFIGURATION.format(home=home))
        Path(home, "key").touch(0o600)
        Path(home, "key").write_bytes(os.urandom(128))
        holder = subprocess.Popen(
            [*UNSHARE, "bash", "-c", BOOT],
            cwd=home,
            env={"PATH": PATH, "SLURM_CONF": f"{home}/slurm.conf"},
            stdout=log,
            stderr=log,
        )
        try:
            cluster = Cluster(home, holder)
            try:
                wait_until(lambda: Path(home, "booted").exists() and cluster.is_up(), seconds=30)
            except TimeoutError:
                pytest.skip("SLURM does not start here: " + Path(home, "log").read_text()[-500:])
            yield cluster
        finally:
            holder.kill()
            holder.wait()
