#include "report/scatter.h"

#include "base/random.h"
#include "measure/rows.h"
#include "model/score.h"

enum { MOST_OF_A_CLASS = 500, MOST_LEVELS = 12 };

static void frame_levels(Arena *arena, const odds_model *model, int input, Scatter *sample) {
    const Input *column = &model->encoding.inputs[input];
    const Effect *effect = levels_effect(&model->encoding, input);
    Shortlist *levels = &sample->levels[input];
    *levels = shortlist_new(arena, MOST_LEVELS);
    for (int32_t level = 0; level < column->level_count; level++)
        shortlist_offer(levels, level, level_prominence(model, effect, level));
    shortlist_by_index(levels);
    const char **names = NEW(arena, const char *, levels->count);
    for (int32_t k = 0; names && k < levels->count; k++)
        names[k] = column->levels[levels->items[k].index];
    sample->axes[input] = (Axis){column->name, AXIS_LEVELS, 0, levels->count, names};
}

Value scatter_value(const Scatter *sample, int input, double place) {
    if (sample->axes[input].kind != AXIS_LEVELS) return (Value){place, NONE};
    const Shortlist *levels = &sample->levels[input];
    int32_t k = (int32_t)fmin(place, levels->count - 1);
    return (Value){0, k < 0 ? NONE : levels->items[k].index};
}

static void add_row(const Subject *subject, int64_t row, bool positive, Random *random,
                    Scatter *sample) {
    int32_t inputs = subject->model->encoding.input_count;
    DrawnRow drawn = {.scatter = random_uniform(random), .positive = positive};
    Value cells[MOST_DRAWN_INPUTS];
    for (int i = 0; i < inputs; i++) {
        cells[i] = subject_cell(subject, i, row);
        drawn.at[i] = cells[i].number;
        if (sample->axes[i].kind == AXIS_LEVELS) {
            int32_t place = shortlist_place(&sample->levels[i], cells[i].level);
            drawn.at[i] = place < 0 ? NAN : place + 0.15 + 0.7 * random_uniform(random);
        }
        if (isnan(drawn.at[i])) return;
    }
    drawn.wrong = (logistic(score_values(subject->model, cells)) >= subject->threshold) != positive;
    for (int i = 0; i < inputs; i++) axis_include(&sample->axes[i], drawn.at[i]);
    sample->rows[sample->count++] = drawn;
}

/* A row of events out of trials may be in both classes. */
static bool is_in_class(const Outcome *outcome, int64_t row, bool positive) {
    if (outcome->weights && outcome->weights[row] == 0) return false;
    return positive ? outcome->outcomes[row] > 0 : outcome->outcomes[row] < 1;
}

/* Each row is taken with the chance (rows still wanted) / (rows still to come). */
static void take_class(const Subject *subject, bool positive, View *view, Scatter *sample) {
    int64_t rows = subject->table->rows, to_come = 0;
    for (int64_t row = 0; row < rows; row++)
        to_come += is_in_class(subject->outcome, row, positive);
    view_figure(view, positive ? "positives" : "negatives", figure_count((double)to_come));

    Random random = {.seed = positive};
    int before = sample->count, wanted = MOST_OF_A_CLASS;
    for (int64_t row = 0; row < rows && wanted; row++) {
        if (!is_in_class(subject->outcome, row, positive)) continue;
        if (random_below(&random, to_come--) >= wanted) continue;
        wanted--;
        add_row(subject, row, positive, &random, sample);
    }
    view_figure(view, positive ? "positives_drawn" : "negatives_drawn",
                figure_count(sample->count - before));
}

Scatter scatter_take(Job *job, View *view, const Subject *subject) {
    const Encoding *encoding = &subject->model->encoding;
    Scatter sample = {.rows = NEW(&job->scratch, DrawnRow, CLASSES * MOST_OF_A_CLASS)};
    for (int i = 0; i < encoding->input_count; i++) {
        sample.axes[i] = (Axis){encoding->inputs[i].name, AXIS_NUMBER, NAN, .high = NAN};
        if (encoding->inputs[i].text) frame_levels(&job->scratch, subject->model, i, &sample);
    }
    if (job->scratch.failed) return sample;

    bool mostly_positive = 2 * subject->outcome->positives > subject->outcome->rows;
    take_class(subject, mostly_positive, view, &sample);
    take_class(subject, !mostly_positive, view, &sample);
    for (int i = 0; i < encoding->input_count; i++)
        if (sample.axes[i].kind != AXIS_LEVELS) axis_pad(&sample.axes[i], 0.05);
    view_count_if_any(view, "levels_left_out",
                      sample.levels[0].left_out + sample.levels[1].left_out);
    return sample;
}
