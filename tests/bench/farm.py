"""What handing out work costs, and how good `plan` is: farm.py BINARY [PART...].

The parts are speedup, tiny, messages and memory, which run by default, and plan, which takes as
long as the sweeps in jobs/ do. The speed-up needs two idle cores.
"""

import contextlib
import json
import os
import pty
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import timing

JOBS = Path(__file__).resolve().parents[2] / "jobs"
ENVIRONMENT = {
    **os.environ,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_btl_tcp_if_include": "lo",
}

# Its units last from microseconds to most of a second.
UNEVEN: timing.Sweep = {
    "problem": {"name": "quadratic", "dim": 20},
    "n": {"from": 4, "to": 64, "points": 9},
    "seeds": 80,
    "algorithms": ["esp", "gda", "sgda"],
}


def tiny_units(seeds: int) -> timing.Sweep:
    problem = {"name": "quadratic", "dim": 2}
    return timing.one_cell(problem, {"name": "gda", "iterations": 1}, 2, seeds, replays=1)


def wall_seconds(binary: str, sweep: timing.Sweep, ranks: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sweep.yaml").write_text(json.dumps(sweep))
        command = ["mpirun", "-n", str(ranks), binary, "run", "sweep.yaml", "--quiet"]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, env=ENVIRONMENT, check=True)
        return time.perf_counter() - start


def speedup(binary: str) -> None:
    def best(sweep: timing.Sweep) -> list[float]:
        rounds = [[wall_seconds(binary, sweep, ranks) for ranks in (1, 2)] for _ in range(3)]
        return [min(times) for times in zip(*rounds)]

    (one, two), (start_one, start_two) = best(UNEVEN), best(tiny_units(1))
    print(
        f"uneven units: {one:.2f} s on one rank, {two:.2f} s on two: {one / two:.2f} times as fast,"
        f" or {(one - start_one) / (two - start_two):.2f} less the start-up of mpirun"
    )


def tiny(binary: str) -> None:
    units = 200_000
    seconds = timing.work_seconds(binary, tiny_units(units), repeats=3)
    print(f"a tiny unit, from hand-out to file: {1e6 * seconds / units:.2f} us")


def messages(binary: str) -> None:
    """farm_messages.c sends the messages of one task after another, with no work between."""
    program = Path(binary).with_name("farm_messages")
    for name, layers in (("shared memory", "self,vader"), ("TCP on loopback", "self,tcp")):
        env = {**ENVIRONMENT, "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": layers}
        seconds = float(subprocess.check_output(["mpirun", "-n", "2", program], env=env))
        print(f"the master, {name}: {1e6 * seconds:.2f} us a task, {1 / seconds:,.0f} a second")


def memory(binary: str) -> None:
    def megabytes(seeds: int) -> float:
        sweep = {**tiny_units(seeds), "n": list(range(1, 101)), "keep_solutions": False}
        return timing.run_cost(binary, {**sweep, "replays": 0}).megabytes

    few, many = megabytes(1000), megabytes(100_000)
    each = (many - few) * 2**20 / (100 * 99_000)
    print(f"the master at ten million units: {many:.0f} MiB, {each:.1f} bytes for each more")


def seconds_in(text: str) -> float:
    units = {"ms": 1e-3, "s": 1, "min": 60, "h": 3600}
    return sum(float(number) * units[unit] for number, unit in re.findall(r"([\d.]+) (\w+)", text))


def forecasts(binary: str, path: Path) -> tuple[float, list[float]]:
    """The seconds that a run takes, and the totals that its progress line foresees on the way."""
    ours, terminal = pty.openpty()
    with tempfile.TemporaryDirectory() as folder:
        start, shown = time.perf_counter(), b""
        with subprocess.Popen([binary, "run", path], cwd=folder, stderr=terminal):
            os.close(terminal)
            with contextlib.suppress(OSError):  # which is how a terminal ends
                while chunk := os.read(ours, 4096):
                    shown += chunk
        real = time.perf_counter() - start
    os.close(ours)
    lines = re.findall(r"% in ([^,]+), (?:about|up to) (.+?) left", shown.decode())
    return real, [seconds_in(spent) + seconds_in(left) for spent, left in lines]


def plan(binary: str) -> None:
    for path in sorted(JOBS.glob("*.yaml")):
        start = time.perf_counter()
        answer = subprocess.check_output([binary, "plan", path, "--format", "json"],
                                         stderr=subprocess.DEVNULL)
        took, planned = time.perf_counter() - start, 3600 * json.loads(answer)[0]["core_hours"]
        real, totals = forecasts(binary, path)
        line = f"{min(totals) / real:.2f} to {max(totals) / real:.2f}" if totals else "not shown"
        print(f"{path.name:24} {real:6.1f} s; plan {planned / real:.2f}, in {took:.1f} s;"
              f" progress line {line}", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (speedup, tiny, messages, memory, plan)}
    for name in sys.argv[2:] or list(parts)[:-1]:
        parts[name](str(Path(sys.argv[1]).resolve()))


if __name__ == "__main__":
    main()
