#include "data/reader.h"

enum { MOST_LISTED = 12 };

void ss_list_add(ss_list *list, const char *item, ss_arena *arena)
{
    if (list->count++ < MOST_LISTED)
        list->first = list->first ? ss_arena_printf(arena, "%s, %s", list->first, item) : item;
}

const char *ss_list_text(const ss_list *list, ss_arena *arena)
{
    int more = list->count - MOST_LISTED;
    return more > 0 ? ss_arena_printf(arena, "%s and %d more", list->first, more) : list->first;
}

void ss_reader_locate(const ss_reader *reader, long line, ss_error *error)
{
    if (line)
        ss_error_prefix(error, "%s:%ld: ", reader->request->path, line);
    else
        ss_error_prefix(error, "%s: ", reader->request->path);
}

bool ss_reader_fits(const ss_reader *reader, long rows, long dim, ss_error *error)
{
    if (rows > SS_MAX_ROWS)
        return ss_refuse_line(reader, 0, error, "more rows than the limit of %d", SS_MAX_ROWS);
    if (dim > SS_MAX_DIM)
        return ss_refuse_line(reader, 0, error, "%ld features are more than the limit of %d", dim,
                              SS_MAX_DIM);
    if (rows * dim > SS_MAX_DATA_VALUES)
        return ss_refuse_line(reader, 0, error,
                              "%ld rows of %ld features are more than the limit of %d values", rows,
                              dim, SS_MAX_DATA_VALUES);
    return true;
}

bool ss_reader_allows_missing(const ss_reader *reader, long line, const char *where,
                              ss_error *error)
{
    return reader->request->missing != SS_MISSING_REFUSE ||
           ss_refuse_line(reader, line, error,
                          "%s has no value; set `missing: drop` to leave out such rows, or "
                          "`missing: mean` to fill in features",
                          where);
}

void ss_reader_leave_out(ss_reader *reader, const char *what, const char *why)
{
    ss_list_add(&reader->left_out, ss_arena_printf(reader->arena, "%s (%s)", what, why),
                reader->arena);
}

size_t ss_reader_count(const ss_reader *reader, char byte)
{
    enum { BLOCK = 128 }; /* Compilers vectorize a loop of fixed length with a one-byte sum. */
    size_t count = 0, at = 0;
    for (; at + BLOCK <= reader->bytes; at += BLOCK) {
        unsigned char in_block = 0;
        for (int i = 0; i < BLOCK; i++)
            in_block += reader->text[at + i] == byte;
        count += in_block;
    }
    for (; at < reader->bytes; at++)
        count += reader->text[at] == byte;
    return count;
}

size_t ss_reader_lines(const ss_reader *reader)
{
    return ss_reader_count(reader, '\n') + ss_reader_count(reader, '\r') + 1;
}
