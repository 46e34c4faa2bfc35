#include "base/budget.h"

#include <math.h>

#include "base/number.h"
#include "base/spool.h"

enum {
    MEGABYTE = 1 << 20,
    FIXED_BYTES = 8 * MEGABYTE, /* the program, and windows of text or the solver's sums */
    TEXT_BYTES = 128,           /* a level, and its entries in a dictionary and in the sort */
    LEAST_PIECES = 3            /* of each array for each thread: its own, and two behind it */
};
static const double DEFAULT_SHARE = 0.8, TOLERATED_EXCESS = 1.25;
static const double GROWING_SLAB = 1.125;

void budget_begin(Job *job, int64_t row_bytes) {
    Budget *budget = &job->budget;
    budget->limit =
        job->run->memory ? job->run->memory : (int64_t)(DEFAULT_SHARE * (double)memory_limit());
    budget->row_bytes = row_bytes;
    budget->earlier_peak = peak_memory();
    job->scratch.frugal = job->run->memory;
}

static int64_t bytes_of_a_thread(const Footprint *table) {
    return table->arrays * LEAST_PIECES * SPOOL_PIECE;
}

static int64_t bytes_kept(const Budget *budget, const Footprint *table) {
    return table->rows * (budget->row_bytes + table->copied) + table->texts * TEXT_BYTES;
}

/* Each need is that of `scale` times the rows so far. */
static double need_in_memory(const Budget *budget, const Footprint *table, double scale) {
    double growing = GROWING_SLAB * (double)table->bytes + (double)bytes_kept(budget, table);
    return FIXED_BYTES + (double)budget->promised + scale * growing;
}

static double need_spooled(const Budget *budget, const Footprint *table, double scale) {
    return FIXED_BYTES + (double)bytes_of_a_thread(table) +
           scale * (double)bytes_kept(budget, table);
}

static long long megabytes(double bytes) {
    return (long long)ceil(bytes / MEGABYTE);
}

static odds_status refuse(Job *job, const Footprint *table, double scale) {
    const Budget *budget = &job->budget;
    double need = fmin(need_in_memory(budget, table, scale), need_spooled(budget, table, scale));
    if (table->texts * TEXT_BYTES > table->rows * budget->row_bytes)
        return FAIL(
            job, ODDS_NO_MEMORY,
            "%s needs more than {memory %lldM}: its first %lld rows hold so many distinct texts, "
            "which all stay in memory. Give more, or {ignore} columns of identifiers",
            table->name, megabytes((double)budget->limit), (long long)table->rows);
    return FAIL(
        job, ODDS_NO_MEMORY,
        "%s needs %s {memory %lldM}, and there is %lldM: even with its %lld columns in a temporary "
        "file, this fit keeps %lld bytes in memory for each of %s %s rows, and %d KB for each "
        "column. Give more {memory}, or keep less with {cv 0}, a fixed {C} or fewer {features}",
        table->name, table->progress > 0 ? "about" : "at least", megabytes(1.02 * need),
        megabytes((double)budget->limit), (long long)table->arrays,
        (long long)(budget->row_bytes + table->copied), table->progress > 0 ? "about" : "at least",
        number_rounded(scale * (double)table->rows, 3).text, LEAST_PIECES * SPOOL_PIECE / 1024);
}

odds_status budget_place(Job *job, Footprint *table) {
    const Budget *budget = &job->budget;
    if (!budget->limit) return ODDS_OK;
    double limit = (double)budget->limit, scale = table->progress > 0 ? 1 / table->progress : 1;
    if (!table->spooled && need_in_memory(budget, table, scale) <= limit) return ODDS_OK;
    if (need_spooled(budget, table, 1) <= limit) table->spooled = true;
    else if (table->spooled || need_in_memory(budget, table, 1) > limit)
        return refuse(job, table, scale);
    return ODDS_OK;
}

int64_t budget_most_rows(const Job *job) {
    return job->budget.limit / job->budget.row_bytes;
}

void budget_commit(Job *job, const Footprint *table) {
    Budget *budget = &job->budget;
    if (!budget->limit) return;
    budget->promised += FIXED_BYTES + bytes_kept(budget, table);
    if (!table->spooled) {
        budget->promised += (int64_t)(GROWING_SLAB * (double)table->bytes);
        return;
    }
    job->scratch.frugal = true;

    /* The threads seldom all reach their next pieces at once, so they may share a little more. */
    int64_t spare = budget->limit - budget->promised, each = bytes_of_a_thread(table);
    int64_t affordable = (spare + budget->limit / 8) / each;
    if (affordable < job->threads) job->threads = affordable < 1 ? 1 : (int)affordable;

    /* Each drop takes the pieces in use too, so it pays to let a good many pile up. */
    int64_t least = job->threads * each, room = spare < 4 * least ? spare : 4 * least;
    if (room < spare / 4) room = spare / 4;
    if (room < least) room = least;
    budget->promised += room;
    job->spool.most_pieces = (room - least / LEAST_PIECES) / SPOOL_PIECE;
}

odds_status budget_notice_excess(Job *job) {
    const Budget *budget = &job->budget;
    if (!budget->limit) return ODDS_OK;
    double peak = (double)peak_memory();
    if (peak - (double)budget->earlier_peak <= TOLERATED_EXCESS * (double)budget->limit)
        return ODDS_OK;
    return job_notice(
        job, "over-budget", NULL,
        "the fit took %lldM, more than {memory %lldM}: levels, sums over terms and the scores of a "
        "{test} file cannot be spooled; give more, or fewer {features}",
        megabytes(peak), megabytes((double)budget->limit));
}
