# Compiles and links the program.

# -g1 gives the lines of a stack trace, and compiles a third faster than -g.
CFLAGS ?= -O2 -g1
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(if $(CI),-Werror)
COMMIT := $(shell cat COMMIT 2>/dev/null || git describe --always --dirty 2>/dev/null || echo unknown)
OBJCOPY ?= objcopy

# A lane's bits must not depend on which inlined copy of a formula computed it, so the compiler may
# neither reorder arithmetic, as Intel's does by default, nor fuse a multiplication and an addition.
# These follow the user's flags, so as to win over them.
MATH_FLAGS := -fno-fast-math -ffp-contract=off -fno-math-errno -ftree-vectorize
SOURCE_FLAGS = -std=c11 -D_GNU_SOURCE -Iinclude -Isrc $(WARNINGS) $(LIBRARY_CFLAGS)
COMPILE = $(MPICC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(MATH_FLAGS) -MMD -MP

# `make AVX=` compiles only the baseline path, for a build that need not be fast.
AVX := $(findstring x86_64,$(shell $(MPICC) -dumpmachine 2>/dev/null || true))
PATHS := baseline $(if $(AVX),avx2 avx512)
SOURCE_FLAGS += $(if $(AVX),-DSS_HAS_AVX)
FLAGS_baseline :=
FLAGS_avx2 := -DSS_WIDTH=4 -mavx2 -mfma
FLAGS_avx512 := -DSS_WIDTH=8 -mavx512f -mavx512dq -mavx512vl -mfma

# Code that handles SIMD lanes is compiled once for each CPU path, the rest once.
LANE_SOURCES := $(wildcard src/algorithms/*.c src/problems/*.c src/*/lanes/*.c src/*/*/lanes/*.c)
PLAIN_SOURCES := $(filter-out $(LANE_SOURCES),$(wildcard src/*/*.c src/*/*/*.c))
LANE_OBJECTS := $(if $(LANE_SOURCES),$(PATHS:%=$(BUILD)/%.o))
PLAIN_OBJECTS := $(PLAIN_SOURCES:src/%.c=$(BUILD)/plain/%.o)
MAIN_OBJECT := $(BUILD)/plain/cli/main.o
ARCHIVE := $(BUILD)/libsaddlesweep.a

# Plug-ins call the functions of include/saddlesweep in the running program.
$(BUILD)/saddlesweep: $(PLAIN_OBJECTS) $(LANE_OBJECTS)
	$(MPICC) $(CFLAGS) $(LDFLAGS) -rdynamic $^ $(LIBRARY_LIBS) -o $@

$(ARCHIVE): $(filter-out $(MAIN_OBJECT),$(PLAIN_OBJECTS)) $(LANE_OBJECTS)
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/plain/%.o: src/%.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/plain/base/version.o: $(BUILD)/commit
$(BUILD)/plain/base/version.o: SOURCE_FLAGS += -DSS_VERSION='"$(VERSION)"' -DSS_COMMIT='"$(COMMIT)"'
$(BUILD)/plain/base/cpu.o: SOURCE_FLAGS += -DSS_MATH_FLAGS='"$(MATH_FLAGS)"' \
    $(foreach path,$(PATHS),-DSS_FLAGS_$(path)='"$(FLAGS_$(path))"')

.PHONY: FORCE
$(BUILD)/commit: FORCE
	@mkdir -p $(@D)
	@echo '$(COMMIT)' | cmp -s - $@ || echo '$(COMMIT)' > $@

# Parsing immintrin.h takes longer than compiling most files, so each path does it once.
intrinsics = $(if $(FLAGS_$(1)),$(BUILD)/$(1)/intrinsics.h)
.PRECIOUS: $(BUILD)/%/intrinsics.h.gch
$(BUILD)/%/intrinsics.h.gch:
	@mkdir -p $(@D)
	@echo '#include <immintrin.h>' > $(basename $@)
	$(COMPILE) $(FLAGS_$*) -x c-header -c $(basename $@) -o $@

# The copies share their function names, so each path is linked into one object that keeps only the
# names ending in that path global.
define LANE_RULES
$(BUILD)/$(1)/%.o: src/%.c | $(addsuffix .gch,$(call intrinsics,$(1)))
	@mkdir -p $$(@D)
	$$(COMPILE) $$(FLAGS_$(1)) $(addprefix -include ,$(call intrinsics,$(1))) \
	    -DSS_PATH=$(1) -DSS_EXPORT=ss_builtin_$$(*F) -c $$< -o $$@

$(BUILD)/$(1).o: $(LANE_SOURCES:src/%.c=$(BUILD)/$(1)/%.o)
	$$(LD) -r $$^ -o $$@.all
	$$(OBJCOPY) --wildcard --keep-global-symbol='ss_*_$(1)' $$@.all $$@
endef
$(foreach path,$(PATHS),$(eval $(call LANE_RULES,$(path))))

-include $(wildcard $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d $(BUILD)/*/*/*/*/*.d)
