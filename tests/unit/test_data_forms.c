/* The same rows, saved in each way that people save them. */
#include "data_cases.h"

#include <math.h>

static const double clean[] = {1.5, 0, 1, -2, 1234.25, -1, 0, 7, 1};

static void expect_clean(const char *const *forms, int count)
{
    for (int i = 0; i < count; i++)
        expect_rows(forms[i], PLAIN, clean, 3, 3);
}

static void libsvm_forms(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "+1 1:1.5\n-1 1:-2 2:1234.25\n+1 2:7\n",
        "1 1:1.5 2:0 \r\n0 1:-2 2:1.23425E3 \r\n1 1:0 2:7",
        "2\t0:1.5\r1\t0:-2\t1:1234.25\r2.0\t1:7\r",
        "\ufeff# at 12:30\n\n4 qid:1 1:1.5 # 2:9\n2 qid:1 1:-2 2:1234.25#\n 4 qid:2 2:7.\n",
        "spam 1:+1.5\nham 1:-2 2:1234.25\nspam 2:7\n",
    };
    expect_clean(forms, SS_COUNT(forms));
    EXPECT_ROWS("-1\n1 \n-1 2:3\n", PLAIN, 3, 0, 0, -1, 0, 0, 1, 0, 3, -1);
}

static void delimiters_and_numbers(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "1.5,0,1\n-2,1234.25,0\n0,7,1\n",
        "\ufeffa,b,y\r\n1.5,0,1\r\n-2,1234.25,0\r\n0,7,1",
        "a,b,y\r1.5,0,1\r-2,1234.25,0\r0,7,1\r",
        "a, b, y,\n1.5, 0, yes,\n-2 , 1234.25, no,\n0, 7, yes,\n",
        "a,b,y\n1.5,0,1,\n-2,1234.25,0,\n0,7,1,\n",
        "1.5;0;1\n-2;1234.25;0\n0;7;1\n",
        "1,5;0;WAHR\n-2;1.234,25;FALSCH\n0;7;WAHR\n",
        "1,5 0 1\n-2 1234,25 0\n0 7 1\n",
        "a\tb c\ty\n1,5\t0\tM\n\u22122\t1\u00a0234,25\tB\n0\t7\tM\n",
        "  a  b       y\n 1.5 0\t+ \n-2   1234.25 -\n 0   7       +\n",
        "1.5|0|TRUE\n-2|1234.25|FALSE\n0|7|True\n",
        "\"a\",\"b, \"\"c\"\"\nd\",\"y\"\n\"1.5\",\"0\",\"1\"\n\"-2\",\"1,234.25\",\"0\"\n0,7,1\n",
        "a,b,y\n\"1,5\",0,'1'\n-2,\"1234,25\",'-1'\n0,7,'1'\n",
        "1.500000000000000000e+00 0.0e+00 1.0e+00\n-2e0 1.234250000000000000e+03 -1e0\n0 7 1\n",
    };
    expect_clean(forms, SS_COUNT(forms));
}

