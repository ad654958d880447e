#include "data/reader.h"

#include "base/memory_limit.h"

#include <gsl/gsl_minmax.h>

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

size_t ss_reader_bytes(const ss_reader *reader)
{
    const size_t unused_entries = reader->rows.room - reader->rows.entries;
    return reader->arena->bytes - reader->unused_bytes - unused_entries * SS_ENTRY_BYTES;
}

void ss_reader_start_rows(ss_reader *reader, size_t rows, size_t entries, size_t row_entries,
                          int dim)
{
    const double free_bytes =
        ss_bytes_allowed(1) - (double)(reader->bytes + ss_reader_bytes(reader));
    reader->most_entries = (int64_t)fmin(SS_MAX_NONZEROS, fmax(0, free_bytes) / SS_ENTRY_BYTES);
    reader->unused_bytes = reader->arena->bytes - ss_reader_bytes(reader);
    rows = GSL_MIN(rows, SS_MAX_ROWS + 1);
    reader->line = reader->line ? reader->line : SS_NEW(reader->arena, long, rows);
    reader->rows = ss_sparse_new(rows, GSL_MIN(entries, reader->most_entries + row_entries), dim,
                                 reader->arena);
}

bool ss_reader_end_row(ss_reader *reader, long line)
{
    reader->line[reader->rows.count] = line;
    ss_sparse_end_row(&reader->rows);
    if (reader->rows.count > SS_MAX_ROWS)
        return ss_refuse_file(reader, "more rows than the limit of %d", SS_MAX_ROWS);
    return reader->rows.entries <= reader->most_entries ||
           ss_refuse_file(reader, "more nonzeros than the limit of %ld%s",
                          (long)reader->most_entries,
                          reader->most_entries < SS_MAX_NONZEROS ? " that memory sets" : "");
}

double ss_reader_cell(const ss_reader *reader, ss_token token)
{
    if (token.kind == SS_TOKEN_MISSING && reader->request->missing == SS_MISSING_LEVEL &&
        token.length > 0 && !ss_token_is(token, "?"))
        token.kind = SS_TOKEN_TEXT;
    return token.kind == SS_TOKEN_TEXT ? ss_dictionary_cell(reader->words, token) : token.number;
}

const char *ss_reader_show(const ss_reader *reader, double cell)
{
    return ss_token_show(ss_dictionary_token(reader->words, cell), reader->arena);
}

ss_cells ss_reader_cells(const ss_reader *reader, int column, const char *title, ss_arena *arena)
{
    const int count = reader->rows.count;
    double *cells = SS_NEW(arena, double, count);
    for (int i = 0; i < count; i++)
        cells[i] = ss_sparse_at(&reader->rows, i, column);
    return (ss_cells){title, .cells = cells, .count = count};
}

const char *ss_label_place(const ss_reader *reader)
{
    return reader->table ? ss_arena_printf(reader->arena, " in %s", reader->labels.columns->title)
                         : "";
}

bool ss_refuse_unknown(const ss_reader *reader, const ss_cells *column, int row)
{
    return ss_refuse_line(reader, reader->line[row], "%s has %s, which no row of %s has",
                          column->title, ss_reader_show(reader, column->cells[row]),
                          reader->first->path);
}

int *ss_add_group_column(ss_reader *reader)
{
    ss_roles *roles = &reader->roles;
    const bool fits =
        roles->group_count < SS_MAX_GROUP_COLUMNS ||
        ss_refuse_file(reader, "`group` names more than %d columns", SS_MAX_GROUP_COLUMNS);
    return fits ? &roles->groups[roles->group_count++] : NULL;
}

bool ss_is_word_for_label(ss_token name)
{
    return ss_token_is(name, "label") || ss_token_is(name, "class");
}

bool ss_reader_allows_missing(const ss_reader *reader, long line, const char *where)
{
    const ss_missing missing = reader->request->missing;
    return missing == SS_MISSING_DROP || missing == SS_MISSING_MEAN ||
           ss_refuse_line(reader, line,
                          "%s has no value; set `missing: drop` to leave out such rows, or "
                          "`missing: mean` to fill in features",
                          where);
}

void ss_reader_leave_out(ss_reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ss_list_add(&reader->left_out, ss_arena_vprintf(reader->arena, format, arguments),
                reader->arena);
    va_end(arguments);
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
