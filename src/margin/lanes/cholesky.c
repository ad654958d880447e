#include "margin/lanes/cholesky.h"

#include <float.h>

/* A tile of sums stays in registers, and a panel of rows in the cache. */
enum { TILE_ROWS = 4, TILE_COLUMNS = 2 * SS_WIDTH, PANEL = 32 };

ss_symmetric ss_symmetric_new(int size, ss_arena *arena)
{
    int stride = (size + TILE_COLUMNS - 1) / TILE_COLUMNS * TILE_COLUMNS;
    double *entry = (double *)SS_NEW(arena, ss_lanes, (size_t)stride * stride / SS_WIDTH);
    return (ss_symmetric){size, stride, size, entry, ss_array_new(size, arena)};
}

SS_INLINE void add_to_tile(ss_symmetric *matrix, int i, int j, double factor, const double *b,
                           int depth)
{
    ss_lanes sum[TILE_ROWS][2] = {{{0}}};
    for (int k = 0; k < depth; k++, b += matrix->stride) {
        SS_UNROLLED
        for (int r = 0; r < TILE_ROWS; r++) {
            sum[r][0] = ss_fma(b[i + r], SS_AT(b, j), sum[r][0]);
            sum[r][1] = ss_fma(b[i + r], SS_AT(b, j + SS_WIDTH), sum[r][1]);
        }
    }
    SS_UNROLLED
    for (int r = 0; r < TILE_ROWS; r++) {
        double *out = ss_symmetric_row(matrix, i + r) + j;
        SS_AT(out, 0) = ss_fma(factor, sum[r][0], SS_AT(out, 0));
        SS_AT(out, SS_WIDTH) = ss_fma(factor, sum[r][1], SS_AT(out, SS_WIDTH));
    }
}

/* To rows and columns from `first` on, which is a multiple of PANEL. */
static void add_gram_from(ss_symmetric *matrix, int first, double factor, const double *b,
                          int depth)
{
    for (int j = first; j < matrix->size; j += TILE_COLUMNS)
        for (int i = first; i < j + TILE_COLUMNS && i < matrix->size; i += TILE_ROWS)
            add_to_tile(matrix, i, j, factor, b, depth);
}

void ss_symmetric_add_gram(ss_symmetric *matrix, double factor, const double *b, int depth)
{
    add_gram_from(matrix, 0, factor, b, depth);
}

/* Where a loop over the entries from j on starts, if those before j are 0 or do not count. */
static int aligned(int j)
{
    return j - j % SS_WIDTH;
}

static double sign_of_pivot(const ss_symmetric *matrix, int i)
{
    return i < matrix->positive ? 1 : -1;
}

/* Takes the panel that starts at row `first` out of the rows below it. */
static void eliminate_panel(ss_symmetric *matrix, int first)
{
    const int end = first + PANEL;
    const int split = matrix->positive < first ? first
                      : matrix->positive > end ? end
                                               : matrix->positive;
    if (split > first)
        add_gram_from(matrix, end, -1, ss_symmetric_row(matrix, first), split - first);
    if (split < end)
        add_gram_from(matrix, end, 1, ss_symmetric_row(matrix, split), end - split);
}

/* The matrix is U'SU, with S the signs of the pivots. U is kept with zeros in place of its
 * diagonal. */
void ss_symmetric_factor(ss_symmetric *matrix)
{
    const int size = matrix->size;
    double *least_pivot = matrix->inverse_pivot; /* until that is known */
    for (int i = 0; i < size; i++)
        least_pivot[i] = fmax(16 * DBL_EPSILON * fabs(ss_symmetric_row(matrix, i)[i]), DBL_MIN);
    for (int i = 0; i < size; i++) {
        const int first = i - i % PANEL, from = aligned(i);
        double *row = ss_symmetric_row(matrix, i);
        for (int k = first; k < i; k++) {
            const double *above = ss_symmetric_row(matrix, k);
            if (above[i] != 0)
                ss_array_add(row + from, row + from, -sign_of_pivot(matrix, k) * above[i],
                             above + from, size - from);
        }
        const double sign = sign_of_pivot(matrix, i), pivot = sign * row[i];
        matrix->inverse_pivot[i] = 1 / sqrt(pivot > least_pivot[i] ? pivot : 1e3 * least_pivot[i]);
        for (int j = from; j <= i; j++)
            row[j] = 0;
        for (int j = from; j < size; j += SS_WIDTH)
            SS_AT(row, j) *= sign * matrix->inverse_pivot[i];
        if (i + 1 == first + PANEL)
            eliminate_panel(matrix, first);
    }
}

void ss_symmetric_solve(const ss_symmetric *factored, double *b)
{
    const int size = factored->size;
    for (int i = 0; i < size; i++) {
        int from = aligned(i);
        double solved = b[i] * factored->inverse_pivot[i];
        ss_array_add(b + from, b + from, -solved, ss_symmetric_row(factored, i) + from,
                     size - from);
    }
    for (int i = 0; i < size; i++)
        b[i] *= sign_of_pivot(factored, i) * factored->inverse_pivot[i];
    for (int i = size - 1; i >= 0; i--) {
        int from = aligned(i);
        double known = ss_array_dot(ss_symmetric_row(factored, i) + from, b + from, size - from);
        b[i] = (b[i] - known) * factored->inverse_pivot[i];
    }
}
