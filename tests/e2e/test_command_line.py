"""What all commands share: help, options, and the order of results and messages."""

import re
import subprocess
from pathlib import Path

import pytest
from harness import command, records, run_sweep, saddlesweep, write_sweep

SWEEP = {"problem": {"name": "quadratic", "dim": 2}, "n": 4, "seeds": 4, "algorithms": ["esp"]}


def test_every_command_has_help_that_fits_a_terminal():
    names = re.findall(r"^  (\w+) ", saddlesweep("--help").stdout, re.MULTILINE)
    assert len(names) == 12
    for name in names:
        text = saddlesweep("help", name).stdout
        assert text.startswith(f"usage: saddlesweep {name} ")
        assert text == saddlesweep(name, "--help").stdout
        assert max(map(len, text.splitlines())) <= 100


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["fitt"], "no command 'fitt'"),
        (["fit"], "needs OUT.h5"),
        (["fit", "a.h5", "b.h5"], "unexpected argument 'b.h5'"),
        (["fit", "a.h5", "--measure"], "--measure needs a value"),
        (["fit", "a.h5", "--colour"], "no option '--colour'"),
        (["fit", "a.h5", "-z"], "no option '-z'"),
        (["run", "a.yaml", "--quiet=yes"], "--quiet takes no value"),
        (["run", "a.yaml", "--overwrite=no"], "--overwrite takes no value"),
    ],
)
def test_bad_usage_is_named(arguments, cause):
    done = saddlesweep(*arguments, expect=2)
    assert cause in done.stderr and done.stdout == ""


def test_one_rank_reports_bad_usage():
    done = saddlesweep("run", write_sweep(SWEEP), "--seeds", 3, ranks=3, expect=2)
    assert done.stderr.count("no option '--seeds'") == 1


def test_merge_says_what_is_left_and_a_log_has_the_message_last():
    shards = [run_sweep(SWEEP, "--shard", f"{i}/2", out=f"{i}.h5") for i in range(2)]
    assert "run SWEEP -o all.h5" in saddlesweep("merge", *shards, "-o", "all.h5").stderr
    log = subprocess.run(
        command("status", "all.h5"), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert log.returncode == 75 and "weak measures" in log.stdout.splitlines()[-1]
    saddlesweep("run", write_sweep(SWEEP), "-o", "all.h5")
    saddlesweep("status", "all.h5")


def test_check_says_how_the_data_was_read():
    Path("rows.csv").write_text("a,b,class\n0.5,1,1\n-1,0.25,0\n2,-1,1\n")
    sweep = write_sweep({**SWEEP, "problem": {"name": "logistic", "data": "rows.csv"}})
    assert "rows.csv: 3 rows, 2 features" in saddlesweep("check", sweep).stderr


def test_check_gives_an_axis_as_numbers_as_other_commands_do():
    rows = records("check", write_sweep(SWEEP), "--set", "problem.mu=[0.5,2]")
    assert {row["mu"] for row in rows} == {0.5, 2}
