/* The functions that take a model of any family. */
#include <math.h>

#include "api/call.h"
#include "model/score.h"

const char *odds_model_family(const odds_model *model) {
    return model ? FAMILY_NAMES[model->family->kind] : NULL;
}

int64_t odds_model_class_count(const odds_model *model) {
    return model ? model->family->classes : 0;
}

const char *odds_model_class_name(const odds_model *model, int64_t k) {
    if (k < 0 || k >= odds_model_class_count(model)) return NULL;
    if (!is_binomial(model->family)) return model->classes.items[k];
    return k == POSITIVE ? model->positive : model->negative;
}

const double *odds_model_class_estimates(const odds_model *model, int64_t k) {
    if (!model || k < 0 || k >= shown_scores(model)) return NULL;
    return score_estimates(model, (int)k);
}

const double *odds_model_cutpoints(const odds_model *model) {
    return model ? model->cutpoints.estimate : NULL;
}

odds_status odds_model_with_class_estimates(const odds_model *model, const double *estimates,
                                            const double *cutpoints, odds_model **copy,
                                            odds_error *error) {
    REQUIRE(copy);
    *copy = NULL;
    REQUIRE(model);
    REQUIRE(estimates);
    Call call;
    call_begin(&call, NULL);
    odds_status status = model_revise_classes(&call.job, model, estimates, cutpoints, &call.model);
    return call_end(&call, status, copy, NULL, error);
}

odds_status odds_model_score_classes(const odds_model *model, const double *numbers,
                                     const char *const *texts, double *probabilities) {
    if (!model || !probabilities) return ODDS_BAD_USAGE;
    double z[MOST_CLASSES];
    if (score_classes(model, NULL, numbers, texts, z)) {
        class_probabilities(model, z, probabilities);
        return ODDS_OK;
    }
    for (int k = 0; k < model->family->classes; k++) probabilities[k] = NAN;
    return ODDS_BAD_DATA;
}
