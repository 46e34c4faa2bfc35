/* Cuts and knots that were given by the user, and lie where there are no rows. */
#include <stdlib.h>

#include "base/number.h"
#include "base/spool.h"
#include "checks/sampling.h"
#include "checks/traps.h"

enum { SAMPLE_ROWS = 4096, MOST_SUGGESTED_BINS = 20 };

/* The cuts that make about `bins` equal bins, as "A,B,C"; or empty, if no rows are at hand. */
static odds_status suggest_cuts(Job *job, const ModelFrame *frame, const Column *column, int bins,
                                const char **cuts) {
    RowSample sample;
    TRY(sample_evenly(job, frame, SAMPLE_ROWS, &sample));
    double *values = NEW(&job->scratch, double, sample.count + 1);
    CHECK_MEMORY(job, &job->scratch);
    int count = 0;
    for (int32_t i = 0; i < sample.count; i++) {
        spool_shed_at(job, 16 * (int64_t)i);
        values[count] = column_number(column, sample.rows[i]);
        count += !isnan(values[count]);
    }
    qsort(values, (size_t)count, sizeof *values, compare_numbers);
    double last = values[0];
    for (int k = 1; count && k < bins; k++) {
        NumberText text = number_rounded(values[k * count / bins], 6);
        double cut;
        if (!number_parse(text.text, &cut) || cut <= last) continue;
        *cuts = arena_format(&job->scratch, "%s%s%s", *cuts, **cuts ? "," : "", text.text);
        CHECK_MEMORY(job, &job->scratch);
        last = cut;
    }
    return ODDS_OK;
}

static odds_status check_bins(Job *job, const Estimate *estimate, const Effect *effect,
                              const Column *column) {
    int32_t empty = 0, first = 0;
    for (int32_t k = effect->width - 1; k >= 0; k--) {
        if (estimate->terms->mean[effect->first + k] > 0) continue;
        first = k;
        empty++;
    }
    if (!empty) return ODDS_OK;
    const char *bin = effect_level_name(&job->scratch, estimate->encoding, effect, first);
    const char *others =
        empty > 1 ? arena_format(&job->scratch, ", nor in %d more", empty - 1) : "";
    CHECK_MEMORY(job, &job->scratch);
    double lone = effect->points[0];
    if (effect->point_count > 1 || lone != floor(lone) || lone < 2)
        return job_notice(
            job, "empty-bin", column->name,
            "no row of %s is in the bin %s%s, so nothing is learnt for it; give {bin} "
            "fewer cuts, or others",
            EXCERPT(column->name), bin, others);
    const char *cuts = "";
    if (lone <= MOST_SUGGESTED_BINS)
        TRY(suggest_cuts(job, estimate->frame, column, (int)lone, &cuts));
    return job_notice(job, "empty-bin", column->name,
                      "no row of %s is in the bin %s: the number after the colon is a cut, not a "
                      "count. For %s bins, list their cuts, as in {bin} %s:%s",
                      EXCERPT(column->name), bin, number_exact(lone).text, EXCERPT(column->name),
                      *cuts ? cuts : "A,B,C");
}

/* One knot may lie beyond each end of the rows. Between two there, the curve is a guess. */
static odds_status check_knots(Job *job, const ModelFrame *frame, const Effect *effect,
                               const Column *column) {
    const double *knots = effect->points;
    int32_t last = effect->point_count - 1;
    bool below = false, above = false;
    for (int64_t row = 0; row < frame->table->rows && !(below && above); row++) {
        spool_shed_at(job, row);
        if (!(weight_at(frame->outcome.weights, row) > 0)) continue;
        below |= column_number(column, row) < knots[1];
        above |= column_number(column, row) > knots[last - 1];
    }
    if (!frame->table->rows || (below && above)) return ODDS_OK;
    return job_notice(
        job, "empty-bin", column->name,
        "no row of %s is %s the knot %s, so the curve there is a guess; give {spline} "
        "knots among the rows, or only their count",
        EXCERPT(column->name), below ? "above" : "below",
        number_exact(knots[below ? last - 1 : 1]).text);
}

odds_status notice_empty_bins(Job *job, const Estimate *estimate) {
    const ModelFrame *frame = estimate->frame;
    for (int32_t e = 0; e < estimate->encoding->effect_count; e++) {
        const Effect *effect = &estimate->encoding->effects[e];
        const Column *column = &frame->table->columns[frame->input_columns[effect->input]];
        if (!effect->point_count || effect_is_flag(effect)) continue;
        if (effect_has_levels(effect)) TRY(check_bins(job, estimate, effect, column));
        else if (frame->plan.effects[e].points) TRY(check_knots(job, frame, effect, column));
    }
    return ODDS_OK;
}