static void titles_headers_and_margins(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "Trial of 2024\nExported 12:30\n\na,b,y\n1.5,0,1\n\n-2,1234.25,0\n0,7,1\n\n\n",
        "Trial,,\nYear,2024,\n,,\na,b,y\n1.5,0,1\n,,\n-2,1234.25,0\n0,7,1\n,,\nSource: us,,\n",
        "sep=;\na;b;y\nkg;m;\n1,5;0;1\n-2;1234,25;0\n0;7;1\n",
        ",,,\n,a,b,y\n,1.5,0,1\n,-2,1234.25,0\n,0,7,1\n",
        "Data of 3 labs\nThe second wave\na b y\n1.5 0 1\n-2 1234.25 0\n0 7 1\n",
        "# a b y\n1.5 0 1\n# 9 9 9\n-2 1234.25 0\n0 7 1\n",
        "0,1,2\n1.5,0,1\n-2,1234.25,0\n0,7,1\n",
        "0,1,target\n1.5,0,1\n-2,1234.25,0\n0,7,1\n",
        "2019,2020,y\n1.5,0,b\n-2,1234.25,a\n0,7,b\n",
        "id,a,b,y\n4,1.5,0,1\n5,-2,1234.25,0\n6,0,7,1\nTotal,-0.5,1241.25,1\n",
        "y,a,b\nyes,1.5,0\nno,-2,1234.25\nyes,0,7\n",
        "a,notes,b,y\n1.5,,0,1\n-2,,1234.25,0\n0,,7,1\n",
    };
    expect_clean(forms, SS_COUNT(forms));
    EXPECT_ROWS("0,1,b\n1.5,2.5,a\n3.5,4.5,b\n", PLAIN, 3, 0, 1, 1, 1.5, 2.5, -1, 3.5, 4.5, 1);
    EXPECT_ROWS("1,2,1\n3,5,0\n", PLAIN, 3, 1, 2, 1, 3, 5, -1);

    /* The name of the label's column could be a class, so only the decimals tell the header. */
    EXPECT_ROWS("0,1,2\n1.5,3.0,1\n2.5,4.0,2\n0.5,1.0,2\n", PLAIN, 3, 1.5, 3, -1, 2.5, 4, 1, 0.5, 1,
                1);
    EXPECT_ROWS("0,1,2\n1,1.5,3.0\n0,2.5,4.0\n0,0.5,1.0\n", PLAIN, 3, 1.5, 3, 1, 2.5, 4, -1, 0.5, 1,
                -1);
    EXPECT_ROWS("0,1,2\n1.5,3.0,4\n2.5,4.0,5\n0.5,1.0,6\n", LABELLED(.label = "2", .positive = "5"),
                3, 1.5, 3, -1, 2.5, 4, 1, 0.5, 1, -1);
    EXPECT_ROWS("0,1,2\n1.5,3,1\n2,4,2\n0.5,1,2\n", PLAIN, 3, 0, 1, 1, 1.5, 3, -1, 2, 4, 1, 0.5, 1,
                1);
}

static void ids_are_no_features(void **state)
{
    (void)state;
    static const char *const forms[] = {
        ",a,b,y\n7,1.5,0,1\n3,-2,1234.25,0\n9,0,7,1\n",
        ",0,1,2\n0,1.5,0,1\n1,-2,1234.25,0\n2,0,7,1\n",
        "\"\",\"a\",\"b\",\"y\"\n\"1\",1.5,0,\"y\"\n\"2\",-2,1234.25,\"n\"\n\"3\",0,7,\"y\"\n",
        "\"a\" \"b\" \"y\"\n\"1\" 1.5 0 1\n\"2\" -2 1234.25 0\n\"3\" 0 7 1\n",
        ",Unnamed: 0,a,b,y\n0,5,1.5,0,1\n1,6,-2,1234.25,0\n2,8,0,7,1\n",
        "a,patientId,b,y,ID\n1.5,88,0,1,x1\n-2,17,1234.25,0,x2\n0,23,7,1,x3\n",
        "#,a,b,y\n1,1.5,0,1\n2,-2,1234.25,0\n3,0,7,1\n",
        "Sample code number,acid,b,y\n1002,1.5,0,1\n951,-2,1234.25,0\n77,0,7,1\n",
    };
    expect_clean(forms, SS_COUNT(forms));
    EXPECT_ROWS("1,9,0\n2,4,1\n3,9,0\n4,6,1\n5,7,1\n", PLAIN, 2, 9, -1, 4, 1, 9, -1, 6, 1, 7, 1);
    EXPECT_ROWS("Al,9,0\nBo,4,1\nCy,9,0\nDi,6,1\nEd,7,1\n", PLAIN, 2, 9, -1, 4, 1, 9, -1, 6, 1, 7,
                1);
    EXPECT_ROWS("acid,index,y\n3,1.5,0\n9,1.3,1\n4,1.4,1\n", PLAIN, 3, 3, 1.5, -1, 9, 1.3, 1, 4,
                1.4, 1);
    SS_SCRATCH(arena);
    const char *serials = "";
    for (int i = 0; i < 50; i++)
        serials =
            ss_arena_printf(&arena, "%s%d,1.5,%d\n", serials, 7000 + 3 * (i - (i == 9)), i % 2);
    assert_int_equal(ss_dataset_rows(accepted(serials, PLAIN, &arena)).dim, 1);
    EXPECT_ROWS("a,class_id\n3,1\n9,2\n4,2\n", PLAIN, 2, 3, -1, 9, 1, 4, 1);
}

