#include <math.h>

#include "base/weights.h"
#include "frame/designs.h"

void outcome_scale_weights(Outcome *outcome, int64_t length) {
    double rows = weights_to_mean_one((double *)outcome->weights, length); /* the outcome's own */
    if (rows > 0) outcome->positives = outcome->positives / outcome->rows * rows;
    outcome->rows = rows;
}

static void end_dictionary(void *dictionary) {
    dictionary_free(dictionary);
}

static odds_status refuse_missing(Job *job, const Table *table, int64_t row, int32_t column,
                                  const char *option) {
    return FAIL(job, ODDS_BAD_DATA, "%s: the cell is missing; every row needs its {%s}",
                table_place(table, row, column).text, option);
}

odds_status survey_units(Job *job, const Table *table, SurveyColumns columns, const double *weights,
                         Groups *units) {
    if (table->rows > INT32_MAX)
        return FAIL(job, ODDS_BAD_DATA, "{sampling-weights} takes up to %d rows", INT32_MAX);
    Arena *arena = &job->scratch;
    const Column *cluster = columns.cluster == NONE ? NULL : &table->columns[columns.cluster];
    const Column *stratum = columns.strata == NONE ? NULL : &table->columns[columns.strata];
    int32_t strata_count = stratum ? stratum->level_count : 1, count = 0;
    const int32_t *strata_of_row = stratum ? stratum->codes : NEW(arena, int32_t, table->rows);
    int32_t *of_row = NEW(arena, int32_t, table->rows), *of_unit = NEW(arena, int32_t, table->rows);
    double *sizes = NEW(arena, double, strata_count);
    Strata *strata =
        COPY(arena, Strata, (&(Strata){strata_of_row, of_unit, sizes, strata_count, !cluster}), 1);
    Arena mark = *arena;
    Dictionary *seen = arena_defer(arena, end_dictionary, sizeof *seen);
    CHECK_MEMORY(job, arena);
    for (int64_t row = 0; row < table->rows; row++) {
        const int32_t key[] = {strata_of_row[row], cluster ? cluster->codes[row] : 0};
        if (key[0] < 0 && weights[row] > 0)
            return refuse_missing(job, table, row, columns.strata, "strata");
        if (key[1] < 0 && weights[row] > 0)
            return refuse_missing(job, table, row, columns.cluster, "cluster");
        of_row[row] = NONE;
        if (key[0] < 0 || key[1] < 0) continue;
        of_row[row] = cluster ? dictionary_add(seen, (const char *)key, sizeof key) : count;
        if (of_row[row] < 0) return OUT_OF_MEMORY(job);
        if (of_row[row] == count) sizes[of_unit[count++] = key[0]]++;
    }
    arena_release(arena, mark);
    *units = (Groups){of_row, count, .strata = strata};
    return ODDS_OK;
}

static odds_status refuse_lone_units(Job *job, const ModelFrame *frame) {
    const Strata *strata = frame->units.strata;
    const Column *columns = frame->table->columns;
    for (int64_t row = 0; row < frame->length; row++) {
        if (!(frame->outcome.weights[row] > 0) || strata->units[strata->of_row[row]] > 1) continue;
        if (frame->strata == NONE)
            return FAIL(job, ODDS_BAD_DATA,
                        "{cluster} needs two clusters or more, and %s has one value",
                        EXCERPT(columns[frame->cluster].name));
        return FAIL(job, ODDS_BAD_DATA,
                    "the stratum %s = %s has only one sampling unit, so its variance cannot be "
                    "estimated; merge it with a like stratum, or leave out {strata}",
                    EXCERPT(columns[frame->strata].name),
                    EXCERPT(columns[frame->strata].levels[strata->of_row[row]]));
    }
    return ODDS_OK;
}

/* Unit numbers may repeat across strata, so the column's levels become the units: "2 in north". */
static odds_status nest_clusters(Job *job, ModelFrame *frame) {
    Column *cluster = &frame->table->columns[frame->cluster];
    const Column *strata = &frame->table->columns[frame->strata];
    const char **names = NEW(&job->scratch, const char *, frame->units.count);
    for (int64_t row = 0; names && row < frame->length; row++) {
        int32_t unit = frame->units.of_row[row];
        if (unit != NONE && !names[unit])
            names[unit] =
                arena_format(&job->scratch, "%s in %s", cluster->levels[cluster->codes[row]],
                             strata->levels[strata->codes[row]]);
    }
    CHECK_MEMORY(job, &job->scratch);
    cluster->codes = frame->units.of_row;
    cluster->levels = names;
    cluster->level_count = frame->units.count;
    return ODDS_OK;
}

odds_status frame_settle_survey(Job *job, ModelFrame *frame) {
    TRY(survey_units(job, frame->table, (SurveyColumns){frame->cluster, frame->strata},
                     frame->outcome.weights, &frame->units));
    TRY(refuse_lone_units(job, frame));
    if (frame->group == NONE && frame->fold_column == NONE && frame->time == NONE)
        frame->group = frame->cluster;
    return frame->cluster == NONE || frame->strata == NONE ? ODDS_OK : nest_clusters(job, frame);
}
