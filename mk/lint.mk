# Formatters and static checks. Their settings are the dotfiles at the top of the tree.

files = $(shell find $(wildcard $(1)) -name '$(2)')

# clang-tidy stands in for the compiler, and so sees each file with the flags that it is built with.
TIDY = clang-tidy --quiet $$< -- -fno-caret-diagnostics $$(SOURCE_FLAGS) \
    $(patsubst -I%,-isystem %,$(filter -I%,$(shell $(MPICC) -show)))

.PHONY: lint lint-c lint-format lint-python lint-shell
lint:
	@$(PACKAGES) install build lint
	@$(MAKE) $(AFRESH) --silent --keep-going --output-sync BUILD=$(BUILD)/lint COMPILE='$(TIDY)' \
	    lint-python lint-format lint-shell lint-c

lint-c: $(PLAIN_OBJECTS) $(LANE_SOURCES:src/%.c=$(BUILD)/$(lastword $(PATHS))/%.o)

lint-format:
	clang-format --dry-run -Werror $(call files,include src tests jobs,*.[ch])

lint-python:
	flake8 analysis tests
	mypy --strict --ignore-missing-imports --no-error-summary --cache-dir $(BUILD)/mypy-cache analysis tests/bench

lint-shell:
	shellcheck .ci/run $(call files,mk jobs tests,*.sh)
