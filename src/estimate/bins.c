/* Holds learnt bins to their trends in the fit of all the columns. */
#include "base/search.h"
#include "estimate/estimate.h"

/* A joined bin starts from the mean of its parts. */
static void carry_over(const Estimate *from, const Effect *before, const Effect *effect,
                       double *coefficients) {
    double shares[MOST_CELLS] = {0};
    bool joined = before->width != effect->width;
    for (int32_t k = 0, j = before->first; k < before->width; k++, j++) {
        int64_t place =
            !joined ? k
            : k     ? cuts_reached(effect->points, effect->point_count, before->points[k - 1])
                    : 0;
        double *value = &coefficients[effect->first + place], share = from->terms->mean[j];
        *value =
            joined ? *value + (from->coefficients[j] - *value) * (share / (shares[place] += share))
                   : from->coefficients[j];
    }
}

static odds_status start_from_parts(Job *job, const Estimate *from, const Estimate *to,
                                    Start *start) {
    double *coefficients = NEW(&job->scratch, double, to->encoding->terms);
    CHECK_MEMORY(job, &job->scratch);
    coefficients[0] = from->coefficients[0];
    const Effect *effect = to->encoding->effects;
    for (int32_t e = 0; e < from->encoding->effect_count; e++) {
        const Effect *before = &from->encoding->effects[e];
        if (is_feature(to->frame, from->frame->input_columns[before->input]))
            carry_over(from, before, effect++, coefficients);
    }
    *start = (Start){to->encoding, coefficients};
    return ODDS_OK;
}

/* The start has seen only the estimate's own rows. */
static odds_status solve_from(Job *job, Estimate *estimate, double c, Start start) {
    TRY(estimate_solve(job, estimate, c, start));
    if (!estimate->matrix->subset.folds || !has_no_optimum(estimate)) return ODDS_OK;
    estimate->solver = NULL;
    return estimate_solve_fold(job, estimate, c, (Start){0}, false);
}

odds_status estimate_join_bins(Job *job, Estimate *estimate) {
    while (estimate->binning.backend && !has_no_optimum(estimate)) {
        Binning joined;
        TRY(binning_join(job, &estimate->binning, estimate->encoding, estimate->coefficients,
                         estimate->terms->mean, &joined));
        if (!joined.backend && !estimate->deferred) break;
        const Estimate before = *estimate;
        Start start;
        if (joined.backend) {
            TRY(estimate_prepare_binned(job, joined, before.spec, before.matrix->subset, estimate));
            estimate->rows->passes += before.rows->passes;
        } else {
            estimate->problem = *before.deferred;
            estimate->deferred = NULL;
            estimate->solver = NULL;
        }
        TRY(start_from_parts(job, &before, estimate, &start));
        TRY(solve_from(job, estimate, before.c, start));
    }
    return ODDS_OK;
}
