#include "base/cpu.h"

#include <fenv.h>
#include <stdlib.h>
#include <strings.h>

static const struct {
    const char *name, *flags;
} paths[SS_CPU_PATHS] = {
    [SS_CPU_BASELINE] = {"baseline", SS_MATH_FLAGS " " SS_FLAGS_baseline},
#ifdef SS_HAS_AVX
    [SS_CPU_AVX2] = {"avx2", SS_MATH_FLAGS " " SS_FLAGS_avx2},
    [SS_CPU_AVX512] = {"avx512", SS_MATH_FLAGS " " SS_FLAGS_avx512},
#else
    [SS_CPU_AVX2] = {"avx2", NULL},
    [SS_CPU_AVX512] = {"avx512", NULL},
#endif
};

/* From lanes/strict.c: whether the code of each path keeps to IEEE arithmetic. */
bool ss_is_strict_baseline(void), ss_is_strict_avx2(void), ss_is_strict_avx512(void);

static ss_cpu_path chosen;

static ss_cpu_path widest_path(void)
{
#ifdef SS_HAS_AVX
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return SS_CPU_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return SS_CPU_AVX2;
#endif
    return SS_CPU_BASELINE;
}

static bool choose_path(ss_error *error)
{
    const char *wanted = getenv("SADDLESWEEP_CPU");
    chosen = widest_path();
    if (!wanted || !*wanted)
        return true;
    for (ss_cpu_path path = 0; path < SS_CPU_PATHS; path++) {
        if (strcasecmp(wanted, paths[path].name) != 0)
            continue;
        if (path > chosen)
            return ss_refuse(error, "SADDLESWEEP_CPU is %s, but this CPU goes only up to %s",
                             wanted, paths[chosen].name);
        chosen = path;
        return true;
    }
    return ss_refuse(error, "SADDLESWEEP_CPU is '%s'; it must be baseline, avx2 or avx512", wanted);
}

void ss_cpu_reset_arithmetic(void)
{
    fesetenv(FE_DFL_ENV);
}

bool ss_cpu_choose(ss_error *error)
{
    ss_cpu_reset_arithmetic();
    return choose_path(error) &&
           (SS_FOR_THIS_CPU(ss_is_strict)() ||
            ss_fail(error, "this build would give wrong numbers, as its compiler did not keep to "
                           "IEEE arithmetic; build again without fast math, or with GCC or Clang"));
}

ss_cpu_path ss_cpu(void)
{
    return chosen;
}

const char *ss_cpu_name(ss_cpu_path path)
{
    return paths[path].name;
}

const char *ss_cpu_flags(ss_cpu_path path)
{
    return paths[path].flags;
}
