#include "data/pack.h"

#include <math.h>
#include <string.h>

/* The head of the block. The parts follow it, at these offsets from its first byte, or 0 for a part
 * that it lacks. */
struct ss_dataset {
    size_t bytes;
    size_t values, start, column, nonzero, label, group, group_share, description, feature_names;
    size_t test; /* a data set of its own */
    uint64_t hash;
    ss_rows rows; /* with NULL for each part */
};

/* Returns the offset of a new part. */
static size_t reserve(ss_dataset *head, size_t count, size_t size)
{
    enum { CACHE_LINE = 64 };
    size_t offset = (head->bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    head->bytes = offset + count * size;
    return offset;
}

static void *part(const ss_dataset *dataset, size_t offset)
{
    return offset ? (char *)dataset + offset : NULL;
}

static bool packs_sparse(const ss_sparse *rows, ss_row_form form)
{
    return form.scale != SS_SCALE_STANDARD && ss_sparse_is_sparse(rows);
}

bool ss_packs_dense(const ss_sparse *rows, ss_row_form form)
{
    return !form.may_be_sparse || !packs_sparse(rows, form);
}

static double positive_share(const ss_sparse *rows)
{
    int positives = 0;
    for (int i = 0; rows->label && i < rows->count; i++)
        positives += rows->label[i] > 0;
    return (double)positives / rows->count;
}

/* The rows of `model` decide how they are held. */
static ss_dataset lay_out(const ss_data_part *origin, const ss_sparse *model,
                          const ss_scaler *scaler, ss_row_form form)
{
    const ss_sparse *rows = origin->rows;
    const size_t count = rows->count;
    const ss_rows shape = {
        .count = rows->count,
        .dim = rows->dim + form.intercept,
        .width = ss_row_width(form, rows->dim),
        .groups = rows->group    ? rows->groups
                  : form.grouped ? (int)fmax(2, rows->classes)
                                 : 0,
        .classes = rows->classes,
        .has_intercept = form.intercept,
        .positive_share = form.labelled && form.labels == SS_SIGNS ? positive_share(rows) : NAN,
    };
    ss_dataset head = {sizeof head, .hash = origin->hash, .rows = shape};
    if (ss_packs_dense(model, form))
        head.values = reserve(&head, count * shape.width, sizeof(double));
    if (packs_sparse(model, form)) {
        const size_t entries = ss_scaler_most_entries(scaler, rows) + count * form.intercept;
        head.start = reserve(&head, count + 1, sizeof(int64_t));
        head.column = reserve(&head, entries, sizeof(int32_t));
        head.nonzero = reserve(&head, entries, sizeof(double));
        head.label = shape.width > shape.dim ? reserve(&head, count, sizeof(double)) : 0;
    }
    if (form.grouped) {
        head.group = reserve(&head, count, sizeof(int32_t));
        head.group_share = reserve(&head, shape.groups, sizeof(double));
    }
    head.description = reserve(&head, strlen(origin->description) + 1, 1);
    head.feature_names = reserve(&head, strlen(origin->feature_names) + 1, 1);
    return head;
}

static void store_groups(ss_dataset *dataset, const ss_sparse *rows, ss_label_kind labels)
{
    int32_t *group = part(dataset, dataset->group);
    double *share = part(dataset, dataset->group_share);
    for (int i = 0; i < rows->count; i++) {
        const double label = rows->label ? rows->label[i] : 0;
        group[i] = rows->group ? rows->group[i] : ss_group_of_label(label, labels, rows->classes);
        share[group[i]]++;
    }
    for (int g = 0; g < dataset->rows.groups; g++)
        share[g] /= rows->count;
}

/* `row` has only an open row, which becomes row i. */
static void store_dense(ss_dataset *dataset, int i, const ss_sparse *row, const double *label)
{
    double *z = (double *)part(dataset, dataset->values) + (size_t)i * dataset->rows.width;
    for (int64_t k = 0; k < row->entries; k++)
        z[row->column[k]] = row->value[k];
    if (label)
        z[dataset->rows.dim] = label[i];
    if (dataset->group)
        z[dataset->rows.dim + 1] = ((const int32_t *)part(dataset, dataset->group))[i];
}

static void store_sparse(ss_dataset *dataset, int i, const ss_sparse *row, const double *label)
{
    int64_t *start = part(dataset, dataset->start);
    int32_t *column = part(dataset, dataset->column);
    double *nonzero = part(dataset, dataset->nonzero);
    memcpy(column + start[i], row->column, row->entries * sizeof *column);
    memcpy(nonzero + start[i], row->value, row->entries * sizeof *nonzero);
    start[i + 1] = start[i] + row->entries;
    if (label)
        ((double *)part(dataset, dataset->label))[i] = label[i];
}

static void store_rows(ss_dataset *dataset, const ss_sparse *rows, const ss_scaler *scaler)
{
    SS_SCRATCH(scratch);
    ss_sparse row = ss_sparse_new(0, dataset->rows.dim, dataset->rows.dim, &scratch);
    for (int i = 0; i < dataset->rows.count; i++) {
        row.entries = 0;
        ss_scaler_put_row(scaler, rows, i, &row);
        if (dataset->rows.has_intercept)
            ss_sparse_put(&row, dataset->rows.dim - 1, 1);
        const double norm = (double)ss_sparse_norm(&row, 0, row.entries);
        dataset->rows.largest_norm = fmax(dataset->rows.largest_norm, norm);
        if (dataset->values)
            store_dense(dataset, i, &row, rows->label);
        if (dataset->start)
            store_sparse(dataset, i, &row, rows->label);
    }
}

static void store(ss_dataset *dataset, const ss_data_part *origin, const ss_scaler *scaler,
                  ss_row_form form)
{
    if (form.grouped)
        store_groups(dataset, origin->rows, form.labels);
    store_rows(dataset, origin->rows, scaler);
    stpcpy(part(dataset, dataset->description), origin->description);
    stpcpy(part(dataset, dataset->feature_names), origin->feature_names);
}

const ss_dataset *ss_dataset_pack(const ss_data_part *data, const ss_data_part *test,
                                  const ss_scaler *scaler, ss_row_form form, ss_arena *arena)
{
    ss_dataset head = lay_out(data, data->rows, scaler, form);
    const ss_dataset test_head = test ? lay_out(test, data->rows, scaler, form) : (ss_dataset){0};
    head.test = test ? reserve(&head, test_head.bytes, 1) : 0;
    ss_dataset *dataset = memcpy(ss_arena_alloc(arena, head.bytes, 1), &head, sizeof head);
    store(dataset, data, scaler, form);
    if (test)
        store(memcpy((char *)dataset + head.test, &test_head, sizeof head), test, scaler, form);
    return dataset;
}

const ss_dataset *ss_dataset_from_rows(const double *values, int count, int dim, ss_row_form form,
                                       ss_arena *arena)
{
    SS_SCRATCH(scratch);
    ss_sparse rows = ss_sparse_new(count, (size_t)count * dim, dim, &scratch);
    double *label = form.labelled ? SS_NEW(&scratch, double, count) : NULL;
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < dim; j++)
            ss_sparse_put(&rows, j, *values++);
        ss_sparse_end_row(&rows);
        if (label)
            label[i] = *values++;
        if (label && form.labels == SS_CLASSES && !ss_is_class(label[i], form.classes))
            return NULL;
    }
    rows.label = label;
    rows.classes = !label || form.labels == SS_TARGETS ? 0
                   : form.labels == SS_SIGNS           ? 2
                                                       : form.classes;
    const ss_scaler scaler = ss_scaler_fit(&rows, form.scale, &scratch);
    const char *description = ss_arena_printf(&scratch, "%d rows, %d features", count, dim);
    return ss_dataset_pack(&(ss_data_part){&rows, description, "", .hash = 0}, NULL, &scaler, form,
                           arena);
}

size_t ss_dataset_bytes(const ss_dataset *dataset)
{
    return dataset->bytes;
}

ss_rows ss_dataset_rows(const ss_dataset *dataset)
{
    ss_rows rows = dataset->rows;
    rows.values = part(dataset, dataset->values);
    rows.start = part(dataset, dataset->start);
    rows.column = part(dataset, dataset->column);
    rows.nonzero = part(dataset, dataset->nonzero);
    rows.label = part(dataset, dataset->label);
    rows.group = part(dataset, dataset->group);
    rows.group_share = part(dataset, dataset->group_share);
    return rows;
}

const ss_dataset *ss_dataset_test(const ss_dataset *dataset)
{
    return part(dataset, dataset->test);
}

uint64_t ss_dataset_hash(const ss_dataset *dataset)
{
    return dataset->hash;
}

const char *ss_dataset_description(const ss_dataset *dataset)
{
    return part(dataset, dataset->description);
}

const char *ss_dataset_feature_names(const ss_dataset *dataset)
{
    return part(dataset, dataset->feature_names);
}
