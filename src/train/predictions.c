/* Writes what the unseen rows were given, as CSV. */
#include <math.h>
#include <stdlib.h>

#include "base/distribution.h"
#include "base/sink.h"
#include "predict/csv_text.h"
#include "train/stages.h"

typedef struct {
    const odds_model *model;
    const Unseen *unseen;
    Sink sink;
    CsvText text;
} Lines;

static void begin_line(Lines *lines, int64_t row, const char *outcome, double weight) {
    const Folds *folds = lines->unseen->folds;
    CsvText *text = &lines->text;
    csv_text_number(text, (double)table_line(lines->unseen->table, row));
    if (folds && folds->names)
        csv_text_cell(text, span_of(folds->names[folds->of_score[row]]), false);
    else csv_text_number(text, folds ? folds->of_score[row] + 1 : 1);
    csv_text_cell(text, span_of(outcome), false);
    csv_text_number(text, weight);
}

static void end_line(Lines *lines, const char *last) {
    csv_text_cell(&lines->text, span_of(last), false);
    csv_text_end_line(&lines->text);
    if (!lines->text.failed) sink_write(&lines->sink, lines->text.bytes, lines->text.length);
    lines->text.length = 0;
}

static void write_row(Lines *lines, int64_t row) {
    const odds_model *model = lines->model;
    const Unseen *unseen = lines->unseen;
    const Scores *scores = &unseen->measured.scores;
    double share = scores->outcomes[row], weight = weight_at(scores->weights, row);
    double z = scores->values[row], probability = logistic(z);
    double threshold =
        unseen->thresholds ? unseen->thresholds[unseen->folds->of_score[row]] : model->threshold;
    for (int positive = 1; positive >= 0; positive--) { /* a row of trials may be of both classes */
        double part = weight * (positive ? share : 1 - share);
        if (part == 0) continue;
        begin_line(lines, row, positive ? model->positive : model->negative,
                   fabs(part - round(part)) < 1e-9 * part ? round(part) : part);
        csv_text_number(&lines->text, z);
        csv_text_number(&lines->text, probability);
        csv_text_number(&lines->text, threshold);
        end_line(lines, probability >= threshold ? model->positive : model->negative);
    }
}

static odds_status write_two_classes(Job *job, Lines *lines) {
    const Scores *scores = &lines->unseen->measured.scores;
    csv_text_add(&lines->text, span_of("logit,probability,threshold,"));
    end_line(lines, "prediction");
    for (int64_t row = 0; row < scores->count; row++) {
        if (weight_at(scores->weights, row) > 0) write_row(lines, row);
        if (row % 4096 == 0) TRY(job_poll(job, false));
    }
    return ODDS_OK;
}

static void write_class_row(void *context, int64_t row, const double *probabilities) {
    Lines *lines = context;
    const ClassScores *scores = &lines->unseen->measured.of_classes;
    begin_line(lines, row, scores->names[(int)scores->outcomes[row]],
               weight_at(scores->weights, row));
    for (int k = 0; k < scores->classes; k++) csv_text_number(&lines->text, probabilities[k]);
    end_line(lines, scores->names[likeliest_class(probabilities, scores->classes)]);
}

/* The rows come fold by fold. */
static odds_status write_classes(Job *job, Lines *lines) {
    const ClassScores *scores = &lines->unseen->measured.of_classes;
    for (int64_t k = 0; k < scores->classes; k++) {
        const char *name = arena_format(&job->scratch, "probability_%s", scores->names[k]);
        CHECK_MEMORY(job, &job->scratch);
        csv_text_cell(&lines->text, span_of(name), false);
    }
    end_line(lines, "prediction");
    return scores->sweep(job, scores->source, (RowVisitor){write_class_row, lines});
}

odds_status save_predictions(Job *job, const char *path, const odds_model *model,
                             const Unseen *unseen) {
    Lines *lines = NEW(&job->scratch, Lines, 1);
    CHECK_MEMORY(job, &job->scratch);
    lines->model = model;
    lines->unseen = unseen;
    TRY(sink_open(job, &(odds_output){.path = path}, &lines->sink));
    csv_text_add(&lines->text, span_of("line,fold,outcome,weight,"));
    odds_status status =
        (is_binomial(model->family) ? write_two_classes : write_classes)(job, lines);
    if (!status && lines->text.failed) status = OUT_OF_MEMORY(job);
    free(lines->text.bytes);
    return sink_close(job, &lines->sink, status);
}
