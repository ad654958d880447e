"""How plug-ins are compiled, cached, checked and recorded."""

import subprocess
from pathlib import Path

import pytest
import xarray
from harness import command, preloaded, run_sweep, saddlesweep, write_sweep

# `gamma` is a function of the C library too, which must not take the place of this one.
ALGORITHM = """\
#include <saddlesweep/algorithm.h>
#include "moves.h"

__attribute__((noinline)) double gamma(double moves) { return moves; }

static void update(ss_run *run)
{
    ss_average(run, run->iterate);
    for (int i = 0; i < gamma(MOVES * (run->n > 0)); i++)
        ss_move(run, run->iterate, run->iterate, run->iterate);
}

const ss_algorithm SS_EXPORT = {.name = "mine", .update = update};
"""


@pytest.fixture(autouse=True)
def counted_compiler(own_folder, monkeypatch):
    Path("moves.h").write_text("#define MOVES 1\n")
    Path("mine.c").write_text(ALGORITHM)
    Path("calls").touch()
    Path("counted-cc").write_text('echo >> calls\nexec cc "$@"\n')
    monkeypatch.setenv("CC", "sh counted-cc")
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("cache").resolve()))
    monkeypatch.setenv("SADDLESWEEP_CPU", "baseline")  # the quickest to compile
    monkeypatch.setenv("TMPDIR", str(Path.cwd()))


def compilations():
    return len(Path("calls").read_text())


def sweep_of(plugin="mine.c"):
    entries = [{"plugin": plugin, "step": 0.1}, {"name": "gda", "step": 0.1}]
    return {"problem": {"name": "quadratic", "dim": 2}, "n": 3, "seeds": 1, "algorithms": entries}


def assert_is_gda(path):
    x = xarray.load_dataset(path).x
    assert abs(x.sel(algorithm="mine") - x.sel(algorithm="gda")).max() < 1e-14 < abs(x).min()


def test_compiled_once_for_all_ranks_and_later_runs():
    result = run_sweep(sweep_of(), ranks=3)
    assert_is_gda(result)
    sources = xarray.load_dataset(result).attrs["plugin_sources"]
    assert ALGORITHM in sources and "#define MOVES 1" in sources

    Path("moved.c").write_bytes(ALGORITHM.replace("\n", "\r\n").encode())
    assert_is_gda(run_sweep({**sweep_of("moved.c"), "seeds": 2}))
    saddlesweep("status", result, env={"XDG_CACHE_HOME": "empty"})
    assert compilations() == 1


def test_an_edited_header_is_compiled_anew_and_refused_on_growing():
    run_sweep(sweep_of())
    Path("moves.h").write_text("#define MOVES 0\n")
    done = saddlesweep("run", "sweep.yaml", "-o", "out.h5", expect=2)
    assert "plugin: mine.c has changed" in done.stderr
    still = xarray.load_dataset(run_sweep(sweep_of(), out="still.h5"))
    assert (still.x.sel(algorithm="mine") == 0).all() and compilations() == 2


@pytest.mark.parametrize("name", ["-o a.c", "@b.c", "$(touch ran); 'c' \"d\".c"])
def test_any_file_name_stays_text(name):
    Path("mine.c").rename(name)
    assert_is_gda(run_sweep(sweep_of(name)))
    assert not Path("ran").exists()


def test_jobs_that_start_together_share_one_object():
    sweep = write_sweep(sweep_of())
    arguments = "inspect", sweep, "--algorithm", "mine", "--n", 3, "--seed", 0, "-o"
    jobs = [subprocess.Popen(command(*arguments, f"{i}.h5")) for i in range(3)]
    assert [job.wait(timeout=300) for job in jobs] == [0, 0, 0]
    assert len(list(Path("cache/saddlesweep").iterdir())) == 1


def test_a_node_with_another_cpu_needs_no_compiler():
    saddlesweep("check", write_sweep(sweep_of()), env={"SADDLESWEEP_PLUGIN_PATHS": "all"})
    Path("counted-cc").write_text("exit 127\n")
    assert_is_gda(run_sweep(sweep_of(), env={"SADDLESWEEP_CPU": ""}))


def test_an_object_that_does_not_load_on_one_node_stays_for_the_others():
    run_sweep(sweep_of(), out="first.h5")
    (cached,) = Path("cache/saddlesweep").iterdir()
    before = cached.stat()
    node = preloaded("closed_home", CLOSED_FOLDER=str(cached.parent.resolve()))
    assert_is_gda(run_sweep(sweep_of(), env=node))
    assert cached.stat().st_ino == before.st_ino and compilations() == 2
    assert_is_gda(run_sweep(sweep_of(), "--overwrite"))
    assert compilations() == 2


