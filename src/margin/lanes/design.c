#include "margin/lanes/design.h"

#include "data/columns.h"

/* Dropping columns pays only where there are many, also compared with the nonzeros. */
enum { FEW_COLUMNS = 1024 };

/* Dense rows are taken this many at a time, to share the loads of the vector. */
enum { TILE = 4 };

static ss_design_row row_of(const ss_rows *rows, int64_t i)
{
    if (!rows->start)
        return (ss_design_row){rows->values + i * rows->width, NULL, rows->dim};
    int64_t first = rows->start[i];
    return (ss_design_row){rows->nonzero + first, rows->column + first,
                           (int)(rows->start[i + 1] - first)};
}

static void drop_unused_columns(ss_design *design, const double *also, ss_arena *arena)
{
    SS_SCRATCH(scratch);
    int dim = design->size;
    ss_column_map map = ss_column_map_new(dim, &scratch);
    for (const ss_design_row *row = design->row; row < design->row + design->count; row++)
        ss_mark_columns(&map, row->column, row->length);
    if (also) /* Vectorized with a mask, loads from NULL would be very slow. */
        for (int j = 0; j < dim; j++)
            map.number[j] |= also[j] != 0;
    ss_number_marked_columns(&map);
    design->size = map.count;
    design->feature = ss_arena_copy(arena, map.old, map.count, sizeof *map.old);
    int32_t *column = SS_NEW(arena, int32_t, (size_t)ss_design_nonzeros(design));
    for (ss_design_row *row = design->row; row < design->row + design->count; row++) {
        ss_renumber_columns(&map, row->column, row->length, column);
        row->column = column;
        column += row->length;
    }
}

ss_design ss_whole_design(const ss_rows *rows, const int32_t *id, int count, ss_arena *arena)
{
    ss_design design = {count, rows->dim, SS_NEW(arena, ss_design_row, count), NULL};
    for (int i = 0; i < count; i++)
        design.row[i] = row_of(rows, id[i]);
    return design;
}

ss_design ss_design_of(const ss_rows *rows, const int32_t *id, int count, const double *also,
                       ss_arena *arena)
{
    ss_design design = ss_whole_design(rows, id, count, arena);
    if (rows->start && rows->dim > fmax(FEW_COLUMNS, ss_design_nonzeros(&design) / 8))
        drop_unused_columns(&design, also, arena);
    return design;
}

void ss_design_gather(const ss_design *design, const double *features, double *columns)
{
    for (int j = 0; j < design->size; j++)
        columns[j] = features[design->feature ? design->feature[j] : j];
}

void ss_design_scatter(const ss_design *design, const double *columns, int dim, double *features)
{
    memset(features, 0, (size_t)dim * sizeof *features);
    for (int j = 0; j < design->size; j++)
        features[design->feature ? design->feature[j] : j] = columns[j];
}

double ss_design_nonzeros(const ss_design *design)
{
    int64_t sum = 0;
    for (int i = 0; i < design->count; i++)
        sum += design->row[i].length;
    return (double)sum;
}

/* Up to SS_WIDTH numbers that need not be aligned, and zeros after them. */
SS_INLINE ss_lanes load(const double *from, int count)
{
    ss_lanes numbers = {0};
    if (count >= SS_WIDTH) {
        memcpy(&numbers, from, sizeof numbers);
        return numbers;
    }
#if SS_WIDTH == 8
    return _mm512_maskz_loadu_pd((__mmask8)((1U << count) - 1), from);
#elif SS_WIDTH == 4
    return _mm256_maskload_pd(from, (__m256i)((ss_mask){0, 1, 2, 3} < count));
#else
    return (ss_lanes){from[0], 0};
#endif
}

void ss_design_squared_norms(const ss_design *design, double *out)
{
    for (int i = 0; i < design->count; i++) {
        const ss_design_row *row = &design->row[i];
        ss_lanes sum = {0};
        for (int k = 0; k < row->length; k += SS_WIDTH) {
            ss_lanes numbers = load(row->value + k, row->length - k);
            sum = ss_fma(numbers, numbers, sum);
        }
        out[i] = ss_total(sum);
    }
}

