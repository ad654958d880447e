/* A problem at single points, in plain numbers. There is one for each CPU path. */
#ifndef SS_CELL_ORACLE_H
#define SS_CELL_ORACLE_H

#include "cell/cell.h"

/* The ways in which the core may collect a gradient. A sound problem gives the same by each. */
typedef enum { SS_SUMMED, SS_WRITTEN_APART, SS_WRITTEN_OVER_POINT } ss_gradient_way;

typedef struct {
    double (*value)(const ss_instance *instance, const double *point, const double *z);
    void (*gradient)(const ss_instance *instance, const double *point, const double *z,
                     ss_gradient_way way, double *out);
    void (*project)(const ss_instance *instance, double *point);

    /* f at the point with each of `count` distances added to its coordinate j. */
    void (*values_along)(const ss_instance *instance, const double *point, const double *z, int j,
                         const double *distances, int count, double *values);

    /* f at each of `count` points, one after the other, on every row: by point, then by row. */
    void (*row_values)(const ss_instance *instance, const ss_rows *rows, const double *points,
                       int count, double *values);
} ss_oracle;

extern const ss_oracle ss_oracle_baseline, ss_oracle_avx2, ss_oracle_avx512;

#endif
