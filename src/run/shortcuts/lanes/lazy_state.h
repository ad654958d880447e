/* What lazy.c, which holds the scaled vectors, shares with lazy_update.c, which moves them.
 *
 * With B the sum of A over the points averaged, and f s each multiple of a row that was added to V,
 * the sum of those points is B V less the sum of B f s, with B as it was then. That last sum is
 * kept as a weight on each position of the sample. */
#ifndef SS_RUN_SHORTCUTS_LANES_LAZY_STATE_H
#define SS_RUN_SHORTCUTS_LANES_LAZY_STATE_H

#include "run/shortcuts/lanes/lazy.h"
#include "run/shortcuts/lanes/reduced.h"
#include "run/shortcuts/lanes/row_products.h"

typedef struct {
    bool is_scaled;        /* Otherwise the rest is void, and the run's vectors are true. */
    ss_square scale, sums; /* A and B */
    ss_square gram;        /* of the true parts */
    ss_lanes peak[SS_MOST_ROTATING]; /* the size to which rounding errors in that are relative */
    ss_lanes folded_at;
} ss_scaling;

struct ss_lazy {
    struct ss_operations operations; /* first, so that they can get from it to the rest */
    ss_scaling state;
    ss_lanes *weights; /* by position and part */

    ss_run_state *core;
    ss_reduced reduced;
    ss_row_queue queue;
    bool is_sparse, outgrows_cache;
    bool by_entropy;               /* on the simplices */
    ss_region projected[SS_SIDES]; /* the reduced sets, but for those simplices */

    /* While this is set, the kept coordinates are in the reduced point, a dense V is transposed,
     * and `score` is V times the next draw if batches have one row. */
    bool is_loaded;
    ss_lanes *stored[SS_MOST_ROTATING], score[SS_MOST_ROTATING];
    ss_transposed transposed;
    ss_lanes *mean_field, *pushes; /* of a batch of several rows */
};

void ss_lazy_load(ss_lazy *lazy);

/* Folds A into V in these lanes. The others keep every bit, and the weights stay. */
void ss_lazy_fold_lanes(ss_lazy *lazy, ss_mask lanes);

/* Adds multiples of a draw to V, and scores draw number `next`. */
SS_INLINE void ss_lazy_add_and_score(ss_lazy *lazy, int parts, const ss_lanes *factor,
                                     const ss_drawn *z, uint64_t next)
{
    const ss_drawn *scored = ss_queued(&lazy->queue, next);
    if (!lazy->is_sparse) {
        ss_add_and_score(&lazy->transposed, parts, factor, z, scored,
                         ss_queued(&lazy->queue, next + 1), lazy->score);
        return;
    }
    SS_EACH (k, parts) {
        ss_add_draw(lazy->stored[k], factor[k], z);
        lazy->score[k] = ss_draw_dot(lazy->stored[k], scored);
    }
}

#endif
