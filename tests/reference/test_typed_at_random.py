"""Random texts against their own evaluation, in value and in the steps that their gradients make.

SADDLESWEEP_PROGRAMS=100 tries so many in place of the usual few, and FIRST..LAST those with these
numbers.
"""

import os
from pathlib import Path

import numpy as np
import pytest
from harness import records, saddlesweep, write_sweep

from .compare import read, results, samples_of
from .duals import FUNCTIONS
from .interpreter import Typed, names_in, statements
from .programs import LARGE_ONES, Program

FIRST, _, END = os.environ.get("SADDLESWEEP_PROGRAMS", "7").rpartition("..")
NUMBERS = range(int(FIRST), int(END) + 1) if FIRST else range(int(END))
KINDS = ["large", "small", "linear"]
KEYS = {"k": 3, "steps": 2, "weight": 0.4}
DIM, ROWS, SEEDS, REPLAYS, STEP, T = 7, 90, 3, 2, 0.02, 2
MEASURES = ["by_row", "of_means", "tuned", "area"]
BY_VALUE = "u = proj(v - h*P(v)); v = u + f(u)*h"
ENTRIES = [
    {"name": "sgda", "batch": 1}, {"name": "sgda", "batch": 5}, {"name": "sgda", "batch": "full"},
    {"name": "sgda", "batch": 2, "clip": 0.5}, {"update": BY_VALUE, "batch": 1},
    {"update": BY_VALUE, "batch": 4}, {"name": "sgda", "batch": 70},
]


def write_rows(name, share):
    random = np.random.default_rng(0)
    rows = random.normal(size=(ROWS, DIM)) * (random.random((ROWS, DIM)) < share) / 2
    Path(name).write_text("".join(
        f"{(-1) ** (i % 3)} {' '.join(f'{j + 1}:{a}' for j, a in enumerate(row) if a)}\n"
        for i, row in enumerate(rows)))


def train(typed, entry, v, samples, indices, x_size):
    """Each trajectory is a case."""
    for t in range(T):
        size, rows = entry["batch"], samples
        if size != "full":
            rows = np.take_along_axis(samples, indices[:, t * size:(t + 1) * size, None], 1)
        in_x, in_y = np.split(typed.gradients(v, rows), [x_size], 2)
        sides = [side / np.maximum(1, np.linalg.norm(side, axis=2, keepdims=True)
                                   / entry.get("clip", np.inf)) for side in (in_x, -in_y)]
        v = v - STEP * np.concatenate(sides, 2).mean(1)
        if "update" in entry:
            v = v + STEP * typed.measures(v, rows)["f"][:, None]
    return v


def recompute(text, units):
    """By entry and seed, as the result file has it."""
    population, x_size = units[0]["population"], units[0]["x"].shape[1]
    typed = Typed(text, {**KEYS, "dim": DIM, "groups": 2}, population)
    samples = np.array([sample for unit in units for sample in samples_of(unit)])
    starts = np.repeat([unit.get("start", np.zeros(typed.size)) for unit in units], REPLAYS + 1, 0)
    indices = np.repeat([unit["indices"] for unit in units], REPLAYS + 1, 0)
    runs = np.array([train(typed, entry, starts, samples, indices, x_size) for entry in ENTRIES])
    runs = runs.reshape(-1, REPLAYS + 1, typed.size)
    v, own_samples = runs[:, 0], np.tile(samples[::REPLAYS + 1], (len(ENTRIES), 1, 1))
    gradient = typed.gradients(v, population[None]).mean(1)
    expected = {"x": v[:, :x_size], "y": v[:, x_size:],
                "euclidean_stability": np.linalg.norm(runs[:, 1:] - runs[:, :1], axis=2),
                "gradient_norm": np.linalg.norm(gradient, axis=1)}
    for prefix, rows in ("", population[None]), ("empirical_", own_samples):
        for name, value in typed.measures(v, rows).items():
            expected[prefix + ("risk" if name == "f" else name)] = value
    return expected


def check(text, rows, n):
    entries = [{"label": str(i), "step": STEP, "iterations": T, "output": "last", **entry}
               for i, entry in enumerate(ENTRIES)]
    names = [prefix + name for prefix in ("", "empirical_") for name in ["risk", *MEASURES]]
    sweep = {"problem": {"define": text, **KEYS, **rows}, "n": n, "seeds": SEEDS,
             "replays": REPLAYS, "algorithms": entries,
             "measures": [*names, "euclidean_stability", "gradient_norm"]}
    file, units = results(sweep), []
    for seed in range(SEEDS):
        saddlesweep("inspect", write_sweep(sweep), "--algorithm", len(entries) - 1, "--n", n,
                    "--seed", seed, "-o", f"{seed}.h5")
        units.append(read(f"{seed}.h5"))
        Path(f"{seed}.h5").unlink()
    expected = recompute(text, units)
    assert np.isfinite(expected["x"]).all() and np.isfinite(expected["of_means"]).all()
    for name, value in expected.items():
        np.testing.assert_allclose(file[name].reshape(value.shape), value, 1e-8, 1e-8,
                                   err_msg=f"{name} on {rows} of\n{text}")


@pytest.mark.parametrize("number", NUMBERS)
def test_a_random_program(number):
    seed, kind = divmod(number, len(KINDS))
    is_drawn = KINDS[kind] != "linear" and (seed + kind) % 3 == 2
    text = Program(KINDS[kind], seed, is_drawn).text
    if is_drawn:
        check(text, {"dim": DIM, "rows": ROWS}, 5)
        return
    for share, n in (1, 70 if seed % 2 else 5), (0.2, 5 if seed % 2 else 70):
        write_rows("rows.txt", share)
        check(text, {"data": "rows.txt", "scale": "none"}, n)


@pytest.mark.parametrize("kind, said", zip(KINDS, ["taken", "no kernel", "would not pay"]))
def test_each_kind_is_compiled_in_its_own_way(kind, said):
    sweep = {"problem": {"define": Program(kind, 0).text, **KEYS, "dim": DIM, "rows": ROWS},
             "n": 5, "seeds": 1, "algorithms": [{"name": "sgda", "step": STEP}]}
    (cell,) = records("plan", write_sweep(sweep), "--explain")
    assert said in cell["batch_products"]


def test_the_usual_programs_differentiate_every_function():
    used = set().union(*(names_in(value) for seed in range(LARGE_ONES)
                         for keyword, _, value in statements(Program("large", seed).text)
                         if not keyword))
    assert used >= {*FUNCTIONS, "grad", "repeat"}
