/* A data set, from a file or from memory. It is one block of bytes with no pointers inside, so that
 * the ranks of a node can share a copy. */
#ifndef SS_DATA_DATASET_H
#define SS_DATA_DATASET_H

#include "base/arena.h"

#include <saddlesweep/descriptor.h>

enum { SS_MAX_DIM = 10000000, SS_MAX_ROWS = 100000000, SS_MAX_NONZEROS = 1000000000 };

typedef enum { SS_MISSING_REFUSE, SS_MISSING_DROP, SS_MISSING_MEAN, SS_MISSING_LEVEL } ss_missing;
typedef enum { SS_SCALE_UNIT, SS_SCALE_STANDARD, SS_SCALE_NONE, SS_SCALE_AUTO } ss_scale;

/* What becomes of words that differ only in letter case, outer blanks or a last full stop. */
typedef enum {
    SS_SPELLING_REFUSE,
    SS_SPELLING_LOOSE,
    SS_SPELLING_EXACT,
    SS_SPELLING_LOOSE_LABELS /* as in the result files that have such words and no `spelling` */
} ss_spelling;

/* The form in which a problem takes its rows. */
typedef struct {
    bool labelled; /* otherwise a row is `columns`, or all numeric columns, as they stand */
    ss_label_kind labels;
    int classes; /* of rows from memory, for SS_CLASSES */
    ss_scale scale;
    bool intercept;     /* a last feature of 1, after scaling */
    bool grouped;       /* by `group`, or else by the labels */
    bool may_be_sparse; /* Sparse rows need no dense copy. */
} ss_row_form;

/* The numbers in a row, whose `dim` features do not count the intercept. */
static inline int ss_row_width(ss_row_form form, int dim)
{
    return dim + form.intercept + (form.grouped ? 2 : form.labelled);
}

static inline bool ss_is_class(double label, int classes)
{
    return label >= 1 && label <= classes && label == (int)label;
}

/* Without `group`, rows are grouped by their class, or by the sign of their label. */
static inline int32_t ss_group_of_label(double label, ss_label_kind kind, int classes)
{
    return kind != SS_CLASSES ? label > 0 : ss_is_class(label, classes) ? (int32_t)label - 1 : 0;
}

/* The data keys of a sweep. Text that was not given is NULL; a list has one name on each line. */
typedef struct {
    const char *path, *test_path;
    ss_row_form form;
    const char *label, *positive, *group, *ignore, *columns;
    ss_missing missing;
    ss_spelling spelling;
} ss_data_request;

typedef struct ss_dataset ss_dataset;

const ss_dataset *ss_dataset_read(const ss_data_request *request, ss_arena *arena, ss_error *error);

/* Copies `count` rows of `dim` features, each followed by its label if the form has one. NULL if
 * that is a class, and none of the form's. */
const ss_dataset *ss_dataset_from_rows(const double *values, int count, int dim, ss_row_form form,
                                       ss_arena *arena);

/* A copy of this many bytes, at an address that is a multiple of 8, is the same data set. */
size_t ss_dataset_bytes(const ss_dataset *dataset);

ss_rows ss_dataset_rows(const ss_dataset *dataset);

/* The rows of the test file, which lie in the same block; or NULL. */
const ss_dataset *ss_dataset_test(const ss_dataset *dataset);

/* Of the file's text, so it is the same however the keys say to read it. Compression, line ends and
 * a byte-order mark play no part. It is 0 for rows from memory. */
uint64_t ss_dataset_hash(const ss_dataset *dataset);

/* How the file was read, in one line without the file's name. */
const char *ss_dataset_description(const ss_dataset *dataset);

/* One on each line. Empty if the features have only their places, as in most LIBSVM files. */
const char *ss_dataset_feature_names(const ss_dataset *dataset);

#endif