static void keys_choose_columns_and_classes(void **state)
{
    (void)state;
    const char *table = "sex,colour,Age,y\n0,red,30,a\n1,blue,41,b\n1,red,52,c\n";
    EXPECT_ROWS(table, LABELLED(.label = "SEX", .ignore = "colour\n4"), 2, 30, -1, 41, 1, 52, 1);
    EXPECT_ROWS(table, LABELLED(.label = "2", .positive = "blue", .ignore = "y\n"), 3, 0, 30, -1, 1,
                41, 1, 1, 52, -1);
    EXPECT_ROWS(table, LABELLED(.label = "y", .positive = "c", .columns = "age"), 2, 30, -1, 41, -1,
                52, 1);
    EXPECT_ROWS("1,5,0\n0,6,1\n0,7,1\n", PLAIN, 3, 1, 5, -1, 0, 6, 1, 0, 7, 1);
    EXPECT_ROWS("1 1:2 2:3\n2 2:4\n3 1:5\n1 2:1", LABELLED(.positive = "+2.0", .ignore = "1"), 2, 3,
                -1, 4, 1, 0, -1, 1, -1);
}

static void rows_without_labels_are_raw(void **state)
{
    (void)state;
    const char *table = "id,a,kind,price\n7,3,x,10.5\n8,4,y,20\n9,0,z,30\n",
               *libsvm = "2.5 1:3 2:4\n-7 2:1\n";
    EXPECT_ROWS(table, RAW(.columns = "price\na\nid"), 3, 10.5, 3, 7, 20, 4, 8, 30, 0, 9);
    EXPECT_ROWS(table, RAW(), 2, 3, 10.5, 4, 20, 0, 30);
    EXPECT_ROWS(libsvm, RAW(.columns = "label\n2\n1"), 3, 2.5, 4, 3, -7, 1, 0);
    EXPECT_ROWS(libsvm, RAW(), 3, 3, 4, 2.5, 0, 1, -7);
    EXPECT_ROWS("price\n1.5\n2\n", RAW(), 1, 1.5, 2);
}

static void missing_cells_follow_the_key(void **state)
{
    (void)state;
    const char *const forms[] = {
        "a,b,y\n?,,1\n0,2,0\n3,NA,0\n9,9,\n6,4,1\n",
        "#N/A;NaN;1\n0;2;0\n3;null;0\n9;9;N/A\n6;4;1\n",
        "1 1:nan 2:?\n0 2:2\n0 1:3 2:NaN\nnan 1:9 2:9\n1 1:6 2:4\n",
    };
    for (int i = 0; i < SS_COUNT(forms); i++) {
        EXPECT_ROWS(forms[i], LABELLED(.missing = SS_MISSING_DROP), 3, 0, 2, -1, 6, 4, 1);
        EXPECT_ROWS(forms[i], LABELLED(.missing = SS_MISSING_MEAN), 3, 3, 3, 1, 0, 2, -1, 3, 3, -1,
                    6, 4, 1);
    }
}

static void scaling(void **state)
{
    (void)state;
    ss_data_request unit = SCALED(SS_SCALE_UNIT), standard = SCALED(SS_SCALE_STANDARD);
    EXPECT_ROWS("1 1:3 2:-4\n0\n0 2:1e300\n1 1:1e-300", unit, 3, 0.6, -0.8, 1, 0, 0, -1, 0, 1, -1,
                1, 0, 1);
    EXPECT_ROWS("1 1:4 2:0.1\n0 2:0.1\n0 2:0.1\n1 1:4 2:0.1", standard, 3, 1, 0, 1, -1, 0, -1, -1,
                0, -1, 1, 0, 1);
}

static void an_intercept_comes_after_scaling(void **state)
{
    (void)state;
    const char *text = "1 1:3 9:-4\n0\n";
    EXPECT_ROWS(text, SCALED(SS_SCALE_UNIT, .intercept = true), 11, 0.6, 0, 0, 0, 0, 0, 0, 0, -0.8,
                1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, -1);
    SS_SCRATCH(arena);
    const ss_data_request sparse = SCALED(SS_SCALE_UNIT, .intercept = true, .may_be_sparse = true);
    const ss_rows rows = ss_dataset_rows(accepted(text, sparse, &arena));
    assert_true(rows.has_intercept && !rows.values && rows.dim == 10);
    assert_memory_equal(rows.column, ((int32_t[]){0, 8, 9, 9}), 4 * sizeof(int32_t));
    assert_float_equal(rows.largest_norm, sqrt(2), 1e-7);
    double z[11];
    ss_row_copy(&rows, 0, z);
    assert_memory_equal(z, ((double[]){0.6, 0, 0, 0, 0, 0, 0, 0, -0.8, 1, 1}), sizeof z);
}

