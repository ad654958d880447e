"""Times Hardt, Recht and Singer's experiment beside JAX, as whole commands on one core.

A 784-64-10 network is trained on 1,000 of 5,000 rows for 20 epochs, on 16 seeds with one replay
each. At each epoch come the loss and the accuracy on all rows, and the distance to the replay. Both
sides read the file and compile. JAX gets the faster of two layouts.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import timing

N, EPOCHS, SEEDS, HIDDEN, CLASSES, STEP = 1000, 20, 16, 64, 10, 0.01
NETWORK = f"""min A[{HIDDEN}, dim] from normal({HIDDEN}, dim)/sqrt(dim), a[{HIDDEN}]
min B[classes, {HIDDEN}] from normal(classes, {HIDDEN})/sqrt({HIDDEN}), b[classes]
o = B@relu(A@s + a) + b
f = logsumexp(o) - o[class]
score accuracy = argmax(o) == class"""
MEASURES = ["risk", "empirical_risk", "accuracy", "empirical_accuracy", "euclidean_stability"]


def in_jax(data: str, batch: int, layout: str) -> None:
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)
    table = np.loadtxt(data, delimiter=",")
    s, right = jnp.asarray(table[:, :-1]), jnp.asarray(table[:, -1], int)

    def losses(p: Any, rows: Any, classes: Any) -> Any:
        o = jax.nn.relu(rows @ p[0].T + p[1]) @ p[2].T + p[3]
        return jax.nn.logsumexp(o, 1) - o[jnp.arange(len(o)), classes], o.argmax(1) == classes

    def step(p: Any, ids: Any) -> Any:
        g = jax.grad(lambda p: losses(p, s[ids], right[ids])[0].mean())(p)
        return [a - STEP * d for a, d in zip(p, g)], None

    def unit(key: Any) -> Any:
        keys = jax.random.split(key, 5)
        sample = jax.random.randint(keys[0], (N,), 0, len(s))
        neighbour = sample.at[0].set(jax.random.randint(keys[1], (), 0, len(s)))
        start = [jax.random.normal(keys[2], (HIDDEN, s.shape[1])) / 28, jnp.zeros(HIDDEN),
                 jax.random.normal(keys[3], (CLASSES, HIDDEN)) / 8, jnp.zeros(CLASSES)]

        def epoch(pair: Any, order: Any) -> Any:
            p, q = (jax.lax.scan(step, p, ids[order])[0]
                    for p, ids in zip(pair, (sample, neighbour)))
            distance = jnp.sqrt(sum(((a - b) ** 2).sum() for a, b in zip(p, q)))
            return (p, q), (distance, [(v.mean(), v[sample].mean()) for v in losses(p, s, right)])

        orders = jax.random.randint(keys[4], (EPOCHS, N // batch, batch), 0, N)
        return jax.lax.scan(epoch, (start, start), orders)[1]

    every = jax.vmap(unit) if layout == "vmap" else lambda keys: jax.lax.map(unit, keys)
    jax.block_until_ready(jax.jit(every)(jax.random.split(jax.random.key(0), SEEDS)))


def save_rows(path: Path, mnist: str | None) -> None:
    """Without MNIST, rows with as many zeros."""
    rng = np.random.default_rng(1)
    if mnist:
        table = np.loadtxt(mnist, delimiter=",")
    else:
        used = rng.random((5 * N, 784)) < 0.57 * rng.random(784) ** 2
        table = np.column_stack((used * rng.integers(1, 256, used.shape), np.arange(5 * N) % 10))
    table = np.column_stack((table[:, :-1] / 255, table[:, -1]))
    np.savetxt(path, table, "%.4g", ",")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("batches", nargs="*", type=int, default=[1, 32])
    parser.add_argument("--mnist", help="a table of 5,000 digits, with the class last")
    given = parser.parse_args()
    timing.stay_on_one_core()
    print(f"{'batch':8}{'JAX s':>10}{'saddlesweep s':>16}{'ratio':>8}")
    for batch in given.batches:
        with tempfile.TemporaryDirectory() as folder:
            data = Path(folder, "rows.csv")
            save_rows(data, given.mnist)
            os.environ["XDG_CACHE_HOME"] = folder
            problem = dict(define=NETWORK, data=str(data), label=785, scale="none")
            entry = dict(name="sgda", step=STEP, batch=batch, epochs=EPOCHS, output="last")
            sweep = dict(timing.one_cell(problem, entry, N, SEEDS, 1), measures=MEASURES,
                         trace=dict(points=EPOCHS, spacing="linear"), keep_solutions=False)
            ours = timing.run_cost(given.binary, sweep).seconds
            theirs = min(timing.cost_of(sys.executable, __file__, "jax", data, str(batch),
                                        layout).seconds for layout in ("map", "vmap"))
        print(f"{batch:<8}{theirs:10.1f}{ours:16.1f}{theirs / ours:8.2f}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["jax"]:
        in_jax(sys.argv[2], int(sys.argv[3]), sys.argv[4])
    else:
        main()
