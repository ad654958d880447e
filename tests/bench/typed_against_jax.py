"""Repeats runs of the network in jobs/adversarial-network.yaml with JAX, in float64.

Usage: typed_against_jax.py SADDLESWEEP
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import h5py
import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)

JOB = Path(__file__).resolve().parents[2] / "jobs/adversarial-network.yaml"
DIM, HIDDEN, CLASSES, ROWS, N, UPDATES, STEP = 200, 21, 5, 600, 300, 200, 0.2
LIMIT = 1e-10


def network(x: jax.Array, u: jax.Array) -> jax.Array:
    A, a, B, b = jnp.split(x, np.cumsum([HIDDEN * DIM, HIDDEN, CLASSES * HIDDEN]))
    return B.reshape(CLASSES, HIDDEN) @ jax.nn.relu(A.reshape(HIDDEN, DIM) @ u + a) + b


def loss(x: jax.Array, u: jax.Array, label: jax.Array) -> jax.Array:
    return -jax.nn.log_softmax(network(x, u))[label.astype(int) - 1]


def risk(x: jax.Array, rows: jax.Array, eps: float) -> jax.Array:
    def of_row(row: jax.Array) -> jax.Array:
        u = s = row[:-1]
        for _ in range(5):
            u = jnp.clip(u + eps / 2 * jnp.sign(jax.grad(loss, 1)(x, u, row[-1])), s - eps, s + eps)
        return loss(x, jax.lax.stop_gradient(u), row[-1])

    return jax.vmap(of_row)(rows).mean()


RISK, GRADIENT = jax.jit(risk), jax.jit(jax.grad(risk))


def write_rows(path: Path, share: float) -> None:
    random = np.random.default_rng(0)
    rows = random.normal(size=(ROWS, DIM)) * (random.random((ROWS, DIM)) < share)
    labels = (rows @ random.normal(size=(DIM, CLASSES))).argmax(1)
    lines = (" ".join([str(label), *(f"{j + 1}:{a}" for j, a in enumerate(row) if a)])
             for label, row in zip(labels, rows))
    path.write_text("\n".join(lines))


def inspect(binary: str, share: float, batch: int, eps: float) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        data, out = Path(folder, "rows.txt"), Path(folder, "unit.h5")
        write_rows(data, share)
        entry = dict(name="sgda", step=STEP, batch=batch, iterations=UPDATES, output="last")
        keys = {"problem.data": str(data), "problem.dim": None, "problem.rows": None, "n": N,
                "problem.hidden": HIDDEN, "problem.eps": eps, "algorithms": [entry],
                "measures": ["risk"]}
        options = [word for key in keys for word in ("--set", f"{key}={json.dumps(keys[key])}")]
        subprocess.run([binary, "inspect", JOB, *options, "--n", str(N), "-o", out], check=True,
                       capture_output=True)
        with h5py.File(out) as file:
            return {name: file[name][()] for name in file}


def difference(unit: dict[str, Any], batch: int, eps: float) -> float:
    """The largest, over the weights of the run and of its replay, and the risk."""
    neighbour = unit["sample"].copy()
    neighbour[unit["replaced"]] = unit["replacement"]
    outputs = []
    for sample in unit["sample"], neighbour:
        x = unit["start"]
        for indices in unit["indices"].reshape(UPDATES, batch):
            x = x - STEP * GRADIENT(x, sample[indices], eps)
        outputs.append(x)
    return max(float(np.abs(np.array(outputs) - unit["x"]).max()),
               abs(float(RISK(outputs[0], unit["population"], eps) - unit["risk"])))


def main() -> None:
    largest = 0.0
    for rows, share in ("dense", 1.0), ("sparse", 0.2):
        for batch, eps in (1, 0.01), (32, 0.0), (32, 0.01), (100, 0.01):
            found = difference(inspect(sys.argv[1], share, batch, eps), batch, eps)
            print(f"{rows} rows, batch {batch}, eps {eps}: {found:.1e}", flush=True)
            largest = np.maximum(largest, found)
    if not largest <= LIMIT:
        raise SystemExit(f"the runs differ by more than {LIMIT}")


if __name__ == "__main__":
    main()
