/* A rough fit to one shard, in its own levels and units. The driver starts from the shards'
 * average, which saves about half of its rounds. A start changes no optimum. */
#include "shards/shard.h"
#include "solve/solve.h"

enum { MOST_STEPS = 20, FEWEST_EVENTS_PER_TERM = 2 };

/* The decrement to stop at, for each term: well under the noise of the shard's own optimum. */
static const double ROUGHLY = 0.01;

static void add_effect(Encoding *encoding, const Column *column, const ColumnCensus *census) {
    int32_t input = encoding->input_count++;
    bool text = column->kind == COLUMN_TEXT, had_missing = census->missing.rows > 0;
    encoding->inputs[input] = (Input){.name = column->name,
                                      .text = text,
                                      .had_missing = had_missing,
                                      .fill = census->mean,
                                      .level_count = text ? column->level_count + had_missing : 0};
    encoding->effects[encoding->effect_count++] =
        (Effect){.kind = text ? EFFECT_LEVELS : EFFECT_NUMBER, .input = input, .reference = NONE};
}

static void note(Tally *tally, double coefficient, double trust) {
    tally->guess = trust * coefficient;
    tally->trust = trust;
}

/* Levels are given against their own mean, which every shard can stand behind. */
static void note_effect(const Design *design, const Effect *effect, const double *coefficients,
                        double trust, ColumnCensus *census) {
    const double *own = coefficients + effect->first, *means = design->terms.mean + effect->first;
    if (effect_type(effect)->identity) {
        if (census->deviation > 0) note(&census->filled, own[0], trust);
        return;
    }
    double mean = 0;
    for (int32_t k = 0; k < effect->width; k++) mean += means[k] * own[k];
    for (int32_t k = 0; k < effect->width; k++)
        note(k < census->level_count ? &census->levels[k].tally : &census->missing, own[k] - mean,
             trust * means[k]);
}

static odds_status fit_roughly(Job *job, double strength, Design *design, double **coefficients) {
    int32_t terms = design->terms.count;
    bool *held = NEW(&job->scratch, bool, terms);
    double *ridge = NEW(&job->scratch, double, terms), *fitted = NEW(&job->scratch, double, terms);
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t j = 1; j < terms; j++) {
        held[j] = design->terms.deviation[j] == 0;
        ridge[j] = strength;
    }
    Rows *rows;
    TRY(BINOMIAL.open(job, &BINOMIAL, design, false, &rows));
    Problem problem = {rows, held, ridge, .tol = ROUGHLY * terms, .max_iter = MOST_STEPS};
    Solution solution;
    TRY(solve(job, &problem, NULL, &solution));
    statistics_to_user(&design->terms, solution.theta, fitted);
    *coefficients = solution.ending == SOLVED ? fitted : NULL;
    return ODDS_OK;
}

odds_status shard_guess(Job *job, const Shard *shard, Census *census) {
    const ShardRequest *request = shard->request;
    Encoding encoding = {.inputs = NEW(&job->scratch, Input, request->column_count),
                         .effects = NEW(&job->scratch, Effect, request->column_count),
                         .offset = NONE};
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t j = 0; j < request->column_count; j++) {
        if (request->columns[j].use != USE_FEATURE) continue;
        if (!isfinite(census->columns[j].deviation)) return ODDS_OK;
        add_effect(&encoding, &shard->table->columns[shard->columns[j]], &census->columns[j]);
    }
    double rate = census->all.positives / census->all.weight;
    if (!encoding_lay_out(&encoding) || encoding.terms > MOST_DENSE_TERMS ||
        census->all.rows * fmin(rate, 1 - rate) < FEWEST_EVENTS_PER_TERM * encoding.terms)
        return ODDS_OK;

    Design design;
    double *coefficients;
    odds_status status = design_build(job, &shard->observations, &encoding, &design);
    if (status == ODDS_BAD_DATA) return ODDS_OK; /* the column may yet be left out */
    TRY(status);
    TRY(fit_roughly(job, request->guess_ridge, &design, &coefficients));
    if (!coefficients) return ODDS_OK;

    double trust = census->all.weight * rate * (1 - rate), mean_score = 0;
    for (int32_t j = 0; j < encoding.terms; j++)
        mean_score += design.terms.mean[j] * coefficients[j];
    note(&census->all, mean_score, census->all.weight);
    const Effect *effect = encoding.effects;
    for (int32_t j = 0; j < request->column_count; j++)
        if (request->columns[j].use == USE_FEATURE)
            note_effect(&design, effect++, coefficients, trust, &census->columns[j]);
    return ODDS_OK;
}
