#include "language/lanes/chunk.h"

#include "base/lanes/vectors.h"

void *ss_reuse(ss_reused_memory *memory, size_t count, size_t size)
{
    if (count * size > memory->bytes) {
        ss_arena_free(&memory->arena);
        memory->bytes = count * size + count * size / 4 + sizeof(ss_lanes);
        memory->start = ss_arena_alloc(&memory->arena, 1, memory->bytes);
    }
    return memory->start;
}

void ss_chunk_of_batch(ss_chunk *c, const ss_params *p, const ss_batch *batch, int first, int count,
                       int most)
{
    c->batch = batch;
    c->z = NULL;
    c->dim = batch->rows->dim;
    c->begin = first;
    c->end = first + count;
    c->most = count < most ? count : most;
    c->tags = p->tags;
    c->merges = false;
}

void ss_chunk_of_row(ss_chunk *c, const ss_params *p, const ss_row *z)
{
    c->z = z;
    c->dim = z->dim;
    c->begin = 0;
    c->most = c->end = 1;
    c->tags = p->tags;
}

static ss_lanes *room_for_features(ss_chunk *c)
{
    static ss_reused_memory memory;
    ss_lanes *features = ss_reuse(&memory, (size_t)c->most * c->dim, sizeof *features);
    c->features = features;
    return features;
}

static void take_z(ss_chunk *c)
{
    ss_lanes *features = room_for_features(c);
    for (int j = 0; j < c->dim; j++)
        features[j] = ss_z(*c->z, j);
    c->for_products = (ss_row_vectors){1, c->dim, features, .stride = c->dim};
    c->weight[0] = ss_all(1.0);
    c->label[0] = c->tags > 0 ? ss_label(*c->z) : ss_all(0.0);
    c->group[0] = c->tags > 1 ? ss_z(*c->z, c->dim + 1) : ss_all(0.0);
    c->count = c->next = 1;
}

/* The rows of the batch that make one of the chunk. The first fills all lanes, and each of the
 * others takes over its own. */
typedef struct {
    int count;
    int64_t id[SS_WIDTH];
    ss_mask lanes[SS_WIDTH];
} merger;

static void merge_next(ss_chunk *c, int r, merger *m)
{
    const ss_rows *rows = c->batch->rows;
    m->count = 0;
    c->weight[r] = ss_all(0.0);
    for (; c->next < c->end && (m->count == 0 || c->merges); c->next++) {
        const ss_lanes weight = ss_batch_weight(c->batch, c->next);
        if (ss_any((weight != 0) & (c->weight[r] != 0)))
            break;
        if (c->merges && !ss_any(weight != 0))
            continue;
        const int64_t id = m->id[m->count] = ss_batch_id(c->batch, c->next);
        const ss_mask lanes = m->lanes[m->count] = m->count ? weight != 0 : ~(ss_mask){0};
        c->weight[r] += weight;
        if (c->tags > 0)
            c->label[r] = ss_select(lanes, ss_row_label(rows, id), c->label[r]);
        if (c->tags > 1)
            c->group[r] = ss_select(lanes, ss_row_group(rows, id), c->group[r]);
        m->count++;
    }
}

static void take_dense(const ss_rows *rows, const merger *m, ss_lanes *restrict out)
{
    ss_set_all_lanes(out, ss_dense_row(rows, m->id[0]), rows->dim);
    for (int i = 1; i < m->count; i++) {
        const double *row = ss_dense_row(rows, m->id[i]);
        const ss_mask lanes = m->lanes[i];
        for (long j = 0, dim = rows->dim; j < dim; j++)
            out[j] = ss_select(lanes, row[j], out[j]);
    }
}

static void take_all_dense(ss_chunk *c, const merger *merged)
{
    static ss_reused_memory memory;
    const ss_rows *rows = c->batch->rows;
    const long dim = c->dim;
    ss_row_vectors *v = &c->for_products;
    if (!v->is_shared) {
        ss_lanes *features = room_for_features(c);
        for (int r = 0; r < c->count; r++)
            take_dense(rows, &merged[r], features + r * dim);
        v->numbers = features;
    } else {
        double *features = ss_reuse(&memory, c->count * dim, sizeof *features);
        for (int r = 0; r < c->count; r++)
            memcpy(features + r * dim, ss_dense_row(rows, merged[r].id[0]), dim * sizeof *features);
        v->numbers = features;
    }
}

