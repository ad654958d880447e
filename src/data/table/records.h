/* Splits the text of a table into records of cells. A copy of the struct is a bookmark. */
#ifndef SS_DATA_TABLE_RECORDS_H
#define SS_DATA_TABLE_RECORDS_H

#include "data/token.h"

typedef struct {
    const char *at;    /* the text still to be read */
    long lines, read;  /* lines and records before it */
    long comments;     /* among those lines */
    char delimiter;    /* a space stands for any run of blanks */
    char mark;         /* before decimals; 0 while a number may have either */
    int capacity;      /* cells past it are only counted */
    bool keeps_blanks; /* Words keep those at their end, and all those inside their quotes. */
    ss_arena *arena;   /* for cells that have an escaped quote */

    /* The table's columns, once they are known. */
    int width;
    bool starts_with_words, all_text; /* or nearly */

    /* A line that starts with # is a comment, unless there are none or it is like the rows. */
    bool has_no_comments;

    /* The latest record. Copies share the cells. */
    ss_token *cells; /* without their quotes and outer blanks */
    long line;
    int count, used;     /* cells, and those up to the last that is not empty */
    int numbers, texts;  /* cells of each kind */
    const char *comment; /* the last one before it, less the #; or NULL */
} ss_records;

/* Moves to the next record that is neither empty nor a comment. False at the end of the text. */
bool ss_records_next(ss_records *records);

/* Whether the latest record has a cell for each column, and nothing after them. */
static inline bool ss_records_fits(const ss_records *record)
{
    return record->count >= record->width && record->used <= record->width;
}

/* Whether the latest record, which starts with a word, is like the table's rows. */
bool ss_records_is_like_rows(const ss_records *record);

/* As ss_records_next, but false also once enough has been read since `start` to judge a table by.
 */
bool ss_records_sample(ss_records *records, const ss_records *start);

#endif
