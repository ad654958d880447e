# Finds the compiler and the libraries. To name them yourself, set MPICC, HDF5_ROOT, or both of
# HDF5_CFLAGS and HDF5_LIBS.

MPICC ?= mpicc
PKG_CONFIG ?= pkg-config
package = $(shell $(PKG_CONFIG) $(1) $(2) 2>/dev/null)
has_package = $(if $(call package,--modversion,$(1)),$(1))

# Many conda environments hold a serial HDF5, for h5py's sake, and are not meant for this build.
CONDA := $(if $(shell grep -s 'define H5_HAVE_PARALLEL 1' '$(CONDA_PREFIX)/include/H5pubconf.h'),$(CONDA_PREFIX))

ifndef HDF5_LIBS
MPI_FAMILY := $(if $(findstring Open MPI,$(shell $(MPICC) --showme:version 2>&1 || true)),openmpi,mpich)
HDF5_PREFIX := $(firstword $(HDF5_ROOT) $(HDF5_DIR) $(EBROOTHDF5) $(CONDA))
HDF5_PACKAGE := $(if $(HDF5_PREFIX),,$(call has_package,hdf5-$(MPI_FAMILY)))
ifdef HDF5_PACKAGE
HDF5_CFLAGS := $(call package,--cflags,$(HDF5_PACKAGE))
HDF5_LIBS := -lhdf5_hl $(call package,--libs,$(HDF5_PACKAGE))
else
HDF5_PREFIX := $(or $(HDF5_PREFIX),$(patsubst %/bin/h5pcc,%,$(shell command -v h5pcc)))
HDF5_PREFIX := $(filter-out /usr,$(HDF5_PREFIX))
HDF5_FOLDERS := $(wildcard $(HDF5_PREFIX:%=%/lib) $(HDF5_PREFIX:%=%/lib64))
HDF5_CFLAGS := $(HDF5_PREFIX:%=-I%/include)
HDF5_LIBS := $(HDF5_FOLDERS:%=-L%) $(HDF5_FOLDERS:%=-Wl,-rpath,%) -lhdf5_hl -lhdf5
endif
endif

# A cluster's modules often set the compiler's search paths and have no pkg-config files.
libraries_of = $(or $(call package,--libs,$(1)),$(2))
OTHER_CFLAGS := $(foreach name,gsl yaml-0.1 libxxhash libarchive zlib,$(call package,--cflags,$(name)))
OTHER_LIBS := $(call libraries_of,gsl,-lgsl -lgslcblas) $(call libraries_of,yaml-0.1,-lyaml) \
    $(call libraries_of,libxxhash,-lxxhash) $(call libraries_of,libarchive,-larchive) \
    $(call libraries_of,zlib,-lz)

LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(HDF5_CFLAGS) $(OTHER_CFLAGS))
LIBRARY_LIBS := $(HDF5_LIBS) $(OTHER_LIBS) -ldl -lm -pthread

# Debian's Python packages belong to its own interpreter, which may not be the first on PATH.
PYTHON ?= $(if $(CONDA),python3,$(if $(wildcard /etc/debian_version),/usr/bin/python3,python3))

# `$(PACKAGES) install GROUP...` installs what is missing; `check` only says what is.
PACKAGES = MPICC='$(MPICC)' HEADER_FLAGS='$(LIBRARY_CFLAGS) $(CPPFLAGS)' PYTHON='$(PYTHON)' \
    MATH_FLAGS='$(MATH_FLAGS)' sh mk/packages.sh

$(BUILD)/libraries-found:
	@$(PACKAGES) check build
	@mkdir -p $(@D)
	@touch $@

# What a target has just installed is found only by a make that starts afterwards.
CORES := $(shell nproc 2>/dev/null || echo 1)
AFRESH = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(CORES))

# `make setup FOR='test lint'`
.PHONY: setup
setup:
	@$(PACKAGES) install build $(FOR)
