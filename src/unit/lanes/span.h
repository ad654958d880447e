/* A run of an isotropic problem can work in an orthonormal basis of the rows that it sees. Each
 * lane's basis is that of its source's n rows, and one vector of its own for its replacement; or,
 * in one dimension, just the direction of its mean. */
#ifndef SS_UNIT_LANES_SPAN_H
#define SS_UNIT_LANES_SPAN_H

#include "unit/lanes/lineup.h"

typedef struct ss_span ss_span;

/* Rewrites the lineup in `dim` coordinates, which is n + 1 or 1. */
ss_span *ss_span_enter(ss_lineup *lineup, int dim, ss_watch *watch, ss_arena *arena);

/* Turns one lane of a point in those coordinates into a point of the problem. */
void ss_span_leave(const ss_span *span, const ss_shape *shape, const ss_lanes *point, int lane,
                   double *out);

#endif
