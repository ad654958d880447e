/* Lengths of time, as people and SLURM write them. */
#ifndef SS_FARM_DURATION_H
#define SS_FARM_DURATION_H

#include "base/arena.h"

/* Reads "1h30m", "2d" or "0.5s", and SLURM's M, M:S, H:M:S, D-H, D-H:M and D-H:M:S. NaN for any
 * other text. */
double ss_duration_parse(const char *text);

/* For people: "0.4 s", "12 min", "3.5 h". */
const char *ss_duration_text(double seconds, ss_arena *arena);

/* For sbatch, rounded up to a minute: "1-02:30:00". */
const char *ss_duration_for_slurm(double seconds, ss_arena *arena);

#endif
