"""fit, table, bounds and plot, against closed forms and against NumPy on the stored values."""

import math
import random
from pathlib import Path

import h5py
import numpy as np
import pytest
from analysed import fit, only, small_run, stored
from harness import records, run_sweep, saddlesweep, write_sweep
from scipy import stats

SIZES = [5, 7, 11, 17, 25, 37, 55, 81, 121, 180, 269, 400]


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    sweep = {
        "problem": {"name": "quadratic"},
        "n": SIZES,
        "seeds": 200,
        "replays": 1,
        "algorithms": [
            "esp",
            {"name": "gda", "step": "1/t", "max_n": 81},
            {"name": "eg", "step": 0.003},
        ],
    }
    saddlesweep("run", write_sweep(sweep, folder / "paper.yaml"), "-o", folder / "paper.h5")
    return folder / "paper.h5"


STATISTICS = {
    "mean": np.mean,
    "signed": np.mean,
    "median": np.median,
    "q95": lambda values: np.quantile(values, 0.95),
    "q99.9": lambda values: np.quantile(values, 0.999),
    "q2.5": lambda values: np.quantile(values, 0.025),
    "max": np.max,
}
EACH_STATISTIC = [f"--statistic={name}" for name in STATISTICS]


def expected(statistic, measure, values):
    is_size = measure.endswith("_error") and statistic != "signed"
    return STATISTICS[statistic](np.abs(values) if is_size else values)


def test_the_default_fit_leaves_out_the_transient_of_eg(paper):
    rows = records("fit", paper)
    eg = only(rows, algorithm="eg", measure="plain_error", statistic="mean")
    assert abs(eg["exponent"] - 1) < 0.05 and eg["n_min"] > 25 and eg["n_max"] == 400
    assert (eg["predicted_exponent"], eg["verdict"]) == (1, "consistent")
    assert only(rows, algorithm="gda", measure="strong_risk", statistic="q95")[
        "predicted_log_power"
    ] == pytest.approx(1.5)
    gap = only(rows, algorithm="esp", measure="strong_empirical_risk", statistic="mean")
    assert (gap["exponent"], gap["verdict"]) == (None, "cannot be told from 0")
    assert records("fit", paper) == rows


def test_a_given_range_is_kept_and_its_faults_are_named(paper):
    eg = fit(paper, "plain_error", "--min-n", 10, "--max-n", 100, algorithm="eg")
    assert (eg["n_min"], eg["n_max"], eg["units"]) == (11, 81, 1200)
    assert 0.3 < eg["exponent"] < 0.7 and eg["verdict"] == "slower"
    assert "fails the lack-of-fit test" in eg["notes"] and "optimization error" in eg["notes"]


@pytest.mark.parametrize("measure", ["plain_error", "uniform_stability"])
def test_an_exponent_is_the_least_squares_slope(paper, measure):
    options = ["--measure", measure, "--min-n", 1, "--log-power", 1, "--where", "algorithm=esp"]
    rows = records("fit", paper, *options, *EACH_STATISTIC)
    for statistic in STATISTICS:
        values = [expected(statistic, measure, cell) for cell in stored(paper, measure)[0]]
        slope, intercept = np.polyfit(np.log(SIZES), np.log(values / np.log(SIZES)), 1)
        row = only(rows, statistic=statistic)
        assert row["exponent"] == pytest.approx(-slope, rel=1e-10)
        assert row["constant"] == pytest.approx(math.exp(intercept), rel=1e-10)


def test_an_interval_is_that_of_a_plain_bootstrap(paper):
    errors = np.abs(stored(paper, "plain_error")[0])
    picks = np.random.default_rng(0).integers(200, size=(4000, 200))
    slopes = np.polyfit(np.log(SIZES), np.log(errors[:, picks].mean(axis=2)), 1)[0]
    row = fit(paper, "plain_error", "--min-n", 1, algorithm="esp")
    width = np.ptp(np.quantile(slopes, [0.025, 0.975]))
    assert row["exponent_high"] - row["exponent_low"] == pytest.approx(width, rel=0.1)


def test_the_default_view_is_short_and_latex_is_a_table(paper):
    lines = saddlesweep("fit", paper).stdout.splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 90
    latex = saddlesweep("fit", paper, "--format", "latex").stdout
    body, after = latex.split("\\end{tabular}\n")
    assert body.startswith("\\begin{tabular}") and "plain\\_error" in body
    assert "5 to 400" in body and "& - " not in body
    assert "(a)" in body and after.startswith("\\par{\\footnotesize (a) a sampled stability")


