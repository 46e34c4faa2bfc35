#include "reading.h"
#include "table/decimal.h"

#define NINE "x,y\n1,a\n2,a\n3,a\n1,a\n2,a\n3,a\n1,a\n2,a\n3,a\n"

TEST(numbers_as_people_write_them) {
    static const Case CASES[] = {
        CASE("x\n+1\n.5\n-2.\n1E3\n007\n−4\n１．５\n1e-400\n", "x=1,0.5,-2,1000,7,-4,1.5,0"),
        CASE("x\n1,234.5\n1,234\n12,34,567\n1 234\n1'234\n", "x=1234.5,1234,1234567,1234,1234"),
        CASE("x\n1.234,5\n1.234\n1\u202f234,5\n-1,5e2\n7-\n", "x=1234.5,1234,1234.5,-150,-7"),
        CASE("x\n$1,234\n$950\n", "x=1234,950"),
        CASE("x\n($1.50)\n$(2.50)\n-$3\n $ -  \n", "x=-1.5,-2.5,-3,0"),
        CASE("x\n1,50 €\n-2,00 €\n", "x=1.5,-2"),
        CASE("x\n7%\n12.3 %\n", "x=0.07,0.123 !percent"),
        CASE("x,z\n1.234,1\n950,2\n", "x=1.234,950 z=1,2"),
        CASE("x\tz\n1.234\t1\n950\t2\n", "x=1.234,950 z=1,2 !decimal-mark"),
        CASE("x\tz\n1.234\t1\n950\t2,5\n", "x=1234,950 z=1,2.5"),
        CASE("x\n0x1A\n1_000\n1-2\n65+\n", "x='0x1A','1_000','1-2','65+'")};
    assert_tables(CASES);
}

TEST(doubtful_numbers_are_refused) {
    static const Case CASES[] = {
        CASE("x;y\n950;0\n1.234;1\n", "line 3, column x|'1.234'|thousands|--decimal"),
        CASE("x,y\n950,0\n\"1,234\",1\n", "line 3, column x|'1,234'|thousands|--decimal"),
        CASE("x;y\n0,5;0\n1,5;1\n2.5;1\n", "line 4, column x|'2.5'|--decimal"),
        CASE("x,y\n$1,0\n€1,1\n", "column x|several currencies"),
        CASE("x,y\n1%,0\n0.5,1\n", "column x|percent"),
        CASE("x,y\n1,0\n-Inf,1\n", "line 3, column x|infinite|--na")};
    assert_refusals(CASES);
}

TEST(nine_numbers_in_ten_make_the_rest_mistakes) {
    static const Case REFUSED[] = {
        CASE(NINE "few,a\n", "line 11, column x|'few' is not a number|--na|--categorical"),
        CASE("x,y\na,0\nb,1\n", "line 2, column x|'a' is not a number", NULL, "nl")};
    assert_refusals(REFUSED);
    static const Case READ[] = {
        CASE(NINE "few,a\nfew,a\n", "x='1','2','3','1','2','3','1','2','3','few','few'", NULL,
             "e-"),
        CASE(NINE "few,a\n", "x=1,2,3,1,2,3,1,2,3,_", "na=few", "e-"),
        CASE("x\n1\n2\n3\n4\n5\n6\n.\n", "x='1','2','3','4','5','6','.' !numbers-as-text"),
        CASE("a\u00a0b\nNew\u00a0York\n", "a b='New York'", "delimiter=,"),
        CASE("x\n01\n1.0\n", "x='01','1.0'", NULL, "t")};
    assert_tables(READ);
}

/* The first rows suggest one kind, and the whole file is the other. */
TEST(the_whole_file_decides_a_kind) {
    for (int words_first = 0; words_first < 2; words_first++) {
        Buffer file;
        buffer_open(&file);
        PUT(&file, "x,z\n");
        for (int row = 0; row < 100000; row++) {
            bool word = words_first ? row < 9000 : row >= 80000;
            PUT(&file, "%s,0.50000000000000000000\n", word ? "none" : "07");
        }
        Reading reading = {0};
        odds_status status = read_bytes(&reading, buffer_span(&file), NULL);
        assert_int_equal(status, words_first ? ODDS_BAD_DATA : ODDS_OK);
        if (status) {
            assert_message(&reading, "line 2, column x|'none'");
        } else {
            const Column *x = &reading.table->columns[0];
            assert_int_equal(reading.table->rows, 100000);
            assert_string_equal(x->levels[x->codes[79999]], "07");
            assert_string_equal(x->levels[x->codes[80000]], "none");
        }
        finish(&reading);
        buffer_free(&file);
    }
}

TEST(missing) {
    static const Case CASES[] = {
        CASE("x,z\n1,a\nna,N/A\n#n/a,NaN\nNULL,?\n ,None\n", "x=1,_,_,_,_ z='a',_,_,_,'None'"),
        CASE("x,z\n-999.0,NA\n,-\n2,\n", "x=_,_,2 z='NA',_,_", "na=-999,-")};
    assert_tables(CASES);

    Reading reading = {0};
    assert_ok(&reading.job, read_bytes(&reading, span_of("x,z\n1,a\nNA,?\n,a\nNA,b\n"), NULL));
    const Column *columns = reading.table->columns;
    assert_int_equal(columns[0].missing, 3);
    assert_string_equal(columns[0].missing_spellings, "empty, 'NA'");
    assert_int_equal(columns[1].missing, 1);
    assert_string_equal(columns[1].missing_spellings, "'?'");
    finish(&reading);
}

