/* What runs and the store hand each other, in terms that need no HDF5. */
#ifndef SS_STORE_UNITS_H
#define SS_STORE_UNITS_H

#include "measure/outputs.h"
#include "measure/results.h"
#include "sweep/grid.h"

/* Units of one cell. The seeds are values, not positions, and they ascend. */
typedef struct {
    int cell;
    const int32_t *seeds;
    int count;
} ss_unit_set;

/* Results that were recorded to complete stored units, and so have only some of their variables. */
typedef struct {
    const ss_results *results;
    ss_variables variables;
    ss_recording recording;
} ss_addition;

#endif
