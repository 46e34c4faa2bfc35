/* What a page is about, whether it was fitted or evaluated. */
#ifndef ODDS_REPORT_SUBJECT_H
#define ODDS_REPORT_SUBJECT_H

#include "train/fit.h"

/* A pointer is NULL for what the command lacks. */
typedef struct {
    const Fit *fit;
    const odds_model *model;
    double threshold;
    const Evaluation *evaluation;
    const Scores *scores; /* what `evaluation` measured */

    const Table *table;
    const int32_t *columns; /* the table's column for each input, or NONE for one of zeros */
    const Outcome *outcome;
} Subject;

/* A row's cell of one of the model's inputs. */
Value subject_cell(const Subject *subject, int32_t input, int64_t row);

/* How much a term moves the score over the training rows; for a defined model, its size. */
double term_strength(const Terms *terms, int32_t term);
double effect_strength(const Terms *terms, const Effect *effect);

/* The training mean, else 0; or the commonest level. */
Value typical_value(const odds_model *model, int32_t input);

/* The effect that has a term for each level of a text input, or NULL. */
const Effect *levels_effect(const Encoding *encoding, int32_t input);

/* What ranks levels when not all can be shown: their share of the training rows, if it is known. */
double level_prominence(const odds_model *model, const Effect *levels, int32_t level);

#endif
