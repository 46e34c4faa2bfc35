#include "predict/predict.h"

#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "base/sink.h"
#include "predict/csv_text.h"
#include "predict/reasons.h"
#include "predict/scorer.h"

/* Threads write pieces of the output side by side, a round of them at a time. */
enum { PIECE_ROWS = 2048, ROUND_PIECES = 32 };

typedef struct {
    PredictSpec spec;
    Scorer scorer;
    Reader *reader;
    Table *table;
    Batch batch;

    bool writing;
    ColumnList kept;
    Reasons reasons;
    int64_t round_start;
    CsvText pieces[ROUND_PIECES];
} Run;

odds_status predict_check_options(Job *job, const Options *options) {
    bool scaled = options_given(options, "base-points") || options_given(options, "base-odds") ||
                  options_given(options, "pdo");
    if (!scaled || options->scoring.points == SWITCH_ON) return ODDS_OK;
    return FAIL(job, ODDS_BAD_USAGE, "{base-points}, {base-odds} and {pdo} need {points}");
}

/* Each batch of LIBSVM rows has its own features, so only the label is sure to be there. */
static odds_status choose_kept(Job *job, Run *run, Table *table) {
    if (!run->kept.count)
        TRY(table_require_all(job, table, "keep", run->spec.scoring->keep, &run->kept));
    for (int32_t k = 0; k < run->kept.count; k++) {
        if (table->libsvm && run->kept.items[k] != 0)
            return FAIL(job, ODDS_BAD_USAGE, "of LIBSVM rows, {keep} takes only the column label");
        table->columns[run->kept.items[k]].keep_typed = true;
    }
    return ODDS_OK;
}

static odds_status choose(Job *job, Table *table, void *context) {
    Run *run = context;
    TRY(binding_choose(job, &run->scorer.binding, table));
    return run->writing ? choose_kept(job, run, table) : ODDS_OK;
}

static odds_status begin(Job *job, const odds_model *model, const odds_data *data, Run *run,
                         Prediction *prediction) {
    TRY(fixed_threshold(job, run->spec.threshold, model->threshold, &run->batch.threshold));
    *prediction = (Prediction){.threshold = run->batch.threshold};
    TRY(scorer_open(job, model, run->spec.scoring->strict == SWITCH_ON, &run->scorer));
    if (run->writing)
        TRY(reasons_open(job, run->spec.scoring, run->spec.card, &run->scorer.binding,
                         &run->reasons));
    ReadPlan plan = binding_plan(&run->scorer.binding, choose, run);
    return reader_open(job, data, &plan, &run->reader);
}

static odds_status score_batch(Job *job, Run *run, Prediction *prediction) {
    TRY(scorer_run(job, &run->scorer, run->table, &run->batch));
    prediction->rows += (double)run->table->rows;
    prediction->positives += (double)run->batch.positives;
    return ODDS_OK;
}

static odds_status conclude(Job *job, const Run *run, Prediction *prediction) {
    prediction->input = layout_copy(&job->kept, run->table->layout);
    CHECK_MEMORY(job, &job->kept);
    return scorer_notices(job, &run->scorer);
}

static odds_status end(Run *run, odds_status status) {
    for (int k = 0; k < ROUND_PIECES; k++) free(run->pieces[k].bytes);
    reader_close(run->reader);
    scorer_close(&run->scorer);
    return status;
}

static odds_status fill_arrays(Job *job, Run *run, Prediction *prediction) {
    job_stage(job, "scoring", -1);
    TRY(reader_read_batch(job, run->reader, &run->table));
    TRY(score_batch(job, run, prediction));
    return conclude(job, run, prediction);
}

odds_status predict_arrays(Job *job, PredictSpec spec, const odds_model *model,
                           const odds_data *data, double *probabilities, double *logits,
                           Prediction *prediction) {
    if (data_path(data))
        return FAIL(job, ODDS_BAD_USAGE,
                    "odds_predict takes data in memory; odds_predict_csv scores a file");
    Run run = {.spec = spec};
    run.batch.probabilities = probabilities;
    run.batch.logits = logits;
    Prediction unwanted, *found = prediction ? prediction : &unwanted;
    odds_status status = begin(job, model, data, &run, found);
    if (!prediction) run.batch.threshold = NAN;
    run.scorer.silent = !prediction;
    return end(&run, status ? status : fill_arrays(job, &run, found));
}

/* "city: unseen level 'Lima'; age: missing" */
static void write_notes(const Run *run, int64_t row, CsvText *notes) {
    const Scorer *scorer = &run->scorer;
    notes->length = 0;
    for (int32_t k = 0; k < scorer->novel_input_count; k++) {
        const Input *input = &scorer->binding.model->encoding.inputs[scorer->novel_inputs[k]];
        const Source *source = &scorer->binding.sources[scorer->novel_inputs[k]];
        Novelty novelty = novelty_of(input, source_value(source, row));
        if (!novelty) continue;
        if (notes->length) csv_text_add(notes, span_of("; "));
        csv_text_add(notes, span_of(input->name));
        csv_text_add(notes, span_of(novelty == NOVELTY_MISSING ? ": missing" : ": unseen level '"));
        if (novelty == NOVELTY_MISSING) continue;
        csv_text_add(notes, span_of(source_text(source, row)));
        csv_text_add(notes, span_of("'"));
    }
}