def test_a_damaged_cache_is_rebuilt():
    run_sweep(sweep_of())
    (cached,) = Path("cache/saddlesweep").iterdir()
    whole = cached.read_bytes()
    cached.write_bytes(whole[: len(whole) // 2])
    assert_is_gda(run_sweep(sweep_of(), "--overwrite"))
    assert cached.stat().st_size == len(whole)


def test_a_typed_text_that_never_reached_the_compiler_leaves_nothing_in_the_cache():
    typed = {"label": "typed", "step": 0.1, "update": "state m = 0*v\nm = m + P(v)\nv = v - h*m"}
    sweep = write_sweep({**sweep_of(), "algorithms": [typed]})
    failed = saddlesweep("check", sweep, env=preloaded("no_memory"), expect=1)
    assert "cannot hand the code of the typed text to the compiler" in failed.stderr
    saddlesweep("check", sweep)


def test_without_a_home_the_temporary_folder_serves():
    Path("cache").write_text("no folder can be made here")
    for _ in range(2):
        assert_is_gda(run_sweep(sweep_of(), "--overwrite"))
    assert compilations() == 1


def test_a_compile_error_is_shown_once():
    Path("mine.c").write_text(ALGORITHM.replace("MOVES", "MOVSE"))
    done = saddlesweep("run", write_sweep(sweep_of()), ranks=3, expect=2)
    assert done.stderr.count("does not compile") == 1 and "mine.c:9:" in done.stderr
    assert not Path("sweep.h5").exists() and not list(Path("cache/saddlesweep").iterdir())


EXPORT = "const ss_algorithm SS_EXPORT = {"
KEYED = (
    "struct ss_params {double a, n;};\n"
    'static const ss_key keys[] = {{SS_REAL(%s, "1", SS_ANY_SIGN, "")}, {0}};\n'
    f"{EXPORT} .keys = keys, .params_size = %s,"
)


@pytest.mark.parametrize(
    "old, new, cause",
    [
        (", .update = update", "", "lacks .update"),
        ('.name = "mine",', "", "lacks .name"),
        (".name", ".vectors = -1, .name", "must be from 0 to"),
        (EXPORT, "static " + EXPORT, "not as static"),
        ("ss_average(run, run->iterate)", "void lost(void); lost()", "undefined symbol: lost"),
        ('"moves.h"', "HEADER", "must name its file"),
        (EXPORT, KEYED % ("a", 0), "set .params_size"),
        (EXPORT, KEYED % ("n", "sizeof(ss_params)"), "its own use for the key 'n'"),
    ],
)
def test_a_faulty_plugin_is_refused(old, new, cause):
    Path("mine.c").write_text(ALGORITHM.replace(old, new))
    assert cause in saddlesweep("plan", write_sweep(sweep_of()), expect=2).stderr


def test_a_plugin_of_the_wrong_kind_or_without_a_compiler_is_refused():
    sweep = write_sweep({**sweep_of(), "problem": {"plugin": "mine.c"}})
    assert "CC may name" in saddlesweep("plan", sweep, env={"CC": "no-such-cc"}, expect=1).stderr
    assert "an algorithm, where a problem is needed" in saddlesweep("plan", sweep, expect=2).stderr


def test_a_compiler_without_the_options_of_gcc_is_named():
    Path("nvc").write_text('echo "nvc-Error-Unknown switch: $1" >&2; exit 1\n')
    said = saddlesweep("plan", write_sweep(sweep_of()), env={"CC": "sh nvc"}, expect=1).stderr
    assert "set CC to gcc or clang" in said and "Unknown switch" in said


def test_a_compiler_that_adds_instructions_keeps_the_lanes_of_the_program():
    assert_is_gda(run_sweep({**sweep_of(), "seeds": 5}, env={"CC": "cc -march=native"}))


def test_comments_and_blanks_make_no_other_plugin():
    run_sweep(sweep_of())
    Path("mine.c").write_text("// For the reviewers.\n" + ALGORITHM.replace("    ", "\t"))
    grown = run_sweep({**sweep_of(), "seeds": 2})
    assert_is_gda(grown)
    assert "For the reviewers" in xarray.load_dataset(grown).attrs["plugin_sources"]


def test_a_run_says_when_it_compiles():
    sweep = write_sweep(sweep_of())
    assert saddlesweep("run", sweep).stderr.startswith("compiling mine.c\n")
    assert "compiling" not in saddlesweep("run", sweep).stderr
