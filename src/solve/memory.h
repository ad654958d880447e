/* What plug-ins know as ss_memory. */
#ifndef SS_SOLVE_MEMORY_H
#define SS_SOLVE_MEMORY_H

#include "base/arena.h"

struct ss_memory {
    ss_arena arena;
};

static inline void ss_memory_free(struct ss_memory *memory)
{
    ss_arena_free(&memory->arena);
}

#endif
