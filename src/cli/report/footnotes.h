/* Notes as people see them: a letter in the row, and its meaning below the rows. */
#ifndef SS_CLI_REPORT_FOOTNOTES_H
#define SS_CLI_REPORT_FOOTNOTES_H

#include "cli/report/report.h"
#include "study/notes.h"

/* {0} has none. Letters go to notes in the order in which they first appear. */
typedef struct {
    ss_notes all;
    ss_note lettered[SS_NOTES];
    int count;
} ss_footnotes;

/* Such as "ac", or "ac+39" with the seeds to add; "" if there are no notes. */
const char *ss_footnote_letters(ss_footnotes *footnotes, ss_notes notes, ss_arena *arena);

/* "holds (ac)", or either part alone; NULL if there is neither. */
const char *ss_with_footnotes(const char *text, ss_footnotes *footnotes, ss_notes notes,
                              ss_arena *arena);

/* The column `notes`: letters for people, and text for programs. */
void ss_report_notes(ss_report *report, ss_footnotes *footnotes, ss_notes notes);

void ss_put_footnotes(const ss_footnotes *footnotes, ss_format format);

#endif
