/* The points table: a line for each level or bin of each column, and for each pair of a product. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "export/script.h"
#include "export/targets.h"
#include "predict/csv_text.h"
#include "predict/points.h"

/* What a cell of one input may be, for the card's purposes. */
typedef struct {
    const char *name;
    Value value;   /* a cell that falls in it */
    int32_t level; /* in the input's effect; NONE for a missing number and for unseen text */
} Category;

typedef struct {
    const Effect *effect; /* the one with levels or bins */
    const Effect *flag;   /* of missing values, or NULL */
    Category *categories;
    int32_t count;
} Axis;

/* Training rows; NaN where the model does not know them. */
typedef struct {
    double rows, positives;
} Tally;

typedef struct {
    const char *bin;
    double points;
    Tally tally;
} Line;

typedef struct {
    Script script;
    const odds_model *model;
    Card card;
    CsvText text;
} Sheet;

static odds_status find_axis(Sheet *sheet, int32_t index, Axis *axis) {
    Job *job = sheet->script.job;
    const Encoding *encoding = &sheet->model->encoding;
    const Components *components = &sheet->card.components;
    const Effect *effect = &encoding->effects[components->items[index].effect];
    *axis = (Axis){0};
    for (int32_t e = components->items[index].effect; e != NONE; e = components->next[e])
        *(effect_type(&encoding->effects[e])->flags_missing ? &axis->flag : &effect) =
            &encoding->effects[e];
    axis->effect = effect;
    axis->categories = NEW(&job->scratch, Category, effect->width + 1);
    CHECK_MEMORY(job, &job->scratch);

    const Input *input = &encoding->inputs[index];
    for (int32_t k = 0; k < effect->width; k++) {
        Value value = {0, k};
        if (!input->text) value.number = k ? effect->points[k - 1] : -DBL_MAX;
        axis->categories[axis->count++] =
            (Category){effect_level_name(&job->scratch, encoding, effect, k), value, k};
    }
    if (input->text) axis->categories[axis->count++] = (Category){"(unseen)", {0, NONE}, NONE};
    else if (!isnan(input->fill))
        axis->categories[axis->count++] = (Category){MISSING_LEVEL, {NAN, NONE}, NONE};
    CHECK_MEMORY(job, &job->scratch);
    return ODDS_OK;
}

/* A count is kept as a fraction of the rows, so its last digits are rounding. */
static double tidy(double count) {
    double tidied = count;
    if (isfinite(count)) (void)number_parse(number_rounded(count, 12).text, &tidied);
    return tidied;
}

static Tally tally_of(const odds_model *model, int32_t term) {
    const Terms *terms = &model->terms;
    if (term == NONE || !terms->mean || !terms->positives) return (Tally){NAN, NAN};
    return (Tally){tidy(terms->mean[term] * model->training.rows), tidy(terms->positives[term])};
}

/* The bin of the imputed value. */
static int32_t bin_of_missing(const odds_model *model, const Axis *axis) {
    Entries entries;
    Value absent = {NAN, NONE};
    effect_entries(&model->encoding, axis->effect, absent, absent, &entries);
    return entries.terms[0] - axis->effect->first;
}

/* Training put the missing values in the bin of the imputed value. Where it also flagged them, they
 * move to their own line, which is the last. */
static void separate_missing(const odds_model *model, const Axis *axis, Line *lines) {
    if (!axis->flag || axis->count == axis->effect->width) return;
    Tally missing = tally_of(model, axis->flag->first);
    if (isnan(missing.positives)) return;
    Tally *bin = &lines[bin_of_missing(model, axis)].tally;
    *bin = (Tally){tidy(bin->rows - missing.rows), tidy(bin->positives - missing.positives)};
    lines[axis->count - 1].tally = missing;
}

/* The weight of evidence, ln(fraction of the negatives / fraction of the positives), and the line's
 * part of the information value (Siddiqi 2006). A line of one class gets half a row more of each,
 * or both would be infinite. */
static double weight_of_evidence(const Training *training, Tally tally, double *information) {
    *information = NAN;
    if (!(tally.rows > 0)) return NAN;
    double positives = tally.positives, negatives = tally.rows - positives;
    double half = positives <= 0 || negatives <= 0 ? 0.5 : 0;
    double safe = (negatives + half) / (training->rows - training->positives);
    double risky = (positives + half) / training->positives;
    *information = (safe - risky) * log(safe / risky);
    return log(safe / risky);
}

static void add_figure(CsvText *text, double value) {
    if (isfinite(value)) csv_text_number(text, value);
    else csv_text_add(text, span_of(","));
}

static void write_line(Sheet *sheet, const char *column, const Line *line, double evidence,
                       double information) {
    CsvText *text = &sheet->text;
    csv_text_cell(text, span_of(column), false);
    csv_text_cell(text, span_of(line->bin), false);
    Tally tally = line->tally;
    const double figures[] = {line->points,    tally.rows,
                              tally.positives, tally.positives / tally.rows,
                              evidence,        information};
    for (size_t k = 0; k < sizeof figures / sizeof *figures; k++) add_figure(text, figures[k]);
    csv_text_end_line(text);
    sink_write(&sheet->script.sink, text->bytes, text->length);
    text->length = 0;
}

