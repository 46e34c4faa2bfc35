#include <stdio.h>

#include "api/call.h"
#include "model/covariance.h"

int64_t odds_model_term_count(const odds_model *model) {
    return model ? model->encoding.terms : 0;
}

const double *odds_model_estimates(const odds_model *model) {
    return model && is_binomial(model->family) ? model->terms.estimate : NULL;
}

int64_t odds_model_covariance(const odds_model *model, double *cells) {
    if (model && cells && model->covariance.size) covariance_in_full(model, cells);
    return model ? model->covariance.size : 0;
}

int64_t odds_model_term_name(const odds_model *model, int64_t term, char *name, size_t capacity) {
    if (term < 0 || term >= odds_model_term_count(model)) return -1;
    _Alignas(64) char room[256] = {0}; /* callers ask for millions, so most must cost no block */
    Arena arena = {.spare = room, .spare_size = sizeof room};
    const char *text = INTERCEPT_TERM;
    if (term) {
        const Effect *effect = effect_of_term(&model->encoding, (int32_t)term);
        text = effect_term_name(&arena, &model->encoding, effect, (int32_t)term - effect->first);
    }
    int64_t length = arena.failed ? -1 : snprintf(name, name ? capacity : 0, "%s", text);
    arena_free(&arena);
    return length;
}

odds_status odds_model_with_estimates(const odds_model *model, const double *estimates,
                                      odds_model **copy, odds_error *error) {
    REQUIRE(copy);
    *copy = NULL;
    REQUIRE(model);
    REQUIRE(estimates);
    Call call;
    call_begin(&call, NULL);
    odds_status status = require_binomial(&call.job, model, __func__);
    if (!status) status = model_revise(&call.job, model, estimates, &call.model);
    return call_end(&call, status, copy, NULL, error);
}
