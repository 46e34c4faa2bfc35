/* Measures a scorecard by its whole points. */
#include "base/distribution.h"
#include "base/weights.h"
#include "train/evaluate.h"

odds_status labelled_rows_round(Job *job, LabelledRows *rows, double threshold,
                                Rounding *rounding) {
    const Card *card = &rows->breakdown.card;
    const Source *sources = rows->scorer.binding.sources;
    Scores *scores = &rows->scores;
    double *z = NEW(&job->scratch, double, scores->count), exact[BRIEF_FIGURES];
    CHECK_MEMORY(job, &job->scratch);
    TRY(measure_briefly(job, scores, exact));
    *rounding = (Rounding){exact[BRIEF_AUC], .log_loss = exact[BRIEF_LOG_LOSS]};
    for (int64_t row = 0; row < scores->count; row++) {
        double weight = weight_at(scores->weights, row), total = card->base;
        if (!(weight > 0)) continue;
        for (const Component *at = card->components.items;
             at < card->components.items + card->components.count; at++)
            total += card_points(card, at, source_value(&sources[at->inputs[0]], row),
                                 source_value(&sources[at->inputs[1]], row));
        z[row] = card_logit(card, total);
        double before = logistic(scores->values[row]), after = logistic(z[row]);
        rounding->mean_change += weight / rows->outcome.rows * fabs(after - before);
        rounding->largest_change = fmax(rounding->largest_change, fabs(after - before));
        rounding->changed_predictions += weight * ((before >= threshold) != (after >= threshold));
    }
    scores->values = z;
    return ODDS_OK;
}

void gains_in_points(const Card *card, Evaluation *evaluation) {
    for (int k = 0; evaluation->gains && k < GAINS; k++) {
        Gain *gain = &evaluation->gains[k];
        double ends[] = {(logit(gain->low) - card->origin) * card->per_logit,
                         (logit(gain->high) - card->origin) * card->per_logit};
        gain->low_points = round(fmin(ends[0], ends[1])) + 0;
        gain->high_points = round(fmax(ends[0], ends[1])) + 0;
    }
}
