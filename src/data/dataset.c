#include "data/dataset.h"

#include "data/sparse.h"

#include <math.h>
#include <string.h>

/* The head of the block. The parts follow it, at these offsets from its first byte. */
struct ss_dataset {
    size_t bytes;
    size_t values, start, column, nonzero, label, description; /* `start` is 0 for dense rows */
    uint64_t hash;
    int count, dim, width;
    double largest_norm, positive_share;
};

/* Returns the offset of a new part. */
static size_t reserve(ss_dataset *head, size_t count, size_t size)
{
    enum { CACHE_LINE = 64 };
    size_t offset = (head->bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    head->bytes = offset + count * size;
    return offset;
}

static const void *part(const ss_dataset *dataset, size_t offset)
{
    return offset ? (const char *)dataset + offset : NULL;
}

static ss_dataset lay_out(const ss_sparse *rows, const char *description)
{
    ss_dataset head = {
        .bytes = sizeof head,
        .count = rows->count,
        .dim = rows->dim,
        .width = rows->dim + (rows->label != NULL),
        .positive_share = rows->label ? (double)ss_sparse_positives(rows) / rows->count : NAN,
    };
    for (int i = 0; i < rows->count; i++)
        head.largest_norm = fmax(head.largest_norm, ss_sparse_norm(rows, i));
    head.values = reserve(&head, (size_t)head.count * head.width, sizeof(double));
    if (4 * rows->entries <= (int64_t)rows->count * rows->dim) {
        head.start = reserve(&head, rows->count + 1, sizeof *rows->start);
        head.column = reserve(&head, rows->entries, sizeof *rows->column);
        head.nonzero = reserve(&head, rows->entries, sizeof *rows->value);
        head.label = rows->label ? reserve(&head, rows->count, sizeof *rows->label) : 0;
    }
    head.description = reserve(&head, strlen(description) + 1, 1);
    return head;
}

static void spread_rows(const ss_sparse *rows, double *values, int width)
{
    for (int i = 0; i < rows->count; i++, values += width) {
        for (int64_t k = rows->start[i]; k < rows->start[i + 1]; k++)
            values[rows->column[k]] = rows->value[k];
        if (rows->label)
            values[rows->dim] = rows->label[i];
    }
}

const ss_dataset *ss_dataset_pack(ss_sparse *rows, ss_scale scale, const char *description,
                                  uint64_t hash, ss_arena *arena)
{
    SS_SCRATCH(scratch);
    ss_sparse_scale(rows, scale, &scratch);
    ss_dataset head = lay_out(rows, description);
    head.hash = hash;
    char *block = ss_arena_alloc(arena, head.bytes, 1);
    spread_rows(rows, (double *)(block + head.values), head.width);
    if (head.start) {
        memcpy(block + head.start, rows->start, (rows->count + 1) * sizeof *rows->start);
        memcpy(block + head.column, rows->column, rows->entries * sizeof *rows->column);
        memcpy(block + head.nonzero, rows->value, rows->entries * sizeof *rows->value);
    }
    if (head.label)
        memcpy(block + head.label, rows->label, rows->count * sizeof *rows->label);
    memcpy(block + head.description, description, strlen(description) + 1);
    return memcpy(block, &head, sizeof head);
}

const ss_dataset *ss_dataset_from_rows(const double *values, int count, int dim, bool labelled,
                                       ss_scale scale, ss_arena *arena)
{
    SS_SCRATCH(scratch);
    ss_sparse rows = ss_sparse_new(count, (size_t)count * dim, dim, labelled, &scratch);
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < dim; j++)
            ss_sparse_put(&rows, j, *values++);
        ss_sparse_end_row(&rows, labelled ? *values++ : 0);
    }
    const char *description = ss_arena_printf(&scratch, "%d rows, %d features", count, dim);
    return ss_dataset_pack(&rows, scale, description, 0, arena);
}

size_t ss_dataset_bytes(const ss_dataset *dataset)
{
    return dataset->bytes;
}

ss_rows ss_dataset_rows(const ss_dataset *dataset)
{
    return (ss_rows){
        .count = dataset->count,
        .dim = dataset->dim,
        .width = dataset->width,
        .values = part(dataset, dataset->values),
        .start = part(dataset, dataset->start),
        .column = part(dataset, dataset->column),
        .nonzero = part(dataset, dataset->nonzero),
        .label = part(dataset, dataset->label),
        .largest_norm = dataset->largest_norm,
        .positive_share = dataset->positive_share,
    };
}

uint64_t ss_dataset_hash(const ss_dataset *dataset)
{
    return dataset->hash;
}

const char *ss_dataset_description(const ss_dataset *dataset)
{
    return part(dataset, dataset->description);
}
