"""Runs the program as its users do."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("SADDLESWEEP_BUILD", ROOT / "build"))
PROGRAM = BUILD / "saddlesweep"
JOBS = ROOT / "jobs"

# Public data sets are not part of the project. Tests that read one skip unless this names a folder
# that holds it.
DATA = os.environ.get("SADDLESWEEP_DATA")

SANITIZER_EXIT = 86

# Lets Open MPI run as root and on more ranks than cores, start quickly, and stay on loopback.
ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_ess_singleton_isolated": "1",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    # The same for MPICH.
    "HYDRA_IFACE": "lo",
    "UCX_NET_DEVICES": "lo",
    "FI_TCP_IFACE": "lo",
    # Where MPI is linked with UCX, as in conda, its memory hooks add 0.4 s to each start.
    "UCX_MEM_EVENTS": "no",
    # Tests run side by side, so a rank that waits should leave its core to others.
    "OMPI_MCA_mpi_yield_when_idle": "1",
    # After a rank has failed, mpirun otherwise waits for two seconds.
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    # Each rank would load drivers for graphics cards, to look for devices that no test uses.
    "HWLOC_PLUGINS_PATH": "/nonexistent",
    "OPENBLAS_NUM_THREADS": "1",
    # Compiling each plug-in for the other CPU paths too would take three times as long.
    "SADDLESWEEP_PLUGIN_PATHS": "own",
    # For `make sanitize`. The exit status is one that the program never gives.
    # To name the functions behind what MPI leaks would take half of the time of each `run`.
    "ASAN_OPTIONS": f"exitcode={SANITIZER_EXIT}:symbolize=0",
    "UBSAN_OPTIONS": f"exitcode={SANITIZER_EXIT}:print_stacktrace=1",
}

# mk/test.mk has precompiled it, which spares each plug-in a quarter of its time in the compiler.
INTRINSICS = BUILD / "tests/intrinsics.h"
if INTRINSICS.exists() and "CC" not in os.environ and " " not in str(INTRINSICS):
    ENVIRONMENT["CC"] = f"cc -include {INTRINSICS}"


def with_lines(report):
    """A sanitizer's report, with the function and the line at each address."""
    def place(frame):
        found = subprocess.run(["addr2line", "-fpse", frame[1], frame[2]], stdout=subprocess.PIPE)
        return found.stdout.decode().strip() or frame[0]

    return re.sub(r"\((/\S+)\+(0x[0-9a-f]+)\)", place, report)


def command(*arguments, ranks=None):
    launcher = ["mpirun", "-n", str(ranks)] if ranks else []
    return [*launcher, str(PROGRAM), *map(str, arguments)]


def peak_bytes(*arguments):
    """Of one command. A child's peak starts at its parent's size, so the parent must be small."""
    parent = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True)\n"
    parent += "print(1024 * r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    return int(subprocess.check_output([sys.executable, "-c", parent, *command(*arguments)]))


def saddlesweep(*arguments, ranks=None, expect=0, env=None, timeout=300):
    """Runs one command and checks its exit status, unless `expect` is None."""
    done = subprocess.run(
        command(*arguments, ranks=ranks),
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=timeout,
    )
    assert done.returncode != SANITIZER_EXIT, with_lines(done.stderr)
    assert expect in (None, done.returncode), f"exit {done.returncode}\n{done.stderr}"
    return done


def write_sweep(sweep, name="sweep.yaml"):
    """Saves a sweep given as text or as a dictionary."""
    path = Path(name)
    path.write_text(sweep if isinstance(sweep, str) else json.dumps(sweep, indent=1))
    return path


def run_sweep(sweep, *options, out="out.h5", **keywords):
    saddlesweep("run", write_sweep(sweep), "-o", out, *options, **keywords)
    return Path(out)


def records(*arguments, **keywords):
    return json.loads(saddlesweep(*arguments, "--format", "json", **keywords).stdout)


def preloaded(name, **variables):
    """The environment in which a mock from tests/mocks stands in for a part of the C library."""
    library = Path(f"{name}.so").resolve()
    source = ROOT / "tests/mocks" / f"{name}.c"
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", library], check=True)
    sanitizer = ENVIRONMENT["ASAN_OPTIONS"] + ":verify_asan_link_order=0"
    return {"LD_PRELOAD": str(library), "ASAN_OPTIONS": sanitizer, **variables}


def with_own_measure(plug_in, name, body):
    """The source of a problem, given one measure of its own with this body."""
    return plug_in.read_text().replace("const ss_problem SS_EXPORT = {", f"""
static double own(const ss_params *p, const double *x, const double *y, const ss_rows *rows,
                  const double *weight) {{ {body} }}
static const ss_measure own_measures[] = {{{{"{name}", "for a test", own}}, {{0}}}};
const ss_problem SS_EXPORT = {{.measures = own_measures,""")


def public_data(name):
    if not DATA or not Path(DATA, name).exists():
        pytest.skip(f"SADDLESWEEP_DATA names no folder with {name}")
    return Path(DATA, name).resolve()
