/* From a census to what design_build learns from rows: each term's mean, unit and extent. */
#include <math.h>

#include "effect/learn.h"
#include "shards/driver.h"

static const ColumnCensus *census_of(const Remote *remote, const Census *census,
                                     const Effect *effect) {
    return &census->columns[remote->driver->frame.observations.columns[effect->input]];
}

/* The rows in which term `k` of an effect is not 0 or filled in. */
static Tally tally_of(const Encoding *encoding, const Effect *effect, int32_t k,
                      const ColumnCensus *census) {
    const Input *input = &encoding->inputs[effect->input];
    if (effect->kind == EFFECT_NUMBER) return census->filled;
    if (effect->kind == EFFECT_MISSING || (input->had_missing && k == effect->width - 1))
        return census->missing;
    return census_level(census, input->levels[k]);
}

static void describe_effect(TermStatistics *terms, Encoding *encoding, const Effect *effect,
                            const ColumnCensus *census, Tally all) {
    terms->scaled.dense[effect->first] = effect->kind != EFFECT_LEVELS;
    if (effect->kind == EFFECT_NUMBER) { /* a missing value lies at the mean */
        encoding->inputs[effect->input].fill = census->mean;
        statistics_describe(terms, effect->first, census->mean,
                            census->deviation * sqrt(census->filled.weight / all.weight),
                            fmax(census->high - census->mean, census->mean - census->low),
                            terms->indicator[effect->first]);
        return;
    }
    for (int32_t k = 0; k < effect->width; k++) {
        Tally tally = tally_of(encoding, effect, k, census);
        double share = tally.rows == all.rows ? 1 : fmin(tally.weight / all.weight, 1);
        statistics_describe(terms, effect->first + k, share, sqrt(share * (1 - share)), 1,
                            terms->indicator[effect->first]);
        terms->outcome_sums[effect->first + k] = tally.positives;
    }
}

static odds_status describe_terms(Job *job, const Census *census, Remote *remote) {
    Encoding *encoding = &remote->estimate.encoding;
    Design *design = &remote->estimate.design;
    TermStatistics *terms = &design->terms;
    TermGroup *groups = terms->scaled.groups =
        NEW(&job->scratch, TermGroup, encoding->effect_count);
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        describe_effect(terms, encoding, effect, census_of(remote, census, effect), census->all);
        if (effect->kind == EFFECT_LEVELS)
            groups[terms->scaled.group_count++] = (TermGroup){effect->first, effect->width};
        if (!isfinite(design->terms.mean[effect->first] + design->terms.deviation[effect->first]))
            return FAIL(job, ODDS_BAD_DATA,
                        "column %s: the numbers are too large to fit; use a larger unit",
                        EXCERPT(encoding->inputs[effect->input].name));
    }
    terms->rows = (int64_t)census->all.rows;
    terms->weight = census->all.weight;
    terms->outcome_sum = census->all.positives;
    return ODDS_OK;
}

odds_status remote_prepare(Job *job, Driver *driver, HeldOut held_out, const Census *census,
                           Remote *remote) {
    const ModelFrame *frame = &driver->frame;
    *remote = (Remote){{.frame = frame, .penalty = job->options->estimation.penalty},
                       driver,
                       .held_out = held_out};
    Estimate *estimate = &remote->estimate;
    TRY(encoding_learn(job, frame->observations.table, frame->observations.columns,
                       frame->observations.weights, &frame->plan, &estimate->encoding));
    TRY(design_lay_out(job, &frame->observations, &estimate->encoding, &estimate->design));
    if (census->all.weight > 0) TRY(describe_terms(job, census, remote));
    remote_connect(remote);
    return estimate_pose(job, census == &driver->census, estimate);
}

static double guess_of(Tally tally) {
    return tally.trust > 0 ? tally.guess / tally.trust : 0;
}

odds_status remote_guess(Job *job, const Remote *remote, Start *start) {
    const Estimate *estimate = &remote->estimate;
    const Encoding *encoding = &estimate->encoding;
    const Census *census = &remote->driver->census;
    *start = (Start){0};
    bool too_full = estimate->lasso && encoding->terms > MOST_DENSE_TERMS;
    if (!(census->all.trust > 0) || too_full) return ODDS_OK;
    double *coefficients = NEW(&job->scratch, double, encoding->terms);
    CHECK_MEMORY(job, &job->scratch);
    coefficients[0] = guess_of(census->all);
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        const ColumnCensus *column = census_of(remote, census, effect);
        bool compared = effect->kind == EFFECT_LEVELS && estimate->exempt[effect->first];
        double base =
            compared ? guess_of(tally_of(encoding, effect, effect->reference, column)) : 0;
        for (int32_t k = 0, j = effect->first; k < effect->width; k++, j++) {
            coefficients[j] = guess_of(tally_of(encoding, effect, k, column)) - base;
            coefficients[0] -= estimate->design.terms.mean[j] * coefficients[j];
        }
    }
    *start = (Start){encoding, coefficients};
    return ODDS_OK;
}
