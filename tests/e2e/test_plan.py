"""`plan`. How close its times are is measured by tests/bench/farm.py."""

import os
import subprocess
from pathlib import Path

import pytest
from harness import peak_bytes, records, run_sweep, saddlesweep, with_own_measure, write_sweep

SWEEP = {
    "problem": {"name": "quadratic", "dim": 5},
    "n": [10, 100, 1000],
    "seeds": 40,
    "algorithms": ["esp", {"name": "sgda", "iterations": "n^2", "max_n": 100}],
}
DEAR = {**SWEEP, "n": 1000, "algorithms": ["sgda"]}


def test_counts_units_and_bytes_and_writes_nothing():
    total, esp, sgda = records("plan", write_sweep(SWEEP))
    assert os.listdir() == ["sweep.yaml"]
    assert [total["units"], esp["units"], sgda["units"]] == [200, 120, 80]
    assert total["core_hours"] == pytest.approx(esp["core_hours"] + sgda["core_hours"])
    assert total["wall_seconds"] == pytest.approx(3600 * total["core_hours"])
    assert total["file_bytes"] == pytest.approx(run_sweep(SWEEP).stat().st_size, rel=0.25)


@pytest.mark.parametrize("ranks, rounds", [(8, 5), (39, 2), (1000, 1)])
def test_wall_time_respects_whole_units(ranks, rounds):
    total, _ = records("plan", write_sweep(DEAR), "--ranks", ranks)
    assert total["wall_seconds"] == pytest.approx(rounds * total["longest_unit_seconds"])


def test_fresh_draws_get_a_forecast_that_grows_with_the_seeds():
    problem = {"define": "draw z = normal(3)\nmin w[3]\nf = |w - z|^2"}
    sweep = {**SWEEP, "problem": problem, "algorithms": ["esp"]}
    few, _ = records("plan", write_sweep(sweep))
    many, _ = records("plan", write_sweep({**sweep, "seeds": 400000}))
    assert (few["units"], few["times"]) == (120, "about")
    assert many["core_hours"] > few["core_hours"] > 0


def test_says_how_the_data_was_read():
    Path("rows.csv").write_text("0.5,1,1\n-1,0.25,0\n2,-1,1\n")
    sweep = {**SWEEP, "problem": {"name": "logistic", "data": "rows.csv"}, "n": 5}
    done = saddlesweep("plan", write_sweep(sweep))
    assert "rows.csv: 3 rows" in done.stderr
    assert "wall_time" in done.stdout


def test_the_script_keeps_text_as_text(tmp_path):
    name, override = "a 'b' $(touch c)\n#SBATCH.yaml", "n=[10,  20]"
    options = ["--account", "lab-1", "--time-limit", "1d2h30m", "--set", override]
    script = saddlesweep("plan", write_sweep(SWEEP, name), "--sbatch", *options).stdout
    assert "#SBATCH --account=lab-1\n" in script and "#SBATCH --time=1-02:30:00\n" in script

    launcher = tmp_path / "launcher"
    launcher.write_text("#!/bin/sh\nprintf '%s\\0' \"$@\"\n")
    launcher.chmod(0o755)
    env = {**os.environ, "SADDLESWEEP_LAUNCHER": str(launcher)}
    words = subprocess.check_output(["bash", "-c", script], env=env, text=True).split("\0")
    assert words[1:] == ["run", f"--output={name[:-5]}.h5", "--set", override, name, ""]


@pytest.mark.parametrize(
    "options", [["--sbatch", "--account", "a\nb"], ["--account", "lab"], ["--ranks", "0"]]
)
def test_bad_options_are_refused(options):
    assert options[-2] in saddlesweep("plan", write_sweep(SWEEP), *options, expect=2).stderr


@pytest.mark.parametrize("step, times", [(1, "about"), (1e-9, "at most")])
def test_a_run_is_priced_by_when_it_converges(step, times):
    """To its last update, either would take days."""
    algorithm = {"name": "gda", "step": f"{step}*mu/beta^2", "iterations": 1e13}
    total, _ = records("plan", write_sweep({**SWEEP, "n": 10, "algorithms": [algorithm]}))
    assert total["times"] == times
    assert (total["core_hours"] > 24) == (times == "at most")


@pytest.mark.heavy
def test_the_memory_covers_the_peak_of_a_run_that_reads_a_file():
    Path("rows.csv").write_text("".join(f"{i % 7}," * 100 + f"{i % 2}\n" for i in range(30000)))
    sweep = {**SWEEP, "problem": {"name": "logistic", "data": "rows.csv"}, "n": 5, "seeds": 1}
    path = write_sweep({**sweep, "algorithms": ["sgda"], "measures": ["risk"]})
    peak = peak_bytes("run", path)
    assert peak <= records("plan", path)[0]["bytes_per_rank"] <= 2 * peak


def test_plan_and_run_name_the_measure_that_takes_the_time(monkeypatch):
    monkeypatch.setenv("SADDLESWEEP_CPU", "baseline")  # the quickest to compile
    spin = "for (clock_t end = clock() + CLOCKS_PER_SEC / 100; clock() < end;) {} return 0;"
    source = with_own_measure(Path(__file__).with_name("softplus.c"), "slow", spin)
    Path("slow.c").write_text("#include <time.h>\n" + source)
    sweep = {"problem": {"plugin": "slow.c", "dim": 2, "rows": 20}, "n": 5, "seeds": 110,
             "algorithms": [{"name": "gda", "step": 0.1}], "measures": ["risk", "slow"]}
    for name in "plan", "run":
        assert saddlesweep(name, write_sweep(sweep)).stderr.count("above all slow (") == 1
    assert "measuring" not in saddlesweep("plan", write_sweep(DEAR)).stderr