def test_each_row_of_table_1_is_judged_by_its_own_statistic():
    gda = {"name": "gda", "step": "mu/beta^2", "iterations": 30, "output": "last"}
    sizes, measures = [64, 128, 256, 512], ["plain_error", "primal_error", "saddle_variance"]
    path = small_run(["esp", gda], sizes, 4000, {"shift": [0, 1], "dim": 2}, replays=0,
                     measures=measures)
    quiet, noisy = (fit(path, "plain_error", algorithm="esp", shift=shift) for shift in (0, 1))
    assert (quiet["predicted_exponent"], quiet["verdict"]) == (1, "consistent")
    assert noisy["exponent"] == pytest.approx(0.5, abs=0.07)
    assert (noisy["predicted_exponent"], noisy["verdict"]) == (None, "no prediction")
    assert fit(path, "primal_error", algorithm="gda", shift=1)["predicted_exponent"] is None
    signed = fit(path, "primal_error", statistic="signed", algorithm="gda", shift=1)
    assert (signed["predicted_exponent"], signed["verdict"]) == (1, "consistent")

    path.unlink()
    weak = fit(small_run(["esp"], sizes, 1000, replays=0, measures=["weak_risk"]), "weak_risk")
    assert weak["exponent"] == pytest.approx(1, abs=0.05) and weak["verdict"] == "consistent"
    assert weak["exponent_low"] < weak["exponent"] < weak["exponent_high"]


def test_a_huge_radius_does_not_pass_for_low_noise():
    """At shift 1 the saddle point has |x| = 1/2, so f varies there, however large L is."""
    path = small_run(["esp"], seeds=3, problem={"radius": 1e9, "shift": [0, 1]})
    assert fit(path, "plain_error", shift=0)["predicted_exponent"] == 1
    assert fit(path, "plain_error", shift=1)["predicted_exponent"] is None


def test_no_rate_is_predicted_if_l_grows_with_n():
    path = small_run(["gda"], [4, 8, 16], 3, {"radius": 1e6, "shift": "n^2"})
    assert fit(path, "strong_risk")["predicted_exponent"] is None


def test_a_range_from_n_of_1_does_not_excuse_a_rising_error():
    """Until EG's short steps add up, its error is about step * dim * n / 2."""
    eg = {"name": "eg", "step": 0.003}
    path = small_run([eg], [1, 4, 8, 16], problem={"noise": "gaussian", "radius": 100})
    rising = fit(path, "plain_error", "--min-n", 1)
    assert rising["exponent_high"] < 0 and rising["verdict"] == "slower"


def test_rates_in_other_keys():
    """ESP's strong risk is r^2/(2 mu), where r^2 has mean dim/n for Gaussian data."""
    problem = {"noise": "gaussian", "radius": 100, "mu": [0.5, 1, 2], "dim": [10, 20, 40]}
    path = small_run(["esp"], [20, 40], 100, problem, replays=0, measures=["strong_risk"])
    in_mu = fit(path, "strong_risk", "--against", "mu", dim=20, n=40)
    assert in_mu["exponent_low"] == pytest.approx(1, abs=1e-9) == in_mu["exponent_high"]
    assert (in_mu["n_min"], in_mu["n_max"], in_mu["predicted_exponent"]) == (0.5, 2, None)
    in_dim = fit(path, "strong_risk", "--against", "problem.dim", "--min-n", 0, mu=1, n=20)
    assert in_dim["exponent"] == pytest.approx(-1, abs=0.1)
    assert "--against" in saddlesweep("fit", path, "--against", "radius", expect=2).stderr


def test_a_rate_in_an_algorithm_key():
    """With step c/t on a rho-weakly convex problem, the error grows as T^(c rho)."""
    counts = [1000, 4000, 16000]
    gda = {"name": "gda", "step": ["1/t", "0.5/t"], "iterations": counts, "output": "last"}
    path = small_run([gda], [10], 20, {"mu": -0.5, "coupling": 0, "radius": 1e6}, replays=0)
    row = fit(path, "plain_error", "--against", "iterations", algorithm="gda(step=1/t)")
    assert row["exponent"] == pytest.approx(-0.5, abs=0.02)


