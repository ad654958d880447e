/* Reads any text as a data file, and checks what is promised of every data set. */
#ifndef SS_TESTS_FUZZ_DATA_H
#define SS_TESTS_FUZZ_DATA_H

#include "fuzz.h"

#include "data/read.h"
#include "data/reader.h"

#include <math.h>

typedef enum { LIBSVM, TABLE, ARFF } data_format;

static inline void check_row(const ss_rows *rows, ss_row_form form, int i)
{
    const double *row = rows->values ? ss_dense_row(rows, i) : NULL;
    const double label = form.labelled ? ss_row_label(rows, i) : 1;
    assert(form.labels == SS_SIGNS     ? fabs(label) == 1
           : form.labels == SS_CLASSES ? ss_is_class(label, rows->classes)
                                       : isfinite(label));
    assert(!rows->groups ||
           (rows->group[i] < rows->groups && rows->group_share[rows->group[i]] > 0));
    for (int j = 0; !rows->start && j < rows->dim; j++)
        assert(isfinite(row[j]));
    for (int64_t k = rows->start ? rows->start[i] : 0; rows->start && k < rows->start[i + 1]; k++) {
        assert(k == rows->start[i] || rows->column[k] > rows->column[k - 1]);
        assert(isfinite(rows->nonzero[k]) && rows->column[k] < rows->dim);
        assert(!row || row[rows->column[k]] == rows->nonzero[k]);
    }
}

/* The keys come from the size, so that every input is a plain file too. Rows that are spread out
 * may rightly take gigabytes, so only tables are. */
static inline ss_data_request request_for(size_t size, data_format format)
{
    const bool labelled = size % 4 != 0, grouped = labelled && size % 6 == 1;
    const ss_scale scale = size / 4 % 4;
    return (ss_data_request){
        .path = "input",
        .form = {.labelled = labelled,
                 .labels = labelled ? size / 3 % 3 : SS_SIGNS,
                 .scale = format == LIBSVM && scale == SS_SCALE_STANDARD ? SS_SCALE_NONE : scale,
                 .intercept = size % 9 == 2,
                 .grouped = grouped,
                 .may_be_sparse = format == LIBSVM || size % 2},
        .test_path = "test",
        .missing = size / 2 % 4,
        .spelling = size / 5 % 4,
        .positive = size % 5 != 0 ? NULL
                    : size % 2    ? "1"
                                  : "a or 1..2",
        .label = labelled && size % 7 == 0 ? "y" : NULL,
        .group = grouped && size % 12 == 1 ? (size % 5 ? "1" : "1 and class") : NULL,
        .ignore = size % 11 == 0 ? "2" : NULL,
        .columns = size % 13 == 0 ? "3\n1" : NULL,
    };
}

static inline int count_lines(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static inline ss_file_text copy_of(const char *text)
{
    return text ? (ss_file_text){strdup(text), strlen(text)} : (ss_file_text){0};
}

/* What follows a form feed is a test file. */
static inline int fuzz_data(const uint8_t *bytes, size_t size, data_format format)
{
    SS_SCRATCH(arena);
    char *text = ss_arena_printf(&arena, "%s", as_text(bytes, size, &arena)),
         *test = strchr(text, '\f');
    if (test)
        *test++ = '\0';
    if ((ss_is_arff(text) ? ARFF : ss_is_libsvm(text) ? LIBSVM : TABLE) != format)
        return 0;
    ss_error error = {0};
    const ss_data_request request = request_for(size, format);
    const ss_row_form form = request.form;
    const ss_dataset *dataset =
        ss_dataset_parse(&request, copy_of(text), copy_of(test), &arena, &error);
    if (!dataset)
        return check_refusal(&error);
    ss_rows rows = ss_dataset_rows(dataset);
    assert(rows.count > 0 && rows.dim > 0 &&
           rows.width == ss_row_width(form, rows.dim - form.intercept));
    assert(!form.labelled || form.labels != SS_SIGNS ||
           (rows.positive_share > 0 && rows.positive_share < 1));
    assert(!strpbrk(ss_dataset_description(dataset), "\r\n"));
    assert(count_lines(ss_dataset_feature_names(dataset)) == (format == LIBSVM ? 0 : rows.dim));
    for (int i = 0; i < rows.count; i++)
        check_row(&rows, form, i);
    const ss_rows tested = test ? ss_dataset_rows(ss_dataset_test(dataset)) : (ss_rows){0};
    assert(!test || (tested.width == rows.width && !tested.start == !rows.start));
    for (int i = 0; i < tested.count; i++)
        check_row(&tested, form, i);
    return 0;
}

#endif
