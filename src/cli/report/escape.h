/* Keeps a user's text from being taken for anything else where it is written. */
#ifndef SS_CLI_REPORT_ESCAPE_H
#define SS_CLI_REPORT_ESCAPE_H

#include "base/arena.h"

#include <stdio.h>

/* For a terminal: shows control characters as \xNN. */
const char *ss_printable(const char *text, ss_arena *arena);

/* Puts an apostrophe before what a spreadsheet would run as a formula. */
void ss_put_csv(const char *text, FILE *out);

/* With its quotes. */
void ss_put_json(const char *text, FILE *out);

/* The text as one word that a shell takes literally. */
const char *ss_shell_word(const char *text, ss_arena *arena);

/* For text mode, with no package loaded. */
const char *ss_latex_of(const char *text, ss_arena *arena);

#endif
