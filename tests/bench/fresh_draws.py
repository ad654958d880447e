"""Prints how often the intervals of `table` cover the closed forms of least squares on Gaussian
rows, as a table in Markdown. Each trial has seeds, and so a population, of its own."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

PLUGIN = Path(__file__).resolve().parent.parent / "reference/drawn_regression.c"
FEATURES = 5
SEEDS = [8, 32, 100, 128, 512]


def closed_forms(n: int) -> dict[str, float]:
    excess = FEATURES / (n - FEATURES - 1)
    return {"risk": 1 + excess, "plain_error": excess + FEATURES / n, "excess_primal_risk": excess}


def run(binary: str, n: int, seeds: int, out: Path) -> None:
    sweep = {"problem": {"plugin": str(PLUGIN), "dim": FEATURES + 1}, "n": n, "seeds": seeds,
             "replays": 0, "measures": list(closed_forms(n)), "algorithms": ["esp"]}
    out.with_suffix(".yaml").write_text(json.dumps(sweep))
    subprocess.run([binary, "run", out.with_suffix(".yaml"), "-o", out, "--quiet"], check=True)


def estimates(binary: str, out: Path, n: int, first: int, count: int) -> list[dict[str, float]]:
    measures = [f"--measure={name}" for name in closed_forms(n)]
    table = subprocess.check_output([binary, "table", str(out), *measures, "--statistic=signed",
                                     f"--where=seed={first}..{first + count - 1}", "--format=json"])
    return list(json.loads(table))


def print_rows(binary: str, n: int, blocks: int, folder: str) -> None:
    out, block = Path(folder, f"{n}.h5"), 128 * -(-32 // n)
    run(binary, n, blocks * block, out)
    trials = [[estimates(binary, out, n, first, count)
               for first in range(0, blocks * block - count + 1, max(block, count))]
              for count in SEEDS]
    for k, (name, truth) in enumerate(closed_forms(n).items()):
        mean = estimates(binary, out, n, 0, blocks * block)[k]["value"]
        covered = [statistics.mean(t[k]["low"] is not None and t[k]["low"] <= truth <= t[k]["high"]
                                   for t in of_size) for of_size in trials]
        print(f"| {n:,} | `{name}` | {truth:.5g} | {mean:.5g} |",
              " | ".join(f"{100 * share:.0f}" for share in covered), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("sizes", nargs="*", default=["20:200", "100:200", "1000:200", "10000:200"],
                        metavar="N:BLOCKS")
    given = parser.parse_args()
    print("| n | Measure | Closed form | Mean |", " | ".join(f"{s} seeds" for s in SEEDS), "|")
    print("|---" * (4 + len(SEEDS)) + "|")
    with tempfile.TemporaryDirectory() as folder:
        for n, blocks in (map(int, size.split(":")) for size in given.sizes):
            print_rows(given.binary, n, blocks, folder)


if __name__ == "__main__":
    main()
