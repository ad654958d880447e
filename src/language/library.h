/* What the code of typed problems calls, for each CPU path. */
#ifndef SS_LANGUAGE_LIBRARY_H
#define SS_LANGUAGE_LIBRARY_H

#include <saddlesweep/typed.h>

extern const struct ss_typed_library ss_typed_library_baseline, ss_typed_library_avx2,
    ss_typed_library_avx512;

#endif
