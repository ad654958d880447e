"""An installation works with its sources gone, whether they came from the tarball or from git."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import BUILD, ROOT

pytestmark = pytest.mark.heavy


def call(*command, expect=0, **variables):
    # A make of ours must not take its settings from the one that runs the tests.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    done = subprocess.run(command, env={**inherited, **variables}, capture_output=True, text=True)
    assert done.returncode == expect, done.stdout + done.stderr
    return done.stdout + done.stderr


def make(folder, *arguments, **keywords):
    return call("make", "-C", folder, "BUILD=build", "CFLAGS=-O0", "AVX=", *arguments, **keywords)


def files_in(folder):
    return sorted(path for path in Path(folder).rglob("*") if path.is_file())


def unpack(folder):
    release = Path("release").resolve()
    make(ROOT, "dist", f"BUILD={release}")
    (tarball,) = release.glob("saddlesweep-*.tar.gz")
    os.mkdir(folder)
    call("tar", "-xf", tarball, "-C", folder, "--strip-components=1")
    return (release / "commit").read_text().strip()


def clone(folder):
    """Commits the tree as it stands, so that changes that are not yet committed are tested too."""
    unpack("origin")
    os.remove("origin/COMMIT")
    git = ["git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    call(*git, "init")
    call(*git, "add", ".")
    call(*git, "commit", "--no-gpg-sign", "-m", "All")
    commit = call(*git, "rev-parse", "--short", "HEAD").strip()
    call("git", "clone", Path("origin").resolve().as_uri(), folder)
    shutil.rmtree("origin")
    return commit


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    """Both ways bring the same sources, so the second need not compile them again."""
    return tmp_path_factory.mktemp("objects")


@pytest.mark.slow
@pytest.mark.parametrize("fetch", [unpack, clone])
def test_runs_a_plugin_and_a_typed_problem_without_its_sources(fetch, objects):
    commit = fetch("source")
    stage = Path("staging area").resolve()
    shutil.copytree(objects, "source/build", copy_function=shutil.copy)
    make("source", "-j2", "install", f"DESTDIR={stage}", "PREFIX=/opt/tools")
    shutil.copytree("source/build", objects, dirs_exist_ok=True)
    shutil.rmtree("source")
    prefix = stage / "opt/tools"
    program = prefix / "bin/saddlesweep"
    assert commit in call(program, "--version")

    smaller = ["--set", "n=[10,20,40,80]", "--set", "seeds=8", "--set", "algorithms=[esp]"]
    for name in "group-robust", "group-dro-typed":
        call(program, "run", prefix / f"share/saddlesweep/jobs/{name}.yaml", *smaller,
             "-o", f"{name}.h5", XDG_CACHE_HOME=str(Path.cwd() / "cache"))
        assert "esp" in call(program, "fit", f"{name}.h5")
    call(program, "plot", "group-robust.h5", "-o", "figures")
    assert any(figure.read_bytes().startswith(b"\x89PNG") for figure in files_in("figures"))


def test_uninstall_removes_what_install_added():
    prefix = Path("prefix").resolve()
    (prefix / "bin").mkdir(parents=True)
    (prefix / "bin/neighbour").touch()
    built = [f"BUILD={BUILD}", f"--old-file={BUILD}/saddlesweep", f"PREFIX={prefix}"]
    make(ROOT, "install", *built)

    folder = prefix / "share/pkgconfig"
    flags = call("pkg-config", "--cflags", "saddlesweep", PKG_CONFIG_PATH=str(folder))
    assert Path(flags.strip().removeprefix("-I"), "saddlesweep/problem.h").exists()

    (package,) = prefix.glob("lib/python*/*-packages/saddlesweep")
    find = "import saddlesweep; print(saddlesweep.program.find())"
    found = call(sys.executable, "-c", find, PYTHONPATH=str(package.parent), PATH="")
    assert found.strip() == str(prefix / "bin/saddlesweep")

    make(ROOT, "uninstall", *built)
    assert files_in(prefix) == [prefix / "bin/neighbour"]


def test_make_says_that_an_hdf5_is_serial():
    headers = Path("serial/include").resolve()
    headers.mkdir(parents=True)
    (headers / "hdf5.h").touch()
    output = make(ROOT, f"BUILD={Path.cwd()}/build", f"HDF5_ROOT={headers.parent}", expect=2)
    assert "is serial" in output and "libhdf5-openmpi-dev" in output and "environment.yml" in output


def test_make_says_that_a_compiler_lacks_the_options_of_gcc():
    Path("nvc").write_text('case "$*" in *-fno-fast-math*) exit 1 ;; esac; exec mpicc "$@"\n')
    settings = f"BUILD={Path.cwd()}/build", f"MPICC=sh {Path.cwd()}/nvc"
    assert "does not take GCC's options" in make(ROOT, *settings, expect=2)
