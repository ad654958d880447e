/* How the C that a typed problem becomes meets the program. A plug-in has no use for it. */
#ifndef SADDLESWEEP_TYPED_H
#define SADDLESWEEP_TYPED_H

#include "language.h"
#include "problem.h"

#include <string.h>

struct ss_params {
    const double *number;         /* the constants of the cell */
    const ss_lanes *const *array; /* likewise */
    ss_smoothing smoothing;
    const struct ss_typed_library *library;
    const struct ss_typed_code *code;
    int tags;           /* numbers in a row after its features */
    int rows_at_once;   /* in a chunk */
    int rows_in_a_step; /* likewise, for a gradient. No measure may change how that is rounded. */
    int x_size, y_size;
};

enum { SS_CHUNK = 64 };

/* A vector of each row of a chunk, as products read it. */
typedef struct {
    int count;
    long size;
    const void *numbers; /* doubles if `is_shared`, which take less of the cache; otherwise lanes */
    bool is_shared;
    long stride;           /* from one dense vector to the next */
    const int32_t *column; /* of sparse ones, as in ss_rows; otherwise NULL */
    const long *start;
} ss_row_vectors;

/* Some rows of a batch, with one in each lane. Rows that no lane has both of may be merged. */
typedef struct {
    int count, most;
    int first; /* how many rows came before these */
    int dim;
    ss_lanes weight[SS_CHUNK], label[SS_CHUNK], group[SS_CHUNK];
    const ss_lanes *features; /* count by dim, if they are asked for */
    ss_row_vectors for_products;
    long start[SS_CHUNK + 1];

    /* A gradient is multiplied by these, in x and in y. It is then written to `out`, or added if
     * that is the point itself, for which all the rows must fit in one chunk. */
    double factor[SS_SIDES];
    bool is_in_place;
    ss_factors *factors; /* that may be left in place of a matrix; or NULL */

    /* They are those of the batch from `begin` to `end` - 1, or else z. */
    const ss_batch *batch;
    const ss_row *z;
    int begin, next, end, tags;
    bool merges; /* Only this lets a row's position change. */
} ss_chunk;

SS_INLINE void ss_rewind(ss_chunk *rows)
{
    rows->next = rows->begin;
    rows->first = rows->count = 0;
}

SS_INLINE void ss_add_to(ss_lanes *sum, double factor, ss_lanes term)
{
    *sum = ss_fma(factor, term, *sum);
}

/* It writes a number for each row, one for them all, or a gradient. */
typedef void ss_of_rows(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_chunk *rows,
                        ss_lanes *out);

/* Of a gradient in one variable. */
typedef enum { SS_ONLY_TERM_IN_X, SS_FIRST_TERM, SS_LATER_TERM } ss_term_place;

/* A vector of each row is given by its address and its stride; the features by NULL. */
struct ss_typed_library {
    int width;                         /* of lanes */
    const struct ss_kernels *kernels;  /* that call `values` and `gradient` of the code */
    ss_lanes *(*workspace)(long size); /* It lasts until the next call. */

    /* Moves on to the next chunk. If there is none, the last stays. */
    bool (*next)(ss_chunk *rows, bool needs_dense_features);

    /* out = matrix v, or its transpose times v, for each row. They have `length` and `size`. */
    void (*multiply)(const ss_chunk *rows, ss_lanes *out, long length, const ss_lanes *matrix,
                     bool transposed, const ss_lanes *v, long stride, long size);

    /* Puts factor times the weighted sum of u v' into a gradient. */
    void (*outer)(const ss_chunk *rows, double factor, ss_lanes *matrix, ss_term_place place,
                  const ss_lanes *u, long u_stride, long u_size, const ss_lanes *v, long v_stride,
                  long v_size);

    /* In lane 0, from pairs of a score and a weight that has the sign of the label. */
    ss_lanes (*area_under_roc)(const ss_lanes *pairs, int count);

    /* The two forms that a measure takes in ss_measure. */
    void (*values)(ss_of_rows *function, const ss_params *p, const ss_lanes *x, const ss_lanes *y,
                   const ss_batch *batch, int first, int count, ss_lanes *values);
    double (*compute)(ss_of_rows *function, const ss_params *p, const double *x, const double *y,
                      const ss_rows *rows, const double *weight);
};

/* What the code exports, as ss_typed_code. Kernels that it lacks come from the library. */
struct ss_typed_code {
    const struct ss_kernels *kernels;
    ss_of_rows *values, *gradient;
    const ss_measure *measures; /* with nothing but their functions */
};

#define SS_MEASURE_BY_ROW(function)                                                                \
    static void function##_values(const ss_params *p, const ss_lanes *x, const ss_lanes *y,        \
                                  const ss_batch *batch, int first, int count, ss_lanes *values)   \
    {                                                                                              \
        p->library->values(function, p, x, y, batch, first, count, values);                        \
    }                                                                                              \
    static const struct ss_row_measure function##_by_row = {function##_values};

#define SS_MEASURE_OF_ALL_ROWS(function)                                                           \
    static double function##_compute(const ss_params *p, const double *x, const double *y,         \
                                     const ss_rows *rows, const double *weight)                    \
    {                                                                                              \
        return p->library->compute(function, p, x, y, rows, weight);                               \
    }

#endif
