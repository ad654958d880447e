# Timings, as ratios within one run. BENCH_PYTHON needs the packages of tests/bench/environment.yml.

BENCH_PYTHON ?= $(PYTHON)
SHAPES ?= 30
BENCH_DATA ?=
WIDEST_HERE = $(if $(shell grep -m1 -o avx512dq /proc/cpuinfo),$(FLAGS_avx512),$(if \
    $(shell grep -m1 -o avx2 /proc/cpuinfo),$(FLAGS_avx2)))

$(BUILD)/peak: tests/bench/peak.c
	$(MPICC) $(SOURCE_FLAGS) $(MATH_FLAGS) -O2 -march=native $(WIDEST_HERE) $< -lm -o $@

$(BUILD)/farm_messages: tests/bench/farm_messages.c $(ARCHIVE)
	$(COMPILE) $(LDFLAGS) $< $(ARCHIVE) $(LIBRARY_LIBS) -o $@

.PHONY: bench bench-headline
bench-headline: $(BUILD)/saddlesweep
	@$(BENCH_PYTHON) -c 'import numba' 2>/dev/null || { echo "Set BENCH_PYTHON to a Python that has \
	the packages of tests/bench/environment.yml." >&2; exit 1; }
	$(BENCH_PYTHON) tests/bench/compare.py $< --rounds 2 $(if $(filter avx512,$(PATHS)),--also avx2)
	$(BENCH_PYTHON) tests/bench/sparse.py $< --rounds 2

bench: $(BUILD)/saddlesweep $(BUILD)/peak | $(BUILD)/farm_messages bench-headline
	$(BENCH_PYTHON) tests/bench/compare.py $< --random $(SHAPES)
	$(BENCH_PYTHON) tests/bench/typed.py $< $(if $(filter avx512,$(PATHS)),--also avx2)
	$(BENCH_PYTHON) tests/bench/typed.py $< --random 20
	$(BENCH_PYTHON) tests/bench/typed_against_jax.py $<
	$(BENCH_PYTHON) tests/bench/twins.py $<
	$(BENCH_PYTHON) tests/bench/training.py $<
	$(BENCH_PYTHON) tests/bench/methods.py $<
	$(BENCH_PYTHON) tests/bench/classifier.py $<
	$(BENCH_PYTHON) tests/bench/exact.py $<
	$(BENCH_PYTHON) tests/bench/limits.py $^
	$(BENCH_PYTHON) tests/bench/farm.py $<
	$(BENCH_PYTHON) tests/bench/commands.py $<
	$(BENCH_PYTHON) tests/bench/wide.py $< $(BENCH_DATA)
