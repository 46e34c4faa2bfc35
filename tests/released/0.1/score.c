/* Fits a model to the breast lumps, says how good it is, saves it, loads it and scores a new lump.
 *
 *     cc score.c $(pkg-config --cflags --libs oddsmith) -o score
 *     ./score wdbc.csv model.json
 */
#include <oddsmith.h>
#include <stdio.h>

static void print_verdict(const odds_result *result) {
    printf("caught %.0f of %.0f with %.0f false alarms; AUC %.3f by %s\n",
           odds_result_number(result, "evaluation.tp"),
           odds_result_number(result, "evaluation.positives"),
           odds_result_number(result, "evaluation.fp"),
           odds_result_number(result, "evaluation.auc"),
           odds_result_text(result, "evaluation.method"));
    for (int64_t i = 0; i < odds_result_length(result, "notices"); i++)
        printf("notice: %s\n", odds_result_text_at(result, "notices", i, "message"));
}

/* Each call returns ODDS_OK, which is 0, or fills `error`. So `||` stops at the first failure. */
static int train(const char *data_path, const char *model_path, odds_error *error) {
    odds_options *options = odds_options_new();
    if (!options) {
        *error = (odds_error){ODDS_NO_MEMORY, "out of memory"};
        return 1;
    }
    odds_data *data = NULL;
    odds_model *model = NULL;
    odds_result *result = NULL;
    int failed = odds_options_set(options, "target", "diagnosis", error) ||
                 odds_options_set(options, "positive", "M", error) ||
                 odds_options_set(options, "features", "mean_radius,mean_texture", error) ||
                 odds_data_from_file(data_path, &data, error) ||
                 odds_fit(data, options, &model, &result, error) ||
                 odds_model_save(model, model_path, error);
    if (!failed) print_verdict(result);
    odds_result_free(result);
    odds_model_free(model);
    odds_data_free(data);
    odds_options_free(options);
    return failed;
}

static int score(const char *model_path, odds_error *error) {
    odds_model *model = NULL;
    if (odds_model_load(model_path, &model, error)) return 1;

    /* Raw measurements, in the order of the model's columns: the scaling is inside the model. */
    const double lump[] = {15.5, 21.0};
    printf("%s %g and %s %g: probability of M %.6f\n", odds_model_column_name(model, 0), lump[0],
           odds_model_column_name(model, 1), lump[1], odds_model_score(model, lump, NULL, NULL));
    odds_model_free(model);
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        (void)fputs("usage: score wdbc.csv MODEL\n", stderr);
        return 2;
    }
    odds_error error;
    if (train(argv[1], argv[2], &error) || score(argv[2], &error)) {
        (void)fprintf(stderr, "score: %s\n", error.message);
        return 1;
    }
    return 0;
}
