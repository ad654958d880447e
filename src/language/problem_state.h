/* What problem.c and setup.c share. */
#ifndef SS_LANGUAGE_PROBLEM_STATE_H
#define SS_LANGUAGE_PROBLEM_STATE_H

#include "language/evaluate.h"
#include "language/library.h"
#include "language/problem.h"
#include "language/problem_code.h"

/* The core knows a population by the bytes of these, so equal contents have one address. */
typedef struct {
    ss_params of_code; /* first, since that is all that the code knows of */
    ss_typed_problem *typed;
    const double *means; /* of the population, in the model's order */
    double input[SS_ROW_INPUTS];
    union {
        double real;
        int count;
    } key[SS_MOST_TYPED_KEYS];
} ss_typed_params;

/* An evaluator, for as long as it is asked about the same cell. */
typedef struct {
    ss_arena arena;
    ss_evaluator *evaluator;
    ss_leaf_values leaves;
    const double *means;
} ss_kept_evaluator;

struct ss_typed_problem {
    ss_problem problem; /* first, so that `prepare` can get from it to the rest */
    const ss_model *model;
    ss_problem_code code;
    const struct ss_typed_code *compiled;
    struct ss_kernels kernels;
    ss_kept_evaluator of_rows, of_start;
    void *interned; /* a tree of tsearch */
};

/* The functions of the descriptor. */
const char *ss_typed_prepare(const ss_problem *self, ss_params *p);
const char *ss_typed_setup(ss_params *p, ss_shape *shape);
int ss_typed_features(const ss_params *p);
void ss_typed_sample(const ss_params *p, int dim, ss_random *random, double *z);
void ss_typed_start(const ss_params *p, int dim, double *x, double *y);
void ss_typed_random_start(const ss_params *p, int dim, ss_random *random, double *x, double *y);
void ss_typed_held_values(const ss_params *p, const double *point, const double *z, int j,
                          const double *distances, int count, double *values);

#endif
