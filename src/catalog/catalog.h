/* The built-in problems and algorithms, compiled for the chosen CPU path. */
#ifndef SS_CATALOG_CATALOG_H
#define SS_CATALOG_CATALOG_H

#include "base/cpu.h"

#include <saddlesweep/descriptor.h>

/* Both lists end with NULL. */
typedef struct {
    const ss_problem *const *problems;
    const ss_algorithm *const *algorithms;
} ss_catalog;

extern const ss_catalog ss_catalog_baseline, ss_catalog_avx2, ss_catalog_avx512;

static inline const ss_catalog *ss_builtins(void)
{
    return SS_FOR_THIS_CPU(ss_catalog);
}

#endif
