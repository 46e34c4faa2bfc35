#include <string.h>

#include "base/message.h"
#include "check.h"

static void assert_names(const odds_error *error, int64_t index, const char *flag) {
    size_t start, end;
    assert_true(odds_error_option(error, index, &start, &end));
    assert_int_equal(end - start, strlen(flag));
    assert_memory_equal(error->message + start, flag, end - start);
}

TEST(options_are_spelt_as_flags_and_can_be_found) {
    odds_error error;
    size_t start, end;
    error_set(&error, ODDS_BAD_USAGE, "'%s' needs {cv %d}, %s", "é\n", 3, ADVICE("or {no-scale}"));
    assert_string_equal(error.message, "'é\\x0a' needs --cv 3, or --no-scale");
    assert_names(&error, 0, "--cv 3");
    assert_names(&error, 1, "--no-scale");
    assert_false(odds_error_option(&error, 2, &start, &end));
}

TEST(a_users_text_names_no_option) {
    odds_error error;
    size_t start, end;
    error_set(&error, ODDS_BAD_FILE, "%s", "{target}.csv --cv 3");
    assert_string_equal(error.message, "{target}.csv --cv 3");
    assert_false(odds_error_option(&error, 0, &start, &end));
}

TEST(a_message_of_any_length_stays_within_its_error) {
    char text[1100];
    memset(text, 'x', sizeof text);
    for (int length = 980; length < 1100; length++) {
        odds_error error;
        size_t start, end;
        error_set(&error, ODDS_BAD_DATA, "%.*s {cv} {seed}", length, text);
        assert_non_null(memchr(error.message, 0, sizeof error.message));
        if (length < 990) assert_names(&error, 1, "--seed");
        if (length > 1010) assert_false(odds_error_option(&error, 0, &start, &end));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_are_spelt_as_flags_and_can_be_found),
        cmocka_unit_test(a_users_text_names_no_option),
        cmocka_unit_test(a_message_of_any_length_stays_within_its_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
