/* Step sizes and other schedules, a block of updates at a time. */
#ifndef SS_RUN_LANES_STEPS_H
#define SS_RUN_LANES_STEPS_H

#include "cell/cell.h"

enum { SS_BLOCK = SS_FORMULA_BLOCK };

/* Block b has updates b * SS_BLOCK + 1 to (b + 1) * SS_BLOCK. */
typedef struct {
    const ss_method *method;
    int64_t block; /* in hand; -1 for none */
    double size[SS_SIDES][SS_BLOCK];
    double least[SS_SIDES], largest[SS_SIDES];
    double (*scheduled)[SS_BLOCK]; /* for each of the method's schedules */
} ss_steps;

ss_steps ss_steps_new(const ss_method *method, ss_arena *arena);

/* Fails if one of the run's values in that block is not finite, or has the wrong sign. */
bool ss_steps_load(ss_steps *steps, int64_t block, ss_error *error);

#endif
