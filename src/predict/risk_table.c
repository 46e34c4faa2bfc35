#include "predict/risk_table.h"

#include "base/distribution.h"
#include "predict/card_lines.h"

odds_status risk_table(Job *job, const Card *card, int64_t most, RiskTable *table) {
    double error = card->components.model->terms.estimate[0] - card_logit(card, card->base);
    Range totals = {card->base, card->base}, errors = {error, error};
    for (int32_t c = 0; c < card->components.count; c++) {
        Arena mark = job->scratch;
        CardLines lines;
        TRY(card_lines(job, card, &card->components.items[c], &lines));
        Range points = {NAN, NAN}, lost = {NAN, NAN};
        for (const CardLine *line = lines.items; line < lines.items + lines.count; line++) {
            range_include(&points, line->points);
            range_include(&lost, line->logit - line->points / card->per_logit);
        }
        totals = (Range){totals.low + points.low, totals.high + points.high};
        errors = (Range){errors.low + lost.low, errors.high + lost.high};
        arena_release(&job->scratch, mark);
    }
    double step = round_step(fmax((totals.high - totals.low) / (double)most, 1));
    double first = floor(totals.low / step);
    table->count = (int64_t)(ceil(totals.high / step) - first) + 1;
    table->items = NEW(&job->scratch, RiskRow, table->count);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t k = 0; k < table->count; k++) {
        double total = (first + (double)k) * step + 0, z = card_logit(card, total);
        table->items[k] = (RiskRow){total, logistic(z), exp(-z), logistic(z + errors.low),
                                    logistic(z + errors.high)};
    }
    return ODDS_OK;
}
