#include "binning/binning.h"

#include <string.h>

#include "backend/local.h"
#include "base/parallel.h"
#include "base/search.h"
#include "base/weights.h"
#include "binning/search.h"

enum { USUAL_CELLS = 70, MOST_NAMED = 8, MOST_NOTICES = 10 };
static const char NO_SIGNAL[] = "no-signal";

typedef struct {
    BinningRows rows;
    int32_t *columns;
    Found *found;
    Workspace *spaces; /* by thread */
} Searching;

static void search_column(void *context, int64_t index, int worker) {
    const Searching *all = context;
    int32_t column = all->columns[index];
    bool text = all->rows.frame->table->columns[column].kind == COLUMN_TEXT;
    (text ? search_groups : search_cuts)(&all->rows, column, &all->spaces[worker],
                                         &all->found[index]);
}

/* "A | B | C", or "A | B and 7 more". */
static const char *name_group(Arena *arena, const LevelGroups *groups, int32_t level) {
    const char *name = "";
    int32_t count = 0;
    for (int32_t k = 0; name && k < groups->count; k++)
        if (groups->level_of[k] == level && count++ < MOST_NAMED)
            name = arena_format(arena, "%s%s%s", name, count > 1 ? " | " : "", groups->members[k]);
    return name && count > MOST_NAMED
               ? arena_format(arena, "%s and %d more", name, count - MOST_NAMED)
               : name;
}

static void adopt_groups(Arena *arena, const Column *column, const Found *found, ColumnSpec *spec) {
    LevelGroups groups = {column->levels,
                          COPY(arena, int32_t, found->level_of, column->level_count),
                          column->level_count};
    const char **names = NEW(arena, const char *, found->bins);
    spec->groups = COPY(arena, LevelGroups, &groups, 1);
    spec->group_names = (TextList){names, found->bins};
    for (int32_t level = 0; level < found->bins && !arena->failed; level++) {
        names[level] = name_group(arena, &groups, level);
        for (int32_t k = 0; k < level && !arena->failed; k++) /* a level may itself hold a bar */
            if (strcmp(names[k], names[level]) == 0)
                names[level] = arena_format(arena, "%s (%d)", names[k], level + 1);
    }
}

static void adopt(Arena *arena, const Column *column, const Found *found, ColumnSpec *spec,
                  Binned *binned) {
    *binned =
        (Binned){found->trend, found->trend.turns ? found->cuts[found->turn - 1] : (double)INFINITY,
                 found->lines_matter, false};
    if (found->bins < 2 && !found->lines_matter) spec->role = NO_SIGNAL;
    else if (column->kind == COLUMN_TEXT) adopt_groups(arena, column, found, spec);
    else if (!found->zero_or_one)
        spec->shape =
            (Effect){EFFECT_BINS, .points = COPY(arena, double, found->cuts, found->bins - 1),
                     found->bins - 1};
    if (found->usual_bin) spec->fill = found->cuts[found->usual_bin - 1];
    else spec->fill = found->bins > 1 ? found->cuts[0] - fmax(fabs(found->cuts[0]), 1) : 0;
}

static odds_status begin_copy(Job *job, const Backend *backend, const Binned *columns,
                              Binning *binning) {
    const ModelFrame *frame = &backend->frame;
    int32_t count = frame->table->column_count;
    TRY(backend_with_table(job, backend, frame->table, &binning->backend));
    binning->backend->frame.specs = COPY(&job->scratch, ColumnSpec, frame->specs, count);
    binning->backend->frame.bins_learnt = true;
    binning->columns =
        columns ? COPY(&job->scratch, Binned, columns, count) : NEW(&job->scratch, Binned, count);
    CHECK_MEMORY(job, &job->scratch);
    return ODDS_OK;
}

static odds_status open_search(Job *job, const ModelFrame *frame, Subset rows, Searching *all,
                               int32_t *count) {
    Arena *arena = &job->scratch;
    int32_t cells = frame->spec->min_bin >= 0.03 ? USUAL_CELLS : MOST_CELLS;
    *all = (Searching){{frame, .cells = cells},
                       NEW(arena, int32_t, frame->plan.input_count),
                       NEW(arena, Found, frame->plan.input_count),
                       NEW(arena, Workspace, job->threads)};
    TRY(subset_weights(job, frame, rows, &all->rows.weights));
    CHECK_MEMORY(job, arena);
    double total = 0;
    for (int64_t row = 0; row < frame->length; row++) total += weight_at(all->rows.weights, row);
    all->rows.least_rows = frame->spec->min_bin * total * (1 - 1e-12);
    for (int k = 0; k < job->threads; k++)
        all->spaces[k] =
            (Workspace){sample_new(arena, frame->length), partition_room(arena, cells)};
    for (int32_t i = 0; i < frame->plan.input_count; i++) {
        if (!spec_of_input(frame, i)->binned) continue;
        int32_t levels = frame->table->columns[frame->input_columns[i]].level_count;
        all->found[*count] = (Found){.by_level = NEW(arena, ClassCounts, levels + 1),
                                     NEW(arena, RankedLevel, levels),
                                     NEW(arena, int32_t, levels)};
        all->columns[(*count)++] = frame->input_columns[i];
    }
    CHECK_MEMORY(job, arena);
    return ODDS_OK;
}

