/* What is recorded. The table in lanes/measures.c drives the measuring, the result file, `list` and
 * the analysis. */
#ifndef SS_MEASURE_VARIABLES_H
#define SS_MEASURE_VARIABLES_H

#include "cell/cell.h"

typedef enum {
    SS_PER_UNIT,   /* one number for each unit */
    SS_PER_REPLAY, /* for each unit, one for each replay */
    SS_PER_X,      /* ... each coordinate of x */
    SS_PER_Y,      /* ... each coordinate of y */
    SS_PER_POINT,  /* ... each point of the trace */
    SS_PER_CELL    /* one for all the seeds together: the weak measures */
} ss_extent;

typedef enum {
    SS_BOOKKEEPING, /* counts, bounds and the output, which are recorded whatever `measures` says */
    SS_VALUE,       /* of f: it tends to no number known beforehand */
    SS_MOMENT,      /* of f, in the square of its units */
    SS_GAP,         /* from the best that could be had, so it is 0 at best */
    SS_ERROR,       /* of generalization: signed, and 0 at best */
    SS_STABILITY,   /* a distance between neighbours */
    SS_SCORE,       /* a problem's own, from 0 to 1, and better when higher */
    SS_OWN          /* a problem's own, of which nothing is known */
} ss_kind;

/* What a measure rests on, as bits. */
enum {
    SS_NEEDS_OUTPUT = 1, /* It shares the error of the inner solves that gave the output. */
    SS_NEEDS_SUP = 2,
    SS_NEEDS_INF = 4,
    SS_NEEDS_SADDLE = 8,
    SS_NEEDS_SEARCH = 16,     /* for the worst neighbour */
    SS_NEEDS_POPULATION = 32, /* Each unit has a mean over it, and so any sampling error. */
    SS_NEEDS_ROWS = 64,       /* in the population, and not only their mean */
    SS_NEEDS_TEST = 128,
    SS_NEEDS_GROUPS = 256,
    SS_NEEDS_SOLVE = SS_NEEDS_SUP | SS_NEEDS_INF | SS_NEEDS_SADDLE
};

struct ss_terms;
struct ss_bounded;

typedef struct ss_variable {
    const char *name, *long_name;
    ss_kind kind;
    unsigned needs;
    struct ss_bounded (*compute)(struct ss_terms *terms); /* NULL for what is taken elsewhere */
    ss_extent extent;
    bool is_signed;     /* Otherwise it is at least 0, but for its error. */
    bool is_not_traced; /* It has no trace_NAME. */
    bool is_new;        /* since release 0.1.0, so it yields its name to a plug-in's key */
    bool is_named;      /* in `measures`, so that it is recorded even where it is only local */

    /* Unless NULL, what tells it from another measure that has had its name. */
    const char *definition;

    int index;                        /* among the problem's own, or among the weak values */
    const struct ss_variable *traced; /* what an SS_PER_POINT variable is the trace of */
} ss_variable;

typedef struct ss_variables {
    const ss_variable *items;
    int count;
} ss_variables;

extern const ss_variables ss_measure_table_baseline, ss_measure_table_avx2, ss_measure_table_avx512;

/* Every measure that a problem can have, with the bookkeeping but for x and y. */
ss_variables ss_measures_of(const ss_problem *problem, ss_arena *arena);

/* The needs that can be met with a certificate on this instance. */
unsigned ss_certifiable_needs(const ss_instance *instance);

/* The variables of a sweep, all of them doubles, with the SS_PER_CELL ones last. They are the
 * measures in `names`, which has one on each line; or, if that is NULL, those whose needs are all
 * `certifiable`. Names that are no measures are ignored. */
ss_variables ss_variables_of(const ss_problem *problem, ss_recording recording, const char *names,
                             unsigned certifiable, ss_arena *arena);

/* Sets `is_named`, in place. */
void ss_mark_named(ss_variables variables, const char *names);

/* The names of the measures among the variables, one on each line. */
const char *ss_measure_names(ss_variables variables, ss_arena *arena);

/* Why the recording leaves no room for a measure, or NULL. */
const char *ss_why_not_recorded(const ss_variable *measure, ss_recording recording);

/* What a measure lacks for ever, if no cell meets more than these needs; or NULL. */
const char *ss_what_is_lacking(const ss_variable *measure, unsigned certifiable);

/* Fills in the meaning of a stored variable from its name, unless it is a problem's own. */
void ss_describe_variable(ss_variable *variable);

/* The position of the variable with that name, or -1. */
int ss_find_variable(ss_variables variables, const char *name);

/* The same, but not of a problem's own measure that has taken the name. */
int ss_find_bookkeeping(ss_variables variables, const char *name);

/* The position of the measure that a variable is, or is the trace or the sampling error of; or -1.
 */
int ss_measure_behind(ss_variables variables, int position);

/* The position of sampling_error_NAME, or -1. */
int ss_find_sampling_error(ss_variables variables, const ss_variable *measure);

/* What any of them needs. */
unsigned ss_needs_of(ss_variables variables);

/* Whether its units are measured on a block of fresh draws. */
bool ss_needs_block(const ss_cell *cell);

/* How many come before the SS_PER_CELL ones. */
int ss_unit_variables(ss_variables variables);

/* How many numbers one unit of this cell has in a variable of each extent. */
void ss_extent_lengths(const ss_cell *cell, int lengths[SS_PER_CELL]);

/* The range of a variable, and which way is better. */
double ss_least_value(const ss_variable *variable);
double ss_greatest_value(const ss_variable *variable);
bool ss_higher_is_better(const ss_variable *variable);

/* weak_risk, weak_empirical_risk and weak_error, each followed by its _low and its _high. */
enum { SS_WEAK_VALUES = 9 };

/* Whether it is a problem's own measure. */
static inline bool ss_is_own(const ss_variable *variable)
{
    return variable->kind == SS_SCORE || variable->kind == SS_OWN;
}

static inline bool ss_is_output(const ss_variable *variable)
{
    return variable->extent == SS_PER_X || variable->extent == SS_PER_Y;
}

static inline bool ss_has_weak_measures(ss_variables variables)
{
    return ss_unit_variables(variables) < variables.count;
}

#endif
