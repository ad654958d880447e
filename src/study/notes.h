/* What a reader should know about a number. table, fit, bounds and plot share this one set. */
#ifndef SS_STUDY_NOTES_H
#define SS_STUDY_NOTES_H

#include "base/arena.h"

typedef enum {
    /* Why there is no value. */
    SS_NOTE_OUTPUT_UNSOLVED,
    SS_NOTE_OPTIMUM_UNSOLVED,
    SS_NOTE_UNCERTIFIABLE,
    SS_NOTE_INEXACT,
    SS_NOTE_ROUNDED,
    SS_NOTE_DIVERGED,
    SS_NOTE_REPLAY_DIVERGED,
    SS_NOTE_NOT_FINITE,
    SS_NOTE_NOT_RECORDED,
    SS_NOTE_WEAK_MISSING,
    SS_NOTE_NOT_TUNED,

    /* Why there is no interval. */
    SS_NOTE_FEW_HITS,
    SS_NOTE_FEW_SEEDS,
    SS_NOTE_BEYOND,
    SS_NOTE_NO_SPREAD,

    /* On a value. */
    SS_NOTE_SAMPLED,
    SS_NOTE_UNFINISHED,
    SS_NOTE_UNDEFINED,
    SS_NOTE_LOCAL,
    SS_NOTE_FINITE,
    SS_NOTE_WILD_BLOCKS,
    SS_NOTE_PROJECTED,
    SS_NOTE_OPTIMIZATION,
    SS_NOTE_ZERO_REPLAYS,
    SS_NOTE_ROUGH,
    SS_NOTE_TUNED_AT_END,
    SS_NOTE_UNRANKED,

    /* On a fit. */
    SS_NOTE_TWO_POINTS,
    SS_NOTE_POOR_FIT,
    SS_NOTE_OFF_LINE,
    SS_NOTE_FLOOR,
    SS_NOTE_NO_LOGARITHM,
    SS_NOTE_NEARLY,
    SS_NOTE_WIDE,
    SS_NOTE_DEPENDENT,
    SS_NOTES
} ss_note;

typedef struct {
    uint64_t bits;
    double more_seeds; /* about how many would give an interval; 0 if none are asked for */
} ss_notes;

static inline bool ss_notes_have(ss_notes notes, ss_note note)
{
    return notes.bits >> note & 1;
}

void ss_note_if(ss_notes *notes, bool applies, ss_note note);
void ss_notes_add(ss_notes *sum, ss_notes part);
void ss_notes_remove(ss_notes *notes, ss_note note);

/* Whether they give a reason to have no value. */
bool ss_notes_bar_a_value(ss_notes notes);

/* Those that are of a fit itself, and not of one of its points. */
ss_notes ss_notes_on_a_fit(ss_notes notes);

extern const char *const ss_note_texts[SS_NOTES];

/* Of all that it has and of the seeds to add, with semicolons between them. */
const char *ss_notes_text(ss_notes notes, ss_arena *arena);

#endif