static void write_lines(Sheet *sheet, const Component *component, const Line *lines,
                        int64_t count) {
    const Training *training = &sheet->model->training;
    double total = NAN, part = NAN;
    for (int64_t k = 0; k < count; k++)
        if (!isnan(weight_of_evidence(training, lines[k].tally, &part)))
            total = isnan(total) ? part : total + part;
    for (int64_t k = 0; k < count; k++)
        write_line(sheet, component->name, &lines[k],
                   weight_of_evidence(training, lines[k].tally, &part), total);
}

/* The categories that fall in a level or bin: its own, and the missing number if it is imputed
 * there. Returns how many. */
static int categories_in(const odds_model *model, const Axis *axis, int32_t level,
                         const Category *found[2]) {
    found[0] = &axis->categories[level];
    found[1] = &axis->categories[axis->count - 1];
    return 1 + (isnan(found[1]->value.number) && bin_of_missing(model, axis) == level);
}

/* Of a product that lists its pairs. The last line stands for every other pair. */
static odds_status write_pairs(Sheet *sheet, const Component *component, const Axis *left,
                               const Axis *right) {
    Job *job = sheet->script.job;
    const odds_model *model = sheet->model;
    const Effect *product = &model->encoding.effects[component->effect];
    /* A missing number repeats at most one row of the grid, and one column. */
    Line *lines =
        NEW(&job->scratch, Line, (int64_t)product->width + left->count + right->count + 1);
    CHECK_MEMORY(job, &job->scratch);
    int64_t count = 0;
    for (int32_t k = 0; k < product->width; k++) {
        TermPair pair = product_pair(&model->encoding, product, k);
        const Category *lefts[2], *rights[2];
        int rows = categories_in(model, left, pair.left, lefts);
        int columns = categories_in(model, right, pair.right, rights);
        for (int a = 0; a < rows; a++)
            for (int b = 0; b < columns; b++)
                lines[count++] =
                    (Line){piece(job, "%s:%s", lefts[a]->name, rights[b]->name),
                           card_points(&sheet->card, component, lefts[a]->value, rights[b]->value),
                           tally_of(model, a || b ? NONE : product->first + k)};
    }
    lines[count++] = (Line){"(unseen)", 0, {NAN, NAN}};
    write_lines(sheet, component, lines, count);
    return ODDS_OK;
}

static odds_status write_component(Sheet *sheet, const Component *component, bool product) {
    Job *job = sheet->script.job;
    const Encoding *encoding = &sheet->model->encoding;
    Axis left, right = {.categories = &(Category){0}, .count = 1};
    TRY(find_axis(sheet, component->inputs[0], &left));
    if (product) TRY(find_axis(sheet, component->inputs[1], &right));
    const Effect *effect = product ? &encoding->effects[component->effect] : left.effect;
    if (product && effect->pairs) return write_pairs(sheet, component, &left, &right);
    bool counted = !product || (effect_factor(encoding, effect, 0) == left.effect &&
                                effect_factor(encoding, effect, 1) == right.effect);
    int32_t stride = product ? right.effect->width : 1;
    Line *lines = NEW(&job->scratch, Line, (int64_t)left.count * right.count);
    CHECK_MEMORY(job, &job->scratch);
    int64_t count = 0;
    for (const Category *a = left.categories; a < left.categories + left.count; a++) {
        for (const Category *b = right.categories; b < right.categories + right.count; b++) {
            bool known = counted && a->level != NONE && b->level != NONE;
            int32_t term = known ? effect->first + a->level * stride + b->level : NONE;
            lines[count++] = (Line){product ? piece(job, "%s:%s", a->name, b->name) : a->name,
                                    card_points(&sheet->card, component, a->value, b->value),
                                    tally_of(sheet->model, term)};
        }
    }
    if (!product) separate_missing(sheet->model, &left, lines);
    write_lines(sheet, component, lines, count);
    return ODDS_OK;
}

static odds_status write_sheet(Sheet *sheet) {
    const Training *training = &sheet->model->training;
    const Components *components = &sheet->card.components;
    put(&sheet->script, "column,bin,points,count,events,event_rate,woe,information_value\n");
    Line base = {"", sheet->card.base, {training->rows, training->positives}};
    write_line(sheet, "(base)", &base, NAN, NAN);
    for (int32_t k = 0; k < components->count; k++) {
        Arena mark = sheet->script.job->scratch;
        TRY(write_component(sheet, &components->items[k], k >= sheet->model->encoding.input_count));
        TRY(script_rest(&sheet->script, mark));
    }
    return sheet->text.failed ? OUT_OF_MEMORY(sheet->script.job) : ODDS_OK;
}

odds_status export_scorecard(Job *job, const PointsSpec *spec, const odds_model *model,
                             const odds_output *output) {
    Sheet sheet = {.script.job = job, .model = model};
    TRY(card_make(job, spec, model, &sheet.card));
    TRY(sink_open(job, output, &sheet.script.sink));
    odds_status status = script_close(&sheet.script, write_sheet(&sheet));
    free(sheet.text.bytes);
    return status;
}
