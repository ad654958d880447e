"""table --columns, and the labels that people see."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import h5py
import pytest
from analysed import SMALL, only, small_run, stored, table
from harness import records, run_sweep, saddlesweep

ARTICLE = r"""\documentclass{article}
\usepackage{booktabs}
\begin{document}
%s
\end{document}
"""


def test_columns_round_each_value_to_its_error():
    path = small_run(["esp", {"name": "gda", "step": [0.1, 0.3], "iterations": 20}], replays=0)
    rows = records("table", path, "--measure", "strong_risk", "--columns", "n")
    assert [row["algorithm"] for row in rows] == ["esp", "gda(step=0.1)", "gda(step=0.3)"]
    for exact in table(path, "strong_risk"):
        value, margin = only(rows, algorithm=exact["algorithm"])[f"n={exact['n']}"].split(" ± ")
        unit = 10.0 ** -len(value.split(".")[1])
        assert len(value) == len(margin) and 2 <= round(float(margin) / unit) <= 20
        assert float(value) == pytest.approx(exact["value"], abs=unit / 2)
        farther = max(exact["high"] - exact["value"], exact["value"] - exact["low"])
        assert float(margin) == pytest.approx(farther, abs=unit / 2)
    across = saddlesweep("table", path, "--columns", "step", "--where", "n=16")
    assert across.stdout.split()[:5] == ["algorithm", "n", "step=0.1", "step=0.3", "gda"]
    assert "esp" in across.stderr
    across = records("table", path, "--columns", "algorithm", "--tune", "step")
    assert list(across[0]) == ["n", "esp", "gda", "notes"] and len(across) == 4


@pytest.mark.heavy
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_tables_compile_and_fit_an_article():
    label = r"[a]_b & 50% \bad{ #1 ~^$"
    others = "".join(map(chr, [*range(0xa0, 0x180), *range(0x391, 0x3f6), *range(0x2010, 0x2290)]))
    others = re.sub("[\u2028\u2029]", "", others + "ж字😀")
    algorithms = ["esp", {"name": "sgda", "label": label, "iterations": 30, "step": [0.1, 0.3]}]
    path = small_run(algorithms, [2**k for k in range(2, 14)], 12, replays=1,
                     measures=["plain_error", "excess_primal_risk", "argument_stability"])
    tables = [
        saddlesweep("table", path, "--columns", "n", "--format", "latex", *options).stdout
        for options in (
            ["--where", "n=4..16", "--tune", "step"],
            ["--where", "n=4..64", "--where", "algorithm=esp"],
            ["--measure", "argument_stability"],
            ["--versus", "esp", "--tune", "step"],
        )
    ]
    assert all("\\toprule" in text and "\\pm" in text for text in tables)
    assert [text.count("\nesp &") for text in tables[:2]] == [1, 1]
    labels = ["η=0.1 ≤ ε² é", *(others[i:i + 3] for i in range(0, len(others), 3))]
    entries = [{"name": "gda", "iterations": 1 + i, "label": text} for i, text in enumerate(labels)]
    sweep = {"problem": SMALL, "n": 2, "seeds": 1, "measures": ["risk"], "algorithms": entries}
    path = run_sweep(json.dumps(sweep, ensure_ascii=False), out="labels.h5")
    lines = saddlesweep("table", path, "--format", "latex").stdout.splitlines()
    cells = [line.partition(" & ")[0] + r"\par" for line in lines[4:4 + len(labels)]]
    assert cells[0].startswith(r"${\eta}$=0.1 ${\leq}$ ${\varepsilon}$${^2}$ é")
    assert "U+1F600" in cells[-1]
    Path("paper.tex").write_text(ARTICLE % "\n".join(tables + cells))
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-no-shell-escape", "paper.tex"],
        stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace",
    )
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout


def test_each_field_asks_for_its_own_seeds():
    path = small_run(["esp"], [4, 8], 20, replays=0, measures=["risk"])
    with h5py.File(path, "r+") as file:
        file["status"][0, 1, 12:] = 0
    options = ["table", path, "--statistic", "q95", "--columns", "n"]
    assert re.findall(r"\+\d+", saddlesweep(*options).stdout) == ["+39", "+47"]
    (row,) = records(*options)
    assert row["notes"].endswith("; n=4 needs about 39 more seeds; n=8 needs about 47 more seeds")


def test_labels_are_as_short_as_tells_them_apart():
    steps = [0.0009486832980505138, 0.125, 0.3, 0.1 + 0.2, 0.01231234, 0.01241234]
    short = ["0.00095", "0.125", "0.3", "0.30000000000000004", "0.0123", "0.0124"]
    path = small_run([{"name": "gda", "step": steps, "iterations": 2}], [4], 2, {"mu": steps})
    text = saddlesweep("table", path).stdout
    assert re.findall(r"step=(\S+)\) +(\S+)", text) == [(a, b) for a in short for b in short]
    part = records("table", path, "--where", "algorithm=gda(step=0.00095)", "--where", "mu=0.0123")
    assert [(row["algorithm"], row["mu"]) for row in part] == [(f"gda(step={steps[0]})", steps[4])]


def test_a_data_file_is_known_by_its_name():
    files = ["data/a/train.svm", "data/b/train.svm", "data/b/other.svm"]
    for number, name in enumerate(files):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(f"1 1:1\n-1 1:-1\n1 1:{number + 2}\n-1 1:0.5\n")
    sweep = {"problem": {"name": "auc", "data": files}, "n": 8, "seeds": 4, "algorithms": ["gda"]}
    heading = saddlesweep("table", run_sweep(sweep), "--columns", "data").stdout.splitlines()[0]
    assert heading.split() == ["algorithm", "a/train.svm", "b/train.svm", "other.svm"]


def test_a_table_of_several_pages_has_each_row_once():
    mu = {"from": 0.1, "to": 10, "points": 120}
    path = small_run(["esp"], range(2, 12), 2, {"mu": mu, "dim": 1}, replays=0, measures=["risk"])
    lines = saddlesweep("bounds", path).stdout.split("\n\n")[0].splitlines()
    rows = records("bounds", path)
    assert len(rows) > 10000 and lines[0].startswith("algorithm")
    assert [line.split()[2:4] for line in lines[1:]] == [[str(r["n"]), r["part"]] for r in rows]


def test_a_score_has_a_short_interval_and_no_margin_that_leaves_its_range():
    sweep = {"problem": {"name": "logistic", "dim": 3, "rows": 200}, "n": list(range(2, 30)),
             "seeds": 8, "replays": 0, "algorithms": ["esp"], "measures": ["empirical_accuracy"]}
    path = run_sweep(sweep)
    errors = stored(path, "empirical_accuracy")[0].std(axis=-1, ddof=1) / 8**0.5
    (fields,) = table(path, "empirical_accuracy", "--columns", "n")
    reaches, past_one = [], []
    for row, error in zip(table(path, "empirical_accuracy"), errors):
        if row["low"] is not None:
            reaches.append((row["value"] - row["low"]) / error)
            if 2 * row["value"] - row["low"] > 1:
                past_one.append(fields[f"n={row['n']}"])
    assert max(reaches) == pytest.approx(1.5 * 2.364624)
    assert past_one and all(re.fullmatch(r"\S+ \+\S+ -\S+", field) for field in past_one)


NOT_RECORDED = (
    "no value where the measure was not recorded for some seed: name it in measures and run again"
)


def test_a_measure_that_a_merged_file_lacked_is_called_not_recorded():
    sweep = {"problem": "quadratic", "n": 10, "seeds": [2, 3], "algorithms": ["esp"]}
    run_sweep({**sweep, "seeds": [0, 1], "measures": ["risk"]}, out="a.h5")
    run_sweep({**sweep, "measures": ["risk", "strong_risk"]}, out="b.h5")
    saddlesweep("merge", "a.h5", "b.h5", "-o", "both.h5")
    (row,) = table("both.h5", "strong_risk")
    assert (row["value"], row["notes"]) == (None, NOT_RECORDED)


def test_a_measure_newer_than_units_of_format_1_is_called_not_recorded():
    old = Path(__file__).parent / "format1"
    saddlesweep("run", old / "sweep.yaml", "--shard", "1/2", "-o", "new.h5")
    saddlesweep("merge", old / "result.h5", "new.h5", "-o", "both.h5")
    rows = table("both.h5", "gradient_norm")
    assert {(row["value"], row["notes"]) for row in rows} == {(None, NOT_RECORDED)}