def test_notes_appear_only_where_they_apply():
    spiral = {"name": "gda", "label": "spiral", "step": 0.5, "iterations": 200}
    brief = {"name": "sgda", "label": "brief", "iterations": 4}
    path = small_run(["esp", spiral, brief], problem={"mu": 0, "shift": 0.5})
    assert fit(path, "strong_risk", statistic="q95", algorithm="esp")["notes"] == ""
    few = fit(path, "strong_risk", "--where", "seed=0", "--where", "seed=1", statistic="q95",
              algorithm="esp")
    assert "too few seeds" in few["notes"]
    assert "projection" in fit(path, "strong_risk", algorithm="spiral")["notes"]
    notes = fit(path, "argument_stability", algorithm="brief")["notes"]
    assert "exactly 0" in notes and "lower estimate" in notes


def test_a_slope_of_two_points_says_so(paper):
    """EG's error still rises at n = 7, so that point is dropped, and the next with it."""
    sizes = [word for n in (7, 121, 269, 400) for word in ("--where", f"n={n}")]
    row = fit(paper, "plain_error", *sizes, algorithm="eg")
    assert (row["n_min"], row["n_max"]) == (269, 400) and "two points" in row["notes"]
    assert "two points" not in fit(paper, "plain_error", *sizes, algorithm="esp")["notes"]


def test_a_verdict_on_a_handful_of_seeds_comes_with_warnings():
    path = small_run(["esp"], [16, 20, 25], 400, {"dim": 1, "noise": "gaussian"}, replays=0)
    few = fit(path, "strong_risk", "--where", "seed=0..8", "--min-n", 1)
    assert "under 10 seeds" in few["notes"] and "too wide" in few["notes"]
    assert "seeds" not in fit(path, "strong_risk", "--where", "seed=0..9")["notes"]
    assert "No row of Table 1" not in saddlesweep("fit", path).stdout
    assert "No row of Table 1" in saddlesweep("fit", path, "--measure", "risk").stdout


NOT_CONCAVE = """
#include <saddlesweep/problem.h>

struct ss_params {
    int none;
};

static ss_lanes value(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z)
{
    return x[0] * ss_z(z, 0) + (x[0] * x[0] + y[0] * y[0]) / 2;
}

static void gradient(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z,
                     ss_sink *out)
{
    ss_put_x(out, 0, ss_z(z, 0) + x[0]);
    ss_put_y(out, 0, y[0]);
}

#include <saddlesweep/kernels.h>

static const char *setup(ss_params *p, ss_shape *shape)
{
    shape->x[0] = shape->y[0] = (ss_part){1, SS_BALL, .radius = 1};
    return NULL;
}

const ss_problem SS_EXPORT = {SS_KERNELS, .name = "convex-in-y", .setup = setup};
"""


def test_an_uncertified_sup_is_named():
    Path("convex.c").write_text(NOT_CONCAVE)
    gda = {"name": "gda", "step": 0.5, "iterations": 50}
    problem = {"plugin": "convex.c", "rows": 64}
    path = run_sweep({"problem": problem, "n": [4, 8, 16], "seeds": 50, "algorithms": [gda]})
    refusal = saddlesweep("fit", path, "--measure", "primal_error", expect=2).stderr
    assert "list it under `measures`" in refusal

    sweep = {"problem": problem, "n": [4, 8, 16], "seeds": 50, "algorithms": [gda]}
    path = run_sweep({**sweep, "measures": ["primal_error", "plain_error"]}, out="local.h5")
    assert fit(path, "primal_error")["verdict"] == "uncertified"
    for command in "table", "fit", "bounds":
        asked = ["--measure", "primal_error", "--measure", "plain_error"] * (command != "bounds")
        rows = records(command, path, *asked)
        assert {row["measure"] for row in rows if "local" in row["notes"]} == {"primal_error"}
    figures = records("plot", path, "--kind", "rate")
    assert [f["measure"] for f in figures if f["rows"][0]["is_local"]] == ["primal_error"]
    assert {row["verdict"] for row in records("bounds", path)} == {"no bound"}


