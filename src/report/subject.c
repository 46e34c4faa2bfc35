#include "report/subject.h"

#include <math.h>

#include "model/score.h"

static double sparse_number(const SparseRows *sparse, int32_t column, int64_t row) {
    for (int64_t k = sparse->starts[row]; k < sparse->starts[row + 1]; k++)
        if (sparse->first_column + sparse->indices[k] == column) return sparse->values[k];
    return 0;
}

Value subject_cell(const Subject *subject, int32_t input, int64_t row) {
    int32_t index = subject->columns[input];
    if (index == NONE && subject->model->encoding.inputs[input].text)
        return text_value(subject->model, input, "0");
    if (index == NONE) return (Value){0, NONE};
    const Column *column = &subject->table->columns[index];
    if (column->kind == COLUMN_SPARSE)
        return (Value){sparse_number(&subject->table->sparse, index, row), NONE};
    if (column->kind != COLUMN_TEXT) return (Value){column_number(column, row), NONE};
    int32_t code = column->codes[row];
    return text_value(subject->model, input, code < 0 ? NULL : column->levels[code]);
}

double term_strength(const Terms *terms, int32_t term) {
    double deviation = terms->deviation ? terms->deviation[term] : NAN;
    return fabs(terms->estimate[term]) * (isfinite(deviation) ? deviation : 1);
}

double effect_strength(const Terms *terms, const Effect *effect) {
    double sum = 0;
    for (int32_t k = 0; k < effect->width; k++) sum += term_strength(terms, effect->first + k);
    return sum;
}

const Effect *levels_effect(const Encoding *encoding, int32_t input) {
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        if (effect->input == input && effect->kind == EFFECT_LEVELS) return effect;
    }
    return NULL;
}

double level_prominence(const odds_model *model, const Effect *levels, int32_t level) {
    if (!levels) return 0;
    int32_t term = levels->first + level;
    double share = model->terms.mean ? model->terms.mean[term] : NAN;
    return isfinite(share) ? share : term_strength(&model->terms, term);
}

Value typical_value(const odds_model *model, int32_t input) {
    const Input *column = &model->encoding.inputs[input];
    if (!column->text) return (Value){isnan(column->fill) ? 0 : column->fill, NONE};
    const Effect *levels = levels_effect(&model->encoding, input);
    int32_t best = column->level_count ? 0 : NONE;
    for (int32_t level = 1; level < column->level_count; level++)
        if (level_prominence(model, levels, level) > level_prominence(model, levels, best))
            best = level;
    return (Value){0, best};
}
