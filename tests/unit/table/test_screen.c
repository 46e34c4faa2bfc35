#include "reading.h"
#include "table/dates.h"
#include "table/screen.h"

/* A column whose row i holds first + i % period * step, after `prefix`. */
typedef struct {
    const char *name, *prefix;
    int rows, period;
    double first, step;
    Screening screening;
} Pattern;

static Screening screening_of(Pattern pattern, const double *weights) {
    Buffer file;
    buffer_open(&file);
    PUT(&file, "%s,y\n", pattern.name);
    for (int row = 0; row < pattern.rows; row++)
        PUT(&file, "%s%.10g,0\n", pattern.prefix,
            pattern.first + row % pattern.period * pattern.step);
    Reading reading = {0};
    Screening screening = SCREENED_USEFUL;
    assert_ok(&reading.job, read_bytes(&reading, buffer_span(&file), NULL));
    assert_ok(&reading.job, column_screen(&reading.job, reading.table, 0, weights, &screening));
    finish(&reading);
    buffer_free(&file);
    return screening;
}

TEST(each_rule_holds_up_to_its_edge) {
    static const Pattern PATTERNS[] = {{"x", "", 30, 1, 14.62, 0, SCREENED_CONSTANT},
                                       {"x", "a", 30, 1, 0, 0, SCREENED_CONSTANT},
                                       {"x", "a", 20, 11, 0, 1, SCREENED_IDENTIFIER},
                                       {"x", "a", 20, 10, 0, 1, SCREENED_USEFUL},
                                       {"x", "a", 19, 19, 0, 1, SCREENED_USEFUL},
                                       {"", "", 20, 20, 900, -7, SCREENED_IDENTIFIER},
                                       {"row.names", "", 20, 20, 900, -7, SCREENED_IDENTIFIER},
                                       {"customer_id", "", 20, 20, 900, 7, SCREENED_IDENTIFIER},
                                       {"PassengerId", "", 20, 20, 900, 7, SCREENED_IDENTIFIER},
                                       {"lipid", "", 20, 20, 900, 7, SCREENED_USEFUL},
                                       {"id", "", 19, 19, 900, 7, SCREENED_USEFUL},
                                       {"id", "", 20, 19, 900, 7, SCREENED_USEFUL},
                                       {"id", "", 20, 20, 900, 0.5, SCREENED_USEFUL},
                                       {"x", "", 100, 100, 5, 1, SCREENED_IDENTIFIER},
                                       {"x", "", 99, 99, 5, 1, SCREENED_USEFUL},
                                       {"x", "", 100, 100, 5, 2, SCREENED_USEFUL},
                                       {"x", "2024-03-", 30, 9, 10, 1, SCREENED_DATES},
                                       {"visit_date", "", 30, 9, 20240310, 1, SCREENED_DATES},
                                       {"visit_date", "", 30, 9, 45322, 1, SCREENED_DATES},
                                       {"per_day", "", 30, 9, 45322, 1, SCREENED_USEFUL},
                                       {"sales", "", 30, 9, 20240310, 1, SCREENED_USEFUL},
                                       {"x", "", 30, 4, 1, 1, SCREENED_CODES},
                                       {"x", "", 30, 2, 0, 1, SCREENED_USEFUL}};
    for (size_t i = 0; i < COUNT(PATTERNS); i++)
        if (screening_of(PATTERNS[i], NULL) != PATTERNS[i].screening) fail_msg("pattern %zu", i);
}

TEST(rows_without_weight_do_not_count) {
    const double weights[] = {1, 0, 2, 0};
    assert_int_equal(screening_of((Pattern){"x", "", 4, 2, .step = 1}, weights), SCREENED_CONSTANT);
    assert_int_equal(screening_of((Pattern){"x", "a", 4, 2, .step = 1}, weights),
                     SCREENED_CONSTANT);
}

TEST(dates) {
    static const char *const DATES[] = {"2024-01-31",
                                        "2024/1/5",
                                        "1/31/24",
                                        "31.01.2024",
                                        "5-Jan-24",
                                        "5-Jan",
                                        "Jan-24",
                                        "2024-01",
                                        "January 31st, 2024",
                                        "Wed, 31 Jan 2024",
                                        "05JAN2024:10:00:00",
                                        "2024-01-31T09:30:00.5+01:00",
                                        "1/31/2024 9:30 PM",
                                        "2024年1月31日"};
    static const char *const OTHERS[] = {"May",         "Monday",     "18-24", "1.2.3",
                                         "2000-5",      "13/13/2024", "1-2-3", "10.0.0.1",
                                         "555-12-3456", "3 Marks",    "A11"};
    for (size_t i = 0; i < COUNT(DATES); i++)
        if (!is_date(DATES[i])) fail_msg("%s is a date", DATES[i]);
    for (size_t i = 0; i < COUNT(OTHERS); i++)
        if (is_date(OTHERS[i])) fail_msg("%s is no date", OTHERS[i]);
}

TEST(levels_that_differ_only_in_case_are_named) {
    Reading reading = {0};
    Job *job = &reading.job;
    assert_ok(job, read_bytes(&reading, span_of("x,y\nÉté,a\nHiver,b\nété,c\n"), NULL));
    for (int j = 0; j < 2; j++)
        assert_ok(job, column_notice_similar_levels(job, &reading.table->columns[j]));
    assert_read(&reading, "x='Été','Hiver','été' y='a','b','c' !similar-levels");
    assert_contains(job->notices[0].message, "'Été' and 'été'");
    finish(&reading);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_holds_up_to_its_edge),
        cmocka_unit_test(rows_without_weight_do_not_count),
        cmocka_unit_test(dates),
        cmocka_unit_test(levels_that_differ_only_in_case_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
