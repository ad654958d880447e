# make          builds build/saddlesweep, and installs nothing
# make demo     installs what is missing, runs a small sweep, and shows its rates and figures
# make test     installs what is missing and runs the tests; also test-slow, lint, sanitize, fuzz and bench
# make install  copies the program to PREFIX; also uninstall and dist

BUILD ?= build
VERSION := 0.3.0

.PHONY: all clean
all: $(BUILD)/saddlesweep

include mk/libraries.mk
include mk/program.mk
include mk/demo.mk
include mk/test.mk
include mk/lint.mk
include mk/fuzz.mk
include mk/bench.mk
include mk/install.mk

$(PLAIN_OBJECTS): | $(BUILD)/libraries-found

clean:
	rm -rf $(BUILD) $(BUILD)-sanitize $(BUILD)-fuzz
