/* A layer's gradient on one row is an outer product u v'. A typed update reads it from those two
 * vectors, which spares it writing and reading an array as large as the layer. A plug-in has no use
 * for this. */
#ifndef SADDLESWEEP_FACTORS_H
#define SADDLESWEEP_FACTORS_H

#include "lanes.h"

enum { SS_MOST_FACTORED = 4 };

/* The matrices of a gradient's x that have not been written, in order. The vectors last until the
 * next gradient that may leave any. */
typedef struct ss_factors {
    int most, count;
    struct ss_factored {
        const ss_lanes *at, *u, *v;
        long rows, columns;
    } matrix[SS_MOST_FACTORED];
} ss_factors;

/* Consecutive coordinates of a gradient, as a multiple of some numbers. */
typedef struct {
    ss_lanes scale;
    const ss_lanes *numbers;
} ss_scaled_stretch;

/* The stretch that starts at coordinate `first`, where the last has ended. It may lower `end`. */
SS_INLINE ss_scaled_stretch ss_stretch_at(const ss_factors *f, const ss_lanes *gradient, long first,
                                          long *end)
{
    for (const struct ss_factored *m = f->matrix; m < f->matrix + f->count; m++) {
        const long offset = gradient + first - m->at;
        if (offset < m->rows * m->columns) {
            *end = offset < 0 ? first - offset : first + m->columns;
            if (offset < 0)
                break;
            return (ss_scaled_stretch){m->u[offset / m->columns], m->v};
        }
    }
    return (ss_scaled_stretch){ss_all(1.0), gradient + first};
}

/* Adding 0 gives a zero the sign that a sum of products has. */
SS_INLINE ss_lanes ss_in_stretch(ss_scaled_stretch stretch, long j)
{
    return ss_fma(stretch.scale, stretch.numbers[j], 0.0);
}

#endif
