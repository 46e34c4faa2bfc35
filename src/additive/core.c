/* The core holds the lines, the common levels and the bends, which overlap too much to be taken
 * singly. Outside it a level has its diagonal, and a surface its band. */
#include <stdlib.h>
#include <string.h>

#include "additive/state.h"
#include "base/number.h"
#include "base/random.h"
#include "design/gram.h"
#include "linalg/cholesky.h"

enum { MOST_COMMON_LEVELS = 400, SAMPLING_SEED = 2 };
static const double DEPENDENT_PIVOT = 1e-15;

/* The root mean square of a term: for a level, the root of its share of the rows. */
static double prominence(const TermStatistics *terms, int32_t j) {
    return hypot(terms->scaled.mean[j], sqrt(terms->scaled.variance[j]));
}

static bool needs_core(const Additive *additive, int32_t j) {
    const Effect *effect = j ? effect_of_term(additive->problem->encoding, j) : NULL;
    return !effect || additive->design->terms.scaled.dense[j] || additive->ridge[j] == 0 ||
           additive->features[effect->input].bending.direction ||
           (additive->features[effect->input].axes[0] && effect->width == 1);
}

odds_status core_choose(Additive *additive, bool all) {
    Core *core = &additive->core;
    const TermStatistics *terms = &additive->design->terms;
    core->terms = NEW(&additive->arena, int32_t, additive->plain);
    CHECK_MEMORY(additive->job, &additive->arena);
    double *sizes = additive->work[0], least = -1;
    size_t count = 0;
    for (int32_t j = 0; j < additive->plain; j++)
        if (!additive->held[j] && !needs_core(additive, j)) sizes[count++] = prominence(terms, j);
    qsort(sizes, count, sizeof *sizes, compare_numbers);
    if (!all && count > MOST_COMMON_LEVELS) least = sizes[count - MOST_COMMON_LEVELS - 1];
    core->term_count = 0;
    for (int32_t j = 0; j < additive->plain; j++)
        if (!j || (!additive->held[j] && (needs_core(additive, j) || prominence(terms, j) > least)))
            core->terms[core->term_count++] = j;
    core->current = false;
    return ODDS_OK;
}

typedef struct {
    const Additive *additive;
    GramSum gram;
    double sampling; /* a row's chance for each unit of importance; 0 takes every row */
} Measuring;

static inline void append(BlockRow *row, int32_t position, double value) {
    row->positions[row->count] = position;
    row->values[row->count] = value;
    row->count += value != 0;
}

static void append_grids(const void *context, int64_t at, BlockRow *row) {
    const Additive *additive = context;
    FOR_GRIDS (component, additive) {
        if (!component->in_core) continue;
        Grid grid = component->grid;
        Spot outer = grid.outer ? grid.outer->spots[at] : 0, inner = grid.inner->spots[at];
        int32_t position = additive->core.positions[component->first] +
                           spot_knot(outer) * grid.inner->count + spot_knot(inner);
        double t = spot_share(outer), u = spot_share(inner);
        append(row, position, (1 - t) * (1 - u));
        append(row, position + 1, (1 - t) * u);
        if (!grid.outer) continue;
        append(row, position + grid.inner->count, t * (1 - u));
        append(row, position + grid.inner->count + 1, t * u);
    }
}

/* A row that lies far out may be all that some term has. */
static double importance(const Additive *additive, int64_t row) {
    const float *outlyingness = additive->design->outlyingness;
    return additive->curvature[row] * (1 + (outlyingness ? (double)outlyingness[row] : 1)) / 2;
}

static void measure_tile(void *context, Tile *tile) {
    const Measuring *measuring = context;
    int count = 0;
    for (int i = 0; i < tile->rows; i++) {
        int64_t row = tile->first + i;
        double chance = measuring->sampling * importance(measuring->additive, row);
        if (!(measuring->sampling > 0) || chance > 1) chance = 1;
        double h = measuring->additive->curvature[row];
        if (!(h > 0) || (chance < 1 && random_at(SAMPLING_SEED, row) >= chance)) continue;
        tile->curvature[i] = h / chance;
        tile->kept[count++] = i;
    }
    gram_sum_add(&measuring->gram, tile, count, tile->curvature);
}

/* The design orders the plain terms, and the rest follow. */
static void assign_positions(Additive *additive, const BlockLayout *layout, int32_t own) {
    Core *core = &additive->core;
    for (int32_t j = 0; j < additive->size; j++) core->positions[j] = NONE;
    for (int32_t k = 0; k < core->term_count; k++)
        core->positions[core->terms[k]] = layout->order[k];
    int32_t next = core->term_count;
    FOR_GRIDS (component, additive)
        for (int32_t k = 0; component->in_core && k < component->size; k++)
            core->positions[component->first + k] = next++;
    for (int32_t j = additive->size - own; j < additive->size; j++) core->positions[j] = next++;
}

