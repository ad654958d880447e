# A small version of the paper's sweep, from set-up to figures.

DEMO := $(BUILD)/demo
DEMO_RANKS ?= $(shell echo $$(($(CORES) < 8 ? $(CORES) : 8)))

# Lets Open MPI 4 and 5 run as root, as in a container, and on each hardware thread, and keeps their
# traffic on this machine.
DEMO_ENVIRONMENT := OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
    OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl_tcp_if_include=lo

.PHONY: demo
demo:
	@$(PACKAGES) install build run
	@echo "Building $(BUILD)/saddlesweep"
	@$(MAKE) $(AFRESH) --silent all
	@rm -rf $(DEMO) && mkdir $(DEMO)
	@echo "mpirun -n $(DEMO_RANKS) $(BUILD)/saddlesweep run jobs/demo.yaml -o $(DEMO)/demo.h5"
	@$(DEMO_ENVIRONMENT) mpirun -n $(DEMO_RANKS) $(BUILD)/saddlesweep run jobs/demo.yaml -o $(DEMO)/demo.h5
	$(BUILD)/saddlesweep fit $(DEMO)/demo.h5
	$(BUILD)/saddlesweep plot $(DEMO)/demo.h5 -o $(DEMO)/figures
