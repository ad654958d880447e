/* The one parser of expressions, for the formulas of keys and for typed problems and updates. It
 * gives names no meaning. */
#ifndef SS_BASE_SYNTAX_H
#define SS_BASE_SYNTAX_H

#include "base/token.h"

typedef enum { SS_SYNTAX_NUMBER, SS_SYNTAX_NAME, SS_SYNTAX_CALL } ss_syntax_kind;

/* An operator is a call too. It is named by its sign, or by one of [] [..] || .x .y */
typedef struct ss_syntax {
    ss_syntax_kind kind;
    const char *name;
    double number;
    int count;
    const struct ss_syntax **operand;
    ss_span span;
} ss_syntax;

typedef struct {
    ss_text *text;
    const ss_lexeme *next;
    int depth;
} ss_parser;

/* Moves past the next token if it is spelt so. */
bool ss_take(ss_parser *parser, const char *spelling);

/* Notes that `what` should have come next. */
void ss_expected(ss_parser *parser, const char *what);

/* Neither returns NULL, even after a mistake. An operand is a name with any brackets after it. */
const ss_syntax *ss_parse_expression(ss_parser *parser);
const ss_syntax *ss_parse_operand(ss_parser *parser);

/* A text that is one expression, with no comment. */
const ss_syntax *ss_parse_whole(ss_text *text);

bool ss_is_call(const ss_syntax *syntax, const char *name);

#endif
