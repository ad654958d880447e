#include "base/token.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void ss_mistake(ss_text *text, ss_span place, const char *format, ...)
{
    if (text->mistake)
        return;
    va_list arguments;
    va_start(arguments, format);
    text->mistake = ss_arena_vprintf(text->arena, format, arguments);
    va_end(arguments);
    text->place = place;
}

static char *printable(const char *bytes, int length, ss_arena *arena)
{
    char *copy = ss_arena_printf(arena, "%.*s", length, bytes);
    for (char *c = copy; *c; c++)
        *c = iscntrl((unsigned char)*c) ? ' ' : *c;
    return copy;
}

const char *ss_quote(const ss_text *text, ss_span span)
{
    enum { LONGEST = 60 };
    const int length = span.end - span.start;
    const char *shown =
        printable(text->bytes + span.start, length > LONGEST ? LONGEST : length, text->arena);
    return length > LONGEST ? ss_arena_printf(text->arena, "%s...", shown) : shown;
}

int ss_line_of(const ss_text *text, ss_span span)
{
    int line = 1;
    for (int i = 0; i < span.start; i++)
        line += text->bytes[i] == '\n';
    return line;
}

const char *ss_show_mistake(const ss_text *text)
{
    enum { MOST_BEFORE = 100, MOST_AFTER = 100 };
    const char *at = text->bytes + text->place.start;
    int before = 0;
    while (before < text->place.start && before < MOST_BEFORE && at[-before - 1] != '\n')
        before++;
    const int rest = (int)strcspn(at, "\r\n"), after = rest < MOST_AFTER ? rest : MOST_AFTER;
    char carets[MOST_AFTER + 1] = "^";
    for (int i = 1; i < after && i < text->place.end - text->place.start; i++)
        carets[i] = '^';
    return ss_arena_printf(text->arena, "%s\n    %s\n    %*s%s", text->mistake,
                           printable(at - before, before + after, text->arena), before, "", carets);
}

const char *ss_mistake_under(const ss_text *text, const char *key)
{
    return ss_arena_printf(text->arena, "line %d of %s: %s", ss_line_of(text, text->place), key,
                           ss_show_mistake(text));
}

static bool is_digit(char c)
{
    return isdigit((unsigned char)c);
}

/* Only the characters of a decimal number reach strtod, which would also read 0x10 and inf. */
static void read_number(ss_text *text, ss_lexeme *token)
{
    const char *start = text->bytes + token->span.start, *c = start;
    char *digits = SS_NEW(text->arena, char, strspn(start, "0123456789.eE_+-") + 1), *end = digits;
    for (; *c && strncmp(c, "..", 2) != 0; c++) {
        if (strchr("0123456789.eE", *c) || (strchr("+-", *c) && strchr("eE", c[-1])))
            *end++ = *c;
        else if (*c != '_' || !is_digit(c[1]))
            break;
    }
    token->kind = SS_LEXEME_NUMBER;
    token->number = strtod(digits, &end);
    token->span.end += (int)(c - start);
    if (*end)
        ss_mistake(text, token->span, "'%s' is not a well-formed number",
                   ss_quote(text, token->span));
}

static void read_sign(ss_text *text, ss_lexeme *token)
{
    static const char *const pairs[] = {"**", "..", "<=", ">=", "==", "!="};
    const char *at = text->bytes + token->span.start;
    token->kind = *at == '\n' ? SS_LEXEME_LINE_END : SS_LEXEME_SIGN;
    token->span.end++;
    for (int i = 0; i < SS_COUNT(pairs); i++)
        token->span.end += strncmp(at, pairs[i], 2) == 0;
    if (*at != '\n' && !ispunct((unsigned char)*at))
        ss_mistake(text, token->span,
                   "this is not a plain ASCII character; type - and ' as on a keyboard, and spell "
                   "out a Greek letter");
}

static ss_lexeme read_token(ss_text *text, int start)
{
    const char *at = text->bytes + start;
    ss_lexeme token = {.span = {start, start}};
    if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
        read_number(text, &token);
    } else if (isalpha((unsigned char)*at)) {
        token.kind = SS_LEXEME_NAME;
        for (; isalnum((unsigned char)*at) || *at == '_'; at++)
            token.span.end++;
    } else if (*at) {
        read_sign(text, &token);
    }
    token.spelling =
        ss_arena_printf(text->arena, "%.*s", token.span.end - start, text->bytes + start);
    return token;
}

static int skip_blanks(const char *bytes, int at, bool in_brackets)
{
    for (;;) {
        at += (int)strspn(bytes + at, in_brackets ? " \t\r\n" : " \t\r");
        if (bytes[at] != '#')
            return at;
        at += (int)strcspn(bytes + at, "\n");
    }
}

static bool is_binary_operator(const ss_lexeme *token)
{
    return *token->spelling && strchr("+-*/^", *token->spelling);
}

/* An operator at either end of a line was meant to join it to another. */
static void check_line_break(ss_text *text, const ss_lexeme *before, const ss_lexeme *after)
{
    const ss_lexeme *beside = before->kind == SS_LEXEME_LINE_END  ? after
                              : after->kind == SS_LEXEME_LINE_END ? before
                                                                  : NULL;
    if (beside && is_binary_operator(beside))
        ss_mistake(text, beside->span,
                   "a line goes on only while a bracket is open; put ( ) around the expression");
}

const ss_lexeme *ss_lexemes_of(ss_text *text)
{
    ss_lexeme *tokens = NULL;
    for (int count = 0, at = 0, open = 0;; count++) {
        tokens = ss_arena_grow(text->arena, tokens, count, sizeof *tokens);
        ss_lexeme *token = &tokens[count];
        *token = read_token(text, skip_blanks(text->bytes, at, open > 0));
        if (count > 0)
            check_line_break(text, token - 1, token);
        if (text->mistake || token->kind == SS_LEXEME_END) {
            *token = (ss_lexeme){SS_LEXEME_END, "", .span = {at, at}};
            return tokens;
        }
        open += (strchr("([", *token->spelling) != NULL) - (strchr(")]", *token->spelling) != NULL);
        at = token->span.end;
    }
}