odds_status binning_learn(Job *job, const Backend *backend, Subset rows, Binning *binning) {
    TRY(begin_copy(job, backend, NULL, binning));
    ModelFrame *frame = &binning->backend->frame;
    Searching all;
    int32_t count = 0;
    TRY(open_search(job, &backend->frame, rows, &all, &count));
    TRY(parallel_for(job, count, search_column, &all));
    for (int32_t k = 0; k < count; k++) {
        int32_t j = all.columns[k];
        adopt(&job->scratch, &frame->table->columns[j], &all.found[k], &frame->specs[j],
              &binning->columns[j]);
    }
    CHECK_MEMORY(job, &job->scratch);
    return frame_plan(job, frame);
}

/* ---- Keeping the trends in the fit of all the columns ---------------------------------------- */

/* Pools adjacent violators (Ayer and others 1955) among the bins from `first` up to `end`, so that
 * `direction` times the values rises. Each gets its pool's mean. */
static void pool(const double *values, const double *shares, int32_t first, int32_t end,
                 int direction, double *means) {
    struct {
        double mean, share;
        int32_t end;
    } pools[MOST_CELLS] = {0};
    int32_t count = 0;
    for (int32_t k = first; k < end; k++) {
        double mean = values[k], share = shares[k];
        for (; count && direction * (mean - pools[count - 1].mean) <= 0; count--) {
            share += pools[count - 1].share;
            mean += (pools[count - 1].mean - mean) * (pools[count - 1].share / share);
        }
        pools[count].mean = mean, pools[count].share = share, pools[count++].end = k + 1;
    }
    for (int32_t k = first, at = 0; count && k < end; k++) {
        at += k == pools[at].end;
        means[k] = pools[at].mean;
    }
}

/* The cuts that part two pools. The turn stays where the column alone has it, or the points of a
 * peak could become a line that runs against the rates. Returns how many. */
static int32_t cuts_to_keep(const Effect *bins, const double *values, const double *shares,
                            const Binned *binned, double *cuts) {
    double means[MOST_CELLS] = {0};
    int direction = binned->trend.direction;
    int32_t past = (int32_t)cuts_reached(bins->points, bins->point_count, binned->turn) + 1,
            count = 0;
    pool(values, shares, 0, past, direction, means);
    pool(values, shares, past, bins->width, -direction, means);
    for (int32_t k = 1; k < bins->width; k++)
        if ((k < past ? direction : -direction) * (means[k] - means[k - 1]) > 0)
            cuts[count++] = bins->points[k - 1];
    return count;
}

odds_status binning_join(Job *job, const Binning *from, const Encoding *encoding,
                         const double *coefficients, const double *shares, Binning *to) {
    *to = (Binning){0};
    for (const Effect *bins = encoding->effects; bins < encoding->effects + encoding->effect_count;
         bins++) {
        int32_t column = from->backend->frame.input_columns[bins->input];
        const Binned *binned = &from->columns[column];
        if (!binned->trend.direction || !effect_has_levels(bins)) continue;
        double cuts[MOST_CELLS];
        int32_t count =
            cuts_to_keep(bins, coefficients + bins->first, shares + bins->first, binned, cuts);
        if (count == bins->point_count) continue;
        if (!to->backend) TRY(begin_copy(job, from->backend, from->columns, to));
        ColumnSpec *spec = &to->backend->frame.specs[column];
        spec->shape.points = COPY(&job->scratch, double, cuts, count);
        spec->shape.point_count = count;
        to->columns[column].redundant = !count;
        if (!count && !from->columns[column].lines_matter) spec->role = NO_SIGNAL;
    }
    CHECK_MEMORY(job, &job->scratch);
    if (!to->backend) return ODDS_OK;
    ModelFrame *frame = &to->backend->frame;
    TRY(frame_plan(job, frame));
    for (int32_t i = 0, before = 0; i < frame->plan.input_count; i++) { /* the rows are the same */
        while (from->backend->frame.input_columns[before] != frame->input_columns[i]) before++;
        if (!isnan(frame->plan.inputs[i].fill))
            frame->plan.inputs[i].range = encoding->inputs[before].range;
    }
    return ODDS_OK;
}

odds_status binning_notices(Job *job, const Binning *binning) {
    const ModelFrame *frame = &binning->backend->frame;
    int count = 0;
    for (int32_t j = 0; j < frame->table->column_count; j++) {
        if (frame->specs[j].role != NO_SIGNAL || count++ >= MOST_NOTICES) continue;
        const char *name = frame->table->columns[j].name;
        TRY(job_notice(
            job, NO_SIGNAL, name, "%s is left out, since %s", EXCERPT(name),
            ADVICE(binning->columns[j].redundant
                       ? "beside the other columns, and under the penalty, its risk no longer goes "
                         "the way that it does alone"
                   : frame->specs[j].direction
                       ? "no bins that follow {monotone} tell the classes apart"
                       : "no bins or groups of {min-bin} of the rows tell the classes apart")));
    }
    if (count <= MOST_NOTICES) return ODDS_OK;
    return job_notice(job, NO_SIGNAL, NULL, "%d more column%s left out likewise",
                      count - MOST_NOTICES, count == MOST_NOTICES + 1 ? " is" : "s are");
}
