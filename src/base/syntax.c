/* Precedence climbing, over a table of the operators. */
#include "base/syntax.h"

#include <string.h>

/* It bounds the stack. */
enum { MAX_NESTING = 200 };

typedef enum { OR = 1, AND, NOT, COMPARISON, SUM, PRODUCT, NEGATION, POWER, INNER, MATRIX } level;

static const struct {
    const char *spelling, *name;
    level own, of_right; /* the loosest operator that the right operand may hold */
} operators[] = {
    {"or", "or", OR, AND},         {"and", "and", AND, NOT},      {"<", "<", COMPARISON, SUM},
    {"<=", "<=", COMPARISON, SUM}, {">", ">", COMPARISON, SUM},   {">=", ">=", COMPARISON, SUM},
    {"==", "==", COMPARISON, SUM}, {"!=", "!=", COMPARISON, SUM}, {"+", "+", SUM, PRODUCT},
    {"-", "-", SUM, PRODUCT},      {"*", "*", PRODUCT, NEGATION}, {"/", "/", PRODUCT, NEGATION},
    {"^", "^", POWER, NEGATION},   {"**", "^", POWER, NEGATION},  {"'", "'", INNER, INNER},
    {"@", "@", MATRIX, MATRIX},
};

static bool is_next(const ss_parser *p, const char *spelling)
{
    return !p->text->mistake && strcmp(p->next->spelling, spelling) == 0;
}

bool ss_take(ss_parser *p, const char *spelling)
{
    const bool found = is_next(p, spelling);
    p->next += found;
    return found;
}

void ss_expected(ss_parser *p, const char *what)
{
    const ss_lexeme *token = p->next;
    if (token->kind == SS_LEXEME_END || token->kind == SS_LEXEME_LINE_END)
        ss_mistake(p->text, token->span, "expected %s at the end", what);
    else if (is_next(p, ","))
        ss_mistake(p->text, token->span,
                   "stray comma; write a number as 0.5 or 1000, and a key's list as [1, 2]");
    else
        ss_mistake(p->text, token->span, "expected %s before '%s'", what,
                   ss_quote(p->text, token->span));
}

bool ss_is_call(const ss_syntax *syntax, const char *name)
{
    return syntax->kind == SS_SYNTAX_CALL && strcmp(syntax->name, name) == 0;
}

static ss_syntax *new_syntax(ss_parser *p, ss_syntax_kind kind, const char *name, ss_span span)
{
    return ss_arena_copy(p->text->arena, &(ss_syntax){kind, name, .span = span}, 1,
                         sizeof(ss_syntax));
}

static ss_syntax *add_operand(ss_parser *p, ss_syntax *call, const ss_syntax *operand)
{
    SS_APPEND(p->text->arena, call->operand, call->count, operand);
    call->span.end = operand->span.end;
    return call;
}

static ss_syntax *call_on(ss_parser *p, const char *name, const ss_syntax *first)
{
    return add_operand(p, new_syntax(p, SS_SYNTAX_CALL, name, first->span), first);
}

/* An open bracket swallows the lines after it, so the mistake is shown where it opens. */
static ss_syntax *closed(ss_parser *p, ss_syntax *inside, const ss_lexeme *opening)
{
    const char *closing = *opening->spelling == '(' ? ")" : *opening->spelling == '[' ? "]" : "|";
    const int end = p->next->span.end;
    if (ss_take(p, closing))
        inside->span.end = end;
    else if (p->next->kind == SS_LEXEME_END || p->next->kind == SS_LEXEME_LINE_END ||
             ss_line_of(p->text, p->next->span) > ss_line_of(p->text, p->next[-1].span))
        ss_mistake(p->text, opening->span, "this '%s' lacks its '%s'", opening->spelling, closing);
    else
        ss_expected(p, ss_arena_printf(p->text->arena, "an operator or '%s'", closing));
    return inside;
}

static ss_syntax *with_list(ss_parser *p, ss_syntax *call)
{
    do
        add_operand(p, call, ss_parse_expression(p));
    while (ss_take(p, ","));
    return call;
}

static ss_syntax *name_or_call(ss_parser *p)
{
    const ss_lexeme *name = p->next++, *opening = p->next;
    if (!ss_take(p, "("))
        return new_syntax(p, SS_SYNTAX_NAME, name->spelling, name->span);
    ss_syntax *call = new_syntax(p, SS_SYNTAX_CALL, name->spelling, name->span);
    if (!is_next(p, ")"))
        with_list(p, call);
    /* YAML cuts an unquoted formula at its first comma. */
    if (call->count == 1 && p->next->kind == SS_LEXEME_END &&
        (ss_is_call(call, "min") || ss_is_call(call, "max")))
        ss_expected(p,
                    "')' or a second argument (inside [ ] or { }, quote a formula with a comma)");
    return closed(p, call, opening);
}

