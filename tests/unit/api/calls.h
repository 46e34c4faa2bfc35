/* Short ways to call the public functions, which fail the test when a call does. */
#ifndef ODDS_TESTS_CALLS_H
#define ODDS_TESTS_CALLS_H

#include "capture.h"
#include "check.h"

/* In `call`, &error is the place for the error. */
#define MUST(call)                                                                                 \
    do {                                                                                           \
        odds_error error = {0};                                                                    \
        if ((call) != ODDS_OK) fail_msg("%s", error.message);                                      \
    } while (0)

#define REFUSED(call, expected, part)                                                              \
    do {                                                                                           \
        odds_error error = {0};                                                                    \
        assert_int_equal(call, expected);                                                          \
        assert_int_equal(error.status, expected);                                                  \
        assert_contains(error.message, part);                                                      \
    } while (0)

/* Names and values in turn. */
#define OPTIONS(...) options_of((const char *const[]){__VA_ARGS__, NULL})

static inline odds_options *options_of(const char *const *words) {
    odds_options *options = odds_options_new();
    for (; *words; words += 2) MUST(odds_options_set(options, words[0], words[1], &error));
    return options;
}

/* Takes the options. */
static inline odds_model *defined(odds_options *options) {
    odds_model *model = NULL;
    MUST(odds_define(options, &model, &error));
    odds_options_free(options);
    return model;
}

static inline odds_data *new_data(int64_t rows) {
    odds_data *data = NULL;
    MUST(odds_data_new(rows, &data, &error));
    return data;
}

#endif
