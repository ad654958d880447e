/* A typed problem as the core sees any problem. Its keys, names and set-up stay in this process,
 * and only its arithmetic becomes C. */
#ifndef SS_LANGUAGE_PROBLEM_H
#define SS_LANGUAGE_PROBLEM_H

#include "base/token.h"

#include <saddlesweep/descriptor.h>

typedef struct ss_typed_problem ss_typed_problem;

/* What a text has become. */
typedef struct {
    const char *source; /* to be compiled as a plug-in is */
    uint64_t hash;      /* that a result file knows the text by */
} ss_translation;

/* `given` has the keys of the sweep, and ends with NULL. The result lives in the text's arena. It
 * is NULL if the text has a mistake. */
ss_typed_problem *ss_translate_problem(ss_text *text, const char *const *given,
                                       ss_translation *translation);

/* `compiled` is the symbol ss_typed_code of the compiled source. With NULL there are no kernels. */
const ss_problem *ss_typed_problem_with(ss_typed_problem *typed, const void *compiled);

/* Frees what it has kept outside the arena. */
void ss_typed_problem_free(ss_typed_problem *typed);

#endif
