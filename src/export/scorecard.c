/* A scorecard as CSV: its lines, or the table from its totals to risks. */
#include <stdlib.h>

#include "export/script.h"
#include "export/targets.h"
#include "predict/card_lines.h"
#include "predict/csv_text.h"
#include "predict/risk_table.h"

enum { MOST_TOTALS = 2000 };

typedef struct {
    Script script;
    const Card *card;
    CsvText text;
} Sheet;

static void end_line(Sheet *sheet, const double *figures, size_t count) {
    CsvText *text = &sheet->text;
    for (size_t k = 0; k < count; k++) {
        if (isfinite(figures[k])) csv_text_number(text, figures[k]);
        else csv_text_add(text, span_of(","));
    }
    csv_text_end_line(text);
    sink_write(&sheet->script.sink, text->bytes, text->length);
    text->length = 0;
}

static void write_line(Sheet *sheet, const char *column, const CardLine *line, double information) {
    csv_text_cell(&sheet->text, span_of(column), false);
    csv_text_cell(&sheet->text, span_of(line->bin), false);
    const double figures[] = {line->points,     line->rows, line->positives,
                              line->event_rate, line->woe,  information};
    end_line(sheet, figures, sizeof figures / sizeof *figures);
}

static odds_status write_lines(Sheet *sheet) {
    Job *job = sheet->script.job;
    const Components *components = &sheet->card->components;
    const Training *training = &components->model->training;
    put(&sheet->script, "column,bin,points,count,events,event_rate,woe,information_value\n");
    write_line(sheet, "(base)",
               &(CardLine){"", .points = sheet->card->base, training->rows, training->positives,
                           training->positives / training->rows, NAN},
               NAN);
    for (const Component *component = components->items;
         component < components->items + components->count; component++) {
        Arena mark = job->scratch;
        CardLines lines;
        TRY(card_lines(job, sheet->card, component, &lines));
        for (int64_t k = 0; k < lines.count; k++)
            write_line(sheet, component->name, &lines.items[k], lines.information_value);
        TRY(script_rest(&sheet->script, mark));
    }
    return ODDS_OK;
}

static odds_status write_risks(Sheet *sheet) {
    RiskTable table;
    TRY(risk_table(sheet->script.job, sheet->card, MOST_TOTALS, &table));
    put(&sheet->script, "points,probability,odds_against,probability_low,probability_high\n");
    for (const RiskRow *row = table.items; row < table.items + table.count; row++) {
        const double figures[] = {row->points, row->probability, row->odds_against,
                                  row->probability_low, row->probability_high};
        end_line(sheet, figures, sizeof figures / sizeof *figures);
    }
    return ODDS_OK;
}

odds_status export_scorecard(Job *job, const Card *card, Target to, const odds_output *output) {
    Sheet sheet = {.script.job = job, .card = card};
    TRY(sink_open(job, output, &sheet.script.sink));
    odds_status status = (to == TARGET_RISK_TABLE ? write_risks : write_lines)(&sheet);
    if (!status && sheet.text.failed) status = OUT_OF_MEMORY(job);
    free(sheet.text.bytes);
    return script_close(&sheet.script, status);
}
