/* Columns of text, in tables and in ARFF files. */
#include "data_cases.h"

static void expect_names(const char *text, ss_data_request request, const char *names)
{
    SS_SCRATCH(arena);
    assert_string_equal(ss_dataset_feature_names(accepted(text, request, &arena)), names);
}

static void each_level_is_a_feature(void **state)
{
    (void)state;
    const char *table = "eye,x,y\nred,1.5,0\nblue,2,1\n?,3,1\nRed,0,0\n,5,0\n";
    EXPECT_ROWS(table, LABELLED(.spelling = SS_SPELLING_EXACT), 6, 0, 0, 0, 1, 1.5, -1, 0, 1, 0, 0,
                2, 1, 1, 0, 0, 0, 3, 1, 0, 0, 1, 0, 0, -1, 1, 0, 0, 0, 5, -1);
    expect_names(table, LABELLED(.form.intercept = true, .spelling = SS_SPELLING_EXACT),
                 "eye=?\neye=blue\neye=Red\neye=red\nx\nintercept\n");
    expect_names(table, RAW(), "x\ny\n");
    expect_names(table, RAW(.columns = "y\neye", .spelling = SS_SPELLING_EXACT),
                 "y\neye=?\neye=blue\neye=Red\neye=red\n");
    EXPECT_ROWS("0,a\n1-5,b\n1-5,a\n>5,b\n", PLAIN, 4, 1, 0, 0, -1, 0, 1, 0, 1, 0, 1, 0, -1, 0, 0,
                1, 1);
}

#define LOOSE .spelling = SS_SPELLING_LOOSE
#define EXACT .spelling = SS_SPELLING_EXACT

static void words_are_never_merged_or_parted_unasked(void **state)
{
    (void)state;
    SS_SCRATCH(arena);
    static const char *const twins[][2] = {
        {"high", "High"},  {"high", "high\u00a0"}, {"high", "high."},
        {"high", "high "}, {"high", "\" high\""},  {"\u00e9t\u00e9", "\u00c9t\u00e9"}};
    for (int i = 0; i < SS_COUNT(twins); i++) {
        const char *word = twins[i][0];
        const char *text =
            ss_arena_printf(&arena, "x,w,y\n1.5,%s,0\n2,low,1\n4,%s,1\n", word, twins[i][1]);
        refused(text, PLAIN, "file:4: column 2 'w' has both");
        refused(text, LABELLED(.label = "w", .positive = word), "set `spelling: loose`");
        refused(text, LABELLED(.form.grouped = true, .group = "w"), "set `spelling: loose`");
        EXPECT_ROWS(text, LABELLED(.label = "w", .positive = word, LOOSE), 3, 1.5, 0, 1, 2, 1, -1,
                    4, 1, 1);
        EXPECT_ROWS(text, LABELLED(.label = "w", .positive = word, EXACT), 3, 1.5, 0, 1, 2, 1, -1,
                    4, 1, -1);
        assert_int_equal(ss_dataset_rows(accepted(text, LABELLED(LOOSE), &arena)).dim, 3);
        assert_int_equal(ss_dataset_rows(accepted(text, LABELLED(EXACT), &arena)).dim, 4);
        accepted(text, LABELLED(.ignore = "w"), &arena);
    }
    const char *joined = "size,class\n0.5,low\n1.5,high\n0.7,low.\n1.2,high.\n";
    refused(joined, LABELLED(.positive = "high"), "has both 'low' and 'low.'");
    EXPECT_ROWS(joined, LABELLED(.positive = "HIGH", LOOSE), 2, 0.5, -1, 1.5, 1, 0.7, -1, 1.2, 1);
    refused("spam 1:1\nham 1:2\nSPAM 1:3\n", PLAIN, "file:3: the label has both 'spam' and 'SPAM'");
    EXPECT_ROWS("w,y\na,no\nA,yes\na,Yes\n", LABELLED(.spelling = SS_SPELLING_LOOSE_LABELS), 3, 0,
                1, -1, 1, 0, 1, 0, 1, 1);

    const char *declared = "@relation r\n@attribute x numeric\n@attribute class {ab,aB,c}\n@data\n"
                           "1.5,ab\n2.5,aB\n3.5,c\n";
    EXPECT_ROWS(declared, LABELLED(.positive = "aB"), 2, 1.5, -1, 2.5, 1, 3.5, -1);
    EXPECT_ROWS(declared, LABELLED(.positive = "ab", LOOSE), 2, 1.5, 1, 2.5, -1, 3.5, -1);
    refused(declared, LABELLED(.positive = "AB"), "`positive` is 'AB', but");
}

