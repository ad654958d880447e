#include "sample/lanes/term.h"

#include <gsl/gsl_sort_int.h>

ss_term ss_term_of_batch(const ss_batch *batch, int lane, ss_arena *arena)
{
    int32_t *id = SS_NEW(arena, int32_t, batch->count);
    double *weight = SS_NEW(arena, double, batch->count);
    int count = 0;
    for (int i = 0; i < batch->count; i++) {
        id[count] = (int32_t)ss_batch_id(batch, i);
        weight[count] = ss_batch_weight(batch, i)[lane];
        count += weight[count] > 0;
    }
    return (ss_term){count, id, weight, .rows = batch->rows};
}

/* Sorts the ids, and keeps that array. */
static ss_term term_of_draws(int32_t *id, int count, ss_arena *arena)
{
    gsl_sort_int(id, 1, count);
    double *weight = SS_NEW(arena, double, count);
    int distinct = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && id[end] == id[first])
            end++;
        id[distinct] = id[first];
        weight[distinct++] = (double)(end - first) / count;
    }
    return (ss_term){distinct, id, .weight = weight};
}

ss_term ss_term_of_minibatch(ss_minibatch *minibatch, uint64_t first, int count, int lane,
                             ss_arena *arena)
{
    int32_t *id = SS_NEW(arena, int32_t, count);
    for (int i = 0; i < count; i++) {
        ss_pick picks[SS_WIDTH];
        for (int k = 0, picked = ss_minibatch_picks(minibatch, first + i, picks); k < picked; k++)
            if (picks[k].lanes >> lane & 1)
                id[i] = ss_pick_id(minibatch->samples, picks[k]);
    }
    return term_of_draws(id, count, arena);
}

ss_term ss_term_before(const ss_term *after, const ss_replacement *replacement, int n,
                       ss_arena *arena)
{
    int32_t *id = SS_NEW(arena, int32_t, n + 1);
    int count = 0;
    for (int i = 0; i < after->count; i++) {
        long draws = lround(after->weight[i] * n) - (after->id[i] == replacement->new_id);
        for (; draws > 0; draws--)
            id[count++] = after->id[i];
    }
    id[count++] = replacement->old_id;
    return term_of_draws(id, count, arena);
}
