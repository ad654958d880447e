/* The only work of a lazy update that grows with the data: the inner products of a draw with one or
 * two vectors, and adding multiples of it to them. `parts` is a constant wherever this is used. */
#ifndef SS_RUN_SHORTCUTS_LANES_ROW_PRODUCTS_H
#define SS_RUN_SHORTCUTS_LANES_ROW_PRODUCTS_H

#include "base/lanes/vectors.h"
#include "sample/lanes/row_queue.h"

SS_INLINE ss_lanes ss_sparse_row_dot(const ss_lanes *vector, const ss_features *row)
{
    return ss_sparse_dot(vector, row->column, row->value, row->count);
}

/* Of a sparse draw. */
SS_INLINE ss_lanes ss_draw_dot(const ss_lanes *vector, const ss_drawn *z)
{
    ss_lanes score = ss_sparse_row_dot(vector, z->taken->row);
    for (const ss_taken *taken = z->taken + 1; taken < z->taken + z->count; taken++)
        score = ss_select(ss_mask_of(taken->lanes), ss_sparse_row_dot(vector, taken->row), score);
    return score;
}

SS_INLINE void ss_prefetch_columns(const ss_lanes *vector, const ss_drawn *z)
{
    for (const ss_taken *taken = z->taken; taken < z->taken + z->count; taken++) {
        const ss_features row = *taken->row;
#pragma GCC unroll 4
        for (int i = 0; i < row.count; i++)
            __builtin_prefetch(&vector[row.column[i]], 1);
    }
}

/* `a` in the lanes that take row r of the draw, and 0 in the others. */
SS_INLINE ss_lanes ss_for_row(const ss_drawn *z, int r, ss_lanes a)
{
    return z->count == 1 ? a : ss_select(ss_mask_of(z->taken[r].lanes), a, 0.0);
}

/* Adds `factor` times the draw. */
SS_INLINE void ss_add_draw(ss_lanes *vector, ss_lanes factor, const ss_drawn *z)
{
    for (int r = 0; r < z->count; r++) {
        const ss_features row = *z->taken[r].row;
        const ss_lanes own = ss_for_row(z, r, factor);
        if (row.column) {
            ss_sparse_add(vector, own, row.column, row.value, row.count);
        } else {
            for (int j = 0; j < row.count; j++)
                vector[j] = ss_fma(own, row.value[j], vector[j]);
        }
    }
}

/* For dense rows the vectors are held transposed, with SS_WIDTH coordinates of one trajectory in
 * each ss_lanes. Rows then need no blending, however many seeds share the pack. Trajectories go a
 * few at a time, for as many independent sums as keep the FMA units busy.
 *
 * The last tile ends where the row does, so it may repeat coordinates of the one before. */
typedef struct {
    int dim; /* at least SS_WIDTH */
    int count;
    ss_lanes *tiles; /* by group of trajectories, tile, trajectory in the group, and vector */
    ss_mask fresh;   /* the coordinates of the last tile that are no repeats */
} ss_transposed;

SS_INLINE int ss_group_size(int parts)
{
    return parts == 2 ? SS_WIDTH / 2 : SS_WIDTH == 2 ? 2 : 4;
}

ss_transposed ss_transposed_new(int dim, int parts, ss_arena *arena);
void ss_transpose_in(const ss_transposed *to, int parts, ss_lanes *const *vectors);
void ss_transpose_out(const ss_transposed *from, int parts, ss_lanes *const *vectors);

/* Adds factor[k] times a dense draw to vector k, and gives its score on the next, in one pass.
 * Meanwhile it fetches a later draw. */
void ss_add_and_score(const ss_transposed *vectors, int parts, const ss_lanes *factor,
                      const ss_drawn *added, const ss_drawn *next, const ss_drawn *later,
                      ss_lanes *score);

#endif
