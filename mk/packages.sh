#!/bin/sh
# Usage: packages.sh check|install GROUP...
# Finds what the groups need and this machine lacks, and names it or installs it through apt. It
# looks for the thing itself, so that one from conda or from a cluster's modules is as good.
# The Makefile sets MPICC, HEADER_FLAGS, MATH_FLAGS and PYTHON.
set -eu

# Group, Debian package, and how to tell that it is there.
needs() {
    cat <<'END'
build   gcc                      compiles stdio.h
build   libc6-dev                compiles stdio.h
build   libopenmpi-dev           compiles mpi.h
build   libhdf5-openmpi-dev      parallel_hdf5
build   pkg-config               parallel_hdf5
build   libgsl-dev               compiles gsl/gsl_rng.h
build   libyaml-dev              compiles yaml.h
build   libxxhash-dev            compiles xxhash.h
build   libarchive-dev           compiles archive.h
build   zlib1g-dev               compiles zlib.h
run     openmpi-bin              runs mpirun
run     python3-matplotlib       imports matplotlib
test    git                      runs git
test    libcmocka-dev            compiles cmocka.h
test    netcdf-bin               runs ncdump
test    pkg-config               runs pkg-config
test    procps                   runs ps
test    python3-h5netcdf         imports h5netcdf
test    python3-h5py             imports h5py
test    python3-netcdf4          imports netCDF4
test    python3-pandas           imports pandas
test    python3-pytest           imports pytest
test    python3-pytest-xdist     imports xdist
test    python3-scipy            imports scipy
test    python3-sklearn          imports sklearn
test    python3-xarray           imports xarray
test    python3-yaml             imports yaml
lint    clang-format             runs clang-format
lint    clang-tidy               runs clang-tidy
lint    flake8                   runs flake8
lint    mypy                     runs mypy
lint    shellcheck               runs shellcheck
fuzz    clang                    runs clang
fuzz    libclang-rt-dev          has_fuzzer
ci      iproute2                 runs ip
ci      munge                    runs munged
ci      slurm-client             runs sbatch
ci      slurm-wlm-basic-plugins  runs slurmd
ci      slurmctld                runs slurmctld
ci      slurmd                   runs slurmd
ci      liblinear-tools          test -e /usr/share/doc/liblinear-tools/examples/heart_scale
ci      python3-pip              imports pip
ci      python3-setuptools       imports setuptools
ci      python3-wheel            imports wheel
ci      texlive-latex-recommended kpsewhich booktabs.sty
ci      r-base-core              runs Rscript
ci      r-cran-ncdf4             Rscript -e library(ncdf4)
END
}

preprocess() {
    # shellcheck disable=SC2086 # Each holds several words.
    printf '#include <%s>\n' "$1" | $MPICC $HEADER_FLAGS -E -dM -x c -
}

compiles() { preprocess "$1"; }
parallel_hdf5() { preprocess hdf5.h | grep 'define H5_HAVE_PARALLEL'; }
runs() { PATH=$PATH:/usr/sbin:/sbin command -v "$1"; }
imports() { "$PYTHON" -c "import importlib.util as u; exit(not u.find_spec('$1'))"; }
has_fuzzer() { ls "$(clang -print-runtime-dir)"/libclang_rt.fuzzer*; }

missing_packages() {
    needs | while read -r group package probe; do
        case " $* " in *" $group "*) ;; *) continue ;; esac
        $probe </dev/null >/dev/null 2>&1 || echo "$package"
    done | sort -u | xargs
}

# NVIDIA's compiler, which the modules of NVHPC choose, has neither GCC's options nor its vectors.
check_compiler() {
    # shellcheck disable=SC2086 # Each holds several words.
    $MPICC $MATH_FLAGS -E -x c - </dev/null >/dev/null 2>&1 && return
    echo "$MPICC does not take GCC's options. Set OMPI_CC or MPICH_CC to gcc or clang, or load" >&2
    echo "an MPI that was built with one of those." >&2
    return 1
}

explain() {
    if compiles hdf5.h >/dev/null 2>&1 && ! parallel_hdf5 >/dev/null 2>&1; then
        echo "The HDF5 that was found is serial. Set HDF5_ROOT to one that was built with MPI."
    fi
    echo "Missing, by their names in Debian and Ubuntu: $missing"
    echo "There, 'make demo' and 'make test' install them. Anywhere else, and without root:"
    echo "    conda env create -f environment.yml && conda activate saddlesweep"
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

can_install() {
    runs apt-get && { [ "$(id -u)" = 0 ] || runs sudo; }
}

action=$1
shift
missing=$(missing_packages "$@")
if [ -n "$missing" ] && [ "$action" = install ] && can_install >/dev/null; then
    echo "Installing through apt: $missing"
    # One source that cannot be reached need not stop the installation.
    as_root apt-get update -qq || true
    # shellcheck disable=SC2086 # one word for each package
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends --no-remove $missing >/dev/null && missing=
fi
if $MPICC --version >/dev/null 2>&1; then
    check_compiler
fi
if [ -n "$missing" ]; then
    explain >&2
    exit 1
fi
