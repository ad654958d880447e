/* A table's label is taken unasked only where no other reading is as likely. */
#include "data_cases.h"

static void taken(const char *text, ss_data_request request, const char *column)
{
    SS_SCRATCH(arena);
    const char *description = ss_dataset_description(accepted(text, request, &arena));
    if (!strstr(description, ss_arena_printf(&arena, "label in %s:", column)))
        fail_msg("%s\n%s", description, text);
}

static void asked(const char *text, ss_data_request request, const char *candidates)
{
    refused(text, request, "set `label`");
    refused(text, request, candidates);
}

/* Columns of two values, of three classes and of real numbers, in each order. */
#define TWO_THREE_REAL "0,1,1.5\n1,2,2.5\n1,3,0.5\n0,1,4.5\n1,2,3.5\n0,3,7.5\n"
#define TWO_REAL_THREE "0,1.5,1\n1,2.5,2\n1,0.5,3\n0,4.5,1\n1,3.5,2\n0,7.5,3\n"
#define REAL_TWO_THREE "1.5,0,1\n2.5,1,2\n0.5,1,3\n4.5,0,1\n3.5,1,2\n7.5,0,3\n"
#define THREE_REAL_TWO "1,1.5,0\n2,2.5,1\n3,0.5,1\n1,4.5,0\n2,3.5,1\n3,7.5,0\n"
#define THREE_TWO_REAL "1,0,1.5\n2,1,2.5\n3,1,0.5\n1,0,4.5\n2,1,3.5\n3,0,7.5\n"

static void the_last_column_or_else_the_first(void **state)
{
    (void)state;
    taken(THREE_REAL_TWO, PLAIN, "column 3");
    taken(TWO_THREE_REAL, PLAIN, "column 1");
    taken("sex,age,died\n0,31,1\n1,45,0\n1,52,1\n", PLAIN, "column 3 'died'");
    taken("id,kind,size\n7,M,1.5\n3,B,2.5\n9,B,0.5\n", PLAIN, "column 2 'kind'");
    taken("size,kind,id\n1.5,M,7\n2.5,B,3\n0.5,B,9\n", PLAIN, "column 2 'kind'");
}

static void a_name_settles_it(void **state)
{
    (void)state;
    taken("a,Class,b\n" REAL_TWO_THREE, PLAIN, "column 2 'Class'");
    taken("label,a,b\n0,1.5,1\n1,2.5,0\n1,3.5,1\n", PLAIN, "column 1 'label'");
    taken("class,a,target\n" THREE_REAL_TWO, PLAIN, "column 3 'target'");
    taken("x,y,colour\n" THREE_REAL_TWO, PLAIN, "column 3 'colour'");
    asked("target,a,b\n" THREE_REAL_TWO, PLAIN,
          "column 1 'target' (more than two values), column 3");
    asked("class,a,label\n0,1.5,1\n1,2.5,0\n1,3.5,1\n", PLAIN, "column 1 'class' (two values), ");
}

static void positive_allows_many_classes(void **state)
{
    (void)state;
    asked(REAL_TWO_THREE, PLAIN, "column 3 (more than two values), column 2 (two values)");
    taken(REAL_TWO_THREE, LABELLED(.positive = "3"), "column 3");
    asked(REAL_TWO_THREE, LABELLED(.positive = "1"), "column 2 (two values)");
    taken(REAL_TWO_THREE, LABELLED(.label = "3", .positive = "1"), "column 3");
    asked("class,a,b\n" THREE_REAL_TWO, LABELLED(.positive = "1"), "column 3 'b'");
}

static void a_doubt_is_a_question(void **state)
{
    (void)state;
    asked(THREE_TWO_REAL, PLAIN, "column 2 (two values)");
    asked(TWO_REAL_THREE, PLAIN, "column 1 (two values), column 3 (more than two values)");
    asked("s,t,a\n0,1,5.5\n1,0,6\n1,1,8\n", PLAIN, "column 1 's' (two values), column 2 't'");
    asked("left,y,n\nright,n,n\nleft,y,y\nright,n,y\n", PLAIN, "column 1 (two values)");
    asked("x,sex,label\n1.5,0,\n2.5,1,\n3.5,1,\n", PLAIN, "column 3 'label' (fewer than two");
    asked("1.5,2.5\n3.5,4.5\n5.5,6.5\n", PLAIN, "no column has just two values");
}