static void missing_words_may_be_levels(void **state)
{
    (void)state;
    const char *table = "size,region,class\n0.5,NA,0\n1.5,EU,1\n2.5,None,0\n0.7,NA,1\n3,,1\n";
    refused(table, LABELLED(.form.grouped = true, .group = "region"), "`missing: level`");
    EXPECT_ROWS(table,
                LABELLED(.form.grouped = true, .group = "region", .missing = SS_MISSING_LEVEL), 3,
                0.5, -1, 2, 1.5, 1, 1, 2.5, -1, 3, 0.7, 1, 2, 3, 1, 0);
    expect_names(table, LABELLED(.missing = SS_MISSING_LEVEL),
                 "size\nregion=?\nregion=EU\nregion=NA\nregion=None\n");
    EXPECT_ROWS("x,y\n1.5,None\n2,some\n", LABELLED(.missing = SS_MISSING_LEVEL), 2, 1.5, -1, 2, 1);
    refused("x,y\n1.5,0\nNA,1\n2,1\n", LABELLED(.missing = SS_MISSING_LEVEL), "has 'NA'");
    refused("x,y\n1.5,0\n,1\n2,1\n", LABELLED(.missing = SS_MISSING_LEVEL), "has no value");
}

static void quotes_protect_what_is_in_them(void **state)
{
    (void)state;
    EXPECT_ROWS("x,label\n0.5,tape\n1.5,\"5\"\" disk\"\n", LABELLED(.positive = "5\" disk"), 2, 0.5,
                -1, 1.5, 1);
    expect_names("\"a \"\"b\"\"\",y\n\"5\"\"\",0\n5\",1\n\"'c'\",1\nc,0\n", PLAIN,
                 "a \"b\"='c'\na \"b\"=5\"\na \"b\"=c\n");
    const char *weka = "x,town,class\n1.5,'Paris, TX',n\n2.5,'L\\'Aquila, IT',y\n3.5,'t Zand,n\n"
                       "4.5,'O''Fallon',y\n";
    expect_names(weka, PLAIN,
                 "x\ntown='t Zand\ntown=L'Aquila, IT\ntown=O'Fallon\ntown=Paris, TX\n");
    refused("x,town,class\n1.5,Paris, TX,n\n2.5,Rome,y\n3.5,Rome,n\n", PLAIN, "file:2: 4 cells");
}

static void a_line_that_fits_the_columns_is_a_row(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "colour,x,y\n#f00,1.5,0\nwhite,2,1\n#f00,4,1\n",
        "# made, by, hand\n#f00,1.5,0\n# a note,,\nwhite,2,1\n#f00,4,1\n",
        "colour,x,y\n#0f0,1.5,0\n#f00,2,1\n#0f0,4,1\n",
        "#0f0;1,5;0\n#f00;2;1\n#0f0;4;1\n",
        "# colour x y\n#f00 1.5 0\nwhite 2 1\n# 3 1\n#f00 4 1\n",
        "surgery,x,y\nSum,1.5,0\nTotal,2,1\nSum,4,1\n",
        "site,x,y\neast,1.5,0\nwest,2,1\neast,4,1\nTotal,7.5,2\n",
        "site,x,y\neast,1.5,0\nwest,2,1\neast,4,1\nTotal,7.5,\n",
    };
    for (int i = 0; i < SS_COUNT(forms); i++)
        EXPECT_ROWS(forms[i], PLAIN, 4, 1, 0, 1.5, -1, 0, 1, 2, 1, 1, 0, 4, 1);
    refused("c,x,y\n#f00,inf,0\nwhite,2,1\nred,4,0\n", PLAIN, "file:2: column 2 'x' has 'inf'");
    expect_names("# tag,y\n#a,no\nb,yes\n#a,yes\nb,no\n", PLAIN, "tag=#a\ntag=b\n");
    refused("site,x,y\na,1.5,0\nb,2,1\na,4,1\nSubtotal,7.5,2\nb,3,0\n", PLAIN,
            "file:5: this line inside the table");
}

static void a_table_may_have_no_number(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "a,no\nb,yes\nc,yes\na,no\n",
        "kind,y\na,no\nb,yes\nc,yes\na,no\n",
        "Survey\n\nkind;answer\na;no\nb;yes\nc;yes\na;no\nSource: us\n",
        "kind\tanswer\na a\tno\nb\tyes\nc, c\tyes\na a\tno\n",
        "kind,answer,notes\na,no,\nb,yes,\nc,yes,\na,no,\n",
        "kind answer\na no\nb yes\nc yes\na no\n",
        "kind,answer\n2 doors,no\n3 doors,yes\n4 doors,yes\n2 doors,no\n",
    };
    for (int i = 0; i < SS_COUNT(forms); i++)
        EXPECT_ROWS(forms[i], PLAIN, 4, 1, 0, 0, -1, 0, 1, 0, 1, 0, 0, 1, 1, 1, 0, 0, -1);
    expect_names("a,b,y\np,u,y\nq,v,n\np,v,y\nq,u,n\n", PLAIN, "a=p\na=q\nb=u\nb=v\n");
}

static const char *table_of_levels(int rows, int levels, ss_arena *arena)
{
    const char *text = "x,town,y\n";
    for (int i = 0; i < rows; i++)
        text = ss_arena_printf(arena, "%s1,t%d,%d\n", text, i % levels, i % 2);
    return text;
}

