/* What the readers of the two formats share. */
#ifndef SS_DATA_READER_H
#define SS_DATA_READER_H

#include "data/sparse.h"
#include "data/token.h"

/* Rows times features. A data set is held dense, so this is 8 GB. */
enum { SS_MAX_DATA_VALUES = 1000000000 };

/* Items for a message, of which only the first few are spelled out. An empty list is {0}. */
typedef struct {
    const char *first;
    int count;
} ss_list;

void ss_list_add(ss_list *list, const char *item, ss_arena *arena);
const char *ss_list_text(const ss_list *list, ss_arena *arena);

typedef struct {
    const ss_data_request *request;
    const char *text; /* all of the file, ending in its only NUL */
    size_t bytes;
    ss_arena *arena; /* freed once the data set is made */

    ss_sparse rows;
    const char *format, *label; /* for the description */
    ss_list left_out;
} ss_reader;

bool ss_is_libsvm(const char *text);
bool ss_read_libsvm(ss_reader *reader, ss_error *error);
bool ss_read_table(ss_reader *reader, ss_error *error);

/* Refuses the file, with its name and, unless it is 0, the line before the message. */
#define ss_refuse_line(reader, line, error, ...)                                                   \
    (ss_error_set(error, SS_BAD_INPUT, __VA_ARGS__), ss_reader_locate(reader, line, error), false)
void ss_reader_locate(const ss_reader *reader, long line, ss_error *error);

/* Refuses a size past a limit. */
bool ss_reader_fits(const ss_reader *reader, long rows, long dim, ss_error *error);

/* Refuses a missing value unless the request says what to do about it. */
bool ss_reader_allows_missing(const ss_reader *reader, long line, const char *where,
                              ss_error *error);

/* Notes for the description that something in the file is not used. */
void ss_reader_leave_out(ss_reader *reader, const char *what, const char *why);

size_t ss_reader_count(const ss_reader *reader, char byte);

/* No fewer than the file has. */
size_t ss_reader_lines(const ss_reader *reader);

static inline bool ss_ends_line(char c)
{
    return c == '\n' || c == '\r' || c == '\0';
}

static inline bool ss_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* The start of the next line, or the end of the text. Lines end in LF, CRLF or CR. */
static inline const char *ss_next_line(const char *at)
{
    while (!ss_ends_line(*at))
        at++;
    at += *at == '\r';
    return at + (*at == '\n');
}

#endif
