#include "study/tuning.h"

#include "study/settings.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    int group, cell;
} candidate;

static int by_group(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    return a->group != b->group ? a->group - b->group : a->cell - b->cell;
}

/* The mean of --by on one half, with the sign at which less is better. */
typedef struct {
    double mean;     /* infinite if a seed diverged, and NaN if none is done */
    bool has_gaps;   /* so that the mean is only the best that it could be */
    bool is_partial; /* some seeds are pending or failed */
} loss;

static loss loss_on(ss_study *study, const ss_variable *by, int cell, int half)
{
    SS_SCRATCH(scratch);
    ss_subset only = ss_subset_of(cell);
    only.cells[!half] = SS_NO_CELL;
    ss_unit_counts counts = ss_study_counts(study, only.cells);
    if (counts.diverged > 0)
        return (loss){.mean = INFINITY};
    ss_reading reading = ss_subset_read_with_gaps(study, &only, by, &scratch);
    double sign = ss_higher_is_better(by) ? -1 : 1, sum = 0, count = 0;
    for (size_t i = 0; i < ss_draws_size(reading.draws); i++)
        if (!isnan(reading.draws.values[i])) {
            sum += sign * reading.draws.values[i];
            count++;
        }
    double all = (double)counts.done * reading.draws.per_seed;
    bool has_gaps = count < all && (count == 0 || ss_notes_bar_a_value(reading.notes));
    double best = sign < 0 ? -ss_greatest_value(by) : ss_least_value(by);
    return (loss){has_gaps ? (sum + (all - count) * best) / all : sum / count, has_gaps,
                  counts.unfinished > 0};
}

/* A setting whose values have gaps may be the best, unless it loses whatever they hold. */
static int best_on(ss_study *study, const ss_variable *by, const candidate *candidates, int count,
                   int half, ss_notes *notes)
{
    int best = candidates->cell;
    loss least = {.mean = NAN};
    for (const candidate *c = candidates; c < candidates + count; c++) {
        loss own = loss_on(study, by, c->cell, half);
        ss_note_if(notes, own.is_partial, SS_NOTE_UNRANKED);
        if (!isnan(own.mean) && !(own.mean >= least.mean)) {
            least = own;
            best = c->cell;
        }
    }
    ss_note_if(notes, least.has_gaps || isnan(least.mean), SS_NOTE_NOT_TUNED);
    return best;
}

static bool is_at_an_end(const ss_study *study, const char *key, const candidate *candidates,
                         int count, int cell)
{
    double own = ss_study_number(study, cell, key);
    bool any_below = false, any_above = false;
    for (const candidate *c = candidates; c < candidates + count; c++) {
        double other = ss_study_number(study, c->cell, key);
        any_below |= other < own;
        any_above |= other > own;
    }
    return any_below != any_above;
}

static ss_subset tune_group(ss_study *study, ss_tuning tuning, const candidate *candidates,
                            int count)
{
    ss_subset subset = ss_subset_of(candidates->cell);
    subset.is_tuned = count > 1;
    for (int half = 0; subset.is_tuned && half < 2; half++) {
        int best = best_on(study, tuning.by, candidates, count, !half, &subset.notes);
        subset.cells[half] = best;
        for (const char *const *key = tuning.keys; *key && !ss_notes_bar_a_value(subset.notes);
             key++)
            ss_note_if(&subset.notes, is_at_an_end(study, *key, candidates, count, best),
                       SS_NOTE_TUNED_AT_END);
    }
    return subset;
}

const ss_subset *ss_tune(ss_study *study, ss_tuning tuning, const ss_grouping *grouping, int *count,
                         ss_arena *arena)
{
    SS_SCRATCH(scratch);
    candidate *candidates = SS_NEW(&scratch, candidate, ss_grid_cells(study->grid));
    int cells = 0;
    for (int cell = 0; cell < ss_grid_cells(study->grid); cell++)
        if (study->chosen[cell])
            candidates[cells++] = (candidate){ss_group_of(grouping, cell), cell};
    qsort(candidates, cells, sizeof *candidates, by_group);
    ss_subset *subsets = SS_NEW(arena, ss_subset, cells);
    *count = 0;
    for (int first = 0, end = 1; end <= cells; end++)
        if (end == cells || candidates[end].group != candidates[first].group) {
            subsets[(*count)++] = tune_group(study, tuning, candidates + first, end - first);
            first = end;
        }
    return subsets;
}
