/* Runs a scenario again and again, with a fault at each step in turn. */
#ifndef ODDS_TESTS_FAULTS_H
#define ODDS_TESTS_FAULTS_H

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "api/calls.h"

/* Steps to go until the fault; 0 when there is none to come. */
static atomic_llong countdown;

static inline bool fault_is_due(void) {
    return countdown > 0 && --countdown == 0;
}

/* What a scenario made, as a hash, or why it failed. */
typedef struct {
    uint64_t hash;
    odds_error error;
} Product;

static inline int hash_bytes(void *context, const char *bytes, size_t count) {
    Product *product = context;
    for (size_t i = 0; i < count; i++)
        product->hash = (product->hash ^ (unsigned char)bytes[i]) * 0x100000001b3U;
    return 0;
}

#define INTO(product) (&(odds_output){.write = hash_bytes, .context = (product)})

/* Unlike OPTIONS, this may fail. */
static inline odds_status set_options(const char *const *words, odds_options **options,
                                      odds_error *error) {
    *options = odds_options_new();
    if (!*options) return FAIL_INTO(error, ODDS_NO_MEMORY, "out of memory");
    for (; *words; words += 2) TRY(odds_options_set(*options, words[0], words[1], error));
    return ODDS_OK;
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline int count_files(const char *path) {
    DIR *folder = opendir(path);
    int count = 0;
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    if (folder) closedir(folder);
    return count;
}

static inline int count_spool_mappings(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    int count = 0;
    for (char line[512]; fgets(line, sizeof line, maps);) count += !!strstr(line, "/oddsmith-");
    (void)fclose(maps);
    return count;
}

typedef struct {
    odds_status (*run)(const void *subject, Product *product);
    const void *subject;
    odds_status status; /* that the fault gives */
    const char *message;
    void (*after_failure)(void);
    const atomic_llong *held; /* a count that each run must leave as it was */
} Scenario;

/* Under a sanitizer runs are many times dearer, so the later steps are sampled. */
static inline int64_t next_step(int64_t step) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    step += step / 24;
#endif
    return step + 1;
}

/* A run may get by without an allocation, but must then make the same product. No run may
 * leave a file, a descriptor or a mapping behind. Returns how many failed. */
static inline int64_t fail_each_step(Scenario scenario) {
    Product sound = {0};
    if (scenario.run(scenario.subject, &sound)) fail_msg("%s", sound.error.message);
    int files = count_files("."), descriptors = count_files("/proc/self/fd");
    for (int64_t step = 1, failures = 0;; step = next_step(step)) {
        Product product = {0};
        int64_t held = scenario.held ? *scenario.held : 0;
        countdown = step;
        odds_status status = scenario.run(scenario.subject, &product);
        bool struck = atomic_exchange(&countdown, 0) <= 0;
        if (scenario.held && *scenario.held != held) fail_msg("step %ld: a leak", (long)step);
        if (status ? status != scenario.status || !strstr(product.error.message, scenario.message)
                   : product.hash != sound.hash)
            fail_msg("step %ld: %s", (long)step, status ? product.error.message : "a wrong result");
        if (struck && !status && scenario.status != ODDS_NO_MEMORY)
            fail_msg("step %ld: no error", (long)step);
        if (status && scenario.after_failure) scenario.after_failure();
        failures += status != ODDS_OK;
        if (struck) continue;
        assert_int_equal(status, ODDS_OK);
        assert_int_equal(count_files("."), files);
        assert_int_equal(count_files("/proc/self/fd"), descriptors);
        assert_int_equal(count_spool_mappings(), 0);
        return failures;
    }
}

/* With these options the table in LONG_TABLE is spooled, and so is the product of its numbers. */
#define LONG_TABLE "long.csv"
#define SPOOLING                                                                                   \
    "target", "y", "memory", "9.75M", "temp-dir", ".", "interact", "a:b", "cv", "0", "checks",     \
        "0", "max-iter", "1", "inference", "0"
enum { LONG_ROWS = 48000 };

typedef struct {
    const char *path;
    const char *const *words;
    odds_progress_fn progress;
} Fitting;

/* The product is the model, the result's JSON and, with the option "charts", the report. */
static inline odds_status run_fit(const void *subject, Product *product) {
    const Fitting *fitting = subject;
    odds_error *error = &product->error;
    odds_options *options;
    odds_data *data = NULL;
    odds_model *model = NULL;
    odds_result *result = NULL;
    odds_status status = set_options(fitting->words, &options, error);
    if (!status) odds_options_set_progress(options, fitting->progress, NULL);
    if (!status) status = odds_data_from_file(fitting->path, &data, error);
    if (!status) status = odds_fit(data, options, &model, &result, error);
    if (status) assert_true(!model && !result);
    if (!status) status = odds_model_write(model, INTO(product), error);
    /* Under a sanitizer, whose own memory grows, the notice "over-budget" comes and goes. */
    Product aside = {0}, *json = strcmp(fitting->path, LONG_TABLE) == 0 ? &aside : product;
    if (!status) status = odds_result_write_json(result, INTO(json), error);
    if (!status && strcmp(fitting->words[0], "charts") == 0)
        status = odds_result_write_html(result, INTO(product), error);
    odds_result_free(result);
    odds_model_free(model);
    odds_data_free(data);
    odds_options_free(options);
    return status;
}

/* Numbers a and b, of which a has missing values; levels g; and the outcome y. */
static inline void write_table(const char *path, int rows) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    Random random = {0};
    (void)fputs("a,b,g,y\n", file);
    for (int i = 0; i < rows; i++) {
        int a = (int)random_below(&random, 50), b = (int)random_below(&random, 30);
        if (i % 11) (void)fprintf(file, "%d", a);
        (void)fprintf(file, ",%d,%c,%d\n", b, 'p' + i % 3, random_below(&random, 90) < a + b);
    }
    assert_int_equal(fclose(file), 0);
}

/* Tests run in an empty folder of their own. */
static char work_folder[] = "/tmp/faults-XXXXXX";

static inline int enter_folder(void **state) {
    (void)state;
    if (!mkdtemp(work_folder) || chdir(work_folder) != 0) return -1;
    write_table("short.csv", 60);
    write_table(LONG_TABLE, LONG_ROWS);
    return 0;
}

static inline int leave_folder(void **state) {
    (void)state;
    DIR *folder = opendir(".");
    for (struct dirent *entry; folder && (entry = readdir(folder));) (void)unlink(entry->d_name);
    if (folder) closedir(folder);
    return rmdir(work_folder);
}

#endif
