/* The run-time choice of an instruction set. */
#include <stdlib.h>

#include "check.h"
#include "kernel/kernel.h"

TEST(the_portable_set_comes_last_and_can_be_forced) {
    int count = 0;
    while (kernels_at(count)) count++;
    assert_true(count > 0);
    assert_string_equal(kernels_at(count - 1)->name, "portable");
    assert_int_equal(setenv("ODDSMITH_ISA", "portable", 1), 0);
    assert_ptr_equal(kernels(), kernels_at(count - 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_portable_set_comes_last_and_can_be_forced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