static void text_that_is_no_category_is_refused(void **state)
{
    (void)state;
    SS_SCRATCH(arena);
    refused("a,y\n1,0\n2,1\nx,1\n", PLAIN, "file:4: column 1 'a' has 'x', which is not a finite");
    refused("a,y\n1,0\n2,1\nlost,1\nlost,1\nlost,0\n", PLAIN, "file:4: column 1 'a' has 'lost'");
    refused("x,a,y\n1,$5,0\n2,$7,1\n4,$5,1\n", PLAIN, "file:2: column 2 'a' has '$5'");
    refused(table_of_levels(40, 39, &arena), PLAIN, "39 levels of text in 40 rows");
    assert_int_equal(
        ss_dataset_rows(accepted(table_of_levels(1400, 1000, &arena), PLAIN, &arena)).dim, 1001);
    refused(table_of_levels(1400, 1001, &arena), PLAIN,
            "column 2 'town' has more levels of text than the limit of 1000");
}

#define ARFF_HEADER                                                                                \
    "% a trial\n@RELATION 'a b'\n\n@attribute x real\n@Attribute 'it\\'s' { none,'b, c' , 7}\n"    \
    "@attribute word{0,1}\n@attribute y\t{yes,no} % two\n@data\n"

static void arff_is_read_from_its_header(void **state)
{
    (void)state;
    static const char *const forms[] = {
        ARFF_HEADER "1.5,none,0,yes\n% between\n0,'b, c',1,no\n-2,?,0,no",
        ARFF_HEADER " 1.5 , 'none', 0, \"yes\" %\r\n\r\n0\t\"b, c\"\t1\tno,{1}\r\n-2 ? 0 no\r\n",
        ARFF_HEADER "{0 1.5}\n{1 'b, c', 2 1,3 no}\n{ 0 -2, 1 ?, 3 no }, {1}\n",
    };
    for (int i = 0; i < SS_COUNT(forms); i++) {
        EXPECT_ROWS(forms[i], PLAIN, 7, 1.5, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, -1, -2, 0, 0, 0, 1,
                    0, -1);
        expect_names(forms[i], PLAIN, "x\nit's=none\nit's=b, c\nit's=7\nit's=?\nword\n");
    }
    EXPECT_ROWS(
        forms[0],
        LABELLED(.label = "2", .positive = "none", .columns = "x", .missing = SS_MISSING_DROP), 2,
        1.5, 1, 0, -1);
    EXPECT_ROWS("@relation r\n@attribute id numeric\n@attribute s string\n@attribute c "
                "{2,10}\n@data\n7,b,10\n5,a,2\n9,b,2\n",
                PLAIN, 3, 0, 1, 1, 1, 0, -1, 0, 1, -1);
}

static void damaged_arff(void **state)
{
    (void)state;
    refused(ARFF_HEADER "1,red,0,no\n", PLAIN,
            "file:9: column 2 'it's' has 'red', which is not among");
    refused(ARFF_HEADER "1,7,2,no\n", PLAIN, "file:9: column 3 'word' has '2', which is not among");
    refused(ARFF_HEADER "x,7,0,no\n", PLAIN, "file:9: column 1 'x' has 'x', which is not a finite");
    refused(ARFF_HEADER "1,7,0,no\n?,7,0,yes\n", PLAIN, "file:10: column 1 'x' has no value");
    refused(ARFF_HEADER "1,7,0\n", PLAIN, "file:9: 3 values, but the header has 4");
    refused(ARFF_HEADER "1,7,0,no,5\n", PLAIN, "file:9: more values than the header's 4");
    refused(ARFF_HEADER "1,,0,no\n", PLAIN, "file:9: a name or a value is lacking");
    refused(ARFF_HEADER "1,'b,0,no\n", PLAIN, "file:9: a quote is not closed");
    refused(ARFF_HEADER "1,7,0,no,{2}\n", PLAIN, "file:9: the row has a weight");
    refused(ARFF_HEADER "{4 1}\n", PLAIN, "file:9: an index is past 3");
    refused(ARFF_HEADER "{2 1, 0 1}\n", PLAIN, "file:9: index 0 follows index 2");
    refused(ARFF_HEADER "{2 1\n", PLAIN, "file:9: a sparse row is");
    refused(ARFF_HEADER, PLAIN, "the file has no rows");
    refused("@relation r\n@attribute bag relational\n", PLAIN,
            "file:2: the type of column 1 'bag'");
    refused("@relation r\n@attribute a real\n1\n", PLAIN, "file:3: expected @attribute or @data");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_level_is_a_feature),
        cmocka_unit_test(words_are_never_merged_or_parted_unasked),
        cmocka_unit_test(missing_words_may_be_levels),
        cmocka_unit_test(quotes_protect_what_is_in_them),
        cmocka_unit_test(a_line_that_fits_the_columns_is_a_row),
        cmocka_unit_test(a_table_may_have_no_number),
        cmocka_unit_test(text_that_is_no_category_is_refused),
        cmocka_unit_test(arff_is_read_from_its_header),
        cmocka_unit_test(damaged_arff),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