odds_status core_measure(Additive *additive, double rows) {
    Job *job = additive->job;
    const Design *design = additive->design;
    Core *core = &additive->core;
    int32_t own = additive->size - additive->plain, more = own; /* the constraints' own; all */
    double entries = 0;
    FOR_GRIDS (component, additive) {
        own -= component->size;
        more -= component->in_core ? 0 : component->size;
        entries += !component->in_core ? 0 : component->grid.outer ? 4 : 2;
    }
    int size = core->term_count + more;
    if (size != core->gram.size) {
        arena_free(&core->arena);
        core->arena = (Arena){0};
        Matrix *matrices[] = {&core->gram, &core->factor, &core->inverse};
        for (int k = 0; k < 3; k++) *matrices[k] = matrix_new(&core->arena, size);
        core->pivots = NEW(&core->arena, double, size);
        core->work = NEW(&core->arena, double, size);
        CHECK_MEMORY(job, &core->arena);
    }

    Arena mark = job->scratch;
    Measuring measuring = {.additive = additive};
    if (rows < (double)design->terms.rows) measuring.sampling = rows / additive->total_curvature;
    Block block = {core->terms, core->term_count, NEW(&job->scratch, double, additive->plain)};
    CHECK_MEMORY(job, &job->scratch);
    TRY(gram_sum_extend(job, design, block, fmin(rows, (double)design->terms.rows),
                        (Extension){more, entries, append_grids, additive}, &measuring.gram));
    CHECK_MEMORY(job, &job->scratch);
    assign_positions(additive, &measuring.gram.layout, own);
    TRY(design_visit(job, design,
                     (TileVisitor){measure_tile, &measuring, measuring.gram.lanes.count, 0}));
    memcpy(core->gram.cells, lanes_merge(&measuring.gram.lanes),
           (size_t)(size * core->gram.stride) * sizeof(double));
    arena_release(&job->scratch, mark);
    additive->passes++;
    core->current = true;
    core->drift = 0;
    return ODDS_OK;
}

static void add_constraints(const Additive *additive) {
    const Constraints *constraints = &additive->constraints;
    const Core *core = &additive->core;
    for (int32_t c = 0; c < constraints->count; c++) {
        double stiffness = constraints->multipliers[c] / constraints->slacks[c];
        for (int32_t a = constraints->starts[c]; a < constraints->starts[c + 1]; a++) {
            for (int32_t b = constraints->starts[c]; b < constraints->starts[c + 1]; b++) {
                int j = core->positions[constraints->parameters[a]];
                int k = core->positions[constraints->parameters[b]];
                if (k <= j)
                    matrix_row(&core->factor, j)[k] +=
                        stiffness * constraints->weights[a] * constraints->weights[b];
            }
        }
    }
}

/* A held term is cut loose from the rest. */
static void isolate(const Matrix *matrix, int j) {
    for (int k = 0; k < matrix->size; k++)
        *(k <= j ? &matrix_row(matrix, j)[k] : &matrix_row(matrix, k)[j]) = k == j;
}

odds_status core_factor(Additive *additive) {
    Core *core = &additive->core;
    Matrix *factor = &core->factor;
    for (int j = 0; j < factor->size; j++)
        memcpy(matrix_row(factor, j), matrix_row(&core->gram, j), (size_t)(j + 1) * sizeof(double));
    for (int32_t k = 0; k < core->term_count; k++) {
        int32_t term = core->terms[k], j = core->positions[term];
        matrix_row(factor, j)[j] += additive->ridge[term];
        if (additive->held[term]) isolate(factor, j);
    }
    FOR_GRIDS (component, additive) {
        if (!component->in_core) {
            band_combine(component->hessian, 1 / component->variance, component->prior,
                         component->factor);
            band_factor(component->factor);
            continue;
        }
        int first = core->positions[component->first];
        for (int j = 0; j < component->size; j++)
            for (int d = 0; d <= band_depth(component->prior, j); d++)
                matrix_row(factor, first + j + d)[first + j] +=
                    band_column(component->prior, j)[d] / component->variance;
    }
    add_constraints(additive);
    return cholesky_factor(additive->job, factor, DEPENDENT_PIVOT, core->pivots);
}

odds_status core_invert(Additive *additive) {
    return cholesky_invert(additive->job, &additive->core.factor, &additive->core.inverse);
}

void core_steer(const Additive *additive, double *vector) {
    const Core *core = &additive->core;
    for (int32_t j = 0; j < additive->size; j++) {
        if (j < additive->plain && additive->held[j]) vector[j] = 0;
        else if (j < additive->plain && core->positions[j] == NONE)
            vector[j] /= additive->diagonal[j] + additive->ridge[j];
        if (core->positions[j] != NONE) core->work[core->positions[j]] = vector[j];
    }
    cholesky_solve(&core->factor, core->work);
    for (int32_t j = 0; j < additive->size; j++)
        if (core->positions[j] != NONE) vector[j] = core->work[core->positions[j]];
    FOR_GRIDS (component, additive)
        if (!component->in_core) band_solve(component->factor, vector + component->first);
}
