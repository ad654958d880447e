"""How the commands grow with their input: commands.py BINARY.

Prints CPU seconds at a size, at ten times that and at a hundred times, and the last peak memory.
"""

import json
import random
import sys
import tempfile
from pathlib import Path
from typing import Callable

import timing

Command = list[str | Path]
Trials = dict[str, list[Command]]  # Of each list, the fastest counts.
TRIES = 3
SIZES = 10_000, 100_000, 1_000_000


def result_trials(binary: str, folder: Path, units: int) -> Trials:
    sweep, out, other = folder / "sweep.yaml", folder / "out.h5", folder / "other.h5"
    problem, sizes = dict(name="quadratic", dim=5), list(range(5, 55, 5))
    seeds = units // len(sizes)
    sweep.write_text(json.dumps(dict(problem=problem, algorithms=["esp"], n=sizes, seeds=seeds)))
    run: Command = ["run", sweep, "-o", out]
    timing.cost_of(binary, *run)
    repeatable: dict[str, Command] = {
        "status": ["status", out],
        "export": ["export", out],
        "table": ["table", out],
        "fit": ["fit", out],
        "fit, every measure": ["fit", out, "--format", "json"],
        "bounds": ["bounds", out],
        "plot, 11 figures": ["plot", out, "-o", folder / "figures", "--overwrite"],
        "merge with itself": ["merge", out, out, "-o", other, "--overwrite"],
        "run, nothing left": run,
    }
    trials = {name: TRIES * [command] for name, command in repeatable.items()}
    growing = [[*run, "--set", f"seeds={seeds + 1 + more}"] for more in range(TRIES)]
    return trials | {"run, one more seed": growing}


def table_row() -> str:
    return "".join(f"{random.gauss(0, 1):.6g}," for _ in range(20)) + random.choice("01")


def libsvm_row() -> str:
    """One-hot codes, as in a9a. They are short in the file and long once made dense."""
    pairs = (f" {first + random.randrange(8)}:1" for first in range(1, 113, 8))
    return random.choice("01") + "".join(pairs)


def data_trials(binary: str, folder: Path, rows: int) -> Trials:
    trials: Trials = {}
    for name, row in ("CSV", table_row), ("LIBSVM", libsvm_row):
        random.seed(0)
        lines = "".join(f"{row()}\n" for _ in range(SIZES[0]))
        with open(folder / name, "w") as data:
            data.writelines(lines for _ in range(rows // SIZES[0]))
        sweep = folder / f"{name}.yaml"
        problem = dict(name="logistic", data=name)
        sweep.write_text(json.dumps(timing.one_cell(problem, dict(name="esp"), 10, 1)))
        check: Command = ["check", sweep]
        trials[f"check, {name} of {len(lines) // SIZES[0]} bytes a row"] = TRIES * [check]
    return trials


def report(binary: str, what: str, prepare: Callable[[str, Path, int], Trials]) -> None:
    costs: dict[str, list[timing.Cost]] = {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            for name, commands in prepare(binary, Path(folder), size).items():
                tries = (timing.cost_of(binary, *command) for command in commands)
                costs.setdefault(name, []).append(min(tries, key=lambda cost: cost.seconds))
    print(f"{what:36}" + "".join(f"{size:11,}" for size in SIZES) + "     MB")
    for name, row in costs.items():
        seconds = "".join(f"{cost.seconds:11.2f}" for cost in row)
        print(f"{name:36}{seconds}{row[-1].megabytes:7.0f}", flush=True)


if __name__ == "__main__":
    timing.stay_on_one_core()
    report(sys.argv[1], "units", result_trials)
    report(sys.argv[1], "rows", data_trials)