static void a_bag_of_words_has_its_nominal_attribute_for_a_label(void **state)
{
    (void)state;
#define WORDS(first, type)                                                                         \
    "@relation r\n@attribute " first " {neg,pos}\n@attribute bad " type "\n@attribute class " type \
    "\n@attribute good " type "\n@data\n"
    taken(WORDS("@@class@@", "numeric") "{1 1}\n{0 pos,2 1,3 1}\n", PLAIN, "column 1 '@@class@@'");
    taken(WORDS("mood", "{0,1}") "{1 1}\n{0 pos,2 1,3 1}\n", PLAIN, "column 1 'mood'");
    taken(WORDS("@@class@@", "numeric") "neg,1,0,0\npos,0,1,1\n", PLAIN, "column 1 '@@class@@'");
    asked(WORDS("mood", "numeric") "neg,1,0,0\npos,0,1,1\n", PLAIN, "column 1 'mood'");
}

static void positive_may_be_a_list_or_a_range(void **state)
{
    (void)state;
    const char *grades = "x,grade\n1.5,5\n2,6\n4,7\n3,8\n9,5\n8,6\n7,7\n0,8\n";
    EXPECT_ROWS(grades, LABELLED(.positive = "6 or 8"), 2, 1.5, -1, 2, 1, 4, -1, 3, 1, 9, -1, 8, 1,
                7, -1, 0, 1);
    static const char *const upper[] = {"6..8", "6..", "5.5 .. 1e9", "8 or 6..7"};
    for (int i = 0; i < SS_COUNT(upper); i++)
        EXPECT_ROWS(grades, LABELLED(.positive = upper[i]), 2, 1.5, -1, 2, 1, 4, 1, 3, 1, 9, -1, 8,
                    1, 7, 1, 0, 1);
    EXPECT_ROWS("target,x\n-1.5,1\n0.25,2\n3.5,4\n", LABELLED(.positive = "-2..0.25"), 2, 1, 1, 2,
                1, 4, -1);
    const char *words = "x,class\n1.5,a\n2,b\n4,a or b\n3,1..2\n";
    EXPECT_ROWS(words, LABELLED(.positive = "a or b"), 2, 1.5, -1, 2, -1, 4, 1, 3, -1);
    EXPECT_ROWS(words, LABELLED(.positive = "b or 1..2"), 2, 1.5, -1, 2, 1, 4, -1, 3, 1);
    refused(grades, LABELLED(.positive = "6 or 9"), "`positive` lists '9', but column 2");
    refused(grades, LABELLED(.positive = "5..8"), "`positive` takes in every value");
}

#define TARGETS(...) LABELLED(.form.labels = SS_TARGETS, __VA_ARGS__)
#define CLASSES(...) LABELLED(.form.labels = SS_CLASSES, __VA_ARGS__)

static void a_target_is_named_or_last_and_never_scaled(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "2,0,-7.5\n0,3,20\n",
        "a,y,b\n2,-7.5,0\n0,20,3\n",
        "Target;a;b\n-7,5;2;0\n20;0;3\n",
        "-7.5 1:2\n20 2:3\n",
        ("@relation r\n@attribute a real\n@attribute b real\n@attribute c real\n"
         "@data\n2,0,-7.5\n0,3,20"),
    };
    for (int i = 0; i < SS_COUNT(forms); i++)
        EXPECT_ROWS(forms[i], SCALED(SS_SCALE_UNIT, .labels = SS_TARGETS), 3, 1, 0, -7.5, 0, 1, 20);
    EXPECT_ROWS(forms[0], TARGETS(.label = "1"), 3, 0, -7.5, 2, 3, 20, 0);
    EXPECT_ROWS("a,y\n1,2.5\n3,?\n4,0\n", TARGETS(.missing = SS_MISSING_MEAN), 2, 1, 2.5, 4, 0);
    refused("a,y\n1,2.5\n3,?\n", TARGETS(.missing = SS_MISSING_LEVEL),
            "file:3: column 2 'y' has no");
    refused("a,y\n1,2.5\n3,low\n2,4\n", TARGETS(), "file:3: column 2 'y' has 'low', but a target");
    asked("y,a,target\n1.5,2,3\n4,5,6.5\n", TARGETS(), "column 1 'y'");
    refused("1.5,2.5\n3.5,4.5\n5.5,6.5\n", PLAIN, "type a problem that uses `target`");
    refused("2.5 1:1\n4.5 1:2\n6.5 1:3\n", PLAIN, "type a problem that uses `target`");
}

