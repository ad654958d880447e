/* One pass over a result file that finds which of its units and weak measures can be trusted. */
#ifndef SS_STORE_INTEGRITY_H
#define SS_STORE_INTEGRITY_H

#include "store/file.h"
#include "store/prepare.h"

typedef struct {
    int8_t *status; /* for each unit; pending if it is torn */
    int64_t torn;
    bool *weak_is_stale; /* for each cell */
} ss_integrity;

bool ss_check_integrity(const ss_file *file, bool with_solutions, ss_progress progress,
                        ss_integrity *integrity, ss_arena *arena, ss_error *error);

int64_t ss_count_status(int8_t wanted, const int8_t *status, int64_t units);

/* Long work goes in pieces that stay in the processor's cache, and reports after each. */
enum { SS_PIECE_BYTES = 4 << 20 };

#endif
