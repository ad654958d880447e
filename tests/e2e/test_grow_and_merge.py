"""A grown or merged file equals one that was run in one go, and no stored unit is run again."""

from pathlib import Path

import pytest
from harness import records, saddlesweep, write_sweep
from stored import SWEEP, assert_same_results, load, run

QUADRATIC = {"name": "quadratic", "dim": 3}
SMALLER = {
    "seeds after": {"seeds": 3},
    "seeds between": {"seeds": [1, 3]},
    "n": {"n": [8]},
    "axis value": {"problem": {**QUADRATIC, "mu": [1]}},
    "new axis": {"problem": {**QUADRATIC, "mu": 1}},
    "algorithm": {"algorithms": SWEEP["algorithms"][1:]},
    "max_n": {"algorithms": [{"name": "gda", "max_n": 4}, SWEEP["algorithms"][1]]},
}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("whole"))
        return load(run())


def times(results):
    """A unit that ran again would have taken another time."""
    return set(results.seconds.values[results.status.values == 1])


@pytest.mark.parametrize("changes", SMALLER.values(), ids=SMALLER)
def test_growing_runs_only_what_is_new(whole, changes):
    before = load(run(**changes))
    after = load(run())
    assert_same_results(after, whole)
    assert times(before) < times(after)
    assert sorted(path.name for path in Path().iterdir()) == ["out.h5", "sweep.yaml"]


def test_a_larger_dim_widens_the_solutions():
    before = load(run(problem=QUADRATIC))
    wider = {**QUADRATIC, "dim": [5, 3]}
    after = load(run(problem=wider))
    assert_same_results(after, load(run("fresh.h5", problem=wider)))
    x = after.x.sel(algorithm="gda", dim=3).values
    assert (x[..., :3] == before.x.sel(algorithm="gda").values).all()
    assert after.x.sel(dim=3, x_index=[3, 4]).isnull().all()


def test_units_are_known_by_their_settings_and_not_their_labels():
    before = load(run())
    after = load(run(algorithms=[{"name": "sgda", "iterations": 20, "max_n": 4, "label": "noisy"}]))
    assert list(after.algorithm) == ["noisy", "gda"]
    assert times(after) == times(before)


def test_what_nobody_asked_for_is_skipped_until_somebody_does():
    run(algorithms=["gda"], n=[4])
    results = load(run(algorithms=["eg"], n=[8]))
    assert results.status.sel(mu=1, seed=0).values.tolist() == [[4, 1], [1, 4]]
    saddlesweep("status", "out.h5")
    both = {"algorithms": ["eg", "gda"]}
    assert_same_results(load(run(**both)), load(run("fresh.h5", **both)))


def test_another_experiment_is_refused_unless_it_may_overwrite():
    before = run().read_bytes()
    other = write_sweep({**SWEEP, "trace": 2})
    assert "trace" in saddlesweep("run", other, "-o", "out.h5", expect=2).stderr
    assert Path("out.h5").read_bytes() == before
    assert load(run("out.h5", "--overwrite", replays=1)).sizes["replay"] == 1


def one_against_all(out, classes, positive, expect=0):
    rows = [f"{i},{i * i % 7},{label}\n" for i, label in enumerate(classes * 2)]
    Path("t.csv").write_text("a,b,class\n" + "".join(rows))
    problem = {"name": "logistic", "data": "t.csv", "label": "class", "positive": positive}
    return run(out, problem=problem, algorithms=["gda"], expect=expect)


def test_an_axis_that_says_how_to_read_the_data_grows_and_merges():
    expected = load(one_against_all("whole.h5", [1, 2, 3], [2, 3, 1]))
    first = times(load(one_against_all("out.h5", [1, 2, 3], [1, 2])))
    grown = load(one_against_all("out.h5", [1, 2, 3], [2, 3]))
    assert_same_results(grown, expected)
    assert first < times(grown)
    parts = [one_against_all(f"{label}.h5", [1, 2, 3], [label]) for label in [2, 3, 1]]
    saddlesweep("merge", *parts, "-o", "merged.h5")
    assert load("merged.h5").risk.equals(expected.risk)


def test_a_data_file_with_two_classes_swapped_has_changed():
    before = one_against_all("out.h5", [1, 2, 3], [1, 2]).read_bytes()
    assert one_against_all("out.h5", [2, 1, 3], [1, 2], expect=2).read_bytes() == before


def test_a_class_is_no_formula():
    ages = ["20-29", "30-39", "40-49"]
    one_against_all("out.h5", ages, ages[0])
    one_against_all("out.h5", ages, ages[1], expect=2)
    assert list(load(one_against_all("out.h5", ages, ages)).positive) == ages


def test_a_link_to_the_file_stays_a_link(whole):
    Path("out.h5").symlink_to(run("real.h5", seeds=2))
    assert run().is_symlink()
    assert_same_results(load("real.h5"), whole)


def test_a_link_says_where_a_new_file_goes():
    Path("scratch").mkdir()
    Path("scratch/link.h5").symlink_to("real.h5")
    Path("out.h5").symlink_to("scratch/link.h5")
    assert run().is_symlink() and Path("scratch/real.h5").is_file()
    Path("loop.h5").symlink_to("loop.h5")
    assert run("loop.h5", expect=2).is_symlink()


def test_merged_shards_need_only_their_weak_measures(whole):
    shards = [run(f"part{i}.h5", "--shard", f"{i}/3") for i in range(3)]
    saddlesweep("merge", *shards, "-o", "out.h5")
    assert "weak measures" in saddlesweep("status", "out.h5", expect=75).stderr
    assert load("out.h5").weak_risk.isnull().all()
    results = load(run())
    assert_same_results(results, whole)
    assert times(results) == set.union(*(times(load(shard)) for shard in shards))
    saddlesweep("status", "out.h5")


def test_merged_files_may_overlap_and_differ_in_any_dimension(whole):
    parts = [run("a.h5", n=[4]), run("b.h5", algorithms=["gda"])]
    saddlesweep("merge", *parts, run("c.h5", **SMALLER["new axis"]), "-o", "out.h5")
    rows = records("status", "out.h5", expect=75)
    assert [(r["done"], r["pending"], r["skipped"]) for r in rows] == [(20, 0, 0), (10, 0, 10)]
    assert_same_results(load(run()), whole)


def test_merge_refuses_another_experiment_and_an_existing_file():
    first, second = run("a.h5", seeds=[0]), run("b.h5", seeds=[1])
    other = run("c.h5", problem={**SWEEP["problem"], "coupling": 2})
    message = saddlesweep("merge", first, other, "-o", "out.h5", expect=2).stderr
    assert "c.h5" in message and "coupling" in message and not list(Path().glob("out.h5*"))
    assert "--overwrite" in saddlesweep("merge", first, second, "-o", first, expect=2).stderr
    saddlesweep("merge", first, second, "-o", first, "--overwrite")
    assert list(load(first).seed) == [0, 1]