static void write_piece(void *context, int64_t piece, int worker) {
    (void)worker;
    Run *run = context;
    const odds_model *model = run->scorer.binding.model;
    bool raw = run->spec.scoring->raw == SWITCH_ON;
    CsvText text = run->pieces[piece], notes = {0}, labels[2] = {0};
    csv_text_cell(&labels[0], span_of(model->negative), raw);
    csv_text_cell(&labels[1], span_of(model->positive), raw);

    int64_t first = run->round_start + piece * PIECE_ROWS;
    text.length = 0;
    for (int64_t row = first; row < first + PIECE_ROWS && row < run->table->rows; row++) {
        for (int32_t k = 0; k < run->kept.count; k++)
            csv_text_cell(&text, run->table->columns[run->kept.items[k]].typed[row], raw);
        if (run->batch.logits) csv_text_number(&text, run->batch.logits[row]);
        csv_text_number(&text, run->batch.probabilities[row]);
        const CsvText *label = &labels[run->batch.probabilities[row] >= run->batch.threshold];
        csv_text_add(&text, (Span){label->bytes, label->length});
        reasons_write_row(&run->reasons, row, &text);
        if (run->spec.scoring->notes == SWITCH_ON) {
            write_notes(run, row, &notes);
            csv_text_cell(&text, (Span){notes.bytes, notes.length}, raw);
        }
        csv_text_end_line(&text);
    }
    text.failed |= notes.failed || labels[0].failed || labels[1].failed;
    run->pieces[piece] = text;
    free(notes.bytes);
    free(labels[0].bytes);
    free(labels[1].bytes);
}

static odds_status send(Job *job, const CsvText *text, Sink *sink) {
    if (text->failed) return OUT_OF_MEMORY(job);
    sink_write(sink, text->bytes, text->length);
    return sink_flush(job, sink);
}

/* `added` is the rest of the header: plain names, each followed by a comma. */
static odds_status notice_same_names(Job *job, const Run *run, Span added) {
    for (const char *name = added.text, *comma; name < added.text + added.length;
         name = comma + 1) {
        comma = memchr(name, ',', (size_t)(added.text + added.length - name));
        for (int32_t k = 0; k < run->kept.count; k++) {
            const char *kept = run->table->columns[run->kept.items[k]].name;
            if (strlen(kept) != (size_t)(comma - name) || memcmp(kept, name, strlen(kept)) != 0)
                continue;
            TRY(job_notice(job, "same-name", kept,
                           "the output has two columns named %s: the one from {keep}, and then "
                           "this model's; rename the first to tell them apart",
                           kept));
        }
    }
    return ODDS_OK;
}

static odds_status write_header(Job *job, Run *run, Sink *sink) {
    const ScoringSpec *scoring = run->spec.scoring;
    CsvText *text = &run->pieces[0];
    for (int32_t k = 0; k < run->kept.count; k++)
        csv_text_cell(text, span_of(run->table->columns[run->kept.items[k]].name),
                      scoring->raw == SWITCH_ON);
    size_t kept_length = text->length;
    if (scoring->logit == SWITCH_ON) csv_text_add(text, span_of("logit,"));
    csv_text_add(text, span_of("probability,prediction,"));
    reasons_write_header(&run->reasons, text);
    if (scoring->notes == SWITCH_ON) csv_text_add(text, span_of("notes,"));
    if (text->failed) return OUT_OF_MEMORY(job);
    TRY(notice_same_names(job, run, (Span){text->bytes + kept_length, text->length - kept_length}));
    csv_text_end_line(text);
    return send(job, text, sink);
}

static odds_status write_rows(Job *job, Run *run, Sink *sink) {
    int64_t rows = run->table->rows;
    for (int64_t first = 0; first < rows; first += (int64_t)ROUND_PIECES * PIECE_ROWS) {
        int64_t pieces = (rows - first + PIECE_ROWS - 1) / PIECE_ROWS;
        if (pieces > ROUND_PIECES) pieces = ROUND_PIECES;
        run->round_start = first;
        TRY(parallel_for(job, pieces, write_piece, run));
        for (int64_t k = 0; k < pieces; k++) TRY(send(job, &run->pieces[k], sink));
    }
    return ODDS_OK;
}

static odds_status stream_batches(Job *job, Run *run, Sink *sink, Prediction *prediction) {
    for (bool first = true;; first = false) {
        TRY(reader_read_batch(job, run->reader, &run->table));
        int64_t rows = run->table->rows;
        Arena mark = job->scratch;
        run->batch.probabilities = NEW(&job->scratch, double, rows);
        if (run->spec.scoring->logit == SWITCH_ON)
            run->batch.logits = NEW(&job->scratch, double, rows);
        CHECK_MEMORY(job, &job->scratch);
        if (rows) TRY(score_batch(job, run, prediction));
        if (first) TRY(write_header(job, run, sink));
        if (!rows) return conclude(job, run, prediction);
        TRY(reasons_attach(job, &run->reasons));
        TRY(write_rows(job, run, sink));
        arena_release(&job->scratch, mark);
    }
}

odds_status predict_csv(Job *job, PredictSpec spec, const odds_model *model, const odds_data *data,
                        const odds_output *output, Prediction *prediction) {
    Run run = {.spec = spec, .writing = true};
    Sink sink;
    odds_status status = begin(job, model, data, &run, prediction);
    if (!status) status = sink_open(job, output, &sink);
    if (!status) status = sink_close(job, &sink, stream_batches(job, &run, &sink, prediction));
    return end(&run, status);
}
