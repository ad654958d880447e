# Finds the compiler and the libraries.

MPICC ?= mpicc
PACKAGES := hdf5-openmpi gsl yaml-0.1 libxxhash
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
LIBRARY_LIBS := -lhdf5_hl $(shell pkg-config --libs $(PACKAGES)) -ldl -lm