static void groups_are_a_column_or_the_classes(void **state)
{
    (void)state;
    const char *table = "site,x,y\nwest,1.5,a\neast,2,b\nnorth,?,b\nwest,4,b\n,5,a\nwest,6,c\n";
    const ss_data_request by_site = LABELLED(.form.grouped = true, .group = "site", .positive = "b",
                                             .missing = SS_MISSING_DROP);
    EXPECT_ROWS(table, by_site, 3, 1.5, -1, 1, 2, 1, 0, 4, 1, 1, 6, -1, 1);
    SS_SCRATCH(arena);
    const ss_dataset *dataset = accepted(table, by_site, &arena);
    const ss_rows rows = ss_dataset_rows(dataset);
    assert_true(rows.groups == 2 && rows.group_share[0] == 0.25 && rows.group_share[1] == 0.75);
    assert_non_null(
        strstr(ss_dataset_description(dataset), "2 groups in column 1 'site': 'east', 'west'"));

    EXPECT_ROWS("1 1:5 2:-1\n0 1:6\n0 1:7 2:3\n", LABELLED(.form.grouped = true, .group = "2"), 3,
                5, 1, 0, 6, -1, 1, 7, -1, 2);
    EXPECT_ROWS("1 1:5\n0 1:6\n", LABELLED(.form.grouped = true), 3, 5, 1, 1, 6, -1, 0);
    EXPECT_ROWS("5,c\n6,a\n8,b\n",
                LABELLED(.form.grouped = true, .label = "2", .group = "2", .positive = "a"), 3, 5,
                -1, 2, 6, 1, 0, 8, -1, 1);
    refused("g,x,y\na,1,0\n,2,1\n", LABELLED(.form.grouped = true, .group = "g"),
            "file:3: column 1 'g' has no value");
}

static void a_test_file_follows_the_first(void **state)
{
    (void)state;
    const char *table = "id,eye,x,y\n7,red,2,no\n3,blue,?,yes\n5,red,4,yes\n";
#define TESTED(text, ...) LABELLED(.missing = SS_MISSING_MEAN, .test_path = (text), __VA_ARGS__)
    static const char *const forms[] = {
        "id,eye,x,y\n1,red,9,no\n2,grey,?,no\n",
        "Y;more;x;eye\nno.;1;9;Red\nno.;1;;grey\n",
        "1,red,9,no\n2,grey,NA,no\n",
    };
    for (int i = 0; i < SS_COUNT(forms); i++)
        EXPECT_ROWS(table, TESTED(forms[i]), 4, 0, 1, 9, -1, 0, 0, 3, -1);
    refused(table, TESTED("eye,y\nred,no\nblue,no\nred,no\n"),
            "test: no one column is called as column 3 'x'");
    refused(table, TESTED("red,9,no\n"), "test: the table has 3 columns, but that of file has 4");
    refused(table, TESTED("1,red,9,1\n"), "test:1: column 4 has '1', which no row of file has");
    refused(table, TESTED("1,red,9,no.\n", .spelling = SS_SPELLING_EXACT), "has 'no.', which no");
    refused(table, TESTED("1,grey,9,no\n", .form.grouped = true, .group = "eye"), "has 'grey'");
    refused(table, TESTED("1 1:2\n"), "this is a LIBSVM file, but file is a table");

    ss_data_request scaled = SCALED(SS_SCALE_STANDARD, .labels = SS_CLASSES, .intercept = true);
    scaled.test_path = "9 1:7 3:1\n5\n";
    EXPECT_ROWS("5 1:1 2:4\n7 1:3\n9 1:1\n7 1:3 2:4\n", scaled, 4, 5, -1, 1, 3, -2, -1, 1, 1);
}

static void the_hash_is_of_the_lines(void **state)
{
    (void)state;
    SS_SCRATCH(arena);
    uint64_t hash = ss_dataset_hash(accepted("3,0\n4,1\n5,1\n", PLAIN, &arena));
    const ss_data_request other_way = LABELLED(.positive = "0");
    assert_true(ss_dataset_hash(accepted("\ufeff3,0\r\n4,1\r\n5,1", other_way, &arena)) == hash);
    assert_true(ss_dataset_hash(accepted("3,1\n4,0\n5,0\n", other_way, &arena)) != hash);
}

