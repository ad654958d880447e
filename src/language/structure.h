/* The promises that can be read off an expression, whatever values the keys have. */
#ifndef SS_LANGUAGE_STRUCTURE_H
#define SS_LANGUAGE_STRUCTURE_H

#include "language/model.h"

/* The first node under `root` that passes the test, or NULL. */
const ss_expression *ss_first_such(const ss_graph *graph, const ss_expression *root,
                                   bool (*test)(const ss_expression *e));

/* Of f, that holds a variable; or NULL. */
const ss_expression *ss_first_stop(const ss_model *model);

/* What is done with vectors. Each of these is a case of the one before it. */
typedef enum {
    SS_ANY_USE,
    SS_KEEPS_ZEROS, /* A coordinate that is 0 in all leaves stays 0, and changes no number. */
    SS_ISOTROPIC    /* They are combined linearly, and meet only in inner products and norms. */
} ss_vector_use;

/* Of the vectors of this size in some expressions; of all vectors if it is NULL. */
ss_vector_use ss_use_of_vectors(const ss_graph *graph, ss_expression *const *roots, int count,
                                ss_expression *size);

bool ss_is_isotropic(const ss_model *model);
bool ss_is_quadratic(const ss_model *model);

/* False for a network and the like, which no keys make convex. */
bool ss_may_be_convex(const ss_model *model);

/* f = loss + penalty, as in linear_model.h. The loss has the INPUT leaves `stand_in` in place of
 * the terms. The first term is the score. */
typedef struct {
    ss_expression *loss, *penalty;
    ss_expression **term, **stand_in;
    int term_count;
} ss_linear_form;

/* NULL unless the features meet only the first variable of x, in one inner product. */
const ss_linear_form *ss_linear_form_of(const ss_model *model);

#endif
