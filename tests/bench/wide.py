"""Every algorithm on every problem, at three sizes: wide.py BINARY [DATA_FILE...].

Prints microseconds for one unit with its seven replays, all its measures and its share of the weak
ones. T is 10 n, and the step falls, so that no run stops early.
"""

import sys
from pathlib import Path

import timing

ALGORITHMS = "esp gda sgda ppm eg ogda gdmax sgdmax agda".split()
SIZES = 10, 100, 1000


def unit_microseconds(binary: str, problem: timing.Sweep, name: str, n: int) -> float:
    keys = {} if name == "esp" else dict(iterations="10*n", step="1/(4*beta*sqrt(t))")
    seeds = 8
    while True:
        sweep = timing.one_cell(problem, dict(name=name, **keys), n, seeds)
        seconds = timing.work_seconds(binary, sweep)
        if seconds > 0.1:
            return seconds / seeds * 1e6
        seeds *= 4


def main() -> None:
    binary, *files = sys.argv[1:]
    names = "quadratic", "warped", "logistic", "auc"
    problems = {name: dict(name=name) for name in names}
    for file in map(Path, files):
        for name in "logistic", "auc":
            problems[f"{name} {file.name}"] = dict(name=name, data=str(file.resolve()))
    timing.stay_on_one_core()
    print(f"{'':16}{'n':>5}" + "".join(f"{name:>9}" for name in ALGORITHMS))
    for label, problem in problems.items():
        for n in SIZES:
            costs = (unit_microseconds(binary, problem, name, n) for name in ALGORITHMS)
            print(f"{label:16}{n:5}" + "".join(f"{cost:9.0f}" for cost in costs), flush=True)


if __name__ == "__main__":
    main()
