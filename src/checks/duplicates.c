/* Rows that are exact copies of others. A table of few patterns repeats itself by chance, so copies
 * count only if they far outnumber both those left by shuffling each column, and those that the
 * near copies imply. The second test is for columns that depend on each other. */
#include "base/random.h"
#include "base/spool.h"
#include "checks/sampling.h"
#include "checks/traps.h"

enum { PROBE_ROWS = 512, SAMPLE_ROWS = 8192, SAMPLE_CELLS = 1 << 20, FEWEST_COPIES = 10 };
enum { SPARSE_FIELDS = 32, MOST_KEY_FIELDS = 16, MOST_TRIED_FIELDS = 128, FAR_MORE = 3 };
static const double LEAST_SHARE = 0.05, MOST_IMPLIED = 0.5, VARIED_KEY = 0.95;

/* What can differ alone between two rows: a run of dense columns, which is longer than one for
 * one-hot columns; or the stored entry at `position`, the last of which stands for all the rest. */
typedef struct {
    const Column *const *columns;
    int32_t count, position;
} Field;

typedef struct {
    Job *job;
    const ModelFrame *frame;
    Field *fields;
    int32_t field_count;
    int32_t key[MOST_KEY_FIELDS], key_count;
    RowSample sample;
    Tally tally;
    uint64_t *whole, *part, *rest; /* by sampled row; a row's hash is the sum of its fields' */
} Search;

static uint64_t hash_entries(const ModelFrame *frame, int32_t position, int64_t row) {
    const SparseRows *sparse = &frame->table->sparse;
    int64_t first = sparse->starts[row] + position, end = sparse->starts[row + 1];
    if (position < SPARSE_FIELDS - 1 && first < end) end = first + 1;
    const Column stored = {.kind = COLUMN_NUMBERS, .values = sparse->values, .stride = 1};
    uint64_t hash = 0;
    for (int64_t k = first; k < end; k++)
        if (is_feature(frame, sparse->first_column + sparse->indices[k]))
            hash = random_mix(hash + (uint64_t)sparse->indices[k] + 1) ^ cell_bits(&stored, k);
    return hash;
}

static inline uint64_t hash_field(const Search *search, int32_t index, int64_t row) {
    const Field *field = &search->fields[index];
    uint64_t hash = ((uint64_t)index + 1) * 0x9e3779b97f4a7c15U;
    if (!field->count) return random_mix(hash + hash_entries(search->frame, field->position, row));
    for (int32_t k = 0; k < field->count; k++)
        hash = random_mix(hash + cell_bits(field->columns[k], row));
    return hash;
}

static void hash_part(const Search *search, int32_t field) {
    for (int32_t i = 0; i < search->sample.count; i++) {
        if (i % 64 == 0) spool_shed(search->job);
        search->part[i] = hash_field(search, field, search->sample.rows[i]);
    }
}

/* Marks the sampled rows in which a column is 1. False unless it is 0 in all the others, and none
 * of its rows was marked before. */
static bool mark_ones(const Search *search, const Column *column, bool *marked) {
    if (column->kind != COLUMN_NUMBERS) return false;
    for (int32_t i = 0; i < search->sample.count; i++) {
        if (i % 64 == 63) spool_shed(search->job);
        double x = column_number(column, search->sample.rows[i]);
        if (x != 0 && (x != 1 || marked[i])) return false;
        marked[i] |= x == 1;
    }
    return true;
}

static bool is_compared(const ModelFrame *frame, int32_t j) {
    ColumnKind kind = frame->table->columns[j].kind;
    return (kind == COLUMN_NUMBERS || kind == COLUMN_TEXT) &&
           (is_feature(frame, j) || j == frame->offset || j == frame->outcome_columns.target ||
            j == frame->outcome_columns.trials || j == frame->outcome_columns.weights);
}

static odds_status find_fields(Search *search) {
    const Table *table = search->frame->table;
    Arena *arena = &search->job->scratch;
    int32_t dense = 0;
    for (int32_t j = 0; j < table->column_count; j++) dense += is_compared(search->frame, j);
    const Column **columns = NEW(arena, const Column *, dense);
    search->fields = NEW(arena, Field, dense + SPARSE_FIELDS);
    CHECK_MEMORY(search->job, arena);
    bool marked[PROBE_ROWS], in_run = false;
    for (int32_t j = 0; j < table->column_count; j++) {
        if (!is_compared(search->frame, j)) continue;
        *columns = &table->columns[j];
        if (!in_run || !mark_ones(search, *columns, marked)) {
            memset(marked, 0, sizeof marked);
            in_run = mark_ones(search, *columns, marked);
            search->fields[search->field_count++] = (Field){columns, 0, NONE};
        }
        search->fields[search->field_count - 1].count++;
        columns++;
    }
    for (int32_t k = 0; table->sparse.column_count && k < SPARSE_FIELDS; k++)
        search->fields[search->field_count++] = (Field){NULL, 0, k};
    return ODDS_OK;
}

/* A few fields that tell most rows apart, so that a sample by them is spread over the table. */
static void choose_key(Search *search) {
    int32_t count = search->sample.count, distinct = 1;
    for (int32_t field = 0; field < search->field_count && field < MOST_TRIED_FIELDS; field++) {
        hash_part(search, field);
        bool is_enough = tally_count(&search->tally, search->part, count) >= VARIED_KEY * count;
        if (is_enough) search->key_count = 0;
        for (int32_t i = 0; i < count; i++) search->part[i] += search->whole[i];
        int32_t finer = tally_count(&search->tally, search->part, count);
        if (!is_enough && finer <= distinct + (count - distinct) * distinct / (8 * count)) continue;
        memcpy(search->whole, search->part, (size_t)count * sizeof *search->part);
        search->key[search->key_count++] = field;
        distinct = finer;
        if (distinct >= VARIED_KEY * count || search->key_count == MOST_KEY_FIELDS) return;
    }
}