static void classes_are_numbered_in_the_order_of_their_values(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "1.5,10\n2,-1\n4,9\n3,10\n5,9\n8,9\n",
        "class,x\npear,1.5\nApple,2\nfig,4\npear,3\nfig,5\nfig,8\n",
        "10 1:1.5\n-1 1:2\n9 1:4\n10 1:3\n9 1:5\n9 1:8\n",
        ("@relation r\n@attribute x real\n@attribute c {z,b,B,unused}\n@data\n"
         "1.5,z\n2,B\n4,b\n3,z\n5,b\n8,b\n"),
    };
    SS_SCRATCH(arena);
    for (int i = 0; i < SS_COUNT(forms); i++) {
        EXPECT_ROWS(forms[i], CLASSES(), 2, 1.5, 3, 2, 1, 4, 2, 3, 3, 5, 2, 8, 2);
        assert_int_equal(ss_dataset_rows(accepted(forms[i], CLASSES(), &arena)).classes, 3);
    }
    EXPECT_ROWS("x,class\n1.5,c\n?,b\n2,a\n", CLASSES(.missing = SS_MISSING_DROP), 2, 1.5, 2, 2, 1);
    asked(TWO_REAL_THREE, CLASSES(), "column 1 (two values), column 3");
    const char *prices = "";
    for (int i = 0; i < 40; i++)
        prices = ss_arena_printf(&arena, "%s%d.5 1:1\n", prices, i);
    refused(prices, CLASSES(), "use `target`");
}

static void groups_go_with_any_label_and_may_be_pairs(void **state)
{
    (void)state;
    const char *table = "site,x,outcome\nwest,1.5,1\neast,2,0\nwest,4,0\nwest,3,1\n";
    EXPECT_ROWS(table, TARGETS(.form.grouped = true, .group = "site"), 3, 1.5, 1, 1, 2, 0, 0, 4, 0,
                1, 3, 1, 1);
    EXPECT_ROWS(table, RAW(.form.grouped = true, .group = "site", .columns = "x"), 3, 1.5, 0, 1, 2,
                0, 0, 4, 0, 1, 3, 0, 1);
    EXPECT_ROWS(table, CLASSES(.form.grouped = true, .ignore = "site"), 3, 1.5, 2, 1, 2, 1, 0, 4, 1,
                0, 3, 2, 1);
    refused(table, TARGETS(.form.grouped = true), "set `group`");
    static const char *const pairs[] = {"site and outcome", "1 and 3", "site and class"};
    for (int i = 0; i < SS_COUNT(pairs); i++)
        EXPECT_ROWS(table, LABELLED(.form.grouped = true, .group = pairs[i]), 3, 1.5, 1, 2, 2, -1,
                    0, 4, -1, 1, 3, 1, 2);
    EXPECT_ROWS("1 1:5 2:1\n0 1:6\n0 1:7 2:1\n",
                LABELLED(.form.grouped = true, .group = "label and 2"), 3, 5, 1, 2, 6, -1, 0, 7, -1,
                1);
    EXPECT_ROWS("a and b,x,y\n2,1.5,0\n1,4,1\n", LABELLED(.form.grouped = true, .group = "a and b"),
                3, 1.5, -1, 1, 4, 1, 0);
    asked("x,died,race,sex\n1.5,0,a,f\n2,1,b,m\n4,1,c,m\n",
          LABELLED(.form.grouped = true, .group = "race and sex"), "column 4 'sex'");
}

static void columns_do_not_move_the_label(void **state)
{
    (void)state;
    const char *table = "ill,a,sex,b\n0,1.5,1,7\n1,2,0,8\n1,4,0,6\n";
    asked(table, LABELLED(.columns = "a\nb"), "column 1 'ill'");
    EXPECT_ROWS(table, LABELLED(.label = "ill", .columns = "b\na"), 3, 7, 1.5, -1, 8, 2, 1, 6, 4,
                1);
    refused(table, TARGETS(.columns = "a\nb"), "`columns` names column 4 'b', which is the label");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_column_or_else_the_first),
        cmocka_unit_test(a_name_settles_it),
        cmocka_unit_test(positive_allows_many_classes),
        cmocka_unit_test(a_doubt_is_a_question),
        cmocka_unit_test(a_bag_of_words_has_its_nominal_attribute_for_a_label),
        cmocka_unit_test(positive_may_be_a_list_or_a_range),
        cmocka_unit_test(a_target_is_named_or_last_and_never_scaled),
        cmocka_unit_test(classes_are_numbered_in_the_order_of_their_values),
        cmocka_unit_test(groups_go_with_any_label_and_may_be_pairs),
        cmocka_unit_test(columns_do_not_move_the_label),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
