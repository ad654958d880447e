/* One cell of a table or one word of a LIBSVM line, and what it holds. */
#ifndef SS_DATA_TOKEN_H
#define SS_DATA_TOKEN_H

#include "base/arena.h"

typedef enum { SS_TOKEN_MISSING, SS_TOKEN_NUMBER, SS_TOKEN_TEXT } ss_token_kind;

/* The text is a part of a longer string. A number or a missing cell may have none. */
typedef struct {
    const char *text;
    int length;
    ss_token_kind kind;
    double number; /* finite for a number, otherwise NaN */
} ss_token;

static inline bool ss_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* A number may also be TRUE or FALSE, or have its digits grouped in threes. */
ss_token ss_token_read(const char *text, int length, char mark);

/* Whether it is digits and nothing else. */
bool ss_token_is_whole(ss_token token);

/* In any letter case. */
bool ss_token_is(ss_token token, const char *word);
bool ss_token_among(ss_token token, const char *const *words);

/* In the same bytes. */
bool ss_token_spelt_alike(ss_token a, ss_token b);

/* Without its outer blanks. */
ss_token ss_token_trimmed(ss_token token);

/* The word in lower case, without its outer blanks and a last full stop. */
ss_token ss_token_loosened(ss_token word, ss_arena *arena);

/* Orders numbers by value, before text in any letter case. */
int ss_token_compare(ss_token a, ss_token b);

/* The token as one line of UTF-8, with ? for each byte that cannot be printed. */
const char *ss_token_spell(ss_token token, ss_arena *arena);

/* The same in quotes and cut short, for a message. */
const char *ss_token_show(ss_token token, ss_arena *arena);

/* Takes off `text` what comes before the first `word`, such as " or ", or else all of it. False
 * once nothing is left. */
bool ss_next_item(ss_token *text, const char *word, ss_token *item);

/* Takes the next name off a list that has one on each line. False at its end, and for NULL. */
bool ss_next_name(const char **list, ss_token *name);

#endif
