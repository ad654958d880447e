/* Finds where a table starts, below any titles, and what its columns are called. */
#ifndef SS_DATA_TABLE_HEADER_H
#define SS_DATA_TABLE_HEADER_H

#include "data/reader.h"
#include "data/table/records.h"

typedef struct {
    int width;
    ss_token *names; /* NULL without a header */
    bool all_text;   /* or nearly */
    ss_records body; /* just before the first row */
} ss_header;

/* Also describes the format, and the lines that are left out. */
bool ss_find_header(ss_reader *reader, ss_header *header);

/* dialect.c: sets the delimiter, and returns its name. */
const char *ss_choose_delimiter(ss_records *records);

/* Sets the decimal mark from the rows ahead, or refuses numbers that could be read two ways. */
bool ss_choose_mark(ss_records *body, const ss_reader *reader);

/* Whether the latest record has a cell for each column, and nothing after them. */
static inline bool ss_header_fits(const ss_header *header, const ss_records *record)
{
    return record->count >= header->width && record->used <= header->width;
}

#endif