def test_units_that_are_not_done_are_counted_and_left_out():
    path = small_run(["esp"])
    with h5py.File(path, "r+") as file:
        file["status"][0, 0, :3] = 0
    rows = records("table", path)
    assert [(row["seeds"], row["unfinished"]) for row in rows[:2]] == [(47, 3), (50, 0)]
    assert rows[0]["value"] == pytest.approx(np.abs(stored(path, "plain_error")[0, 0, 3:]).mean())
    assert "pending" in fit(path, "plain_error")["notes"]


def test_diverged_units_are_named():
    path = small_run([{"name": "gda", "step": 1e308, "iterations": 9}], problem={"shift": 9})
    assert (stored(path, "status") == 2).all()
    row = fit(path, "plain_error")
    assert (row["exponent"], row["diverged"]) == (None, 200) and "diverged" in row["notes"]
    assert saddlesweep("plot", path, expect=2).stdout == ""


def test_every_analysis_says_what_it_leaves_out():
    gda = {"name": "gda", "step": 1e308, "iterations": 9}
    path = small_run(["esp", gda], problem={"shift": 9}, measures=["risk"])
    for command in "fit", "table", "bounds", "plot":
        words = [command, path, "--format", "json"]
        assert "200 of 400 units: 200 diverged, 0 pending" in saddlesweep(*words).stderr
        assert "units" not in saddlesweep(*words, "--where", "algorithm=esp").stderr


def test_missing_weak_measures_are_explained():
    path = small_run(["esp"])
    part = saddlesweep("table", path, "--measure", "weak_risk", "--where", "seed=0..9")
    assert "--where leaves out seeds" in part.stderr
    saddlesweep("run", "sweep.yaml", "--set", "seeds=[50]", "-o", "more.h5")
    saddlesweep("merge", path, "more.h5", "-o", "all.h5")
    assert "missing in 4 of" in saddlesweep("fit", "all.h5", "--measure", "weak_risk").stderr
    assert saddlesweep("table", "all.h5").stderr == ""


def test_table_pairs_algorithms_by_seed(paper):
    rows = records("table", paper, "--measure", "plain_error", "--versus", "esp")
    row = only(rows, algorithm="gda", n=11)
    esp, gda = np.abs(stored(paper, "plain_error")[:2, SIZES.index(11)])
    for name, ends, values in [("value", "", gda), ("difference", "difference_", gda - esp)]:
        interval = stats.t.interval(0.95, 199, values.mean(), stats.sem(values))
        assert row[name] == pytest.approx(values.mean(), rel=1e-10)
        assert (row[ends + "low"], row[ends + "high"]) == pytest.approx(interval, rel=1e-3)
    assert row["low"] < esp.mean() < row["high"] and row["difference_high"] < 0
    assert (row["seeds"], row["pairs"]) == (200, 200)
    assert max(row["n"] for row in rows if row["algorithm"] == "gda") == 81


def test_a_latex_table_says_once_what_all_rows_share(paper):
    options = ["--versus", "esp", "--where", "n=11", "--format", "latex"]
    body, after = saddlesweep("table", paper, *options).stdout.split("\\end{tabular}\n")
    assert "plain" not in body and "mean of plain_error" in after and "that of esp" in after
    assert all(line.startswith(("%", "\\par{")) for line in after.splitlines())
    (row,) = [line for line in body.splitlines() if line.startswith("eg")]
    esp, _, eg = np.abs(stored(paper, "plain_error")[:, SIZES.index(11)])
    margin = stats.t.ppf(0.975, 199) * stats.sem(eg - esp)
    shown = [float(field.strip(" $")) for field in row.split("&")[-4:-2]]
    assert shown == pytest.approx([(eg - esp).mean(), margin], rel=2e-3)
    two = saddlesweep("table", paper, *options, "--measure", "risk", "--measure", "plain_error")
    assert two.stdout.count("plain\\_error") == 3


def test_a_weak_measure_has_no_pairs_and_is_shown_once_if_named_twice(paper):
    rows = records("table", paper, *["--measure", "weak_risk"] * 2, "--versus", "esp")
    row, esp = (only(rows, algorithm=label, n=11) for label in ("eg", "esp"))
    assert row["difference"] == pytest.approx(row["value"] - esp["value"]) and row["pairs"] is None


