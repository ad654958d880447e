/* Reads any text as a data file, and checks what is promised of every data set. */
#ifndef SS_TESTS_FUZZ_DATA_H
#define SS_TESTS_FUZZ_DATA_H

#include "fuzz.h"

#include "data/read.h"
#include "data/reader.h"

#include <math.h>

static inline void check_row(const ss_rows *rows, int i)
{
    const double *row = rows->values + (size_t)i * rows->width;
    assert(rows->width == rows->dim || fabs(row[rows->dim]) == 1);
    if (!rows->start) {
        for (int j = 0; j < rows->dim; j++)
            assert(isfinite(row[j]));
        return;
    }
    for (int64_t k = rows->start[i]; k < rows->start[i + 1]; k++) {
        assert(k == rows->start[i] || rows->column[k] > rows->column[k - 1]);
        assert(isfinite(rows->nonzero[k]) && row[rows->column[k]] == rows->nonzero[k]);
    }
}

/* The keys come from the size, so that every input is a plain file too. */
static inline ss_data_request request_for(size_t size)
{
    return (ss_data_request){
        .path = "input",
        .labelled = size % 4 != 0,
        .missing = size % 3,
        .scale = size % 17 == 0 ? SS_SCALE_STANDARD
                 : size % 2     ? SS_SCALE_UNIT
                                : SS_SCALE_NONE,
        .positive = size % 5 == 0 ? "1" : NULL,
        .label = size % 7 == 0 ? "y" : NULL,
        .ignore = size % 11 == 0 ? "2" : NULL,
        .columns = size % 13 == 0 ? "3\n1" : NULL,
    };
}

static inline int fuzz_data(const uint8_t *bytes, size_t size, bool libsvm)
{
    SS_SCRATCH(arena);
    const char *text = as_text(bytes, size, &arena);
    if (ss_is_libsvm(text) != libsvm)
        return 0;
    ss_error error = {0};
    ss_data_request request = request_for(size);
    const ss_dataset *dataset = ss_dataset_parse(&request, text, size, &arena, &error);
    if (!dataset)
        return check_refusal(&error);
    ss_rows rows = ss_dataset_rows(dataset);
    assert(rows.count > 0 && rows.dim > 0 && rows.width == rows.dim + request.labelled);
    assert(!request.labelled || (rows.positive_share > 0 && rows.positive_share < 1));
    assert(!strpbrk(ss_dataset_description(dataset), "\r\n"));
    for (int i = 0; i < rows.count; i++)
        check_row(&rows, i);
    return 0;
}

#endif
