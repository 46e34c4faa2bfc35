/* Figures of matched sets, whose shares of cases are given and so no credit to a model. */
#include "base/number.h"
#include "measure/figures.h"

odds_status measure_within_sets(Job *job, const Scores *scores, Groups sets,
                                Evaluation *evaluation) {
    GroupedRows all;
    TRY(group_rows(job, sets, scores->count, scores->weights, &all));
    double pairs = 0, ordered = 0, loss = 0;
    for (int32_t set = 0; set < all.count; set++) {
        const int64_t *first = all.rows + all.starts[set], *end = all.rows + all.starts[set + 1];
        double size = (double)(end - first), cases = 0;
        for (const int64_t *a = first; a < end; a++) {
            if (!(scores->outcomes[*a] > 0)) continue;
            cases++;
            for (const int64_t *b = first; b < end; b++)
                if (scores->outcomes[*b] == 0)
                    ordered +=
                        (compare_numbers(&scores->values[*a], &scores->values[*b]) + 1) / 2.0;
        }
        pairs += cases * (size - cases);
        if (cases > 0 && cases < size)
            loss += binomial_loss(logit(cases / size), cases, size - cases);
    }
    evaluation->matched = true;
    evaluation->auc_within_sets = ordered / pairs;
    evaluation->baseline_log_loss = loss / evaluation->rows;
    return ODDS_OK;
}