@pytest.mark.parametrize("measure", ["strong_error", "empirical_risk"])
def test_table_has_each_statistic_and_only_errors_lose_their_sign(paper, measure):
    values = stored(paper, measure)[2, 0]
    assert measure == "strong_error" or values.max() < 0
    rows = records("table", paper, "--measure", measure, "--where", "n=5", *EACH_STATISTIC)
    for statistic in STATISTICS:
        row = only(rows, algorithm="eg", statistic=statistic)
        assert row["value"] == pytest.approx(expected(statistic, measure, values), rel=1e-10)


def test_a_negative_risk_keeps_its_rank():
    problem = {"name": "auc", "dim": 3, "rows": 200}
    algorithms = ["esp", {"name": "sgda", "iterations": 20}]
    path = run_sweep({"problem": problem, "n": 50, "seeds": 20, "replays": 0, "measures": ["risk"],
                      "algorithms": algorithms})
    exact, brief = stored(path, "risk")[:, 0].mean(axis=-1)
    assert exact < brief < 0
    row = only(records("table", path, "--versus", "esp"), algorithm="sgda")
    assert (row["value"], row["difference"]) == pytest.approx((brief, brief - exact))
    assert row["high"] < 0 < row["difference_low"]


def test_a_sample_that_covers_its_population_is_noted_and_never_faster():
    """On a strongly convex problem, these steps beat the 1/sqrt(n) that is proved for them."""
    sgda = {"name": "sgda", "step": "3/sqrt(T)", "iterations": "n"}
    problem = {"name": "classifier", "dim": 2, "rows": [200, 5000], "mu_x": 1, "radius": 1}
    path = run_sweep({"problem": problem, "n": [60, 120, 240, 480], "seeds": 40, "replays": 0,
                      "measures": ["excess_primal_risk"], "algorithms": [sgda]})
    noted = {(r["rows"], r["n"]) for r in records("table", path) if "finite pop" in r["notes"]}
    assert noted == {(200, 120), (200, 240), (200, 480)}
    small, large = (fit(path, "excess_primal_risk", "--min-n", 1, rows=r) for r in (200, 5000))
    assert (small["verdict"], large["verdict"]) == ("finite population", "faster")
    assert "finite pop" in small["notes"] and "finite pop" not in large["notes"]
    assert "finite pop" in saddlesweep("plot", path, "--format", "json").stderr


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["fit", "--measure", "x"], "it has"),
        (["fit", "--statistic", "mode"], "'mode'"),
        (["fit", "--statistic", "q999"], "q99.9"),
        (["fit", "--statistic", "q0"], "'q0'"),
        (["fit", "--statistic", "q1e1"], "'q1e1'"),
        (["table", "--against", "gradients"], "trace"),
        (["fit", "--measure", "weak_risk", "--statistic", "q95"], "no q95"),
        (["fit", "--min-n", "1000"], "range"),
        (["fit", "--measure", "risk,plain_error"], "repeat --measure"),
        (["fit", "--where", "step=0.1"], "it has 1/t, 0.003\n"),
        (["fit", "--where", "seed=200"], "seeds from 0 to 199"),
        (["fit", "--where", "n=5,7"], "repeat --where"),
        (["fit", "--where", "n>=7"], "n=10.."),
        (["table", "--versus", "ppm"], "keeps: esp, gda, eg\n"),
        (["table", "--versus", "esp", "--where", "algorithm=eg"], "keeps: eg\n"),
        (["table", "--where", "algorithm=gda", "--where", "n=400"], "skipped"),
        (["fit", "--min-n", "10", "--max-n", "5"], "from 10 on"),
        (["plot", "-o", "rates.pdf"], "--format pdf"),
        (["bounds", "--delta", "0.5"], "delta"),
        (["plot", "--format", "gif"], "gif"),
        (["plot", "--kind", "pie"], "trace or tail"),
        (["plot", "--curve", "1/m"], "--curve '1/m'"),
        (["table", "--against", "t"], "trace"),
        (["table", "--columns", "colour"], "colour"),
        (["table", "--columns", "algorithm", "--versus", "esp"], "--columns"),
        (["table", "--by", "risk"], "--tune"),
        (["table", "--tune", "mu"], "several values"),
        (["table", "--tune", "step", "--measure", "weak_risk"], "cannot be tuned"),
        (["table", "--tune", "step", "--by", "weak_risk"], "cannot be tuned"),
        (["table", "--tune", "step", "--where", "seed=3"], "two seeds"),
        (["fit", "--tune", "step", "--against", "step"], "is tuned"),
    ],
)
def test_bad_options_are_refused(paper, arguments, cause):
    done = saddlesweep(arguments[0], paper, *arguments[1:], expect=2)
    assert cause in done.stderr and done.stdout == ""


