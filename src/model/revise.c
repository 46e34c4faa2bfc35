#include "model/revise.h"

#include <math.h>

#include "model/ratio.h"

odds_status model_revise(Job *job, const odds_model *model, const double *estimates,
                         odds_model **revised) {
    const Encoding *encoding = &model->encoding;
    for (int32_t term = 0; term < encoding->terms; term++)
        if (!isfinite(estimates[term]))
            return FAIL(job, ODDS_BAD_USAGE, "the estimate of term %d is NaN or infinite", term);
    TRY(model_copy(job, model, revised));
    odds_model *copy = *revised;
    Terms *terms = &copy->terms;
    for (int k = 0; k < TERM_FIGURE_COUNT; k++)
        if (TERM_FIGURES[k].inference) *term_figure_place(terms, k) = NULL;
    copy->training.intervals = NULL;
    copy->training.level = NAN;

    terms->log_ratio = log_ratios(&copy->arena, encoding, estimates);
    CHECK_MEMORY(job, &copy->arena);
    for (int32_t term = 0; term < encoding->terms; term++) {
        terms->estimate[term] = estimates[term];
        terms->listed[term] |= estimates[term] != 0;
    }
    return model_finish(job, copy);
}
