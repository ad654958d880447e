/* Finds where a table starts, below any titles, and what its columns are called. */
#ifndef SS_DATA_LAYOUT_H
#define SS_DATA_LAYOUT_H

#include "data/reader.h"
#include "data/records.h"

typedef struct {
    int width;
    ss_token *names; /* NULL without a header */
    ss_records body; /* just before the first row */
} ss_layout;

/* Also describes the format, and the lines that are left out. */
bool ss_find_layout(ss_reader *reader, ss_layout *layout, ss_error *error);

/* Whether the latest record has a cell for each column, and nothing after them. */
static inline bool ss_layout_fits(const ss_layout *layout, const ss_records *record)
{
    return record->count >= layout->width && record->used <= layout->width;
}

#endif
