"""Starts runs that a test can disturb, and compares what they leave."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import h5py
import harness

PENDING, DONE, FAILED, SKIPPED = 0, 1, 3, 4
HISTORY = ("seconds", "checksum", "run-state")
MOODY = str(Path(__file__).with_name("moody.c"))

REQUEUED = {"SLURM_RESTART_COUNT": "1"}


def moody_sweep(iterations, **keys):
    """One unit, unless the keys say otherwise, of the algorithm in moody.c."""
    algorithm = {"plugin": MOODY, "iterations": iterations, "batch": 1, "step": "1/(t+1)"}
    sweep = {"problem": {"name": "quadratic", "dim": 3}, "n": 10, "seeds": 1, "replays": 1}
    return {**sweep, "algorithms": [algorithm], **keys}


def read(path, name):
    with h5py.File(path) as file:
        return file[name][()]


def contents(path):
    """The bits of every variable that depends on neither the clock nor past failures."""
    with h5py.File(path) as file:
        arrays = {name: file[name][()] for name in file if name not in HISTORY}
    return {name: a.tolist() if a.dtype == object else a.tobytes() for name, a in arrays.items()}


def assert_same(path, reference):
    ours, theirs = contents(path), contents(reference)
    assert "risk" in theirs
    assert [name for name in {*ours, *theirs} if ours.get(name) != theirs.get(name)] == []


def leftovers(out="out.h5"):
    return sorted(path.name for path in Path().glob(f"{out}.*"))


def checkpoints(out="out.h5"):
    return sorted(Path(f"{out}.checkpoints").glob("*.state"))


def updates_made(log="updates"):
    return Path(log).stat().st_size if Path(log).exists() else 0


def wait_until(condition, seconds=120, pause=0.01):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(pause)


def descendants(pid):
    children = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            children += map(int, listing.read_text().split())
    return [member for child in children for member in (child, *descendants(child))]


def is_catching(pid, number):
    caught = Path(f"/proc/{pid}/status").read_text().split("SigCgt:")[1].split()[0]
    return int(caught, 16) >> (number - 1) & 1


class Run(subprocess.Popen):
    def ranks(self):
        """The processes of the program, in the order in which they were started."""
        found = []
        for pid in sorted([self.pid, *descendants(self.pid)]):
            with suppress(OSError):
                if os.path.samefile(f"/proc/{pid}/exe", harness.PROGRAM):
                    found.append(pid)
        return found

    def signal(self, pids, number=signal.SIGKILL):
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    def finish(self):
        messages = self.communicate(timeout=120)[1]
        return self.returncode, messages


@contextmanager
def started(sweep, *options, ranks=None, env=None):
    with Run(
        harness.command("run", harness.write_sweep(sweep), "-o", "out.h5", *options, ranks=ranks),
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as run:
        try:
            yield run
        finally:
            if run.poll() is None:
                run.signal([*descendants(run.pid), run.pid])
