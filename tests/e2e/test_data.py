"""Data files as other programs write them, read through the command line."""

import bz2
import gzip
import lzma
import shlex
import shutil
import subprocess
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
import sklearn.datasets
from harness import command, saddlesweep, write_sweep
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
from sklearn.preprocessing import StandardScaler, normalize

RANDOM = np.random.default_rng(0)
FEATURES = RANDOM.normal(size=(40, 3)) * [1, 1e4, 1e-6]
LABELS = RANDOM.integers(0, 2, 40)
FRAME = pd.DataFrame(np.c_[FEATURES, LABELS]).astype({3: int})
NAMED = FRAME.set_axis(["a", "b c", "d", "y"], axis=1).replace({"y": {0: "no", 1: "yes"}})


def sweep_of(path, **keys):
    problem = {"name": "auc", "data": str(path), **keys}
    algorithm = {"name": "sgda", "iterations": 1}
    sweep = {"problem": problem, "n": 2, "seeds": 1, "replays": 0, "algorithms": [algorithm]}
    return write_sweep(sweep)


def population(path, **keys):
    sweep = sweep_of(path, **{"scale": "none", **keys})
    saddlesweep("inspect", sweep, "--algorithm", "sgda", "--n", 2, "--seed", 0, "-o", "unit.h5",
                "--overwrite")
    with h5py.File("unit.h5") as unit:
        return unit["population"][()]


def with_signs(features, labels):
    return np.c_[features, np.where(labels == labels.max(), 1, -1)]


