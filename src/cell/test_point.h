/* A random feasible point and a random z, and the derivatives of f there. */
#ifndef SS_CELL_TEST_POINT_H
#define SS_CELL_TEST_POINT_H

#include "base/numbers.h"
#include "cell/oracle.h"
#include "random/stream.h"

enum { SS_TEST_POINTS = 200 }; /* that a thorough look visits */

typedef struct {
    const ss_instance *instance;
    const ss_oracle *oracle;
    ss_random random;
    int size;
    double *point, *z;
    double *moved, *direction, *gradient, *other; /* scratch */
} ss_test_point;

/* The same points are visited every time. */
ss_test_point *ss_test_point_new(const ss_instance *instance, ss_arena *arena);

/* Moves on. Every other point is on the boundary, where bounds tend to be attained. */
void ss_test_point_next(ss_test_point *at, int number);

double ss_test_value(const ss_test_point *at, const double *point);
void ss_test_gradient(const ss_test_point *at, const double *point, double *out);

/* The eigenvalue farthest from `shift` of the Hessian's block for coordinates `first` to `end` - 1,
 * by the power method. It errs towards the shift. */
double ss_test_curvature(ss_test_point *at, int first, int end, double shift);

/* Such as "y[2]". */
const char *ss_coordinate_name(const ss_instance *instance, int j, ss_arena *arena);

/* Refuses a gradient that does not put each component once, or that breaks its promise to read
 * before it puts. Either would give wrong results in silence, so every run begins with this. */
bool ss_probe_puts(const ss_instance *instance, ss_error *error);

/* The largest curvature seen, rounded up so that all CPU paths agree on it. */
double ss_estimate_smoothness(const ss_instance *instance);

#endif
