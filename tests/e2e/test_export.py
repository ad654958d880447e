"""`export`, `status` and `--where`, against the file as xarray reads it."""

import numpy as np
import pytest
from analysed import stored
from harness import records, saddlesweep
from stored import SWEEP, exported, load, run


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    steps = {"name": "eg", "step": [0.1, 0.2]}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("export"))
        return run(algorithms=[*SWEEP["algorithms"], steps]).resolve()


@pytest.fixture(scope="module")
def results(path):
    return load(path)


@pytest.mark.parametrize(
    "table, name, count",
    [
        ("units", "plain_error", 80),
        ("replays", "uniform_stability", 70 * 2),
        ("trace", "trace_strong_risk", 70 * 3),
        ("cells", "weak_risk_high", 16),
    ],
)
def test_each_table_has_the_stored_numbers_to_the_bit(path, results, table, name, count):
    values = results[name].to_series()
    rows = exported(path, "--table", table)
    keys = [(r["algorithm"], *(float(r[d]) for d in values.index.names[1:])) for r in rows]
    assert len(set(keys)) == len(rows) == count
    found = [float(row[name] or "nan") for row in rows]
    assert np.array_equal(found, [values[key] for key in keys], equal_nan=True)


@pytest.mark.parametrize(
    "conditions, column, values, count",
    [
        (["algorithm=eg"], "algorithm", {"eg(step=0.1)", "eg(step=0.2)"}, 40),
        (["algorithm=eg(step=0.2)", "algorithm=gda"], "algorithm", {"eg(step=0.2)", "gda"}, 40),
        (["step=1e-1"], "algorithm", {"eg(step=0.1)"}, 20),
        (["problem.mu=1/2", "dim=3"], "mu", {"0.5"}, 40),
        (["n=5..", "mu=1"], "n", {"8"}, 20),
        (["seed=1..2", "seed=4"], "seed", {"1", "2", "4"}, 48),
    ],
)
def test_where_keeps_a_part(path, conditions, column, values, count):
    rows = exported(path, *(f"--where={condition}" for condition in conditions))
    assert {row[column] for row in rows} == values and len(rows) == count


@pytest.mark.parametrize(
    "conditions, message",
    [
        (["mu=2"], "it has 0.5, 1"),
        (["n=4", "n=5"], "it has 4, 8"),
        (["colour=red"], "'colour' is not"),
        (["gda"], "KEY=VALUE"),
        (["algorithm=gda", "step=0.1"], "no unit meets all"),
    ],
)
def test_where_refuses_what_matches_nothing(path, conditions, message):
    options = (f"--where={condition}" for condition in conditions)
    assert message in saddlesweep("export", path, *options, expect=2).stderr


def test_status_counts_the_chosen_units(path):
    rows = records("status", path, "--where", "algorithm=sgda", "--where", "seed=0..2")
    counts = {"done": 6, "diverged": 0, "failed": 0, "pending": 0, "skipped": 6}
    assert rows == [{"algorithm": "sgda", **counts, "reasons": None}]


def test_a_label_stays_text():
    label = '=1+1,"η"'
    run(algorithms=[{"name": "gda", "label": label}], trace=0)
    assert {row["algorithm"] for row in exported("out.h5")} == {"'" + label}
    assert records("status", "out.h5")[0]["algorithm"] == label
    assert stored("out.h5", "algorithm")[0].decode() == label
    assert "without a trace" in saddlesweep("export", "out.h5", "--table=trace", expect=2).stderr