/* The columns that any of them uses, in order. Returns how many. */
static long take_merged(const ss_rows *rows, const merger *m, int32_t *column, ss_lanes *nonzero)
{
    static ss_reused_memory for_spread, for_used; /* Both are left zero. */
    const long words = rows->dim / 64 + 1;
    ss_lanes *spread = ss_reuse(&for_spread, rows->dim, sizeof *spread);
    uint64_t *used = ss_reuse(&for_used, words, sizeof *used);
    ss_mask free_lanes = ~(ss_mask){0};
    for (int i = m->count - 1; i >= 0; i--) {
        const ss_mask lanes = m->lanes[i] & free_lanes;
        for (int64_t k = rows->start[m->id[i]]; k < rows->start[m->id[i] + 1]; k++) {
            const uint32_t j = rows->column[k];
            spread[j] = ss_select(lanes, rows->nonzero[k], spread[j]);
            used[j / 64] |= UINT64_C(1) << j % 64;
        }
        free_lanes &= ~lanes;
    }
    long count = 0;
    for (long word = 0; word < words; word++) {
        for (; used[word]; used[word] &= used[word] - 1, count++) {
            const long j = 64 * word + __builtin_ctzll(used[word]);
            column[count] = (int32_t)j;
            nonzero[count] = spread[j];
            spread[j] = ss_all(0.0);
        }
    }
    return count;
}

/* Puts its entries from `end` on, and returns where they then end. */
static long take_sparse(const ss_chunk *c, const merger *m, int32_t *column, void *nonzero,
                        long end)
{
    const ss_rows *rows = c->batch->rows;
    if (m->count > 1)
        return end + take_merged(rows, m, column + end, (ss_lanes *)nonzero + end);
    const int64_t first = rows->start[m->id[0]], count = rows->start[m->id[0] + 1] - first;
    memcpy(column + end, rows->column + first, count * sizeof *column);
    if (c->for_products.is_shared)
        memcpy((double *)nonzero + end, rows->nonzero + first, count * sizeof(double));
    else
        ss_set_all_lanes((ss_lanes *)nonzero + end, rows->nonzero + first, (int)count);
    return end + count;
}

static void take_all_sparse(ss_chunk *c, const merger *merged)
{
    static ss_reused_memory for_columns, for_nonzeros;
    const int64_t *start = c->batch->rows->start;
    ss_row_vectors *v = &c->for_products;
    size_t most = 1;
    for (int r = 0; r < c->count; r++)
        for (int i = 0; i < merged[r].count; i++)
            most += start[merged[r].id[i] + 1] - start[merged[r].id[i]];
    int32_t *column = ss_reuse(&for_columns, most, sizeof *column);
    void *nonzero = ss_reuse(&for_nonzeros, most, sizeof(ss_lanes));
    c->start[0] = 0;
    for (int r = 0; r < c->count; r++)
        c->start[r + 1] = take_sparse(c, &merged[r], column, nonzero, c->start[r]);
    v->numbers = nonzero;
    v->column = column;
    v->start = c->start;
}

void ss_spread_vectors(const ss_row_vectors *v, ss_lanes *out)
{
    for (int r = 0; r < v->count; r++, out += v->size) {
        if (v->column) {
            ss_clear(out, v->size);
            for (long k = v->start[r]; k < v->start[r + 1]; k++)
                out[v->column[k]] = ss_number_at(v->numbers, v->is_shared, k);
        } else if (v->is_shared) {
            ss_set_all_lanes(out, (const double *)v->numbers + r * v->stride, (int)v->size);
        } else {
            ss_assign(out, (const ss_lanes *)v->numbers + r * v->stride, (int)v->size);
        }
    }
}

bool ss_next_chunk(ss_chunk *c, bool needs_dense_features)
{
    merger merged[SS_CHUNK];
    int count = 0;
    bool is_shared = true;
    while (!c->z && count < c->most && c->next < c->end) {
        merge_next(c, count, &merged[count]);
        is_shared &= merged[count].count <= 1;
        count += merged[count].count > 0;
    }
    if (c->z ? c->next > 0 : count == 0)
        return false;
    c->first += c->count;
    c->count = count;
    c->for_products = (ss_row_vectors){count, c->dim, .is_shared = is_shared, .stride = c->dim};
    if (c->z)
        take_z(c);
    else
        (c->batch->rows->start ? take_all_sparse : take_all_dense)(c, merged);
    if (needs_dense_features && (c->for_products.is_shared || c->for_products.column))
        ss_spread_vectors(&c->for_products, room_for_features(c));
    return true;
}