static ss_syntax *atom(ss_parser *p)
{
    const ss_lexeme *first = p->next;
    if (ss_take(p, "(") || ss_take(p, "|")) {
        ss_syntax *inside = (ss_syntax *)ss_parse_expression(p);
        inside = closed(p, *first->spelling == '|' ? call_on(p, "||", inside) : inside, first);
        inside->span.start = first->span.start;
        return inside;
    }
    if (first->kind == SS_LEXEME_NAME && !p->text->mistake)
        return name_or_call(p);
    ss_syntax *number = new_syntax(p, SS_SYNTAX_NUMBER, first->spelling, first->span);
    number->number = first->number;
    if (first->kind == SS_LEXEME_NUMBER)
        p->next++;
    else
        ss_expected(p, "a number or a name");
    return number;
}

static ss_syntax *indexed(ss_parser *p, const ss_syntax *array, const ss_lexeme *opening)
{
    ss_syntax *call = with_list(p, call_on(p, "[]", array));
    if (call->count == 2 && ss_take(p, ".."))
        add_operand(p, call, ss_parse_expression(p))->name = "[..]";
    return closed(p, call, opening);
}

static ss_syntax *side(ss_parser *p, const ss_syntax *point)
{
    ss_syntax *call = call_on(p, is_next(p, "y") ? ".y" : ".x", point);
    call->span.end = p->next->span.end;
    if (!ss_take(p, "x") && !ss_take(p, "y"))
        ss_expected(p, "x or y after the dot; operators act by element without one,");
    return call;
}

const ss_syntax *ss_parse_operand(ss_parser *p)
{
    const ss_syntax *result = atom(p);
    for (;;) {
        const ss_lexeme *opening = p->next;
        if (ss_take(p, "["))
            result = indexed(p, result, opening);
        else if (ss_take(p, "."))
            result = side(p, result);
        else
            return result;
    }
}

static const ss_syntax *expression(ss_parser *p, level loosest);

/* As on paper, -2^2 is -4. */
static const ss_syntax *prefixed(ss_parser *p, level loosest)
{
    const ss_lexeme *sign = p->next;
    const bool is_not = loosest <= NOT && ss_take(p, "not");
    if (!is_not && !ss_take(p, "-") && !ss_take(p, "+"))
        return ss_parse_operand(p);
    const ss_syntax *operand = expression(p, is_not               ? NOT
                                             : loosest > NEGATION ? loosest
                                                                  : NEGATION);
    return *sign->spelling == '+'
               ? operand
               : add_operand(p, new_syntax(p, SS_SYNTAX_CALL, sign->spelling, sign->span), operand);
}

static int next_operator(const ss_parser *p)
{
    for (int i = 0; i < SS_COUNT(operators); i++)
        if (is_next(p, operators[i].spelling))
            return i;
    return -1;
}

static const ss_syntax *expression(ss_parser *p, level loosest)
{
    if (++p->depth > MAX_NESTING)
        ss_mistake(p->text, p->next->span, "this is nested more than %d deep", MAX_NESTING);
    const ss_syntax *left = prefixed(p, loosest);
    level before = 0;
    for (int i; (i = next_operator(p)) >= 0 && operators[i].own >= loosest;) {
        if (operators[i].own == COMPARISON && before == COMPARISON)
            ss_mistake(p->text, p->next->span, "comparisons do not chain; join them with `and`");
        before = operators[i].own;
        p->next++;
        if (before == INNER)
            ss_take(p, "@"); /* A'@v is A'v. */
        ss_syntax *call = call_on(p, operators[i].name, left);
        left = add_operand(p, call, expression(p, operators[i].of_right));
    }
    p->depth--;
    return left;
}

const ss_syntax *ss_parse_expression(ss_parser *p)
{
    return expression(p, OR);
}

const ss_syntax *ss_parse_whole(ss_text *text)
{
    ss_parser p = {text, ss_lexemes_of(text), 0};
    const ss_syntax *whole = ss_parse_expression(&p);
    if (p.next->kind != SS_LEXEME_END || strchr(text->bytes, '#'))
        ss_expected(&p, "one of + - * / ^");
    return whole;
}
