#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/budget.h"
#include "base/options.h"
#include "base/spool.h"
#include "check.h"

enum { MEGABYTE = 1 << 20 };

static void put(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    (void)fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static int64_t limit_of(const char *membership) {
    put("membership", membership);
    return cgroup_memory_limit("membership", ".");
}

TEST(the_lowest_limit_up_the_tree_of_cgroups_counts) {
    const char *folders[] = {"a", "a/b", "memory", "memory/c"};
    for (int k = 0; k < 4; k++) assert_int_equal(mkdir(folders[k], 0700), 0);
    put("a/b/memory.max", "max\n");
    assert_int_equal(limit_of("0::/a/b\n"), INT64_MAX);
    put("a/memory.max", "5000\n");
    put("memory.max", "7000\n");
    assert_int_equal(limit_of("0::/a/b\n"), 5000);
    assert_int_equal(limit_of("0::/\n"), 7000);
    assert_int_equal(limit_of("0::/outside/the/container\n"), 7000);
    put("memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("memory/c/memory.limit_in_bytes", "3000\n");
    assert_int_equal(limit_of("5:cpu:/a\n4:memory:/c\n0::/\n"), 3000);
    assert_int_equal(cgroup_memory_limit("absent", "."), INT64_MAX);
}

TEST(the_default_is_a_part_of_the_machine) {
    Job job;
    job_begin(&job, NULL);
    budget_begin(&job, 1);
    assert_in_range(job.budget.limit, MEGABYTE,
                    sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) - 1);
    job_end(&job, ODDS_OK, NULL);
}

TEST(arrays_go_to_the_spool_only_while_the_budget_is_spent) {
    Options options = *options_default();
    options.run.memory = 3 * MEGABYTE;
    Job job;
    job_begin(&job, &options);
    budget_begin(&job, 1);
    for (int round = 0; round < 2; round++) {
        Arena mark = job.scratch;
        assert_non_null(NEW_ARRAYS(&job, char, 2, MEGABYTE));
        assert_null(job.spool.mappings);
        unsigned char *spooled = NEW_ARRAYS(&job, unsigned char, 2, MEGABYTE);
        assert_non_null(job.spool.mappings);
        for (int i = 0; i < 2 * MEGABYTE; i++) {
            spool_shed_at(&job, i);
            spooled[i] += (unsigned char)(i % 251);
        }
        int wrong = 0;
        for (int i = 0; i < 2 * MEGABYTE; i++) wrong += spooled[i] != i % 251;
        assert_int_equal(wrong, 0);
        arena_release(&job.scratch, mark);
        assert_null(job.spool.mappings);
    }
    job_end(&job, ODDS_OK, NULL);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lowest_limit_up_the_tree_of_cgroups_counts),
        cmocka_unit_test(the_default_is_a_part_of_the_machine),
        cmocka_unit_test(arrays_go_to_the_spool_only_while_the_budget_is_spent),
    };
    char folder[] = "/tmp/budget-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures + (nftw(folder, remove_entry, 8, FTW_DEPTH) != 0);
}
