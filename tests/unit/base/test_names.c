/* Finding a name among the numbered ones, c1, c2, ..., which the index does not store. */
#include <string.h>

#include "base/dictionary.h"
#include "check.h"

/* The place of `sought` among c1, c2, c3 and then `last`. */
static int32_t place_of(const char *sought, const char *last) {
    const char *const names[] = {"c1", "c2", "c3", last};
    NameIndex index = {0};
    for (int k = 0; k < 4; k++) assert_true(name_index_add(&index, names[k]));
    int32_t place = name_index_find(&index, sought, strlen(sought));
    name_index_free(&index);
    return place;
}

TEST(a_numbered_name_is_found_in_either_case) {
    assert_int_equal(place_of("c2", "y"), 1);
    assert_int_equal(place_of("C3", "y"), 2);
    assert_int_equal(place_of("Y", "y"), 3);
    assert_int_equal(place_of("c4", "c4"), 3);
    assert_int_equal(place_of("c9", "c9"), 3);
    assert_int_equal(place_of("c4", "C4"), 3);
}

TEST(a_near_miss_is_absent) {
    const char *const misses[] = {"", "c", "c0", "c02", "c4", "c2x", "d2", "c-1", "c4294967297"};
    for (size_t k = 0; k < sizeof misses / sizeof *misses; k++)
        assert_int_equal(place_of(misses[k], "c9"), NAME_ABSENT);
}

TEST(a_later_name_may_clash_with_a_numbered_one) {
    assert_int_equal(place_of("c2", "c2"), NAME_AMBIGUOUS);
    assert_int_equal(place_of("C2", "c2"), NAME_AMBIGUOUS);
    assert_int_equal(place_of("c3", "c2"), 2);
    assert_int_equal(place_of("c2", "C2"), 1);
    assert_int_equal(place_of("C2", "C2"), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_numbered_name_is_found_in_either_case),
        cmocka_unit_test(a_near_miss_is_absent),
        cmocka_unit_test(a_later_name_may_clash_with_a_numbered_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
