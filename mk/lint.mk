# Formatters and static checks. Their settings are the dotfiles at the top of the tree.

files = $(shell find $(wildcard $(1)) -name '$(2)')

# clang-tidy stands in for the compiler, and so sees each file with the flags that it is built with.
# Its analyzer spends most of its default budget of 225,000 nodes going round numerical loops.
TIDY = clang-tidy --quiet $$< -- -fno-caret-diagnostics $$(SOURCE_FLAGS) \
    -Xclang -analyzer-config -Xclang max-nodes=30000 \
    $(patsubst -I%,-isystem %,$(filter -I%,$(shell $(MPICC) -show)))

# The other paths differ from the baseline only in these files and in lanes.h.
WIDE_SOURCES = $(shell grep -lE 'SS_INTRINSIC|if SS_WIDTH' $(LANE_SOURCES))

.PHONY: lint lint-c lint-format lint-python lint-shell
lint:
	@$(PACKAGES) install build lint
	@$(MAKE) $(AFRESH) --silent --keep-going --output-sync BUILD=$(BUILD)/lint COMPILE='$(TIDY)' \
	    intrinsics= lint-python lint-format lint-shell lint-c

lint-c: $(PLAIN_OBJECTS) $(LANE_SOURCES:src/%.c=$(BUILD)/baseline/%.o) \
    $(foreach path,$(PATHS),$(WIDE_SOURCES:src/%.c=$(BUILD)/$(path)/%.o))

lint-format:
	clang-format --dry-run -Werror $(call files,include src tests jobs,*.[ch])

lint-python:
	flake8 analysis tests
	mypy --strict --ignore-missing-imports --no-error-summary --cache-dir $(BUILD)/mypy-cache analysis tests/bench

lint-shell:
	shellcheck .ci/run $(call files,mk jobs tests,*.sh)
