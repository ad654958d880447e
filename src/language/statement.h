/* The lines of a typed problem or update. */
#ifndef SS_LANGUAGE_STATEMENT_H
#define SS_LANGUAGE_STATEMENT_H

#include "base/syntax.h"

typedef enum {
    SS_ASSIGN,
    /* Of a problem */
    SS_MIN,
    SS_MAX,
    SS_AUXILIARY,
    SS_DRAW,
    SS_FIXED,
    SS_MEASURE,
    SS_SCORE,
    SS_ASSUME,
    /* Of an update */
    SS_STATE,
    SS_AVERAGE,
    SS_NEXT_BATCH,
    SS_IF,
    SS_REPEAT
} ss_statement_kind;

/* A line that declares several things is a statement for each. */
typedef struct ss_statement {
    ss_statement_kind kind;
    const ss_syntax *target; /* NAME, NAME(A, B), NAME[SIZES] or NAME.x; NULL if it has none */
    const ss_syntax *value;  /* or the start of a variable, which may be NULL */
    const ss_syntax *set;    /* of a variable, or NULL */
    const struct ss_statement *body, *next;
    ss_span span;
    const char *tokens; /* of its line, with one blank after each; "" after the line's first */
} ss_statement;

static inline bool ss_is_measure(const ss_statement *statement)
{
    return statement->kind == SS_MEASURE || statement->kind == SS_SCORE;
}

/* The first of them, or NULL if there are none. */
const ss_statement *ss_parse_statements(ss_text *text, bool is_update);

/* The name in a target. */
const ss_syntax *ss_target_name(const ss_statement *statement);

/* What a result file knows the text by: its tokens, but for those of measures. */
uint64_t ss_statements_hash(const ss_statement *first);

#endif
