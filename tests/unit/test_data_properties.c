/* Seeded random numbers and files, read back exactly. */
#include "data_cases.h"

#include "data/number.h"
#include "random/stream.h"
#include "sample/sampler.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int below(int bound)
{
    return (int)(drand48() * bound);
}

#define ONE_OF(...)                                                                                \
    ((const char *[]){__VA_ARGS__})[below(SS_COUNT(((const char *[]){__VA_ARGS__})))]

static void expect_as_strtod(const char *text)
{
    double number;
    const char *end = ss_scan_number(text, '.', &number);
    if (!end || *end || number != strtod(text, NULL))
        fail_msg("misread %s", text);
}

static void numbers_round_as_strtod_does(void **state)
{
    (void)state;
    srand48(1);
    char text[400];
    for (int i = 0; i < 100000; i++) {
        double number = (drand48() - 0.5) * pow(10, i % 8 ? below(24) - 12 : below(600) - 300);
        snprintf(text, sizeof text, ONE_OF("%.*e", "%.*f", "%+.*G"), below(22), number);
        expect_as_strtod(text);
        /* Near the middle between two doubles is where rounding twice goes wrong. */
        snprintf(text, sizeof text, "%.18Le", ((long double)number + nextafter(number, 0)) / 2);
        expect_as_strtod(text);
    }
    expect_as_strtod("9007199254740993");
    expect_as_strtod("18446744073709551616");
    expect_as_strtod("4.9e-324");
    expect_as_strtod("1e-99999999999999999999");
}

enum { MOST_ROWS = 60, MOST_FEATURES = 6 };

typedef struct {
    int count, dim;
    double values[MOST_ROWS * (MOST_FEATURES + 1)];
} sample;

/* The first rows give each feature three values with decimals, and the label both classes, so that
 * there is just one right reading. */
static sample random_sample(void)
{
    sample rows = {.count = 8 + below(MOST_ROWS - 8), .dim = 1 + below(MOST_FEATURES)};
    double *value = rows.values;
    for (int i = 0; i < rows.count; i++) {
        for (int j = 0; j < rows.dim; j++)
            *value++ = i < 3      ? 3 * i + 0.25 + below(3)
                       : below(3) ? (below(1 << 20) - 9999) / 8.0
                                  : 0;
        *value++ = (i < 2 ? i : below(2)) ? 1 : -1;
    }
    return rows;
}

typedef struct {
    const char *delimiter, *line_end, *quote, *number, *const *labels;
    char mark;
    bool header, row_numbers;
    int label_at;
} style;

static style random_style(int dim)
{
    static const char *const labels[][2] = {
        {"0", "1"}, {"-1", "+1"}, {"no", "yes"}, {"FALSE", "TRUE"}};
    style made = {
        .delimiter = ONE_OF(",", ", ", ";", "\t", " ", "   ", "|"),
        .line_end = ONE_OF("\n", "\r\n", "\r", "\n\n"),
        .quote = ONE_OF("", "", "\""),
        .number = ONE_OF("%.10g", "%.4f", "%.18e"),
        .labels = labels[below(SS_COUNT(labels))],
        .header = below(2),
        .row_numbers = below(2),
        .label_at = below(dim + 1),
    };
    /* `no 2,25` could as well be two cells with a comma between them. */
    bool clear = *made.quote ||
                 (*made.delimiter != ',' && (*made.delimiter != ' ' || *made.labels[0] < 'A'));
    made.mark = clear && below(2) ? ',' : '.';
    return made;
}

static void write_cell(FILE *file, const style *how, const char *text, bool last)
{
    fprintf(file, "%s%s%s%s", how->quote, text, how->quote, last ? how->line_end : how->delimiter);
}

static void write_row(FILE *file, const style *how, const double *row, int dim)
{
    for (int j = 0; j <= dim; j++) {
        char text[40];
        snprintf(text, sizeof text, how->number, row[j - (j > how->label_at)]);
        if (strchr(text, '.'))
            *strchr(text, '.') = how->mark;
        write_cell(file, how, j == how->label_at ? how->labels[row[dim] > 0] : text, j == dim);
    }
}

