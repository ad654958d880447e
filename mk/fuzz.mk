# libFuzzer with sanitizers on each parser in turn: `make fuzz FUZZERS=table FUZZ_SECONDS=60`.
# What it learns, and any input that fails, stay in $(BUILD)-fuzz/corpus.

FUZZERS ?= $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c))
FUZZ_SECONDS ?= 600
FUZZ_LIMITS := -max_len=4096 -timeout=30 -rss_limit_mb=4096

$(BUILD)/tests/fuzz/%: tests/fuzz/%.c $(ARCHIVE)
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) -fsanitize=fuzzer $< $(ARCHIVE) $(LIBRARY_LIBS) -o $@

.PHONY: fuzz
fuzz:
	@$(PACKAGES) install build fuzz
	@OMPI_CC=clang MPICH_CC=clang $(MAKE) $(AFRESH) --silent BUILD=$(BUILD)-fuzz \
	    CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' $(FUZZERS:%=$(BUILD)-fuzz/tests/fuzz/%)
	@set -e; for name in $(FUZZERS); do \
	    corpus=$(BUILD)-fuzz/corpus/$$name; \
	    mkdir -p $$corpus; \
	    $(BUILD)-fuzz/tests/fuzz/$$name $(FUZZ_LIMITS) -max_total_time=$(FUZZ_SECONDS) \
	        -artifact_prefix=$$corpus- $$corpus tests/fuzz/seeds/$$name; \
	done