static void hash_keys(const void *context, int64_t first, int count, uint64_t *hashes) {
    const Search *search = context;
    for (int32_t k = 0; k < search->key_count; k++)
        for (int i = 0; i < count; i++) hashes[i] += hash_field(search, search->key[k], first + i);
}

/* Those of the two commonest patterns are set aside: a row of all zeros, in each class, is none. */
static int32_t count_copies(const Search *search, const uint64_t *hashes, int32_t *set_aside) {
    int32_t count = search->sample.count, distinct = tally_count(&search->tally, hashes, count);
    int32_t most[2] = {0, 0};
    for (int32_t i = 0; i < count; i++) {
        int32_t copies = search->tally.first[i] == i ? search->tally.sizes[i] - 1 : 0;
        if (copies > most[1]) most[1] = copies > most[0] ? most[0] : copies;
        if (copies > most[0]) most[0] = copies;
    }
    if (set_aside) *set_aside = most[1] > 2 ? most[0] + most[1] : most[0] > 2 ? most[0] : 0;
    return count - distinct;
}

static bool are_many(const Search *search, int32_t copies) {
    return copies >= FEWEST_COPIES && copies >= LEAST_SHARE * search->sample.count;
}

static void hash_rows(const Search *search, const int32_t *fields, int32_t count) {
    memset(search->whole, 0, (size_t)search->sample.count * sizeof *search->whole);
    for (int32_t k = 0; k < count; k++) {
        hash_part(search, fields ? fields[k] : k);
        for (int32_t i = 0; i < search->sample.count; i++) search->whole[i] += search->part[i];
    }
}

static int32_t copies_once_shuffled(const Search *search) {
    Random random = {0};
    memset(search->rest, 0, (size_t)search->sample.count * sizeof *search->rest);
    for (int32_t field = 0; field < search->field_count; field++) {
        hash_part(search, field);
        for (int32_t i = search->sample.count - 1; i >= 0; i--) {
            int64_t drawn = random_below(&random, i + 1);
            search->rest[i] += search->part[drawn];
            search->part[drawn] = search->part[i];
        }
    }
    return count_copies(search, search->rest, NULL);
}

/* Two rows that agree in all other fields agree in this one too with about the chance q that any
 * two do. So near copies imply q/(1 - q) exact ones each, which is held to 1. The result is a share
 * of the exact copies; each row weighs the same, however many others it is near. */
static double share_implied(const Search *search, int32_t field, const int32_t *copies) {
    const int32_t count = search->sample.count, *sizes = search->tally.sizes;
    hash_part(search, field);
    tally_count(&search->tally, search->part, count);
    double chance = 0, exact = 0, near = 0;
    for (int32_t i = 0; i < count; i++) {
        chance += (sizes[i] - 1.0) / (count - 1) / count;
        search->rest[i] = search->whole[i] - search->part[i];
    }
    tally_count(&search->tally, search->rest, count);
    for (int32_t i = 0; i < count; i++) {
        if (sizes[i] == 1) continue;
        exact += (copies[i] - 1.0) / (sizes[i] - 1);
        near += (double)(sizes[i] - copies[i]) / (sizes[i] - 1);
    }
    return near / exact * (chance < 0.5 ? chance / (1 - chance) : 1);
}

static odds_status judge_sample(const Search *search) {
    Job *job = search->job;
    hash_rows(search, search->key, search->key_count);
    if (!are_many(search, count_copies(search, search->whole, NULL))) return ODDS_OK;
    hash_rows(search, NULL, search->field_count);
    int32_t set_aside, copies = count_copies(search, search->whole, &set_aside);
    if (!are_many(search, copies - set_aside)) return ODDS_OK;
    const int32_t *sizes = COPY(&job->scratch, int32_t, search->tally.sizes, search->sample.count);
    CHECK_MEMORY(job, &job->scratch);
    if (copies < FAR_MORE * copies_once_shuffled(search)) return ODDS_OK;
    double implied = 0;
    for (int32_t field = 0; field < search->field_count && implied <= MOST_IMPLIED; field++)
        implied += share_implied(search, field, sizes);
    if (implied > MOST_IMPLIED) return ODDS_OK;
    return job_notice(job, "duplicates", NULL,
                      "about %.0f%% of the rows are exact copies of another, far more than chance "
                      "explains, which flatters the measured figures and the intervals; remove "
                      "them, merge them into one row with {weights}, or keep them in one fold with "
                      "{group}",
                      100.0 * copies / search->sample.count);
}

odds_status notice_duplicates(Job *job, const Estimate *estimate) {
    const ModelFrame *frame = estimate->frame;
    int64_t rows = frame->table->rows;
    if (rows < FEWEST_COPIES || frame->group != NONE) return ODDS_OK;
    int32_t room = rows < SAMPLE_ROWS ? (int32_t)rows : SAMPLE_ROWS;
    Search search = {job,
                     frame,
                     .tally = tally_new(&job->scratch, room),
                     .whole = NEW(&job->scratch, uint64_t, room),
                     .part = NEW(&job->scratch, uint64_t, room),
                     .rest = NEW(&job->scratch, uint64_t, room)};
    TRY(sample_evenly(job, frame, PROBE_ROWS, &search.sample));
    if (!search.sample.count) return ODDS_OK;
    TRY(find_fields(&search));
    choose_key(&search);
    while (room > 4 * PROBE_ROWS && (int64_t)room * search.field_count > SAMPLE_CELLS) room /= 2;
    TRY(sample_by_key(job, frame, room, hash_keys, &search, &search.sample));
    return judge_sample(&search);
}
