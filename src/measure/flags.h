/* A number is right or absent. A unit's `flags` say why some of its measures are absent, and which
 * are local. */
#ifndef SS_MEASURE_FLAGS_H
#define SS_MEASURE_FLAGS_H

#include "measure/variables.h"

/* Result files store these numbers. */
enum {
    SS_FLAG_OUTPUT_UNSOLVED = 1,
    SS_FLAG_OPTIMUM_UNSOLVED = 2,
    SS_FLAG_ROUNDING = 4,
    SS_FLAG_REPLAY_DIVERGED = 8,
    SS_FLAG_UNDEFINED = 16,
    SS_FLAG_UNCERTIFIABLE = 32,
    SS_FLAG_LOCAL_SUP = 64,
    SS_FLAG_LOCAL_INF = 128,
    SS_FLAG_LOCAL_SADDLE = 256,
    SS_FLAG_LOCAL_OUTPUT = 512,
    SS_FLAG_NOT_MEASURED = 1024, /* yet: the next run will */
    SS_FLAG_COUNT = 11
};

/* One word for each bit, from the lowest, with spaces between. */
extern const char ss_flag_meanings[];

/* The widest error that a stored number may have. */
double ss_allowed_error(double value);

/* Whether a number with this bound on its error is stored. */
bool ss_is_accurate(double value, double error);

/* The flag that marks local solves of each of these needs. */
unsigned ss_local_flags(unsigned needs);

/* Whether a measure of a unit with these flags is a local value. */
bool ss_is_local(const ss_variable *measure, unsigned flags);

/* The flag that explains why a measure of a done unit is absent, or 0. For a weak measure, give
 * those of the cell's units together. */
unsigned ss_cause_of_absence(const ss_variable *measure, unsigned flags);

#endif
