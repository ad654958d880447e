"""Times the whole program, as a user runs it, by the CPU time of its process."""

import argparse
import json
import math
import os
import random
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Callable

Sweep = dict[str, Any]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def cost_of(*command: str | Path, cpu: str | None = None) -> Cost:
    """`cpu` is the CPU path, by default the widest."""
    environment = {**os.environ, "SADDLESWEEP_CPU": cpu} if cpu else None
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            log.seek(0)
            raise SystemExit(log.read().decode())
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def run_cost(binary: str, sweep: Sweep, cpu: str | None = None) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sweep.yaml")
        path.write_text(json.dumps(sweep))
        return cost_of(binary, "run", path, "-o", Path(folder, "out.h5"), cpu=cpu)


def one_cell(problem: Sweep, algorithm: Sweep, n: int, seeds: int, replays: int = 7) -> Sweep:
    return dict(problem=problem, algorithms=[algorithm], n=n, seeds=seeds, replays=replays)


@cache
def start_up_seconds(binary: str) -> float:
    empty = one_cell({"name": "quadratic", "dim": 1}, {"name": "gda", "iterations": 1}, 2, 1, 1)
    return min(run_cost(binary, empty).seconds for _ in range(5))


def work_seconds(binary: str, sweep: Sweep, repeats: int = 1) -> float:
    """Sampling, running, measuring and writing: all but the start-up of an empty sweep."""
    return min(run_cost(binary, sweep).seconds for _ in range(repeats)) - start_up_seconds(binary)


def parser_of_rows(description: str | None, rows: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("binary")
    parser.add_argument("rows", nargs="*", default=rows)
    parser.add_argument("--random", type=int, metavar="COUNT", help="draw this many rows instead")
    parser.add_argument("--seed", type=int, default=int(time.time()))
    parser.add_argument("--also", metavar="CPU", help="time this CPU path too, such as avx2")
    return parser


def sizes_from(rng: random.Random) -> Callable[[int, int], int]:
    """Draws between two ends, evenly on a log scale."""
    return lambda low, high: round(math.exp(rng.uniform(math.log(low), math.log(high))))


def summary(ratios: list[float]) -> str:
    return f"geometric mean {statistics.geometric_mean(ratios):.2f}, least {min(ratios):.2f}"


def stay_on_one_core() -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
