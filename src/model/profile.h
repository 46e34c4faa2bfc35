/* How the training rows were spread, over each column and the score, for monitoring. */
#ifndef ODDS_MODEL_PROFILE_H
#define ODDS_MODEL_PROFILE_H

#include "base/search.h"
#include "effect/effect.h"

/* The rows in each bin. Those of a number are the bins between its cuts, and then its special
 * values; those of text are its levels, and then all other text. The last is that of missing
 * values, which the score lacks. Zeroed, it was not recorded. */
typedef struct {
    const double *cuts; /* NULL for text; the score's are log odds */
    const double *rows;
    int32_t cut_count, count;
} BinnedRows;

/* Zeroed, there is none. */
typedef struct {
    BinnedRows score;
    BinnedRows *inputs;
} TrainingProfile;

/* `input` is NULL for the score. */
static inline int32_t binned_size(const Input *input, int32_t cut_count) {
    if (!input) return cut_count + 1;
    return input->text ? input->level_count - input->had_missing + 2
                       : cut_count + 2 + input->special_count;
}

/* A missing text has NaN for its number. */
static inline int32_t bin_of_cell(const BinnedRows *binned, const Input *input, Value cell) {
    if (isnan(cell.number)) return binned->count - 1;
    if (input->text)
        return cell.level == NONE                ? binned->count - 2
               : cell.level == binned->count - 2 ? binned->count - 1
                                                 : cell.level;
    for (int32_t k = 0; k < input->special_count; k++)
        if (cell.number == input->specials[k]) return binned->cut_count + 1 + k;
    return (int32_t)cuts_reached(binned->cuts, binned->cut_count, cell.number);
}

TrainingProfile profile_copy(Arena *arena, TrainingProfile profile, int32_t inputs);

/* Once the scores have become intercept + slope · score. One that does not rise is forgotten. */
void profile_move_score(Arena *arena, TrainingProfile *profile, double intercept, double slope);

#endif