SS_INLINE const ss_design_row *sparse_row(const ss_design *design, int i)
{
    if (i + 2 < design->count)
        ss_sparse_prefetch(&design->row[i + 2]);
    return &design->row[i];
}

typedef struct {
    const double *row[TILE];
    double factor[TILE];
} tile;

/* Past the last row it repeats that one, with a factor of 0. */
SS_INLINE tile tile_at(const ss_design *design, int first, const double *factor)
{
    tile t;
    SS_UNROLLED
    for (int r = 0; r < TILE; r++) {
        bool inside = first + r < design->count;
        t.row[r] = design->row[inside ? first + r : design->count - 1].value;
        t.factor[r] = inside && factor ? factor[first + r] : 0;
    }
    return t;
}

SS_INLINE void tile_scores(const tile *t, int size, const double *w, double score[TILE])
{
    ss_lanes sum[TILE] = {{0}};
    for (int j = 0; j < size; j += SS_WIDTH) {
        SS_UNROLLED
        for (int r = 0; r < TILE; r++)
            sum[r] = ss_fma(load(t->row[r] + j, size - j), SS_AT(w, j), sum[r]);
    }
    SS_UNROLLED
    for (int r = 0; r < TILE; r++)
        score[r] = ss_total(sum[r]);
}

SS_INLINE void tile_add(const tile *t, int size, double *out)
{
    for (int j = 0; j < size; j += SS_WIDTH) {
        ss_lanes sum = SS_AT(out, j);
        SS_UNROLLED
        for (int r = 0; r < TILE; r++)
            sum = ss_fma(load(t->row[r] + j, size - j), t->factor[r], sum);
        SS_AT(out, j) = sum;
    }
}

void ss_design_times(const ss_design *design, const double *w, double *out)
{
    if (ss_design_is_sparse(design)) {
        for (int i = 0; i < design->count; i++)
            out[i] = ss_sparse_score(sparse_row(design, i), w);
        return;
    }
    for (int i = 0; i < design->count; i += TILE) {
        tile t = tile_at(design, i, NULL);
        double score[TILE];
        tile_scores(&t, design->size, w, score);
        for (int r = 0; r < TILE && i + r < design->count; r++)
            out[i + r] = score[r];
    }
}

void ss_design_add_transposed(const ss_design *design, const double *c, double *out)
{
    tile t;
    int filled = 0;
    for (int i = 0; i < design->count; i++) {
        if (c[i] == 0)
            continue;
        if (design->row[i].column) {
            ss_add_sparse_row(sparse_row(design, i), c[i], out);
            continue;
        }
        t.row[filled] = design->row[i].value;
        t.factor[filled] = c[i];
        filled = (filled + 1) % TILE;
        if (filled == 0)
            tile_add(&t, design->size, out);
    }
    if (filled == 0)
        return;
    for (; filled < TILE; filled++) {
        t.row[filled] = t.row[0];
        t.factor[filled] = 0;
    }
    tile_add(&t, design->size, out);
}

void ss_design_add_normal(const ss_design *design, const double *c, const double *w, double *out)
{
    if (ss_design_is_sparse(design)) {
        for (int i = 0; i < design->count; i++)
            ss_add_sparse_row(&design->row[i], c[i] * ss_sparse_score(sparse_row(design, i), w),
                              out);
        return;
    }
    for (int i = 0; i < design->count; i += TILE) {
        tile t = tile_at(design, i, c);
        double score[TILE];
        tile_scores(&t, design->size, w, score);
        SS_UNROLLED
        for (int r = 0; r < TILE; r++)
            t.factor[r] *= score[r];
        tile_add(&t, design->size, out);
    }
}

ss_twofold ss_design_exact_score(const ss_design_row *row, const double *high, const double *low)
{
    ss_twofold sum = {0};
    for (int k = 0; k < row->length; k++) {
        int j = ss_design_column(row, k);
        sum = ss_twofold_fma(sum, row->value[k], (ss_twofold){high[j], low[j]});
    }
    return sum;
}
