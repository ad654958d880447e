#include "language/statement.h"

#include <string.h>
#include <xxhash.h>

enum { MOST_BYTES = 20000, MOST_BLOCKS = 8 };

static const char *const keywords[] = {
    [SS_MIN] = "min",         [SS_MAX] = "max",         [SS_AUXILIARY] = "auxiliary",
    [SS_DRAW] = "draw",       [SS_FIXED] = "fixed",     [SS_MEASURE] = "measure",
    [SS_SCORE] = "score",     [SS_ASSUME] = "assume",   [SS_STATE] = "state",
    [SS_AVERAGE] = "average", [SS_NEXT_BATCH] = "draw", [SS_IF] = "if",
    [SS_REPEAT] = "repeat"};

typedef struct {
    ss_parser parser;
    bool is_update;
    int blocks;
    const ss_statement **end; /* of the list in hand */
} statement_reader;

static ss_statement *append(statement_reader *r, ss_statement_kind kind, ss_span span)
{
    ss_statement *statement = SS_NEW(r->parser.text->arena, ss_statement, 1);
    *statement = (ss_statement){kind, .span = span, .tokens = ""};
    *r->end = statement;
    r->end = &statement->next;
    return statement;
}

/* A keyword that is given a value, or arguments and a value, is a name. */
static bool is_being_defined(const ss_lexeme *word)
{
    const ss_lexeme *after = word + 1;
    if (strcmp(after->spelling, "(") == 0) {
        do
            after++;
        while (after->kind == SS_LEXEME_NAME || strcmp(after->spelling, ",") == 0);
        after += strcmp(after->spelling, ")") == 0;
    }
    return strcmp(after->spelling, "=") == 0 || strcmp(after->spelling, ".") == 0;
}

static ss_statement_kind read_keyword(statement_reader *r)
{
    const ss_lexeme *word = r->parser.next;
    if (word->kind != SS_LEXEME_NAME || is_being_defined(word))
        return SS_ASSIGN;
    for (ss_statement_kind kind = SS_MIN; kind <= SS_REPEAT; kind++)
        if ((kind >= SS_STATE) == r->is_update && ss_take(&r->parser, keywords[kind]))
            return kind;
    if (word[1].kind == SS_LEXEME_NAME)
        ss_mistake(r->parser.text, word->span, "a line is NAME = EXPRESSION, or starts with %s",
                   r->is_update ? "state, average, draw, if or repeat"
                                : "min, max, auxiliary, draw, fixed, measure, score or assume");
    return SS_ASSIGN;
}

const ss_syntax *ss_target_name(const ss_statement *statement)
{
    const ss_syntax *target = statement->target;
    return ss_is_call(target, "[]") || *target->name == '.' ? target->operand[0] : target;
}

static bool is_function_head(const ss_syntax *target)
{
    for (int k = 0; k < target->count; k++)
        if (target->operand[k]->kind != SS_SYNTAX_NAME)
            return false;
    return target->kind == SS_SYNTAX_CALL && !strchr("[.|", *target->name);
}

static void read_target(statement_reader *r, ss_statement *s)
{
    if (r->parser.next->kind != SS_LEXEME_NAME)
        ss_expected(&r->parser, "a name");
    const ss_syntax *target = s->target = ss_parse_operand(&r->parser);
    if (r->parser.text->mistake)
        return;
    const bool is_variable = s->kind == SS_MIN || s->kind == SS_MAX;
    const bool has_more = is_variable
                              ? ss_is_call(target, "[]") && target->count <= 3
                              : s->kind == SS_ASSIGN && r->is_update && *target->name == '.';
    if ((has_more ? target->operand[0] : target)->kind != SS_SYNTAX_NAME &&
        !(s->kind == SS_ASSIGN && is_function_head(target)))
        ss_mistake(r->parser.text, target->span,
                   is_variable ? "a variable is NAME, NAME[SIZE] or NAME[ROWS, COLUMNS]"
                               : "only a whole name can be given a value here");
}

