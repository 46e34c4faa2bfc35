#include "train/contrasts.h"

#include <math.h>

#include "model/covariance.h"

/* A cutpoint is its own score's intercept less the first one's; the first is 0 less that. */
static Contrast parameter_contrast(Arena *arena, const Estimate *estimate, Contrast intercept,
                                   int32_t terms, int32_t parameter) {
    bool ordinal = estimate->frame->family->kind == FAMILY_ORDINAL;
    if (ordinal && parameter >= terms)
        return contrast_in_score(arena, estimate, intercept,
                                 parameter > terms ? parameter - terms : ZERO, 0);
    if (ordinal && !parameter) return (Contrast){0};
    int32_t j = parameter % terms;
    Contrast slope = {&j, &(double){1 / estimate->terms->unit[j]}, 1};
    return contrast_in_score(arena, estimate, j ? slope : intercept, parameter / terms,
                             centres_classes(estimate) ? MEAN_SCORE : ZERO);
}

odds_status keep_covariance(Job *job, const Estimate *estimate, const Covariance *covariance,
                            odds_model *model) {
    int64_t size = covaried_parameters(model);
    if (size > MOST_COVARIED) return ODDS_OK;
    Arena *arena = &job->scratch, mark = *arena;
    const TermStatistics *statistics = estimate->terms;
    int32_t terms = covaried_terms(model);
    double *centre = NEW(&model->arena, double, model->encoding.terms);
    double *cells = NEW(&model->arena, double, size *(size + 1) / 2);
    Contrast *contrasts = NEW(arena, Contrast, size);
    CHECK_MEMORY(job, &model->arena);
    CHECK_MEMORY(job, arena);
    for (int32_t j = 1; j < terms && estimate->frame->has_intercept; j++)
        if (!statistics->indicator[j] && fabs(statistics->mean[j]) > statistics->deviation[j])
            centre[j] = statistics->mean[j];
    Contrast intercept = intercept_contrast(arena, estimate, centre);
    for (int32_t p = 0; p < size; p++)
        contrasts[p] = parameter_contrast(arena, estimate, intercept, terms, p);
    CHECK_MEMORY(job, arena);
    TRY(contrast_covariances(job, covariance, contrasts, (int32_t)size, cells));
    arena_release(arena, mark);
    for (int64_t k = 0; k < size * (size + 1) / 2; k++)
        if (!isfinite(cells[k])) return ODDS_OK; /* the columns' units are too extreme to square */
    model->covariance = (TermCovariance){(int32_t)size, centre, cells};
    return ODDS_OK;
}
