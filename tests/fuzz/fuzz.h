/* What the fuzz targets share. */
#ifndef SS_TESTS_FUZZ_H
#define SS_TESTS_FUZZ_H

#undef NDEBUG

#include "base/arena.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline char *as_text(const uint8_t *bytes, size_t size, ss_arena *arena)
{
    return memcpy(SS_NEW(arena, char, size + 1), bytes, size);
}

/* Whatever the input, a refusal is the user's fault and says why. */
static inline int check_refusal(const ss_error *error)
{
    assert(error->exit == SS_BAD_INPUT && error->message[0]);
    return 0;
}

#endif
