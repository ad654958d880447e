/* An isotropic f sees its parts of size SS_DIM, and a row's features, only through their inner
 * products, and its gradient in each part is a combination of them all. So the problem's own
 * gradient gives the coefficients, at a point of a few coordinates with the same inner products:
 *
 *     coordinates   first part   second part   features
 *     `parts`       a triangular factor of the inner products
 *     `parts`       (tiny, 0)    (0, tiny)     0
 *     1             0            0             tiny
 *     1             0            0             the rest of their norm, if that matters
 *     1             the intercept's, if there is one
 *
 * The tiny numbers are lost in every inner product, and come back times the coefficients. All other
 * coordinates of x and y, the intercept's weights among them, are kept as they are. */
#ifndef SS_RUN_SHORTCUTS_LANES_REDUCED_H
#define SS_RUN_SHORTCUTS_LANES_REDUCED_H

#include "domain/lanes/project.h"
#include "run/shortcuts/lanes/square.h"
#include "sample/lanes/row_queue.h"
#include "solve/lanes/function.h"

#define SS_TINY 0x1p-600

/* Where something lies in a point of the problem, and in a reduced one. */
typedef struct {
    int full, reduced;
    ss_side side;
} ss_offsets;

typedef struct {
    int parts, features; /* that rotate */
    ss_offsets part[SS_MOST_ROTATING], *kept;
    int kept_count;
    bool needs_norm;
    const double *clip; /* 0 for none */

    ss_context context; /* of reduced points */
    ss_lanes *point, *field, *row;
    ss_lanes inverse[SS_MOST_ROTATING]; /* of the factor's diagonal */
    ss_lanes score;
    const ss_lanes *intercept; /* its weight in the first part, or NULL */
    ss_row z;
    ss_pass pass;
} ss_reduced;

void ss_reduced_init(ss_reduced *reduced, const ss_context *full, const double *clip,
                     ss_arena *arena);

/* The inner products of the parts of a point of the problem. */
ss_square ss_gram_of(const ss_reduced *reduced, const ss_lanes *point);

/* Copies the kept coordinates of a point of the problem to the reduced point. */
void ss_reduced_keep(ss_reduced *reduced, const ss_lanes *point);

/* Gives the reduced point these inner products. */
SS_INLINE void ss_reduced_factor(ss_reduced *reduced, int parts, const ss_square *gram)
{
    const ss_lanes first = ss_sqrt(ss_max(gram->at[0][0], 0.0));
    reduced->point[reduced->part[0].reduced] = first;
    if (parts == 1 && !reduced->needs_norm)
        return;
    reduced->inverse[0] = ss_select(first > 0, 1 / first, 0.0);
    if (parts == 1)
        return;
    /* Parts that are parallel but for rounding are kept apart, or scores would lose digits. */
    const ss_lanes along = gram->at[0][1] * reduced->inverse[0],
                   whole = ss_max(gram->at[1][1], 0.0);
    const ss_lanes across = ss_sqrt(ss_max(ss_fma(-along, along, whole), 0x1p-42 * whole));
    reduced->point[reduced->part[1].reduced] = along;
    reduced->point[reduced->part[1].reduced + 1] = across;
    reduced->inverse[1] = ss_select(across > 0, 1 / across, 0.0);
}

/* Gives the reduced row these inner products with the parts, and this norm. */
SS_INLINE void ss_reduced_row(ss_reduced *reduced, int parts, const ss_lanes *score,
                              ss_lanes squared_norm)
{
    ss_lanes *row = reduced->row;
    row[0] = score[0] * reduced->inverse[0];
    if (parts == 2)
        row[1] = ss_fma(-reduced->point[reduced->part[1].reduced], row[0], score[1]) *
                 reduced->inverse[1];
    SS_EACH (k, parts)
        squared_norm = ss_fma(-row[k], row[k], squared_norm);
    row[2 * parts + 1] = ss_sqrt(ss_max(squared_norm, 0.0));
}

/* Rows are clipped at random, so a branch on the norm would often be mispredicted. The update waits
 * for the root and the quotient, which a single number can do without. */
SS_INLINE void ss_clip_norm(ss_lanes *v, int size, double limit)
{
    if (size == 1)
        *v = ss_select(ss_is_finite(*v), ss_min(ss_max(*v, -limit), limit), (double)NAN);
    if (size <= 1)
        return;
    const ss_lanes factor = limit / ss_max(ss_norm(v, size), limit);
    for (int j = 0; j < size; j++)
        v[j] *= factor;
}

/* Sets `field` to that of one draw, given its inner products with the parts. A linear model is just
 * handed its score, which keeps roots and quotients off the update's critical path. */
SS_INLINE void ss_reduced_field(ss_reduced *reduced, int parts, const ss_drawn *z,
                                const ss_lanes *score, ss_lanes *field)
{
    const ss_row_numbers numbers = ss_numbers_of(z);
    reduced->score = reduced->intercept ? score[0] + *reduced->intercept : score[0];
    if (reduced->needs_norm)
        ss_reduced_row(reduced, parts, score, numbers.squared_norm);
    for (int i = 0; i < SS_MOST_TAGS; i++)
        reduced->row[reduced->z.dim + i] = numbers.tag[i];
    reduced->pass.out = field;
    const ss_instance *instance = reduced->context.instance;
    instance->problem->kernels->pass(instance->params, &reduced->z, &reduced->pass);
}

SS_INLINE void ss_reduced_clip(const ss_reduced *reduced, ss_lanes *field)
{
    for (ss_side side = SS_X; *reduced->clip > 0 && side <= SS_Y; side++) {
        const ss_region *region = &reduced->context.domain.side[side];
        ss_clip_norm(field + region->start, region->size, *reduced->clip);
    }
}

/* In part k of a reduced vector, SS_TINY times the coefficient of part l; or of the row, if l is
 * `parts`. */
SS_INLINE ss_lanes *ss_coefficient(const ss_reduced *reduced, int parts, ss_lanes *vector, int k,
                                   int l)
{
    return &vector[reduced->part[k].reduced + parts + l];
}

#endif