WRITERS = {
    "pandas": FRAME.to_csv,
    "pandas, no index": lambda path: FRAME.to_csv(path, index=False),
    "pandas, named": NAMED.to_csv,
    "pandas, European": lambda path: NAMED.to_csv(path, sep=";", decimal=",", encoding="utf-8-sig"),
    "numpy": lambda path: np.savetxt(path, FRAME),
    "numpy, header": lambda path: np.savetxt(path, FRAME, delimiter=",", header="a,b,c,y"),
    "scikit-learn": lambda path: dump_svmlight_file(FEATURES, LABELS, path, comment="trial"),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_reads_what_python_writes(writer):
    WRITERS[writer]("data")
    digits_lost = 1e-15 if writer == "scikit-learn" else 0
    np.testing.assert_allclose(population("data"), with_signs(FEATURES, LABELS), rtol=digits_lost)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_reads_what_r_writes():
    NAMED.to_csv("clean.csv", index=False)
    writers = ["write.csv", "write.csv2", "write.table"]
    script = "".join(f"{writer}(read.csv('clean.csv'), '{writer}');" for writer in writers)
    subprocess.run(["Rscript", "--default-packages=utils", "-e", script], check=True)
    for writer in writers:
        np.testing.assert_allclose(population(writer), with_signs(FEATURES, LABELS), rtol=1e-14)


@pytest.mark.parametrize(
    "scale, scaler", [("unit", normalize), ("standard", StandardScaler().fit_transform)]
)
def test_scales_as_scikit_learn_does(scale, scaler):
    NAMED.to_csv("data")
    expected = with_signs(scaler(FEATURES), LABELS)
    np.testing.assert_allclose(population("data", scale=scale), expected, rtol=1e-12)


def without_wild_cells(column, centred):
    """With NaN in their place."""
    distance = abs(column - np.median(column))
    far = np.sort(distance[distance > 0])
    for tame in range(max(8, len(far) - max(1, len(far) // 100)), len(far)):
        if far[tame] > 10 * far[tame - 1]:
            rest = np.where(distance < far[tame], column, np.nan)
            spread = np.nanstd if centred else lambda cells: np.sqrt(np.nanmean(cells**2))
            return rest if spread(column) > 3 * spread(rest) else column
    return column


def scaled_automatically(rows):
    """The four steps of docs/data.md."""
    share = (rows != 0).mean(0)
    sparse = share.mean() <= 1 / 4
    weighed = sparse and np.allclose(np.linalg.norm(rows, axis=1), 1)
    centred = (share >= 1 / 2) | (not sparse)
    tame = np.transpose(list(map(without_wild_cells, rows.T, centred)))
    shift = np.nanmean(tame, 0) * centred
    spread = np.sqrt(np.nanmean((tame - shift)**2, 0))
    weight = spread if weighed else np.minimum(1, 3 * np.sqrt(share)) if sparse else 1
    weight = weight * (spread > 1e-12)
    rows = (rows - shift) * weight / np.maximum(spread, 1e-12) / np.linalg.norm(weight)
    return rows * 3 / np.maximum(3, np.linalg.norm(rows, axis=1, keepdims=True))


@pytest.mark.parametrize("kind", ["dense", "sparse", "norm 1"])
def test_auto_scale_takes_the_documented_steps(kind):
    random = np.random.default_rng(1)
    share = 1 if kind == "dense" else np.r_[1, 1, 0.7, 0.3, [0.03] * 26]
    rows = random.lognormal(size=(200, 30)) * (random.random((200, 30)) < share)
    rows[:, 0], rows[0, 1:] = 5, 100
    rows = normalize(rows) if kind == "norm 1" else rows
    labels = random.integers(0, 2, 200)
    dump_svmlight_file(rows, labels, "data")
    expected = with_signs(scaled_automatically(rows), labels)
    np.testing.assert_allclose(population("data", scale="auto"), expected, atol=1e-12)
    with_intercept = population("data", name="logistic", scale="auto")
    np.testing.assert_allclose(with_intercept, np.insert(expected, -1, 1, axis=1), atol=1e-12)


@pytest.mark.parametrize("wild", [{7: 99999}, {7: 0}, {7: -9999, 90: -9999, 250: 1e12}])
def test_wild_cells_leave_the_other_rows_as_they_would_be(wild):
    rows = np.random.default_rng(3).normal([2000, 0], [5, 1], size=(300, 2))
    rows[list(wild), 0] = list(wild.values())
    np.savetxt("data", np.c_[rows, np.arange(300) % 2])
    tame = np.delete(rows[:, 0], list(wild))
    scaled = np.delete(population("data", scale="auto")[:, 0], list(wild))
    np.testing.assert_allclose(scaled, (tame - tame.mean()) / tame.std() / 2**0.5, atol=1e-12)


def test_a_wild_cell_does_not_spread_to_those_that_are_filled_in():
    column = np.r_[1e9, [np.nan] * 10, np.arange(89) / 2]
    np.savetxt("data", np.c_[column, np.arange(100) % 2])
    filled = np.nan_to_num(column[1:], nan=22) - 22
    np.testing.assert_allclose(population("data", scale="auto", missing="mean")[1:, 0],
                               filled / filled.std(), atol=1e-12)


def test_keys_reach_the_reader():
    Path("data").write_text("a,kind,b,y\n1,x,?,p\n2,x,4,q\n4,z,8,r\n")
    rows = population("data", label="y", positive="q", ignore=["kind"], missing="mean")
    assert rows.tolist() == [[1, 6, -1], [2, 4, 1], [4, 8, -1]]
    Path("data").write_text("a,b,y\n1,2,NA\n3,4,yes\n5,6,Yes.\n")
    rows = population("data", columns=["b"], positive="yes", missing="level", spelling="loose")
    assert rows.tolist() == [[2, -1], [4, 1], [6, 1]]


def test_run_says_once_how_it_read_the_file():
    NAMED.to_csv("data.csv")
    said = saddlesweep("run", sweep_of("data.csv"), "-o", "out.h5", ranks=2).stderr
    (line,) = [line for line in said.splitlines() if "rows" in line]
    for fact in "40 rows, 3 features", "'y'", f"{LABELS.sum()} positive", "left out: column 1":
        assert fact in line


def test_the_result_keeps_each_reading_with_the_names_of_its_features():
    survey().to_csv("first.csv", index=False)
    NAMED.to_csv("second.csv")
    for name in "first.csv", "second.csv", "first.csv":
        saddlesweep("run", sweep_of(name), "-o", "out.h5", "--set", f"problem.data=[{name}]")
    with h5py.File("out.h5") as out:
        readings = sorted(out.attrs["data_readings"].removesuffix("\n\n").split("\n\n"))
    first, second = [reading.split("\n") for reading in readings]
    assert first[0].startswith("first.csv: 300 rows") and first[1:] == one_hot(survey())[0]
    assert "label in column 5 'y'" in second[0] and second[1:] == ["a", "b c", "d"]


def test_a_bad_file_is_refused_once_and_leaves_nothing():
    Path("data.csv").write_text("a,y\n1,0\nabc,1\n3,1\n")
    said = saddlesweep("run", sweep_of("data.csv"), "-o", "out.h5", ranks=2, expect=2).stderr
    assert said.count("data.csv:3: column 1 'a' has 'abc'") == 1
    assert list(Path().glob("out.h5*")) == []


def refusal(path, memory=None):
    caps = ["prlimit", f"--data={memory}", "--cpu=5"] if memory else []
    done = subprocess.run([*caps, *command("plan", sweep_of(path))], capture_output=True, text=True)
    assert done.returncode == 2, done.stderr
    return done.stderr


@pytest.mark.heavy
def test_a_file_past_a_limit_is_refused_in_little_memory():
    Path("wide").write_text("1 10000001:1\n0\n")
    with open("long", "w") as file:
        file.truncate(3 * 10**10)
    Path("swelling").write_bytes(gzip.compress(b"1,0\n" * 10**6) * 1000)
    for name in "wide", "long", "swelling":
        assert "past the limit" in refusal(name, memory=300 * 10**6)


@pytest.mark.heavy
def test_wide_rows_stay_sparse():
    """Held dense, these rows would take 3.2 GB."""
    features = scipy.sparse.csr_matrix(
        (np.arange(1.0, 4001), np.arange(4000) * 50 + 49, 2 * np.arange(2001)))
    labels = np.arange(2000) % 2
    dump_svmlight_file(features, labels, "data", zero_based=False)
    sweep = sweep_of("data", scale="none")
    inspect = command("inspect", sweep, "--n", 1000, "--set", "measures=[auc]", "-o", "unit.h5")
    subprocess.run(["prlimit", f"--data={600 * 10**6}", *inspect], check=True)
    with h5py.File("unit.h5") as unit:
        assert "population" not in unit and "sample" not in unit
        saved = scipy.sparse.csr_matrix((unit["population_value"], unit["population_column"],
                                         np.r_[0, unit["population_end"]]))
        assert (saved != features).nnz == 0 and len(unit["sample_id"]) == 1000
        assert np.array_equal(unit["population_label"], 2 * labels - 1)


def zstd_frame(text):
    """One block that is stored as it is, since Python has no compressor for this format."""
    return b"\x28\xb5\x2f\xfd\x00\x58" + (len(text) << 3 | 1).to_bytes(3, "little") + text


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstd_frame])
def test_compressed_files_are_read_whole_or_not_at_all(compress):
    text = NAMED.to_csv().encode()
    packed = compress(text[:1000]) + compress(text[1000:])
    Path("data").write_bytes(packed)
    assert np.array_equal(population("data"), with_signs(FEATURES, LABELS))
    Path("data").write_bytes(packed[:-40])
    assert "damaged or cut short" in refusal("data")


def test_a_changed_digit_in_a_gzip_file_is_noticed():
    packed = gzip.compress(b"a,y\n1.5,0\n2.5,1\n3.5,1\n", compresslevel=0)
    Path("data").write_bytes(packed.replace(b"2.5", b"7.5"))
    assert "damaged or cut short" in refusal("data")


@pytest.mark.parametrize("name, save", [
    ("a.npy", lambda path: np.save(path, np.c_[FEATURES, LABELS])),
    ("a.npz", lambda path: np.savez(path, X=FEATURES, y=LABELS)),
    ("a.mat", lambda path: scipy.io.savemat(path, {"X": FEATURES, "y": LABELS})),
])
def test_the_line_in_a_refusal_converts_the_file(name, save, monkeypatch):
    save(name)
    said = refusal(name)
    assert f"{Path(name).suffix} file" in said
    code = shlex.split(said[said.index("python3"):])[2]
    monkeypatch.setattr("sys.argv", ["-c", name])
    exec(code, {})
    assert np.array_equal(population("data.csv"), with_signs(FEATURES, LABELS))


def test_other_formats_are_refused_by_name():
    with zipfile.ZipFile("a.xlsx", "w") as workbook:
        workbook.writestr("xl/workbook.xml", "")
    Path("columns").write_bytes(b"PAR1\x15\x00PAR1")
    Path("wide.txt").write_text("a,y\n1,0\n", encoding="utf-16")
    assert "an Excel workbook" in refusal("a.xlsx") and "read_excel" in refusal("a.xlsx")
    assert "a Parquet file" in refusal("columns")
    assert "not UTF-8" in refusal("wide.txt")
    NAMED.to_csv("really-text.xls")
    assert len(population("really-text.xls")) == len(NAMED)


def survey():
    random = np.random.default_rng(2)
    return pd.DataFrame({
        "age": random.integers(18, 90, 300).astype(float),
        "job": random.choice(["clerk", "no job", "smith, retired", None], 300),
        "car": random.choice(["no", "yes"], 300),
        "class": random.choice(["bad", "good"], 300),
    })


def one_hot(frame):
    features = pd.get_dummies(frame.drop(columns="class").fillna("?"), prefix_sep="=")
    return list(features), with_signs(features.astype(float), frame["class"] == "good")


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("columns", [["age", "job", "car", "class"], ["job", "class"]])
def test_text_columns_equal_those_of_pandas(columns, header):
    survey()[columns].to_csv("data", index=False, header=header)
    assert np.array_equal(population("data"), one_hot(survey()[columns])[1])


def test_nominal_attributes_equal_the_columns_of_pandas():
    rows = survey().dropna().to_csv(index=False, header=False, quotechar="'", quoting=2)
    Path("data").write_text(
        "% people\n@relation survey\n@attribute age real\n"
        "@attribute job {clerk,'no job','smith, retired'}\n@attribute car {no,yes}\n"
        "@attribute class {good,bad}\n@data\n" + rows)
    assert np.array_equal(population("data"), one_hot(survey().dropna())[1])


@pytest.mark.parametrize("zero_based, line_end, classes", [(True, "\r\n", (1, 2)),
                                                           (False, " \n", (-1, 1))])
def test_sparse_libsvm_equals_scikit_learn(zero_based, line_end, classes):
    features = scipy.sparse.random(500, 60, density=0.03, random_state=3)
    dump_svmlight_file(features, np.repeat(classes, [480, 20]), "plain", zero_based=zero_based)
    Path("data").write_bytes(Path("plain").read_bytes().rstrip().replace(b"\n", line_end.encode()))
    features, labels = load_svmlight_file("plain")
    assert np.array_equal(population("data"), with_signs(features.toarray(), labels))


def test_the_files_that_scikit_learn_ships():
    folder = Path(sklearn.datasets.__file__).parent / "data"
    features, digit = sklearn.datasets.load_digits(return_X_y=True)
    rows = population(folder / "digits.csv.gz", label=65, positive=8)
    assert np.array_equal(rows, with_signs(features, digit == 8))
    # Its second column is the patient's sex, and it has no label.
    assert "set `label`" in refusal(folder / "diabetes_data_raw.csv.gz")
