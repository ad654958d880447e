/* The C of a typed problem. */
#ifndef SS_LANGUAGE_PROBLEM_CODE_H
#define SS_LANGUAGE_PROBLEM_CODE_H

#include "language/emit.h"
#include "language/structure.h"

/* Of a linear model that has a term for each group. */
enum { SS_MOST_GROUP_TERMS = 256 };

typedef struct {
    const char *source;
    ss_constant_list constants;
    bool is_linear; /* It has all the kernels, from linear_model.h. */
    bool has_group_terms;
    bool has_pass; /* It has those for one row, and so takes points of fewer features. */
    bool rounds_kinks;
    const bool *is_of_f; /* by id: the lowered nodes of f and its gradient, without the measures */
} ss_problem_code;

ss_problem_code ss_problem_code_of(const ss_model *model);

#endif
