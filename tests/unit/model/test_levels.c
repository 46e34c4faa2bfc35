/* Which level a cell means. */
#include "check.h"
#include "model/levels.h"

TEST(exactly_else_ignoring_case_else_as_a_number) {
    const char *const levels[] = {"Rome", "ROME", "\xc3\x89vora", "2",   "07",
                                  "7",    "0",    "0.5",          "50%", "9007199254740992"};
    const struct {
        const char *cell;
        int32_t level;
    } cells[] = {
        {"Rome", 0}, {"ROME", 1}, {"rome", NONE},  {"\xc3\xa9VORA", 2}, {"2.0", 3},
        {"+2", 3},   {"2,0", 3},  {"2.000", 3},    {"07", 4},           {"7.0", NONE},
        {"-0", 6},   {".50", 7},  {"50.0%", NONE}, {"2x", NONE},        {"9007199254740993", NONE},
    };
    Arena arena = {0};
    const LevelIndex *index =
        level_index_new(&arena, &(Input){.levels = levels, .level_count = 10});
    assert_false(arena.failed);
    for (size_t k = 0; k < sizeof cells / sizeof *cells; k++)
        if (level_index_find(index, span_of(cells[k].cell)) != cells[k].level)
            fail_msg("%s is not level %d", cells[k].cell, cells[k].level);
    arena_free(&arena);
}

TEST(labels_follow_the_same_rule) {
    assert_true(same_level("Yes", "yES"));
    assert_true(same_level("+1", "1.0"));
    assert_false(same_level("1", "-1"));
    assert_false(same_level("1", "$1"));
    assert_false(same_level("", "0"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exactly_else_ignoring_case_else_as_a_number),
        cmocka_unit_test(labels_follow_the_same_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
