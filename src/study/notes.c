#include "study/notes.h"

#include "base/names.h"

#include <math.h>

_Static_assert(SS_NOTES <= 64, "each note needs a bit");

const char *const ss_note_texts[SS_NOTES] = {
    [SS_NOTE_OUTPUT_UNSOLVED] =
        "no value where the algorithm's own solve fell short for some seed: add a ridge, such as "
        "regularization, and run into a new file",
    [SS_NOTE_OPTIMUM_UNSOLVED] =
        "no value where a sup or inf was not solved closely for some seed: add a ridge, such as "
        "mu_x, or take a measure that needs none, such as risk",
    [SS_NOTE_UNCERTIFIABLE] = "no value where it cannot be certified: for a local one, name it in "
                              "measures and run into a new file",
    [SS_NOTE_INEXACT] = "no value where some seed's tolerance is over both 1% and 1e-6: run the "
                        "sweep into a new file, since the solves of release 0.1.0 were rougher",
    [SS_NOTE_ROUNDED] =
        "no value where rounding swamps it for some seed: scale the data, or take a smaller radius",
    [SS_NOTE_DIVERGED] = "no value where some seed diverged: take a shorter step",
    [SS_NOTE_REPLAY_DIVERGED] = "no value where a replay diverged: take a shorter step",
    [SS_NOTE_NOT_FINITE] = "no value where it is infinite or undefined for some seed, as when a "
                           "formula overflows or no row is left unseen",
    [SS_NOTE_NOT_RECORDED] = "no value where the measure was not recorded for some seed: name it "
                             "in measures and run again",
    [SS_NOTE_WEAK_MISSING] = "no value where a weak measure is not of exactly these seeds: keep "
                             "all seeds in --where, and run again to fill it in",
    [SS_NOTE_NOT_TUNED] = "no value where --by has none at a setting that may be the best: give "
                          "another --by, or leave that setting out with --where",
    [SS_NOTE_FEW_HITS] = "no interval or fit where a mean rests on a few rare values",
    [SS_NOTE_FEW_SEEDS] = "too few seeds for an interval",
    [SS_NOTE_BEYOND] = "too few seeds to reach this quantile, so it is likely more extreme",
    [SS_NOTE_NO_SPREAD] =
        "no interval where all seeds agree, since further seeds could still differ",
    [SS_NOTE_SAMPLED] = "a sampled stability is a lower estimate of the supremum",
    [SS_NOTE_UNFINISHED] = "some units are pending or failed: run again to continue",
    [SS_NOTE_UNDEFINED] = "the score is undefined for some seeds, which are left out: a score on "
                          "unseen rows needs a smaller n",
    [SS_NOTE_LOCAL] = "a sup or inf is local, not certified",
    [SS_NOTE_FINITE] = "the sample covers much of a finite population, so gaps and rates may not "
                       "be those of new data",
    [SS_NOTE_WILD_BLOCKS] = "seeds are left out whose population of fresh draws holds a wild one",
    [SS_NOTE_PROJECTED] = "iterates are held by the projection, so the radius shapes the result",
    [SS_NOTE_OPTIMIZATION] = "the optimization error is larger than the statistical error",
    [SS_NOTE_ZERO_REPLAYS] =
        "most replays are exactly 0: the replaced row did not change the output",
    [SS_NOTE_ROUGH] = "under 10 seeds, so intervals and tests are rough",
    [SS_NOTE_TUNED_AT_END] = "a tuned value is at the end of its list, so one beyond may be better",
    [SS_NOTE_UNRANKED] = "some settings are pending or failed, so tuning may yet choose another",
    [SS_NOTE_TWO_POINTS] = "the slope is of only two points, which any line fits",
    [SS_NOTE_POOR_FIT] = "the given range fails the lack-of-fit test",
    [SS_NOTE_OFF_LINE] = "the points are not on a line, and one seed cannot tell a bend from noise",
    [SS_NOTE_FLOOR] = "points that cannot be told from 0, or have the other sign, are not fitted",
    [SS_NOTE_NO_LOGARITHM] = "points that have no logarithm, such as one at 0, are not fitted",
    [SS_NOTE_NEARLY] = "not exactly a power law, but within about 1% of one",
    [SS_NOTE_WIDE] = "the interval is too wide to tell 1/n from 1/sqrt(n)",
    [SS_NOTE_DEPENDENT] = "theory needs independent draws, which replace: false does not give",
};

void ss_note_if(ss_notes *notes, bool applies, ss_note note)
{
    notes->bits |= (uint64_t)applies << note;
}

void ss_notes_add(ss_notes *sum, ss_notes part)
{
    sum->bits |= part.bits;
    sum->more_seeds = fmax(sum->more_seeds, part.more_seeds);
}

void ss_notes_remove(ss_notes *notes, ss_note note)
{
    notes->bits &= ~(UINT64_C(1) << note);
}

bool ss_notes_bar_a_value(ss_notes notes)
{
    return notes.bits & ((UINT64_C(1) << SS_NOTE_FEW_HITS) - 1);
}

ss_notes ss_notes_on_a_fit(ss_notes notes)
{
    return (ss_notes){.bits = notes.bits >> SS_NOTE_TWO_POINTS << SS_NOTE_TWO_POINTS};
}

const char *ss_notes_text(ss_notes notes, ss_arena *arena)
{
    const char *text = "";
    for (ss_note note = 0; note < SS_NOTES; note++)
        if (ss_notes_have(notes, note))
            text = ss_joined(text, "; ", ss_note_texts[note], arena);
    if (notes.more_seeds > 0)
        text = ss_arena_printf(arena, "%s; it needs about %.0f more seeds", text, notes.more_seeds);
    return text;
}
