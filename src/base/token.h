/* The tokens of a formula, or of a typed problem or update, and the mistakes found in such a text.
 */
#ifndef SS_BASE_TOKEN_H
#define SS_BASE_TOKEN_H

#include "base/arena.h"

/* The bytes of a text from `start` to `end` - 1. */
typedef struct {
    int start, end;
} ss_span;

/* A text on its way through the passes. They note the first mistake here and then wind down with
 * placeholder results, so none has to test every step. */
typedef struct {
    const char *bytes;
    ss_arena *arena;
    const char *mistake; /* NULL while there is none */
    ss_span place;       /* of the mistake */
} ss_text;

void ss_mistake(ss_text *text, ss_span place, const char *format, ...) SS_PRINTF(3);

/* What the span holds, on one line, and cut short if it is long. */
const char *ss_quote(const ss_text *text, ss_span span);

/* The line that the span starts on, from 1. */
int ss_line_of(const ss_text *text, ss_span span);

/* The mistake, then its line with carets under its place. */
const char *ss_show_mistake(const ss_text *text);

/* The same, after the number of that line in the text of this key. */
const char *ss_mistake_under(const ss_text *text, const char *key);

typedef enum {
    SS_LEXEME_END,
    SS_LEXEME_LINE_END,
    SS_LEXEME_NUMBER,
    SS_LEXEME_NAME,
    SS_LEXEME_SIGN
} ss_lexeme_kind;

typedef struct {
    ss_lexeme_kind kind;
    const char *spelling;
    double number;
    ss_span span;
} ss_lexeme;

/* They end with SS_LEXEME_END. A line does not end while a bracket is open. */
const ss_lexeme *ss_lexemes_of(ss_text *text);

#endif
