#include "cli/commands/run_progress.h"

#include "base/clock.h"
#include "farm/duration.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    const char *path;
    int ranks;
    bool quiet, is_terminal, has_open_line;
    bool is_adding, has_added; /* to stored units */
    double began, next_line;
} display;

static void erase(display *self)
{
    if (self->has_open_line)
        fputs("\r\033[K", stderr);
    self->has_open_line = false;
}

static void note(void *context, const char *text)
{
    display *self = context;
    erase(self);
    if (!self->quiet)
        fprintf(stderr, "%s\n", text);
}

static bool is_due(const display *self)
{
    return !self->quiet && ss_wall_seconds() >= self->next_line;
}

static void show_state(display *self, const char *text)
{
    double now = ss_wall_seconds();
    if (!is_due(self))
        return;
    if (self->is_terminal) {
        /* A line that wrapped could not be redrawn. */
        fprintf(stderr, "\r%.79s\033[K", text);
        self->has_open_line = true;
        self->next_line = now + 0.2;
    } else {
        note(self, text);
        self->next_line = now + fmin(fmax(5, (now - self->began) / 4), 600);
    }
}

static void preparing(void *context, const char *doing, double share)
{
    SS_SCRATCH(scratch);
    display *self = context;
    if (isnan(share)) {
        self->next_line = self->began; /* There will be no later call to show it in. */
        show_state(self, doing);
    } else if (is_due(self)) {
        show_state(self, ss_arena_printf(&scratch, "%s: %.0f%%", doing, floor(100 * share)));
    }
}

static const char *time_left(const ss_run_estimate *estimate, ss_arena *arena)
{
    if (!estimate->rests_on_timings)
        return "an unknown time";
    return ss_arena_printf(arena, "%s %s", estimate->may_end_sooner ? "up to" : "about",
                           ss_duration_text(estimate->seconds_left, arena));
}

static void starting(void *context, const ss_run_estimate *estimate, const char *addition)
{
    SS_SCRATCH(scratch);
    display *self = context;
    self->is_adding = addition;
    self->has_added |= self->is_adding;
    if (estimate->units)
        note(self,
             ss_arena_printf(&scratch, "%s: %" PRId64 " unit%s to %s on %d rank%s%s%s", self->path,
                             estimate->units, ss_plural(estimate->units),
                             addition ? "complete" : "run", self->ranks, ss_plural(self->ranks),
                             addition ? ", " : "", addition ? addition : ""));
}

static void working(void *context, const ss_run_estimate *estimate)
{
    SS_SCRATCH(scratch);
    display *self = context;
    double all = estimate->core_seconds_spent + estimate->core_seconds_left;
    double percent = all > 0 ? floor(100 * estimate->core_seconds_spent / all) : 0;
    const char *took = ss_duration_text(ss_wall_seconds() - self->began, &scratch);
    show_state(self, ss_arena_printf(&scratch,
                                     "%.0f%% in %s, %s left (%" PRId64 " of %" PRId64
                                     " units, longest first)",
                                     percent, took, time_left(estimate, &scratch),
                                     estimate->units_finished, estimate->units));
}

static void ending(void *context, const ss_run_estimate *estimate)
{
    SS_SCRATCH(scratch);
    display *self = context;
    const char *took = ss_duration_text(ss_wall_seconds() - self->began, &scratch);
    const char *verb = self->is_adding ? "completed" : "ran", *text = "no units to run";
    if (estimate->units_finished < estimate->units)
        text = ss_arena_printf(&scratch, "%s %" PRId64 " of %" PRId64 " units in %s, %s left", verb,
                               estimate->units_finished, estimate->units, took,
                               time_left(estimate, &scratch));
    else if (estimate->units)
        text = ss_arena_printf(&scratch, "%s %" PRId64 " unit%s in %s", verb, estimate->units,
                               ss_plural(estimate->units), took);
    else if (estimate->core_seconds_spent > 0) /* Without units, only weak measures take time. */
        text = ss_arena_printf(&scratch, "took the weak measures in %s", took);
    else if (self->has_added)
        return;
    note(self, ss_arena_printf(&scratch, "%s: %s", self->path, text));
}

ss_observer ss_progress_display(const char *path, int ranks, bool quiet, ss_arena *arena)
{
    display *self = SS_NEW(arena, display, 1);
    *self = (display){path, ranks, quiet, isatty(STDERR_FILENO), .began = ss_wall_seconds()};
    self->next_line = self->began + (self->is_terminal ? 0.4 : 2);
    return (ss_observer){note, preparing, starting, working, ending, self};
}

void ss_progress_erase(const ss_observer *observer)
{
    erase(observer->context);
}
