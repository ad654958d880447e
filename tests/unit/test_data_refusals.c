/* A file that is damaged, ambiguous or too large is refused with its line and the cause. */
#include "data_cases.h"

static void damaged_libsvm(void **state)
{
    (void)state;
    refused("1 1:1\r\n\r\n0 2:1 1:3\r\n", PLAIN, "file:3: index 1 follows index 2");
    refused("1 1:1\n0 1:1 1:3\n", PLAIN, "file:2: index 1 follows index 1");
    refused("1 1:1\n0 1:1 2\n", PLAIN, "file:2: '2' is not of the form index:value");
    refused("1 1:1\n0 1:1 2:\n", PLAIN, "file:2: feature 2 has no value; set `missing");
    refused("1 1:0,5\n0 1:1,5\n", PLAIN, "file:1: feature 1 is '0,5', not a finite number");
    refused("1 1:1\n0 1:1e999\n", PLAIN, "file:2: feature 1 is '1e999', not a finite number");
    refused("1 1:1\n1:2 2:1\n", PLAIN, "file:2: the line has no label");
    refused("Title\n1 1:1\n0 1:2\n", LABELLED(.positive = "1"),
            "file:2: the label '1' mixes words");
    refused("1 1:1\n2 1:2\n3 1:3\n", PLAIN,
            "file:3: the label has a third class, '3', after '1' and '2'; set `positive`");
    refused("1 1:1\n1 1:2\n", PLAIN, "the label is always '1'");
    refused("1 1:1\n0 1:2\n", LABELLED(.label = "1"), "remove `label`");
    refused("1 1:1\n0 1:2\n", LABELLED(.ignore = "2"), "has the indices 1 to 1");
}

static void damaged_tables(void **state)
{
    (void)state;
    refused("", PLAIN, "file: the file has no rows");
    refused("a,b,y\n", PLAIN, "file: the file has no rows");
    refused("a,b,y\n1,2,0\n3,4,1\n5,6", PLAIN, "file:4: 2 cells, but other rows have 3");
    refused("7,8\n1,2,0\n3,4,1\n", PLAIN, "file:1: 2 cells, but other rows have 3");
    refused("a,y\n1,5,0\n3,4,1\n4,2,1\n", LABELLED(.label = "y"),
            "file:1: the header does not have one name for each");
    refused("a,b,c,y\n1.5,2,0\n3,4,1\n", PLAIN,
            "file:1: the header does not have one name for each");
    refused("1,2,0\nSecond part\n3,4,1\n", PLAIN, "file:2: this line inside the table");
    refused("1.5,x,0\n3,4,1\n5,6,1\n", PLAIN, "file:1: column 2 has 'x'");
    refused("x,1.5,no\n3,4,yes\n5,6,yes\n", PLAIN, "file:1: column 1 has 'x'");
    refused("x,x,5,1,0\n3,4,7,2,1\n5,6,8,3,1\n", PLAIN, "file:1: column 1 has 'x'");
    refused("\"a\nb\",c,y\n1,2,0\n3,inf,1\n", PLAIN,
            "file:4: column 2 'c' has 'inf', which is not a finite number; mend the cell, or leave "
            "the column out with `ignore`");
    refused("a,b,y\n1,2,0\n3,\"4,1\n5,\"6\",1\n", PLAIN, "file:3: column 2 'b' has '\"4'");
    refused("?,?,1\n1,2,0\n3,4,1\n", PLAIN, "file:1: column 1 has no value; set `missing: drop`");
    refused("a,y\n1,0\n?,1\n2,0\n", LABELLED(.missing = SS_MISSING_DROP),
            "is always '0' in the rows that `missing` leaves");
    refused("400.5,402.1,class\n1,2,a\n2,5,b\n7,1,c\n1,3,a\n4,4,b\n0,2,c\n1,1,a\n3,2,b\n8,1,c\n",
            LABELLED(.label = "3", .positive = "a"), "file:1: no other row has the label 'class'");
    refused("id,y\n1,0\n2,1\n3,0\n", PLAIN, "no column is left to be a feature");
}

static void ambiguous_tables(void **state)
{
    (void)state;
    refused("a;y\n1,234;0\n7;1\n9;1\n", PLAIN,
            "file:2: '1,234' may have decimals or a thousands separator");
    refused("a;y\n7;1\n1.234;0\n9;1\n", PLAIN, "file:3: '1.234' may have decimals");
    refused("a,y\n\"1,234\",0\n7,1\n9,1\n", PLAIN, "file:2: '1,234' may have decimals");
    refused("a;y\n1,5;0\n2,5;0\n7.5;1\n", PLAIN, "file:4: column 1 'a' has '7.5'");
    refused("a,y\n5,x\n6,y\n8,z\n", LABELLED(.label = "y"),
            "file:4: column 2 'y' has a third class");
}

static void keys_that_do_not_fit(void **state)
{
    (void)state;
    const char *table = "a,a,y\n5,1,no\n6,2,yes\n8,4,yes\n";
    refused(table, LABELLED(.label = "z"), "`label` names 'z', but the table has column 1 'a', ");
    refused(table, LABELLED(.ignore = "4"), "`ignore` names '4'");
    refused(table, LABELLED(.ignore = "a"), "as 2 columns are called");
    refused(table, LABELLED(.label = "y", .ignore = "3"),
            "names column 3 'y', which is named twice");
    refused(table, LABELLED(.positive = "1"),
            "`positive` is '1', but column 3 'y' has 'no' and 'yes'");
}

static const char *repeated(const char *text, int times, ss_arena *arena)
{
    char *all = SS_NEW(arena, char, times *strlen(text) + 1), *end = all;
    while (times--)
        end = stpcpy(end, text);
    return all;
}

static void limits(void **state)
{
    (void)state;
    SS_SCRATCH(arena);
    const ss_data_request sparse = LABELLED(.form.may_be_sparse = true);
    assert_int_equal(ss_dataset_rows(accepted("1 10000000:1\n0\n", sparse, &arena)).dim,
                     SS_MAX_DIM);
    refused("1 10000001:1\n0\n", sparse,
            "file:1: the index of '10000001:1' is past the limit of 10000000");
    refused("1 99999999999999999999:1\n0\n", sparse, "past the limit");
    refused("1 0:1 10000000:1\n0\n", sparse, "10000001 features are more than the limit");

    const char *wide = repeated("1 100000:1\n0 1:1\n", 10000, &arena);
    assert_true(ss_dataset_bytes(accepted(wide, sparse, &arena)) < 1000000);
    refused(wide, PLAIN, "20000 rows of 100000 features need 16 GB of memory, past the limit");
    refused(wide, SCALED(SS_SCALE_STANDARD, .may_be_sparse = true), "fills in their zeros");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_libsvm),   cmocka_unit_test(damaged_tables),
        cmocka_unit_test(ambiguous_tables), cmocka_unit_test(keys_that_do_not_fit),
        cmocka_unit_test(limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
