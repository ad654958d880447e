#include "measure/partial.h"

#include "measure/flags.h"

#include <math.h>
#include <string.h>

/* Two builds or CPU paths may differ by this share of a number, or by this much near 0. */
static const double RELATIVE_ROUNDING = 1e-8, ABSOLUTE_ROUNDING = 1e-12;

/* The table of measures starts with the risks on the population and on the sample. */
enum { COMPARED_MEASURES = 2 };

static bool is_mean_over_replays(const ss_variable *variable)
{
    return variable->traced && variable->traced->extent == SS_PER_REPLAY;
}

static bool is_unit_measure(const ss_variable *variable)
{
    return variable->extent == SS_PER_UNIT && variable->kind != SS_BOOKKEEPING;
}

int *ss_whole_amounts(ss_variables variables, int replays, ss_arena *arena)
{
    const int count = ss_unit_variables(variables);
    int *amounts = SS_NEW(arena, int, count);
    for (int i = 0; i < count; i++) {
        const ss_variable *v = &variables.items[i];
        amounts[i] = v->extent == SS_PER_REPLAY || is_mean_over_replays(v) ? replays : 1;
    }
    return amounts;
}

size_t ss_numbers_held(const ss_variable *variable, int amount, size_t length)
{
    return amount == 0 ? 0 : variable->extent == SS_PER_REPLAY ? (size_t)amount : length;
}

/* The bookkeeping that covers all of a unit's measures */

static double either_flags(double a, double b)
{
    return (unsigned)a | (unsigned)b;
}

static double sum(double a, double b)
{
    return a + b;
}

typedef struct {
    const char *name;
    double (*join)(double, double);
} running_total;

static const running_total running_totals[] = {
    {"tolerance", fmax}, {"is_estimate", fmax}, {"flags", either_flags}, {"seconds", sum}};

/* That of a variable, or of the one that it is the trace of; or NULL. */
static const running_total *total_in(const ss_variable *variable)
{
    const char *name = (variable->traced ? variable->traced : variable)->name;
    for (int i = 0; variable->kind == SS_BOOKKEEPING && i < SS_COUNT(running_totals); i++)
        if (strcmp(name, running_totals[i].name) == 0)
            return &running_totals[i];
    return NULL;
}

bool ss_is_revised(const ss_variable *variable)
{
    return total_in(variable) || is_mean_over_replays(variable);
}

/* What to record */

static void add_compared_measures(ss_variables variables, const int *amounts, ss_variable *chosen)
{
    for (int i = 0, found = 0; i < ss_unit_variables(variables) && found < COMPARED_MEASURES; i++)
        if (amounts[i] && is_unit_measure(&variables.items[i])) {
            chosen[i] = variables.items[i];
            found++;
        }
}

ss_recording ss_recording_to_complete(ss_recording whole, ss_variables variables,
                                      const int *amounts, ss_arena *arena)
{
    const int count = ss_unit_variables(variables),
              *full = ss_whole_amounts(variables, whole.replays, arena);
    ss_variable *chosen = SS_NEW(arena, ss_variable, count); /* The rest are of no kind. */
    ss_recording part = whole;
    part.first_replay = whole.replays;
    part.trace_points = 0;
    bool has_outputs = whole.keep_solutions, lacks_any = false;
    for (int i = 0; i < count; i++) {
        const ss_variable *v = &variables.items[i];
        if (amounts[i] == full[i])
            continue;
        const int measure = ss_measure_behind(variables, i);
        lacks_any = true;
        has_outputs &= !ss_is_output(v);
        if (measure >= 0)
            chosen[measure] = variables.items[measure];
        if (v->extent == SS_PER_POINT)
            part.trace_points = whole.trace_points;
        if (v->extent == SS_PER_REPLAY || is_mean_over_replays(v))
            part.first_replay = (int)fmin(part.first_replay, v->traced ? 0 : amounts[i]);
    }
    part.replays -= part.first_replay;
    part.first_replay = part.replays ? part.first_replay : 0;
    part.outputs_are_given = has_outputs && !part.replays && !part.trace_points &&
                             !(ss_needs_of((ss_variables){chosen, count}) & SS_NEEDS_SEARCH);
    if (!has_outputs || !lacks_any)
        add_compared_measures(variables, amounts, chosen);
    part.measures = ss_measure_names((ss_variables){chosen, count}, arena);
    return part;
}

const char *ss_describe_completion(ss_recording part, ss_arena *arena)
{
    enum { MOST_BYTES = 60 };
    if (!part.outputs_are_given)
        return ss_arena_printf(arena, "running each again%s%s",
                               part.trace_points ? " with a trace" : "",
                               part.replays ? ss_arena_printf(arena, " %s %d replay%s",
                                                              part.trace_points ? "and" : "with",
                                                              part.replays, ss_plural(part.replays))
                                            : "");
    char *names = ss_arena_printf(arena, "%.*s%s", MOST_BYTES, part.measures,
                                  strlen(part.measures) > MOST_BYTES ? "..." : "");
    for (char *c = names; (c = strchr(c, '\n'));)
        *c = ' ';
    return ss_arena_printf(arena, "measuring the stored outputs: %s", names);
}

