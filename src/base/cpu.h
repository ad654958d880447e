/* The instruction sets that the SIMD code is compiled for. */
#ifndef SS_BASE_CPU_H
#define SS_BASE_CPU_H

#include "base/error.h"

/* Result files store these numbers. */
typedef enum { SS_CPU_BASELINE, SS_CPU_AVX2, SS_CPU_AVX512, SS_CPU_PATHS } ss_cpu_path;

enum { SS_WIDEST = 8 }; /* lanes on any path */

/* Takes the path that SADDLESWEEP_CPU names, or else the widest that this CPU has, and refuses
 * code for it that was compiled with fast math. Call it once, before anything else. */
bool ss_cpu_choose(ss_error *error);

/* Call it after loading a library. One that was linked with fast math makes the whole process flush
 * subnormal numbers to zero. */
void ss_cpu_reset_arithmetic(void);

ss_cpu_path ss_cpu(void);
const char *ss_cpu_name(ss_cpu_path path);

/* The compiler flags, separated by spaces, that code for this path needs. NULL for a path of
 * another architecture. */
const char *ss_cpu_flags(ss_cpu_path path);

/* The object of the chosen path among PREFIX_baseline, PREFIX_avx2 and PREFIX_avx512. */
#ifdef SS_HAS_AVX
#define SS_FOR_THIS_CPU(prefix)                                                                    \
    (ss_cpu() == SS_CPU_AVX512 ? &prefix##_avx512                                                  \
     : ss_cpu() == SS_CPU_AVX2 ? &prefix##_avx2                                                    \
                               : &prefix##_baseline)
#else
#define SS_FOR_THIS_CPU(prefix) (&prefix##_baseline)
#endif

/* PREFIX_path, in code that is being compiled for one path. */
#define SS_OF_THIS_PATH(prefix) SS_JOIN(prefix, SS_PATH)
#define SS_JOIN(prefix, path) SS_JOIN_EXPANDED(prefix, path)
#define SS_JOIN_EXPANDED(prefix, path) prefix##_##path

#endif
