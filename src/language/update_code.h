/* The C of a typed update. It exports the function ss_typed_update. */
#ifndef SS_LANGUAGE_UPDATE_CODE_H
#define SS_LANGUAGE_UPDATE_CODE_H

#include "language/update.h"

typedef struct {
    const char *source;
    int vectors, numbers; /* as in ss_algorithm */
} ss_update_code;

ss_update_code ss_update_code_of(const ss_update *update);

#endif
