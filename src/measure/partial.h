/* A stored unit may lack some of its file's variables, because they were asked for after it was
 * run. This says what must be recorded to complete it, and joins that to what it has.
 *
 * What a unit holds is an amount for each of ss_unit_variables: a number of replays for a variable
 * that rests on them, and otherwise 1 or 0. */
#ifndef SS_MEASURE_PARTIAL_H
#define SS_MEASURE_PARTIAL_H

#include "measure/results.h"

/* The amounts of a unit that lacks nothing. */
int *ss_whole_amounts(ss_variables variables, int replays, ss_arena *arena);

/* How many of a variable's `length` numbers a unit with that amount has. */
size_t ss_numbers_held(const ss_variable *variable, int amount, size_t length);

/* Whether completing a unit may change numbers that it has in this variable. */
bool ss_is_revised(const ss_variable *variable);

/* The part of a recording that completes a unit with these amounts. For one that lacks nothing, it
 * is the cheapest that ss_same_run can compare. */
ss_recording ss_recording_to_complete(ss_recording whole, ss_variables variables,
                                      const int *amounts, ss_arena *arena);

/* Such a recording, for people: "measuring the stored outputs: risk". */
const char *ss_describe_completion(ss_recording part, ss_arena *arena);

typedef struct {
    ss_results *results;
    int unit;
    int *amounts;
} ss_partial_unit;

/* Whether two records of a unit agree but for rounding: in their outputs, or if either lacks those,
 * in the first measures that they share. */
bool ss_same_run(ss_variables variables, ss_partial_unit a, ss_partial_unit b);

/* Gives `to` what only `from` has. Its tolerances, flags and seconds then cover both. */
void ss_join_units(ss_variables variables, ss_partial_unit to, ss_partial_unit from);

/* Sets or clears SS_FLAG_NOT_MEASURED. */
void ss_mark_partial(ss_variables variables, ss_partial_unit unit, bool is_partial);

#endif
