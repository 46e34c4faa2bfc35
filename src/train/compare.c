/* Each reads the rows for itself, since a column may be levels to one and a number to the other. */
#include "train/compare.h"

#include "checks/checks.h"

/* A column of scores is measured against the outcome of the model beside it, unless told another.
 */
static odds_status prepare_rival(Job *job, const Options *options,
                                 const odds_model *const models[2], int k, Rival *rival) {
    const char *score = k ? options->outcome.second_score : options->outcome.score;
    const odds_model *other = models[1 - k];
    if (!models[k] == !score)
        return FAIL(job, ODDS_BAD_USAGE, "compare needs two, each a model or a {score COL}");
    if (score) TRY(require_binomial(job, other, ADVICE("a comparison with {score}")));
    rival->options = *options;
    rival->options.measure.by = rival->options.validation.test = NULL;
    OutcomeSpec *outcome = &rival->options.outcome;
    outcome->score = score;
    if (score && other && !outcome->target) outcome->target = other->target;
    if (score && other && !outcome->trials) outcome->trials = other->trials;
    TextList names = options->report.names;
    rival->name = arena_text(&job->kept, k < names.count ? names.items[k]
                                         : score         ? score
                                         : k             ? "the second model"
                                                         : "the first model");
    CHECK_MEMORY(job, &job->kept);
    return ODDS_OK;
}

static odds_status assess(Job *job, const odds_model *model, const odds_data *data, Rival *rival) {
    TRY(labelled_rows_open(job, &rival->options, model, data, &rival->rows));
    double threshold = NAN;
    TRY(labelled_rows_threshold(job, &rival->rows, model ? model->threshold : 0.5, &threshold));
    TRY(labelled_rows_assess(job, &rival->rows, threshold, &rival->assessment));
    if (rival->rows.class_batch) return ODDS_OK;
    return check_direction(job, &rival->assessment.evaluation, rival->name,
                           rival->rows.outcome.positive);
}

static bool is_same_outcome(const Outcome *a, const Outcome *b, int64_t row) {
    if (weight_at(a->weights, row) != weight_at(b->weights, row)) return false;
    if (!(weight_at(a->weights, row) > 0)) return true;
    if (!a->classes.count) return a->outcomes[row] == b->outcomes[row];
    return same_level(a->classes.items[(int)a->outcomes[row]],
                      b->classes.items[(int)b->outcomes[row]]);
}

static odds_status require_same_outcomes(Job *job, const Rival rivals[2]) {
    const LabelledRows *a = &rivals[0].rows, *b = &rivals[1].rows;
    if (a->table->rows != b->table->rows)
        return FAIL(job, ODDS_BAD_DATA, "%s changed while it was read", a->table->layout.file);
    for (int64_t row = 0; row < a->table->rows; row++)
        if (!is_same_outcome(&a->outcome, &b->outcome, row))
            return FAIL(job, ODDS_BAD_USAGE,
                        "%s and %s predict different things, and so disagree on the outcome of "
                        "%s; fit both with one {target} and {positive}",
                        EXCERPT(rivals[0].name), EXCERPT(rivals[1].name),
                        table_place(a->table, row, NONE).text);
    return ODDS_OK;
}

odds_status compare(Job *job, const Options *options, const odds_model *const models[2],
                    const odds_data *data, Comparison *comparison) {
    Rival *rivals = comparison->rivals;
    for (int k = 0; k < 2; k++) TRY(prepare_rival(job, options, models, k, &rivals[k]));
    if (models[0] && models[1] && is_binomial(models[0]->family) != is_binomial(models[1]->family))
        return FAIL(job, ODDS_BAD_USAGE,
                    "one model is %s and the other %s; compare takes two of two classes, or two of "
                    "more",
                    FAMILY_NAMES[models[0]->family->kind], FAMILY_NAMES[models[1]->family->kind]);
    job->replay = &comparison->replay;
    int first = !models[0] && models[1]; /* a model tells the scores which class is positive */
    TRY(assess(job, models[first], data, &rivals[first]));
    OutcomeSpec *later = &rivals[1 - first].options.outcome;
    if (later->score && !later->positive && !later->versus)
        later->positive = rivals[first].rows.outcome.positive;
    TRY(assess(job, models[1 - first], data, &rivals[1 - first]));
    TRY(require_same_outcomes(job, rivals));
    TRY(notice_rule_on_same_rows(job, &options->measure.threshold));
    Measured measured[2];
    const Evaluation *evaluations[2];
    for (int k = 0; k < 2; k++) {
        evaluations[k] = &rivals[k].assessment.evaluation;
        measured[k] = labelled_rows_measured(&rivals[k].rows, evaluations[k]->threshold);
    }
    return measure_differences(job, options->measure.level, measured, evaluations,
                               &comparison->differences);
}

void comparison_close(Comparison *comparison) {
    for (int k = 0; k < 2; k++) labelled_rows_close(&comparison->rivals[k].rows);
    replay_close(&comparison->replay);
}