static void read_declaration(statement_reader *r, ss_statement *s)
{
    ss_parser *p = &r->parser;
    read_target(r, s);
    if (s->kind != SS_MIN && s->kind != SS_MAX && s->kind != SS_AUXILIARY) {
        if (!ss_take(p, "="))
            ss_expected(p, "'='");
        s->value = ss_parse_expression(p);
        return;
    }
    for (int clause = 0; clause < 2; clause++) {
        if (!s->set && ss_take(p, "in"))
            s->set = ss_parse_operand(p);
        if (!s->value && ss_take(p, "from"))
            s->value = ss_parse_expression(p);
    }
}

static void read_line(statement_reader *r);

static void read_block(statement_reader *r, ss_statement *s)
{
    s->value = ss_parse_expression(&r->parser);
    if (!ss_take(&r->parser, ":"))
        ss_expected(&r->parser, "':'");
    if (++r->blocks > MOST_BLOCKS)
        ss_mistake(r->parser.text, s->span, "this is nested more than %d deep", MOST_BLOCKS);
    if (r->parser.next->kind == SS_LEXEME_LINE_END)
        ss_mistake(r->parser.text, s->span,
                   "its statements must follow the colon on the same line, with ; between them");
    r->end = &s->body;
    read_line(r);
    r->end = &s->next;
    r->blocks--;
}

static void read_statement(statement_reader *r)
{
    ss_parser *p = &r->parser;
    const ss_span span = p->next->span;
    const ss_statement_kind kind = read_keyword(r);
    const bool takes_list = kind == SS_MIN || kind == SS_MAX || kind == SS_STATE ||
                            kind == SS_ASSUME || kind == SS_FIXED || kind == SS_DRAW;
    do {
        ss_statement *s = append(r, kind, span);
        if (kind == SS_IF || kind == SS_REPEAT)
            read_block(r, s);
        else if (kind == SS_AVERAGE)
            s->value = ss_parse_expression(p);
        else if (kind != SS_NEXT_BATCH)
            read_declaration(r, s);
    } while (takes_list && ss_take(p, ","));
}

static bool is_at_line_end(const ss_parser *p)
{
    return p->text->mistake || p->next->kind == SS_LEXEME_LINE_END ||
           p->next->kind == SS_LEXEME_END;
}

static void read_line(statement_reader *r)
{
    ss_parser *p = &r->parser;
    if (p->text->mistake)
        return;
    do
        read_statement(r);
    while (r->is_update && ss_take(p, ";") && !is_at_line_end(p));
    if (!is_at_line_end(p))
        ss_expected(p, "an operator, such as *, or the end of the line");
}

static const char *spelt(const ss_lexeme *first, const ss_lexeme *end, ss_arena *arena)
{
    char *tokens = SS_NEW(arena, char, 2 * (end->span.end - first->span.start) + 1), *at = tokens;
    for (; first < end; first++)
        at = stpcpy(stpcpy(at, first->spelling), " ");
    return tokens;
}

const ss_statement *ss_parse_statements(ss_text *text, bool is_update)
{
    const ss_statement *first = NULL;
    if (strlen(text->bytes) > MOST_BYTES) {
        ss_mistake(text, (ss_span){0}, "the text is past the limit of %d characters", MOST_BYTES);
        return NULL;
    }
    statement_reader r = {{text, ss_lexemes_of(text), 0}, is_update, .end = &first};
    while (!text->mistake && r.parser.next->kind != SS_LEXEME_END) {
        if (ss_take(&r.parser, "\n"))
            continue;
        const ss_lexeme *start = r.parser.next;
        const ss_statement **line = r.end;
        read_line(&r);
        ((ss_statement *)*line)->tokens = spelt(start, r.parser.next, text->arena);
    }
    return text->mistake ? NULL : first;
}

uint64_t ss_statements_hash(const ss_statement *first)
{
    uint64_t hash = 0;
    for (const ss_statement *s = first; s; s = s->next)
        if (*s->tokens && !ss_is_measure(s))
            hash = XXH3_64bits_withSeed(s->tokens, strlen(s->tokens), hash);
    return hash;
}