def test_bounds_of_the_papers_problem(paper):
    rows = records("bounds", paper, "--where", "n=121", "--delta", 0.1, "--eta", 2)
    z = math.sqrt(50) + math.sqrt(2 * math.log(100 * 121))
    L, M = z + 200, 100 * z + 100**2
    stability = only(rows, algorithm="esp", part="B")
    assert stability["bound"] == pytest.approx(4 * L / 121) and stability["verdict"] == "holds"

    plain, at = only(rows, algorithm="esp", part="a"), (0, SIZES.index(121))
    risk, empirical = stored(paper, "risk")[at], stored(paper, "empirical_risk")[at]
    assert plain["measured"] == pytest.approx(np.quantile(risk - empirical, 0.9))
    assert plain["verdict"] == "vacuous" and plain["trivial"] == pytest.approx(2 * M)
    eps = stored(paper, "uniform_stability")[at].max()
    shape = 3 / 2 * (M / 121 + eps * math.log2(121)) * math.log(10)
    assert plain["least_C"] == pytest.approx(np.quantile(risk - 3 * empirical, 0.9) / shape)


def test_a_vacuous_bound_is_marked_even_if_a_sharper_one_holds(paper):
    part = ["bounds", paper, "--where", "n=400", "--where", "algorithm=esp"]
    row = only(records(*part), part="f")
    assert row["sharper"] < row["trivial"] < row["bound"]
    assert (row["verdict"], row["judged"]) == ("holds", "sharper") and "vacuous" in row["reason"]
    assert "sharper: holds (bound is vacuous)" in saddlesweep(*part).stdout


def test_the_noise_of_a_weak_measure_does_not_exceed_a_proved_bound():
    """Two short steps barely see the sample, so L B is far below the noise in the seeds' means."""
    ppm = {"name": "ppm", "step": 1e-4, "iterations": 2}
    path = small_run([ppm], [16, 64, 100, 256], 20, {"dim": 3, "shift": 1})
    rows = [row for row in records("bounds", path) if row["part"] == "g"]
    assert any(row["measured"] > row["bound"] for row in rows)
    assert {row["verdict"] for row in rows} == {"holds"}


def test_deterministic_bounds_are_never_exceeded():
    draw = random.Random(4)
    counts, outputs = [1, 3, 30, 300], ["average", "midpoint"]

    def steps(longest):
        shares = [1, 10 ** -draw.uniform(0, 1), 10 ** -draw.uniform(1, 3)]
        return [f"{longest * share:.3g}/beta" for share in shares]

    algorithms = [
        "esp",
        {"name": "esp", "label": "ridge", "regularization": 0.1},
        {"name": "gda", "step": ["1/(mu*t)", "2/(mu*(t+5))", "mu/beta^2"], "iterations": counts},
        {"name": "ppm", "step": steps(5), "iterations": counts},
        {"name": "eg", "step": steps(0.99), "iterations": counts, "output": outputs},
        {"name": "ogda", "step": steps(0.5), "iterations": counts},
    ]
    problem = {"mu": [0.02, 0.3, 5], "radius": [0.3, 3], "shift": [0, 4]}
    path = small_run(algorithms, [2, 50], 4, problem, replays=2)
    rows = records("bounds", path)
    ratios = {"E": [], "B": []}
    for row in rows:
        assert row["verdict"] != "exceeded", row
        if row["part"] in ratios and row["bound"]:
            ratios[row["part"]].append(row["largest"] / row["bound"])
    assert len(ratios["E"]) > 1000 and 0.5 < max(ratios["E"]) <= 1
    assert len(ratios["B"]) > 1000 and 0.2 < max(ratios["B"]) <= 1
    constant_step = [row for row in rows if "mu/beta" in row["algorithm"] and row["part"] == "E"]
    assert all("1/(mu (t + t0))" in row["reason"] for row in constant_step) and constant_step


def test_plot_says_when_there_is_no_python(paper):
    done = saddlesweep("plot", paper, env={"SADDLESWEEP_PYTHON": "./absent"}, expect=1)
    assert "matplotlib" in done.stderr
