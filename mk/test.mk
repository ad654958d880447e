# The tests: cmocka programs from tests/unit, and pytest for all that goes through the command line.

PYTHON ?= /usr/bin/python3
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/unit/%,$(wildcard tests/unit/test_*.c))

$(BUILD)/tests/unit/%: tests/unit/%.c $(ARCHIVE)
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) $< $(ARCHIVE) $(LIBRARY_LIBS) -lcmocka -o $@

.PHONY: test
test: $(BUILD)/saddlesweep $(UNIT_TESTS)
	SADDLESWEEP_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest tests