/* Returns the number of the label's column. */
static int write_table(FILE *file, const sample *rows)
{
    style how = random_style(rows->dim);
    fputs(ONE_OF("", "", "\ufeff", "Results\n\n", "# as of 1 May\n"), file);
    for (int j = -how.row_numbers; how.header && j <= rows->dim; j++)
        write_cell(file, &how, j < 0 ? "No." : ONE_OF("x", "weight", "f1"), j == rows->dim);
    for (int i = 0; i < rows->count; i++) {
        if (how.row_numbers)
            fprintf(file, "%d%s", i + 1, how.delimiter);
        write_row(file, &how, rows->values + i * (rows->dim + 1), rows->dim);
    }
    return how.row_numbers + how.label_at + 1;
}

static void write_libsvm(FILE *file, const sample *rows)
{
    style how = random_style(rows->dim);
    int base = below(2);
    for (int i = 0; i < rows->count; i++) {
        const double *row = rows->values + i * (rows->dim + 1);
        fprintf(file, "%s%s", how.labels[row[rows->dim] > 0], ONE_OF("", " qid:7"));
        for (int j = 0; j < rows->dim; j++) {
            if (row[j] != 0 || below(4) == 0) {
                fprintf(file, "%s%d:", ONE_OF(" ", "\t", "  "), j + base);
                fprintf(file, how.number, row[j]);
            }
        }
        fprintf(file, "%s%s", ONE_OF("", " ", " # 1:2"), how.line_end);
    }
}

static char *saved(const sample *rows, bool libsvm, ss_data_request *request)
{
    static char text[1 << 16], label[16];
    FILE *file = fmemopen(text, sizeof text, "w");
    if (libsvm)
        write_libsvm(file, rows);
    else
        snprintf(label, sizeof label, "%d", write_table(file, rows));
    *request = LABELLED(.label = libsvm ? NULL : label);
    fclose(file);
    return text;
}

static void any_style_reads_back(void **state)
{
    (void)state;
    srand48(2);
    for (int trial = 0; trial < 1500; trial++) {
        sample rows = random_sample();
        ss_data_request request;
        char *text = saved(&rows, trial % 4 == 0, &request);
        expect_rows(text, request, rows.values, rows.count, rows.dim + 1);
    }
}

/* Wherever a letter lands in a number, the row is not dropped and the cell is not cut short. */
static void a_damaged_number_is_refused(void **state)
{
    (void)state;
    srand48(3);
    for (int trial = 0; trial < 1000; trial++) {
        SS_SCRATCH(arena);
        sample rows = random_sample();
        int row = below(2) ? 0 : below(rows.count);
        rows.values[row * (rows.dim + 1) + below(rows.dim)] = 7777777.25;
        ss_data_request request;
        char *text = saved(&rows, trial % 4 == 0, &request);
        strstr(text, "77777")[1 + below(4)] = 'x';
        ss_error error;
        const ss_dataset *dataset = parse(text, request, &arena, &error);
        if (dataset)
            fail_msg("read as %s\n%s", ss_dataset_description(dataset), text);
    }
}

static void synthetic_targets_are_the_first_feature_with_noise(void **state)
{
    (void)state;
    enum { DIM = 4, ROWS = 10000 };
    const ss_sampler sampler = {.dim = DIM, .form = {.labelled = true, .labels = SS_TARGETS}};
    ss_random random;
    ss_random_start(&random, (ss_stream){.purpose = SS_FOR_POPULATION});
    double z[DIM + 1], variance = 0;
    for (int i = 0; i < ROWS; i++) {
        ss_sampler_draw_plain(&sampler, &random, z);
        variance += pow(z[DIM] - sqrt(DIM) * z[0], 2) / ROWS;
    }
    assert_true(fabs(variance / 0.25 - 1) < 4 * sqrt(2.0 / ROWS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_round_as_strtod_does),
        cmocka_unit_test(any_style_reads_back),
        cmocka_unit_test(a_damaged_number_is_refused),
        cmocka_unit_test(synthetic_targets_are_the_first_feature_with_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
