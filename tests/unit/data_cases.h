/* Reads data sets from strings, for the tests of src/data. */
#ifndef SS_TESTS_DATA_CASES_H
#define SS_TESTS_DATA_CASES_H

#include "data/read.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

/* A request for rows with labels, unscaled, and with any further keys. */
#define LABELLED(...)                                                                              \
    ((ss_data_request){.form.labelled = true, .form.scale = SS_SCALE_NONE, __VA_ARGS__})
#define PLAIN LABELLED(.path = NULL)
#define SCALED(how, ...) ((ss_data_request){.form = {.labelled = true, .scale = how, __VA_ARGS__}})
#define RAW(...) ((ss_data_request){.form.scale = SS_SCALE_NONE, __VA_ARGS__})

static inline ss_file_text copy_of(const char *text)
{
    return text ? (ss_file_text){strdup(text), strlen(text)} : (ss_file_text){0};
}

static inline const ss_dataset *parse(const char *text, ss_data_request request, ss_arena *arena,
                                      ss_error *error)
{
    const char *test = request.test_path; /* Here it is the text itself. */
    request.path = "file";
    request.test_path = test ? "test" : NULL;
    return ss_dataset_parse(&request, copy_of(text), copy_of(test), arena, error);
}

static inline const ss_dataset *accepted(const char *text, ss_data_request request, ss_arena *arena)
{
    ss_error error;
    const ss_dataset *dataset = parse(text, request, arena, &error);
    if (!dataset)
        fail_msg("%s\n%s", error.message, text);
    return dataset;
}

/* `values` is `count` rows of `width` numbers, which must match exactly. They are those of the test
 * file if there is one. */
static inline void expect_rows(const char *text, ss_data_request request, const double *values,
                               int count, int width)
{
    SS_SCRATCH(arena);
    const ss_dataset *dataset = accepted(text, request, &arena);
    dataset = request.test_path ? ss_dataset_test(dataset) : dataset;
    ss_rows rows = ss_dataset_rows(dataset);
    bool same = rows.count == count && rows.width == width;
    for (int k = 0; same && k < count * width; k++)
        same = rows.values[k] == values[k];
    if (!same)
        fail_msg("misread as %s\n%s", ss_dataset_description(dataset), text);
}

static inline void refused(const char *text, ss_data_request request, const char *expected)
{
    SS_SCRATCH(arena);
    ss_error error;
    const ss_dataset *dataset = parse(text, request, &arena, &error);
    if (dataset)
        fail_msg("read as %s\n%.200s", ss_dataset_description(dataset), text);
    if (error.exit != SS_BAD_INPUT || !strstr(error.message, expected))
        fail_msg("'%s' lacks '%s'", error.message, expected);
}

#define EXPECT_ROWS(text, request, width, ...)                                                     \
    expect_rows(text, request, (double[]){__VA_ARGS__},                                            \
                SS_COUNT(((double[]){__VA_ARGS__})) / (width), width)

#endif
