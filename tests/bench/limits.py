"""How near the program comes to the hardware's limit, and what its shortcuts save:
limits.py BINARY PEAK_PROGRAM.
"""

import subprocess
import sys
from pathlib import Path

import timing

TESTS = Path(__file__).resolve().parent.parent
ROWS = 4096


def share_of_peak(binary: str, peak: float) -> None:
    """With n far above the number of rows, every row is in every gradient, once."""
    for dim in 50, 200:
        def sweep(steps: int) -> timing.Sweep:
            algorithm = dict(name="eg", step="0.003*(1+1/t)", iterations=steps)
            return timing.one_cell(dict(name="logistic", dim=dim), algorithm, 16 * ROWS, 1)

        steps = 200_000 // dim
        seconds = [timing.work_seconds(binary, sweep(1 + more), 3) for more in (0, steps)]
        rate = steps * 2 * 8 * ROWS * 4 * dim / (seconds[1] - seconds[0]) / 1e9
        print(f"full-batch logistic, dim {dim}: {rate / peak:.0%} of {peak:.0f} GFLOP/s")


def early_stop(binary: str) -> None:
    for name, seeds in ("quadratic", 100), ("logistic", 1):
        def seconds(steps: float) -> float:
            algorithm = dict(name="eg", step=0.003, iterations=int(steps))
            sweep = timing.one_cell(dict(name=name), algorithm, 20_000, seeds)
            return timing.work_seconds(binary, sweep, 2)

        ratio = seconds(4e8) / seconds(1e5)
        print(f"{name}, EG at n = 20,000: 4e8 steps cost {ratio:.2f} times what 1e5 do")


def memory(binary: str) -> None:
    for n, steps, replays in (10, 10, 7), (100_000, 10, 7), (100_000, 10**7, 7), (100_000, 10, 700):
        algorithm = dict(name="sgda", iterations=steps)
        sweep = timing.one_cell(dict(name="quadratic"), algorithm, n, 1, replays)
        cost = timing.run_cost(binary, sweep)
        print(f"SGDA at n = {n}, T = {steps}, {replays} replays: {cost.megabytes:.0f} MB, "
              f"of which the sample is {n * 50 * 8 / 2**20:.0f}")


def plain_plugin(binary: str) -> None:
    def seconds(problem: timing.Sweep) -> float:
        algorithm = dict(name="sgda", step="1/(0.1*(t+100))", iterations=2_000_000)
        sweep = timing.one_cell(problem | dict(dim=50), algorithm, 1024, 4)
        return timing.work_seconds(binary, sweep, 4)

    plugin = seconds(dict(plugin=str(TESTS / "reference/plain_logistic.c")))
    print(f"a minimal plug-in copy of logistic takes {plugin / seconds(dict(name='logistic')):.2f} "
          "times the built-in's time on SGDA")


def main() -> None:
    binary, peak_program = sys.argv[1:]
    timing.stay_on_one_core()
    share_of_peak(binary, float(subprocess.check_output([peak_program])))
    early_stop(binary)
    memory(binary)
    plain_plugin(binary)


if __name__ == "__main__":
    main()
