# The tests: cmocka programs from tests/unit, and pytest for all that goes through the command line.
# `make test TESTS='tests/e2e -k table'` runs a part.

TESTS ?= tests
MARKS ?= not slow
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/unit/%,$(wildcard tests/unit/test_*.c))

# cmocka 2 deprecates assertions whose replacements cmocka 1 lacks.
$(BUILD)/tests/unit/%: tests/unit/%.c $(ARCHIVE)
	@mkdir -p $(@D)
	$(COMPILE) -Wno-deprecated-declarations $(LDFLAGS) -rdynamic $< $(ARCHIVE) $(LIBRARY_LIBS) \
	    -lcmocka -o $@

# The tests compile over a hundred plug-ins, each of which would parse immintrin.h. GCC takes from
# this folder the copy that fits its flags, if one does.
$(BUILD)/tests/intrinsics.h:
	@mkdir -p $@.gch
	printf '#ifdef __AVX2__\n#include <immintrin.h>\n#endif\n' > $@
	$(foreach path,$(filter-out baseline,$(PATHS)), \
	    cc -std=gnu11 -O2 -fPIC $(MATH_FLAGS) $(FLAGS_$(path)) -x c-header $@ -o $@.gch/$(path);)
CC_IS_GCC = $(findstring Free Software,$(shell cc --version 2>/dev/null || true))

.PHONY: test test-slow test-programs sanitize
test-programs: $(BUILD)/saddlesweep $(UNIT_TESTS) $(and $(AVX),$(CC_IS_GCC),$(BUILD)/tests/intrinsics.h)

# Many tests wait for a launcher or a signal, so there is one more worker than there are cores.
test:
	@$(PACKAGES) install build run test
	@echo "Building the program and its tests in $(BUILD)"
	@$(MAKE) $(AFRESH) --silent test-programs
	@SADDLESWEEP_BUILD='$(abspath $(BUILD))' $(PYTHON) -m pytest \
	    --numprocesses $$(($(CORES) + 1)) --maxprocesses 8 --dist loadfile -m '$(MARKS)' $(TESTS)

# SLURM, kills, many ranks, and installing from the sources.
test-slow:
	@$(MAKE) --no-print-directory test MARKS=slow

SANITIZE := -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

# The paths are copies of one source, so the baseline serves for all.
sanitize:
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)-sanitize AVX= CFLAGS='$(SANITIZE)' \
	    LDFLAGS='$(LDFLAGS) tests/sanitizer.c' MARKS='not slow and not heavy'