TEST(levels_are_clean_and_sorted) {
    Reading reading = {.wants = "t"};
    const char *text = "a,b\n é,10\nZ,9\ne\u0301 ,-1.5\nb,9\n";
    assert_ok(&reading.job, read_bytes(&reading, span_of(text), "header"));
    static const char *const LEVELS[2][3] = {{"Z", "b", "é"}, {"-1.5", "9", "10"}};
    for (int j = 0; j < 2; j++) {
        const Column *column = &reading.table->columns[j];
        assert_int_equal(column->level_count, 3);
        for (int k = 0; k < 3; k++) assert_string_equal(column->levels[k], LEVELS[j][k]);
    }
    finish(&reading);
}

static void assert_scans_as_strtod(const char *number) {
    char text[80] = {0};
    const char *end = text + snprintf(text, 48, "%s;", number) - 1;
    double want = strtod(number, NULL), got = 0;
    assert_ptr_equal(decimal_scan(text, end + 1, '.', ';', &got), end);
    if (got != want || signbit(got) != signbit(want)) fail_msg("%s gives %.17g", number, got);

    char *point = strchr(text, '.');
    if (!point) return;
    *point = ',';
    if (decimal_scan(text, end + 1, ',', ';', &got) && got != want)
        fail_msg("%s: %.17g", text, got);
}

TEST(decimals_are_correctly_rounded) {
    static const char *const EDGES[] = {"-0",
                                        "0.00000000",
                                        "1.00000000",
                                        "99999999.9999999",
                                        "999999999.9999999",
                                        "9007199254740993",
                                        "9999999999999999999",
                                        "18446744073709551616",
                                        "0.9999999999999999999",
                                        "4503599627370496.5",
                                        "4503599627370497.5",
                                        "12345678.9e1"};
    for (size_t i = 0; i < COUNT(EDGES); i++) assert_scans_as_strtod(EDGES[i]);

    Random random = {.seed = 1};
    for (int i = 0; i < 200000; i++) {
        double value = random_normal(&random) * pow(10, (double)random_below(&random, 20) - 2);
        long double between = ((long double)value + nextafter(value, INFINITY)) / 2;
        char text[48];
        (void)snprintf(text, sizeof text, "%.*f", (int)random_below(&random, 22), value);
        assert_scans_as_strtod(text);
        (void)snprintf(text, sizeof text, "%.*Lg", 17 + i % 3, between);
        assert_scans_as_strtod(text);
    }
}

/* A cell for a wide file, and the number that it means. */
static double put_random_cell(Buffer *file, Random *random, int odd_in_100, char mark) {
    static const struct {
        const char *text;
        double value;
    } ODD[] = {{"", NAN},
               {"NA", NAN},
               {"\"7\"", 7},
               {" 3 ", 3},
               {"2e-3", 2e-3},
               {"+4", 4},
               {"9007199254740993", 0x1p53},
               {"\"1 000\"", 1000}};
    if ((int)random_below(random, 100) < odd_in_100) {
        size_t which = (size_t)random_below(random, COUNT(ODD));
        PUT(file, "%s", ODD[which].text);
        return ODD[which].value;
    }
    char text[48];
    double value = random_normal(random) * pow(10, (double)random_below(random, 9) - 3);
    (void)snprintf(text, sizeof text, "%.*f", 4 + (int)random_below(random, 18), value);
    value = strtod(text, NULL);
    *strchr(text, '.') = mark;
    PUT(file, "%s", text);
    return value;
}

/* Long runs of numbers go to the kernel, which must hand back every other cell. */
TEST(wide_rows_keep_each_number_in_its_column) {
    enum { ROWS = 120, WIDTH = 150, TEXT = 70 };
    static double wanted[ROWS][WIDTH];
    static const char *const STYLES[] = {",.", ";,", ";.", "\t."};
    Random random = {.seed = 2};
    for (int trial = 0; trial < 12; trial++) {
        const char delimiter = STYLES[trial % 4][0], mark = STYLES[trial % 4][1];
        Buffer file;
        buffer_open(&file);
        for (int j = 0; j < WIDTH; j++) PUT(&file, "x%d%c", j, j + 1 < WIDTH ? delimiter : '\n');
        for (int i = 0; i < ROWS; i++)
            for (int j = 0; j < WIDTH; j++) {
                if (j == TEXT) PUT(&file, "\"a%c1%cb\"", delimiter, delimiter);
                else wanted[i][j] = put_random_cell(&file, &random, trial / 4 * 20, mark);
                PUT(&file, "%c", j + 1 < WIDTH ? delimiter : '\n');
            }
        Reading reading = {0};
        assert_ok(&reading.job, read_bytes(&reading, buffer_span(&file), NULL));
        assert_int_equal(reading.table->rows, ROWS);
        for (int j = 0; j < WIDTH; j++)
            for (int i = 0; i < ROWS && j != TEXT; i++) {
                double got = column_number(&reading.table->columns[j], i);
                assert_true(got == wanted[i][j] || (isnan(got) && isnan(wanted[i][j])));
            }
        finish(&reading);
        buffer_free(&file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_as_people_write_them),
        cmocka_unit_test(doubtful_numbers_are_refused),
        cmocka_unit_test(nine_numbers_in_ten_make_the_rest_mistakes),
        cmocka_unit_test(the_whole_file_decides_a_kind),
        cmocka_unit_test(missing),
        cmocka_unit_test(levels_are_clean_and_sorted),
        cmocka_unit_test(decimals_are_correctly_rounded),
        cmocka_unit_test(wide_rows_keep_each_number_in_its_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
