"""plot: what each figure holds, and how it is drawn."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from analysed import fit, only, read_csv, small_run, stored
from harness import records, run_sweep, saddlesweep
from saddlesweep.files import save


def texts_of(figure):
    """Draws it as `plot` does, but without starting another Python."""
    save(figure, "drawn.svg", 3.4)
    return set(ElementTree.parse("drawn.svg").getroot().itertext())


@pytest.mark.heavy
def test_plot_draws_each_kind_beside_its_numbers():
    label = r"_a $\frac$ <b>"
    path = small_run(["esp", {"name": "gda", "label": label, "iterations": 50}], trace=4)
    options = ["plot", path, "--measure=argument_stability", "-o", "a/figures", "--format", "svg"]
    made = saddlesweep(*options).stdout.split()
    kinds = ["", "-scaled", "-bound", "-trace", "-tail"]
    assert made == [f"a/figures/argument_stability{kind}.svg" for kind in kinds]
    for name in made:
        assert label in "".join(ElementTree.parse(name).getroot().itertext())
        assert len(read_csv(Path(name).with_suffix(".csv"))) >= 4

    point = only(read_csv("a/figures/argument_stability.csv"), algorithm="esp", n="128")
    values = stored(path, "argument_stability")[0, -1]
    assert float(point["value"]) == pytest.approx(values.mean())
    assert float(point["q05"]) == pytest.approx(np.quantile(values, 0.05))
    law = fit(path, "argument_stability", algorithm="esp")
    assert float(point["fit"]) == pytest.approx(law["constant"] * 128 ** -law["exponent"])

    texts_of(only(records(*options[:-2]), kind="rate"))
    assert Path("drawn.svg").read_bytes() == Path(made[0]).read_bytes()


def test_a_short_axis_has_plain_labels_and_a_size_is_called_one():
    path = small_run(["esp"], [20, 40, 80, 160], 4)
    (figure,) = records("plot", path, "--measure=plain_error", "--kind=rate", "--statistic=q99.5")
    assert figure["stem"] == "figures/plain_error-q99.5"
    wanted = {"20", "50", "100", "99.5% quantile of |plain error|", "5% to 95% of values"}
    assert wanted <= texts_of(figure)


def test_many_series_get_figures_with_safe_names():
    gda = {"name": "gda", "iterations": [1, 2, 3, 4, 5]}
    path = small_run([gda], [4, 8], 4, {"mu": ["1/n", "1*n"]})
    figures = records("plot", path, "--measure", "weak_risk", "-o", "a/b")
    assert {"a/b/weak_risk-mu=1_n", "a/b/weak_risk-mu=1_n+2"} <= {f["stem"] for f in figures}


@pytest.mark.heavy
def test_plot_replaces_files_only_if_told_to_and_passes_on_its_notes():
    spiral = {"name": "gda", "step": 0.5, "iterations": 500}
    path = small_run([spiral, "esp"], problem={"mu": 0}, replays=0, measures=["risk"])
    options = ["plot", path, "--kind", "rate", "-o", "a/b", "--format", "pdf"]
    old = Path("a/b/risk.pdf")
    old.parent.mkdir(parents=True)
    old.write_text("edited")
    assert "--overwrite" in saddlesweep(*options, expect=2).stderr
    assert old.read_text() == "edited"
    assert "held by the projection" in saddlesweep(*options, "--overwrite").stderr
    assert old.read_bytes().startswith(b"%PDF")
    rows = read_csv("a/b/risk.csv")
    assert {row["algorithm"] for row in rows if "projection" in row["notes"]} == {"gda"}


def test_a_score_has_a_linear_axis_and_no_slope():
    sgda = {"name": "sgda", "iterations": 200, "step": 0.0009486832980505138, "batch": [1, 2]}
    sweep = {"problem": {"name": "auc", "dim": 3, "rows": 100}, "n": [10, 100, 1000], "seeds": 20}
    (figure,) = records("plot", run_sweep({**sweep, "algorithms": [sgda], "measures": ["auc"]}))
    texts = texts_of(figure)
    assert figure["stem"] == "figures/auc"
    assert {"mean AUC", "95% interval", "sgda(batch=2)"} <= texts
    assert "5% to 95% of values" not in texts  # since the two bands overlap
    assert not any("slope" in text for text in texts)


def test_against_keeps_the_baseline_at_0_and_a_curve_may_use_any_key():
    path = small_run(["esp"], [400], 10, {"shift": [0, 2, 4, 8], "radius": 100}, replays=0)
    curves = ["--curve", "shift^2/n + 1e-3", "--curve", "dim"]
    (figure,) = records("plot", path, "--measure", "second_moment", "--against", "shift", *curves)
    rows = figure["rows"]
    assert [row["x"] for row in rows] == [0, 2, 4, 8]
    assert rows[0]["value"] == pytest.approx(stored(path, "second_moment")[0, 0].mean())
    assert [row["curve"] for row in rows] == pytest.approx([0.001, 0.011, 0.041, 0.161])
    assert {row["curve_2"] for row in rows} == {5}
    law = fit(path, "second_moment", "--against", "shift", "--min-n", 0)
    assert law["n_min"] == 2 and "at 0" in law["notes"]


def test_against_t_follows_the_trace():
    """With no coupling, GDA's last iterate at the step 0.5/t is off by about 1/sqrt(pi t), and the
    gap is the square of that."""
    gda = {"name": "gda", "step": "0.5/t", "iterations": 10000, "output": "last"}
    path = small_run([gda], [16], 10, {"coupling": 0}, trace=9, replays=1)
    measure = ["--measure", "strong_empirical_risk", "--against", "t"]
    t = stored(path, "trace_iteration")[0, 0, 0]
    means = stored(path, "trace_strong_empirical_risk")[0, 0].mean(axis=0)
    rows = records("table", path, *measure)
    assert [row["t"] for row in rows] == list(t)
    assert [row["value"] for row in rows] == pytest.approx(means)
    law = fit(path, *measure[1:], "--min-n", 100)
    assert law["exponent"] == pytest.approx(1, abs=0.005) and law["n_max"] == 10000
    (figure,) = records("plot", path, *measure, "--curve", "T/t")
    assert [row["value"] for row in figure["rows"]] == pytest.approx(means)
    assert [row["curve"] for row in figure["rows"]] == pytest.approx(10000 / t)
    assert np.isfinite(records("table", path, "--against", "t")[-1]["high"])


def test_epochs_and_gradients_follow_the_trace():
    """An update of EG takes two batches."""
    algorithms = [
        {"name": "sgda", "batch": 2, "iterations": 20, "step": 0.1},
        {"name": "eg", "batch": 4, "iterations": 10, "step": 0.1},
        {"name": "gda", "iterations": 2, "step": 0.1},
        "esp",
    ]
    trace = {"points": 2, "spacing": "linear"}
    path = small_run(algorithms, [16], 10, trace=trace, replays=0, measures=["risk"])
    means = stored(path, "trace_risk")[:3, 0].mean(axis=1)
    counts = {"epochs": [1.25, 2.5, 1.25, 2.5, 1, 2], "gradients": [20, 40, 40, 80, 16, 32]}
    for key, x in counts.items():
        rows = records("table", path, "--against", key, "--versus", "sgda")
        assert [row[key] for row in rows] == x
        assert [row["value"] for row in rows] == pytest.approx(means.ravel())
        (figure,) = records("plot", path, "--against", key, "--curve", f"2*{key}")
        assert [row["curve"] / 2 for row in figure["rows"]] == x
    assert rows[2]["difference"] == pytest.approx(means[1, 0] - means[0, 1])
    assert fit(path, "risk", "--against", "gradients", algorithm="eg")["against"] == "gradients"
    (row,) = records("table", path, "--columns", "epochs", "--where", "algorithm=eg")
    assert list(row) == ["algorithm", "epochs=1.25", "epochs=2.5", "notes"]


def test_a_swept_key_epochs_is_followed_only_without_a_trace():
    sgda = {"name": "sgda", "batch": 2, "epochs": [1, 3], "step": 0.1}
    for trace, x in (0, [1, 3]), ({"points": 2, "spacing": "linear"}, [0.5, 1, 1.5, 3]):
        path = small_run([sgda], [16], 2, trace=trace, replays=0, measures=["risk"])
        assert [row["epochs"] for row in records("table", path, "--against", "epochs")] == x
        path.unlink()


def test_one_seed_is_fitted_past_a_flat_start():
    """The same with t + 30 in the step, so that the gap falls as 1/(t + 30)."""
    gda = {"name": "gda", "step": "0.5/(t+30)", "iterations": 100000, "output": "last"}
    path = small_run([gda], [16], 1, {"coupling": 0}, trace=20, replays=0)
    law = fit(path, "strong_empirical_risk", "--against", "t")
    assert law["exponent"] == pytest.approx(1, abs=0.02) and law["exponent_low"] is None


def test_the_figure_of_b_and_bounds_take_the_worst_neighbour():
    """Of signs, the farthest row is the opposite one, which moves ESP by 2/n."""
    problem = {"dim": 50, "radius": 100}
    path = small_run(["esp"], [10, 20], 3, problem, measures=["worst_stability"])
    figure = only(records("plot", path), kind="bound")
    assert [row["largest"] for row in figure["rows"]] == pytest.approx([0.2, 0.1])
    row = only(records("bounds", path), part="B", n=10)
    assert (row["measure"], row["largest"]) == ("worst_stability", pytest.approx(0.2))


def test_b_is_set_against_a_replay_that_beats_the_search():
    sgda = {"name": "sgda", "iterations": 30, "step": 0.5, "output": "last"}
    path = run_sweep({"problem": {"name": "logistic", "dim": 3, "rows": 200}, "n": [10, 20],
                      "seeds": [9], "replays": 500, "algorithms": [sgda],
                      "measures": ["worst_stability", "argument_stability"]})
    sampled = stored(path, "argument_stability").max(axis=-1).ravel()
    searched = stored(path, "worst_stability").ravel()
    assert sampled[0] > searched[0] and sampled[1] < searched[1]
    larger = pytest.approx([sampled[0], searched[1]])
    assert [row["largest"] for row in only(records("plot", path), kind="bound")["rows"]] == larger
    assert [row["measured"] for row in records("bounds", path) if row["part"] == "B"] == larger


def test_one_seed_gives_no_exponent_to_a_trace_that_bends():
    """A constant step gives a gap that falls geometrically."""
    gda = {"name": "gda", "step": 0.01, "iterations": 300, "output": "last"}
    path = small_run([gda], [16], 1, {"coupling": 0}, trace=20, replays=0)
    law = fit(path, "strong_empirical_risk", "--against", "t")
    assert (law["exponent"], law["verdict"]) == (None, "no power law")
    forced = fit(path, "strong_empirical_risk", "--against", "t", "--min-n", 1)
    assert forced["exponent"] > 0 and "not on a line" in forced["notes"]
