/* What the code in lanes/ offers. There is one engine for each CPU path. */
#ifndef SS_RUN_ENGINE_H
#define SS_RUN_ENGINE_H

#include "base/cpu.h"
#include "measure/outputs.h"
#include "measure/results.h"
#include "run/plan.h"
#include "sample/sample.h"

#include <string.h>

/* A checkpoint on its way to or from a run. Both directions share one list of the state. */
typedef struct {
    char *next;
    bool restores;
} ss_transfer;

static inline void ss_transfer_bytes(ss_transfer *transfer, void *state, size_t bytes)
{
    memcpy(transfer->restores ? state : transfer->next, transfer->restores ? transfer->next : state,
           bytes);
    transfer->next += bytes;
}

/* Up to `width` trajectories that run in step, one in each lane. */
typedef struct ss_pack ss_pack;

typedef struct {
    int width;

    /* A pack lives in the arena, and keeps all that it is given. */
    ss_pack *(*pack_new)(const ss_cell *cell, const ss_plan *plan, const ss_trajectory *lanes,
                         int count, ss_interrupt *interrupt, ss_arena *arena);
    /* Makes up to `most` updates, and none past update `until`. Returns how many have been made in
     * all, or -1 on failure. A pack that has converged skips to `until`. */
    int64_t (*pack_advance)(ss_pack *pack, int64_t until, int64_t most, ss_error *error);
    /* The output of each lane, were the run to stop now. All NaN for a lane that has diverged. */
    void (*pack_read)(ss_pack *pack, double *const *outputs, ss_run_totals *totals);
    size_t (*pack_state_bytes)(const ss_cell *cell, const ss_plan *plan);
    void (*pack_transfer)(ss_pack *pack, ss_transfer *transfer);

    ss_pilot *pilot;

    /* Measures up to `width` units, one in each lane, at any number of points. */
    struct ss_terms *(*terms_new)(const ss_cell *cell, const ss_sample *samples, int count,
                                  ss_interrupt *interrupt, ss_arena *arena);
    void (*record_measures)(struct ss_terms *terms, const ss_outputs *outputs, ss_destination to);

    void (*weak_measures)(const ss_cell *cell, const ss_solutions *solutions,
                          ss_interrupt *interrupt, double values[SS_WEAK_VALUES]);

    /* The most by which the closed form for these sides falls short of the iterative solver, or
     * lies outside the set, as a share. NaN if it never applied. */
    double (*closed_form_shortfall)(const ss_instance *instance, ss_side first, ss_side last,
                                    ss_interrupt *interrupt);
} ss_engine;

extern const ss_engine ss_engine_baseline, ss_engine_avx2, ss_engine_avx512;

/* The one for the chosen CPU path. */
static inline const ss_engine *ss_the_engine(void)
{
    return SS_FOR_THIS_CPU(ss_engine);
}

#endif
