# `make` builds the program and installs nothing. The other targets are in mk/.

BUILD ?= build
VERSION := 0.1.0

.PHONY: all clean
all: $(BUILD)/saddlesweep

include mk/libraries.mk
include mk/program.mk
include mk/test.mk

clean:
	rm -rf $(BUILD)
