#include "cli/report/footnotes.h"

#include "cli/report/escape.h"

static const char alphabet[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

const char *ss_footnote_letters(ss_footnotes *footnotes, ss_notes notes, ss_arena *arena)
{
    for (ss_note note = 0; note < SS_NOTES; note++)
        if (ss_notes_have(notes, note) && !ss_notes_have(footnotes->all, note))
            footnotes->lettered[footnotes->count++] = note;
    ss_notes_add(&footnotes->all, notes);
    char *letters = SS_NEW(arena, char, SS_NOTES + 1);
    for (int i = 0, count = 0; i < footnotes->count; i++)
        if (ss_notes_have(notes, footnotes->lettered[i]))
            letters[count++] = alphabet[i];
    if (notes.more_seeds > 0)
        return ss_arena_printf(arena, "%s+%.0f", letters, notes.more_seeds);
    return letters;
}

const char *ss_with_footnotes(const char *text, ss_footnotes *footnotes, ss_notes notes,
                              ss_arena *arena)
{
    if (!notes.bits)
        return text;
    return ss_arena_printf(arena, "%s%s(%s)", text ? text : "", text ? " " : "",
                           ss_footnote_letters(footnotes, notes, arena));
}

void ss_report_notes(ss_report *report, ss_footnotes *footnotes, ss_notes notes)
{
    SS_SCRATCH(scratch);
    ss_report_text(report, "notes",
                   ss_format_is_for_people(ss_report_format(report))
                       ? ss_with_footnotes(NULL, footnotes, notes, &scratch)
                       : ss_notes_text(notes, &scratch));
    ss_report_hide_if_empty(report);
}

/* A letter is typeset in a LaTeX table, so its meaning must be too. */
static void put_footnote(const char *mark, const char *text, ss_format format)
{
    SS_SCRATCH(scratch);
    if (format == SS_FORMAT_LATEX)
        printf("\\par{\\footnotesize (%s) %s\\par}\n", mark, ss_latex_of(text, &scratch));
    else
        printf("(%s) %s\n", mark, text);
}

void ss_put_footnotes(const ss_footnotes *footnotes, ss_format format)
{
    for (int i = 0; i < footnotes->count; i++)
        put_footnote((char[]){alphabet[i], 0}, ss_note_texts[footnotes->lettered[i]], format);
    if (footnotes->all.more_seeds > 0)
        put_footnote("+N", "it needs about N more seeds", format);
}
