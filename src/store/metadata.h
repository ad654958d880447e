/* What a result file records of each cell, so that analysis needs no problem or data file. */
#ifndef SS_STORE_METADATA_H
#define SS_STORE_METADATA_H

#include "cell/cell.h"

/* All doubles, with 0 or 1 for no or yes. NaN where unknown, as in a cell that was never asked for
 * and for the steps of a direct algorithm. */
typedef struct {
    ss_constants constants;
    double smoothness; /* beta, or the estimate that formulas used */
    double x_radius, y_radius;
    double dim, x_size, y_size;
    double rows;        /* of the population; infinite unless it is a finite set */
    double block;       /* seeds that share a population of fresh draws; otherwise unknown */
    double rows_hash;   /* of a data file's rows; ss_metadata_of leaves it to ss_rows_hash */
    double has_start;   /* the problem chooses its own start point */
    double has_simplex; /* x or y has a part on one; unknown in format 1 */
    double is_random;   /* its gradient on a minibatch takes random numbers; likewise */

    double iterations;
    double step_first, step_last, step_y_first, step_y_last; /* at t = 1 and at t = T */
    double step_is_constant;                                 /* neither step depends on t */
    double batch;                                            /* 0 for the whole sample */
    double regularization;
} ss_metadata;

ss_metadata ss_metadata_of(const ss_cell *cell);
ss_metadata *ss_metadata_unknown(int count, ss_arena *arena);

/* A whole number above 0 that stands for the population's rows as the problem sees them, labels and
 * groups included. NaN unless they are from a file. */
double ss_rows_hash(const ss_instance *instance);

/* Each field is one variable of the file. */
typedef struct {
    const char *name, *long_name;
    size_t offset;
    bool of_problem; /* so it is the same for every algorithm, and has no such dimension */
    bool is_new;     /* so that older files lack it */
} ss_metadata_field;

enum { SS_METADATA_FIELDS = sizeof(ss_metadata) / sizeof(double) };
extern const ss_metadata_field ss_metadata_fields[SS_METADATA_FIELDS];

double *ss_metadata_value(ss_metadata *metadata, const ss_metadata_field *field);

#endif
