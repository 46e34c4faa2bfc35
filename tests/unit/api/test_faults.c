/* A full disk, a kill and a request to cancel, each at every step where it can come. */
#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>

#include "api/faults.h"

static enum { FULL_DISK, KILL, CANCEL } fault;

static bool disk_fails(void) {
    if (fault == CANCEL || !fault_is_due()) return false;
    if (fault == KILL) (void)raise(SIGKILL);
    errno = ENOSPC;
    return true;
}

/* These stand in for the C library's. Writes are short, as they may be on any disk. */
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
ssize_t write(int file, const void *bytes, size_t count) {
    return disk_fails() ? -1 : syscall(SYS_write, file, bytes, count < 1000 ? count : 1000);
}

ssize_t pwrite(int file, const void *bytes, size_t count, off_t offset) {
    if (disk_fails()) return -1;
    return syscall(SYS_pwrite64, file, bytes, count < 50000 ? count : 50000, offset);
}

int fsync(int file) {
    (void)file;
    return disk_fails() ? -1 : 0;
}

int rename(const char *from, const char *to) {
    return disk_fails() ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

/* A second passes between any two looks at the clock, so progress is reported at every chance. */
int clock_gettime(clockid_t clock, struct timespec *time) {
    static atomic_long seconds;
    (void)clock;
    *time = (struct timespec){.tv_sec = ++seconds};
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static const char OLDER[] = "the older model";

static void write_older_model(void) {
    FILE *file = fopen("model.json", "w");
    assert_non_null(file);
    (void)fputs(OLDER, file);
    assert_int_equal(fclose(file), 0);
}

static void check_older_model(void) {
    char text[2 * sizeof OLDER] = "";
    FILE *file = fopen("model.json", "r");
    assert_non_null(file);
    assert_int_equal(fread(text, 1, sizeof text - 1, file), strlen(OLDER));
    assert_string_equal(text, OLDER);
    (void)fclose(file);
}

static odds_status save_over_older_model(const void *model, Product *product) {
    write_older_model();
    return odds_model_save(model, "model.json", &product->error);
}

static odds_model *fixture(void) {
    odds_model *model = NULL;
    MUST(odds_model_load(FIXTURES "model-1.json", &model, &error));
    return model;
}

TEST(a_full_disk_under_the_model_keeps_the_older_one) {
    fault = FULL_DISK;
    odds_model *model = fixture();
    Scenario scenario = {save_over_older_model, model,
                         ODDS_BAD_FILE,         "cannot write model.json: No space left",
                         check_older_model,     NULL};
    assert_true(fail_each_step(scenario) >= 5);
    odds_model_free(model);
}

TEST(a_full_disk_under_the_spool_is_an_error) {
    fault = FULL_DISK;
    Fitting fitting = {LONG_TABLE, WORDS(SPOOLING), NULL};
    Scenario scenario = {run_fit, &fitting, ODDS_BAD_FILE,
                         .message = "No space left on device; give another --temp-dir"};
    int64_t table_bytes = LONG_ROWS * (3 * sizeof(double) + 2 * sizeof(int32_t));
    assert_true(fail_each_step(scenario) >= table_bytes / 50000);
}

/* False if the scenario ended before that step. */
static bool killed_at(int64_t step, odds_status (*run)(const void *, Product *),
                      const void *subject) {
    fault = KILL;
    pid_t child = fork();
    countdown = child ? 0 : step;
    if (!child) _exit((int)run(subject, &(Product){0}));
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
    return status != 0;
}

TEST(a_kill_during_the_write_keeps_the_older_model) {
    odds_model *model = fixture();
    int64_t step = 1;
    for (; killed_at(step, save_over_older_model, model); step++) check_older_model();
    assert_true(step > 5);
    odds_model_free(model);
    MUST(odds_model_load("model.json", &model, &error));
    odds_model_free(model);
}

TEST(a_kill_leaves_no_spool) {
    int files = count_files(".");
    Fitting fitting = {LONG_TABLE, WORDS(SPOOLING), NULL};
    int64_t step = 1;
    while (killed_at(step, run_fit, &fitting)) step += 7;
    assert_true(step > 20);
    assert_int_equal(count_files("."), files);
}

static int cancel_when_due(void *context, const char *stage, double done) {
    (void)context, (void)stage, (void)done;
    return fault_is_due();
}

static void cancel_at_each_chance(const char *path, const char *const *words) {
    fault = CANCEL;
    Fitting fitting = {path, words, cancel_when_due};
    Scenario scenario = {run_fit, &fitting, ODDS_CANCELLED, .message = "cancelled"};
    assert_true(fail_each_step(scenario) >= 30);
}

TEST(a_fit_can_be_cancelled_at_any_point) {
    cancel_at_each_chance("short.csv", WORDS("target", "y", "cv", "2", "penalty", "none", "ci",
                                             "profile", "save-predictions", "seen.csv"));
    cancel_at_each_chance(LONG_TABLE, WORDS(SPOOLING, "threads", "2"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_disk_under_the_model_keeps_the_older_one),
        cmocka_unit_test(a_full_disk_under_the_spool_is_an_error),
        cmocka_unit_test(a_kill_during_the_write_keeps_the_older_model),
        cmocka_unit_test(a_kill_leaves_no_spool),
        cmocka_unit_test(a_fit_can_be_cancelled_at_any_point),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