/* Comparing */

static double *values_of(ss_partial_unit unit, int column)
{
    return ss_results_values(unit.results, column, unit.unit);
}

/* NULL if there is no such bookkeeping. */
static double *bookkeeping(ss_variables variables, ss_partial_unit unit, const char *name)
{
    const int column = ss_find_bookkeeping(variables, name);
    return column < 0 ? NULL : values_of(unit, column);
}

/* A bound that is infinite or unknown excuses nothing. */
static double bound_in(ss_variables variables, ss_partial_unit unit, const char *name)
{
    const double *bound = bookkeeping(variables, unit, name);
    return bound && isfinite(*bound) ? *bound : 0;
}

bool ss_same_run(ss_variables variables, ss_partial_unit a, ss_partial_unit b)
{
    if (ss_results_statuses(a.results)[a.unit] != ss_results_statuses(b.results)[b.unit])
        return false;
    const int x = ss_find_bookkeeping(variables, "x");
    const bool by_outputs = x >= 0 && a.amounts[x] && b.amounts[x];
    double distance = 0, size = 0;
    for (int i = 0, measures = 0; i < a.results->column_count; i++) {
        const ss_variable *v = &variables.items[i];
        if (!a.amounts[i] || !b.amounts[i] ||
            !(by_outputs ? ss_is_output(v) : is_unit_measure(v) && measures++ < COMPARED_MEASURES))
            continue;
        const double *first = values_of(a, i), *second = values_of(b, i);
        for (size_t j = 0; j < a.results->columns[i].length; j++)
            if (!isunordered(first[j], second[j])) {
                distance = hypot(distance, first[j] - second[j]);
                size = hypot(size, first[j]);
            }
    }
    /* Release 0.1.0 had one bound for everything. */
    const double *own_bound = by_outputs ? bookkeeping(variables, a, "output_tolerance") : NULL;
    const char *bound = own_bound && !isnan(*own_bound) ? "output_tolerance" : "tolerance";
    return distance <= RELATIVE_ROUNDING * size + ABSOLUTE_ROUNDING +
                           2 * fmax(bound_in(variables, a, bound), bound_in(variables, b, bound));
}

/* Joining */

static void join_column(const ss_variable *variable, int column, ss_partial_unit to,
                        ss_partial_unit from)
{
    double *own = values_of(to, column);
    const double *other = values_of(from, column);
    const size_t length = to.results->columns[column].length;
    const running_total *total = total_in(variable);
    if (total && to.amounts[column] && from.amounts[column]) {
        for (size_t j = 0; j < length; j++)
            own[j] = isunordered(own[j], other[j]) ? own[j] : total->join(own[j], other[j]);
    } else if (from.amounts[column] > to.amounts[column]) {
        const size_t kept = variable->extent == SS_PER_REPLAY ? to.amounts[column] : 0;
        memcpy(own + kept, other + kept, (length - kept) * sizeof *own);
        to.amounts[column] = from.amounts[column];
    }
}

/* The last point of a trace is the end of the run, and so covers the measures that have no trace.
 * Measures that are now recorded as local are no longer uncertifiable. */
static void settle_total(ss_variables variables, int column, ss_partial_unit unit, bool all_named)
{
    const ss_variable *variable = &variables.items[column];
    const running_total *total = total_in(variable);
    if (!total || !unit.amounts[column])
        return;
    double *values = values_of(unit, column);
    const size_t length = unit.results->columns[column].length;
    for (size_t j = 0; all_named && total->join == either_flags && j < length; j++)
        values[j] = isnan(values[j]) ? NAN : (double)((unsigned)values[j] & ~SS_FLAG_UNCERTIFIABLE);
    if (variable->traced)
        values[length - 1] = *bookkeeping(variables, unit, total->name);
}

void ss_join_units(ss_variables variables, ss_partial_unit to, ss_partial_unit from)
{
    bool all_named = true;
    ss_mark_partial(variables, to, false);
    ss_mark_partial(variables, from, false);
    for (int i = 0; i < to.results->column_count; i++) {
        const ss_variable *v = &variables.items[i];
        join_column(v, i, to, from);
        all_named &= v->is_named || !(v->needs & SS_NEEDS_SOLVE);
    }
    for (int i = 0; i < to.results->column_count; i++)
        settle_total(variables, i, to, all_named);
}

void ss_mark_partial(ss_variables variables, ss_partial_unit unit, bool is_partial)
{
    double *flags = bookkeeping(variables, unit, "flags");
    if (flags && !isnan(*flags))
        *flags =
            ((unsigned)*flags & ~SS_FLAG_NOT_MEASURED) | (is_partial ? SS_FLAG_NOT_MEASURED : 0);
}
