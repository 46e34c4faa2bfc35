#include "model/profile.h"

static BinnedRows binned_copy(Arena *arena, BinnedRows binned) {
    if (binned.cuts) binned.cuts = COPY(arena, double, binned.cuts, binned.cut_count);
    if (binned.rows) binned.rows = COPY(arena, double, binned.rows, binned.count);
    return binned;
}

TrainingProfile profile_copy(Arena *arena, TrainingProfile profile, int32_t inputs) {
    if (!profile.inputs) return profile;
    TrainingProfile copy = {binned_copy(arena, profile.score), NEW(arena, BinnedRows, inputs)};
    for (int32_t i = 0; copy.inputs && i < inputs; i++)
        copy.inputs[i] = binned_copy(arena, profile.inputs[i]);
    return copy;
}

void profile_move_score(Arena *arena, TrainingProfile *profile, double intercept, double slope) {
    BinnedRows *score = &profile->score;
    double *cuts = score->rows ? NEW(arena, double, score->cut_count) : NULL;
    bool rising = cuts && slope > 0;
    for (int32_t k = 0; rising && k < score->cut_count; k++) {
        cuts[k] = intercept + slope * score->cuts[k];
        rising = isfinite(cuts[k]) && (!k || cuts[k] > cuts[k - 1]);
    }
    score->cuts = cuts;
    if (!rising) *score = (BinnedRows){0};
}