static void a_copy_has_the_sparse_rows_and_the_summary(void **state)
{
    (void)state;
    SS_SCRATCH(arena);
    SS_SCRATCH(original);
    const ss_dataset *dataset = accepted("1 2:3 4:4\n0\n0 1:2 3:0\n0 4:1\n", PLAIN, &original);
    dataset = ss_arena_copy(&arena, dataset, ss_dataset_bytes(dataset), 1);
    ss_arena_free(&original);
    ss_rows rows = ss_dataset_rows(dataset);
    assert_memory_equal(rows.start, ((int64_t[]){0, 2, 2, 3, 4}), 5 * sizeof(int64_t));
    assert_memory_equal(rows.column, ((int32_t[]){1, 3, 0, 3}), 4 * sizeof(int32_t));
    assert_memory_equal(rows.nonzero, ((double[]){3, 4, 2, 1}), 4 * sizeof(double));
    assert_true(rows.largest_norm == 5 && rows.positive_share == 0.25);

    const ss_dataset *denser = accepted("1 2:3 4:4\n0 1:1\n0 1:2\n0 4:1\n", PLAIN, &arena);
    assert_null(ss_dataset_rows(denser).start);
    assert_true(ss_dataset_hash(denser) != ss_dataset_hash(dataset));
    assert_true(isnan(ss_dataset_rows(accepted("1,2\n", RAW(), &arena)).positive_share));
}

static void the_description_says_all_that_was_decided(void **state)
{
    (void)state;
    SS_SCRATCH(arena);
    const char *table = "Trial\nid;x;caf\xe9;y\n4;0,5;a;M\n9;?;b;B\n2;1;c;B\n7;2;c;B\n";
    assert_string_equal(
        ss_dataset_description(
            accepted(table, LABELLED(.ignore = "3", .missing = SS_MISSING_DROP), &arena)),
        "3 rows, 1 feature (table with semicolons and decimal commas, header); incomplete rows "
        "dropped: 1; label in column 4 'y': 'M' against 'B', 1 positive (33.3%); left out: 1 line "
        "above the table (text), column 3 'caf?' (ignored), column 1 'id' (id)");
    assert_string_equal(
        ss_dataset_description(accepted("# a,y\n#7,1\n1.5,0\n#8,1\n2.5,1\n", PLAIN, &arena)),
        "2 rows, 1 feature (table with commas, no header); label in column 2: '1' against '0', 1 "
        "positive (50%); left out: 3 lines (starting with #)");
    assert_string_equal(
        ss_dataset_description(accepted("# a,y\n1.5,0\n2.5,1\n#8,1\n", PLAIN, &arena)),
        "2 rows, 1 feature (table with commas, header); label in column 2 'y': '1' against '0', 1 "
        "positive (50%); left out: 1 line (starting with #)");
    const ss_dataset *twice =
        accepted("5,0\n5,1\n5,0\n5.0,0\n", LABELLED(.test_path = "5,1\n6,1\n"), &arena);
    assert_non_null(strstr(ss_dataset_description(twice), "; 2 duplicate rows"));
    assert_non_null(
        strstr(ss_dataset_description(ss_dataset_test(twice)), "; 1 row also in the first file"));
    assert_string_equal(
        ss_dataset_description(accepted("0 0:1\n1 2:1\n", PLAIN, &arena)),
        "2 rows, 3 features (LIBSVM, indices from 0); label: '1' against '0', 1 positive (50%)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(libsvm_forms),
        cmocka_unit_test(delimiters_and_numbers),
        cmocka_unit_test(titles_headers_and_margins),
        cmocka_unit_test(ids_are_no_features),
        cmocka_unit_test(keys_choose_columns_and_classes),
        cmocka_unit_test(rows_without_labels_are_raw),
        cmocka_unit_test(missing_cells_follow_the_key),
        cmocka_unit_test(scaling),
        cmocka_unit_test(an_intercept_comes_after_scaling),
        cmocka_unit_test(groups_are_a_column_or_the_classes),
        cmocka_unit_test(a_test_file_follows_the_first),
        cmocka_unit_test(the_hash_is_of_the_lines),
        cmocka_unit_test(a_copy_has_the_sparse_rows_and_the_summary),
        cmocka_unit_test(the_description_says_all_that_was_decided),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
