/* A model that loads must score, explain itself, and load again from what it writes. */
#include <math.h>
#include <string.h>

#include "fuzz.h"
#include "model/model.h"
#include "oddsmith.h"

enum { MOST_COLUMNS = 64 };

typedef struct {
    char *bytes;
    size_t size;
} Text;

static int write_to(void *file, const char *bytes, size_t count) {
    return fwrite(bytes, 1, count, file) != count;
}

static Text written(const odds_model *model) {
    Text text;
    FILE *file = open_memstream(&text.bytes, &text.size);
    REQUIRE(file);
    REQUIRE(odds_model_write(model, &(odds_output){NULL, write_to, file}, NULL) == ODDS_OK);
    REQUIRE(fclose(file) == 0);
    return text;
}

static double score(const odds_model *model, double number, const char *text) {
    double numbers[MOST_COLUMNS], logit;
    const char *texts[MOST_COLUMNS];
    for (int j = 0; j < MOST_COLUMNS; j++) numbers[j] = number, texts[j] = text;
    double probability = odds_model_score(model, numbers, texts, &logit);
    /* A matched model gives a row a score, and no probability of its own. */
    REQUIRE(isnan(logit) || model->matched ? isnan(probability)
                                           : probability >= 0 && probability <= 1);
    double shares[MOST_CLASSES];
    if (odds_model_score_classes(model, numbers, texts, shares) != ODDS_OK) return logit;
    for (int64_t k = 0; k < odds_model_class_count(model); k++)
        REQUIRE(shares[k] >= 0 && shares[k] <= 1);
    return isnan(logit) ? shares[0] : logit;
}

static int discard(void *context, const char *bytes, size_t count) {
    (void)context, (void)bytes, (void)count;
    return 0;
}

/* The case in which the first `count` columns are given. */
static void explain(const odds_model *model, int64_t count, const odds_options *options) {
    const char *names[MOST_COLUMNS], *values[MOST_COLUMNS];
    for (int64_t j = 0; j < count; j++) {
        names[j] = odds_model_column_name(model, j);
        values[j] = odds_model_column_is_text(model, j) ? "a" : "1.5";
    }
    odds_result *result;
    if (odds_explain(model, names, values, count, options, &result, NULL) != ODDS_OK) return;
    REQUIRE(odds_result_write_json(result, &(odds_output){.write = discard}, NULL) == ODDS_OK);
    odds_result_free(result);
}

static void use(const odds_model *model, const odds_model *again, int64_t columns) {
    static const double NUMBERS[] = {0, 1.5, -3, 1e300, NAN};
    for (size_t i = 0; i < sizeof NUMBERS / sizeof *NUMBERS; i++) {
        const char *text = i % 2 ? "a" : NULL;
        double first = score(model, NUMBERS[i], text), second = score(again, NUMBERS[i], text);
        REQUIRE(first == second || (isnan(first) && isnan(second)));
    }
    explain(model, 0, NULL);
    explain(model, columns, NULL);
    odds_options *options = odds_options_new();
    REQUIRE(options);
    if (columns &&
        odds_options_set(options, "solve", odds_model_column_name(model, columns - 1), NULL) == 0)
        explain(model, columns - 1, options);
    odds_options_free(options);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    odds_model *model, *again;
    odds_error error;
    if (odds_model_parse((const char *)bytes, size, &model, &error) != ODDS_OK) {
        REQUIRE(!model && *error.message);
        return 0;
    }
    Text first = written(model);
    REQUIRE(odds_model_parse(first.bytes, first.size, &again, NULL) == ODDS_OK);
    Text second = written(again);
    REQUIRE(first.size == second.size && memcmp(first.bytes, second.bytes, first.size) == 0);
    int64_t columns = odds_model_column_count(model);
    if (columns <= MOST_COLUMNS) use(model, again, columns);
    free(first.bytes);
    free(second.bytes);
    odds_model_free(again);
    odds_model_free(model);
    return 0;
}
