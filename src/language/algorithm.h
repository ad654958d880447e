/* A typed update as the core sees any algorithm. */
#ifndef SS_LANGUAGE_ALGORITHM_H
#define SS_LANGUAGE_ALGORITHM_H

#include "language/problem.h"

/* As ss_translate_problem. If the result has no `update`, that is to be the symbol ss_typed_update
 * of the compiled source. */
ss_algorithm *ss_translate_algorithm(ss_text *text, const char *const *given,
                                     ss_translation *translation);

#endif
