/* A sample sort. Splitters from a random sample cut the keys into buckets that fit a core's cache,
 * however the scores clump. Threads deal the rows into the buckets, and then sort one each. */
#include "measure/ranking.h"

#include "base/parallel.h"
#include "base/random.h"

enum { MAX_BUCKETS = 512, BUCKET_ROWS = 8192, DRAWS_PER_BUCKET = 16, LANES = 8 };

typedef int64_t PerBucket[CLASSES][MAX_BUCKETS + 1];

typedef struct {
    const Scores *scores;
    int buckets;                    /* a power of two */
    Key splitters[MAX_BUCKETS + 1]; /* bucket b has the keys from splitters[b] up to the next */
    uint16_t *bucket_of;            /* for each row */
    PerBucket *places;              /* for each slice: its counts, and then where it writes */
    bool weighted[MAX_SLICES];      /* whether a slice has a row that is not exactly one row */
    PerBucket starts;
    Keyed classes[CLASSES];
    Keyed spare; /* `spare_size` entries for each worker */
    int64_t spare_size;
} Sorter;

static Keyed new_entries(Arena *arena, int64_t count, bool weighted) {
    return (Keyed){NEW(arena, Key, count), weighted ? NEW(arena, double, count) : NULL};
}

static odds_status choose_splitters(Job *job, Sorter *sorter) {
    const Scores *scores = sorter->scores;
    int buckets = 1;
    while (buckets < MAX_BUCKETS && scores->count / buckets >= 2 * BUCKET_ROWS) buckets *= 2;
    sorter->buckets = buckets;
    sorter->splitters[buckets] = NO_KEY;
    if (buckets == 1) return ODDS_OK;

    int draws = buckets * DRAWS_PER_BUCKET, drawn = 0;
    Keyed sample = new_entries(&job->scratch, 2 * draws, false);
    CHECK_MEMORY(job, &job->scratch);
    Random random = {0};
    for (int64_t tries = 0; drawn < draws && tries < scores->count; tries++) {
        int64_t row = random_below(&random, scores->count);
        if (scores->weights && scores->weights[row] == 0) continue;
        sample.keys[drawn++] = key_of(scores->values[row]);
    }
    sort_entries(sample, drawn, keyed_from(sample, draws));

    /* A score that is drawn as a splitter twice gets a bucket to itself, which needs no sorting. */
    for (int b = 1; b < buckets; b++) {
        Key key = sample.keys[b * drawn / buckets];
        sorter->splitters[b] = key <= sorter->splitters[b - 1] ? key + 1 : key;
    }
    return ODDS_OK;
}

/* Binary searches for several rows in step, so that the waits for their loads overlap. */
static void find_buckets(const Sorter *sorter, const double *values, int rows, uint16_t *found) {
    Key keys[LANES] = {0};
    size_t bucket[LANES] = {0};
    for (int i = 0; i < rows; i++) keys[i] = key_of(values[i]);
    for (size_t step = (size_t)sorter->buckets / 2; step > 0; step /= 2)
        for (int i = 0; i < LANES; i++) {
            size_t further = bucket[i] + step;
            bucket[i] = sorter->splitters[further] <= keys[i] ? further : bucket[i];
        }
    for (int i = 0; i < rows; i++) found[i] = (uint16_t)bucket[i];
}

static void count_slice(void *context, int64_t index, int worker) {
    (void)worker;
    Sorter *sorter = context;
    const Scores scores = *sorter->scores;
    Slice slice = slice_at(scores.count, index);
    int64_t row = slice.first;
    for (; row + LANES <= slice.end; row += LANES)
        find_buckets(sorter, scores.values + row, LANES, sorter->bucket_of + row);
    if (row < slice.end)
        find_buckets(sorter, scores.values + row, (int)(slice.end - row), sorter->bucket_of + row);

    bool weighted = false;
    for (row = slice.first; row < slice.end; row++) {
        RowWeight weight = row_weight(&scores, row);
        for (int c = 0; c < CLASSES; c++) {
            sorter->places[index][c][sorter->bucket_of[row]] += weight.of[c] > 0;
            weighted |= weight.of[c] * (1 - weight.of[c]) != 0;
        }
    }
    sorter->weighted[index] = weighted;
}

static bool is_one_score(const Sorter *sorter, int64_t bucket) {
    return sorter->splitters[bucket + 1] - sorter->splitters[bucket] <= 1;
}

/* Turns the counts into places, and makes room. */
static odds_status lay_out(Job *job, Sorter *sorter) {
    int64_t slices = slice_count(sorter->scores->count);
    bool weighted = false;
    for (int64_t s = 0; s < slices; s++) weighted |= sorter->weighted[s];
    for (int c = 0; c < CLASSES; c++) {
        int64_t place = 0;
        for (int b = 0; b < sorter->buckets; b++) {
            for (int64_t s = 0; s < slices; s++) {
                int64_t count = sorter->places[s][c][b];
                sorter->places[s][c][b] = place;
                place += count;
            }
            sorter->starts[c][b + 1] = place;
            int64_t size = place - sorter->starts[c][b];
            if (!is_one_score(sorter, b) && size > sorter->spare_size) sorter->spare_size = size;
        }
        sorter->classes[c] = new_entries(&job->scratch, place + 1, weighted);
    }
    int workers = sorter->buckets > 1 ? job->threads : 1;
    sorter->spare = new_entries(&job->scratch, workers * sorter->spare_size, weighted);
    CHECK_MEMORY(job, &job->scratch);
    return ODDS_OK;
}

static void deal_slice(void *context, int64_t index, int worker) {
    (void)worker;
    const Sorter *sorter = context;
    const Scores scores = *sorter->scores;
    PerBucket *places = &sorter->places[index];
    Slice slice = slice_at(scores.count, index);
    for (int64_t row = slice.first; row < slice.end; row++) {
        RowWeight weight = row_weight(&scores, row);
        /* Nearly every row is in one class: indexing by it saves a branch that is hard to guess. */
        for (int c = weight.of[POSITIVE] > 0, left = c + (weight.of[NEGATIVE] > 0); left > 0;
             left--, c--) {
            int64_t place = (*places)[c][sorter->bucket_of[row]]++;
            sorter->classes[c].keys[place] = key_of(scores.values[row]);
            if (sorter->classes[c].weights) sorter->classes[c].weights[place] = weight.of[c];
        }
    }
}

static void sort_bucket(void *context, int64_t bucket, int worker) {
    const Sorter *sorter = context;
    if (is_one_score(sorter, bucket)) return;
    for (int c = 0; c < CLASSES; c++) {
        const int64_t *starts = sorter->starts[c] + bucket;
        sort_entries(keyed_from(sorter->classes[c], starts[0]), starts[1] - starts[0],
                     keyed_from(sorter->spare, worker * sorter->spare_size));
    }
}

/* The running sum carries its rounding error along, so that ten weights of 0.1 reach 1. */
static RankedClass finish_class(Keyed entries, int64_t count) {
    entries.keys[count] = NO_KEY;
    double sum = 0, lost = 0;
    for (int64_t i = 0; entries.weights && i <= count; i++) {
        double weight = entries.weights[i], next = sum + weight, added = next - sum;
        entries.weights[i] = sum + lost;
        lost += (sum - (next - added)) + (weight - added);
        sum = next;
    }
    RankedClass ranked = {count, entries.keys, entries.weights, 0};
    ranked.total = ranked_weight(&ranked, count);
    return ranked;
}

static double lowest_value(const RankedClass *ranked) {
    return ranked->count ? key_value(ranked->keys[ranked->count - 1]) : NAN;
}

odds_status ranking_make(Job *job, const Scores *scores, Ranking *ranking) {
    int64_t slices = slice_count(scores->count);
    Sorter sorter = {.scores = scores,
                     .bucket_of = NEW(&job->scratch, uint16_t, scores->count),
                     .places = NEW(&job->scratch, PerBucket, slices)};
    CHECK_MEMORY(job, &job->scratch);
    TRY(choose_splitters(job, &sorter));
    TRY(parallel_for(job, slices, count_slice, &sorter));
    TRY(lay_out(job, &sorter));
    TRY(parallel_for(job, slices, deal_slice, &sorter));
    TRY(parallel_for(job, sorter.buckets, sort_bucket, &sorter));

    RankedClass ranked[CLASSES];
    *ranking = (Ranking){.logits = scores->logits, .highest = NAN, .lowest = NAN};
    for (int c = 0; c < CLASSES; c++) {
        ranked[c] = finish_class(sorter.classes[c], sorter.starts[c][sorter.buckets]);
        ranking->highest = fmax(ranking->highest, key_value(ranked[c].keys[0]));
        ranking->lowest = fmin(ranking->lowest, lowest_value(&ranked[c]));
    }
    ranking->positives = ranked[POSITIVE];
    ranking->negatives = ranked[NEGATIVE];
    return ODDS_OK;
}

double ranked_value(const RankedClass *ranked, double share) {
    int64_t low = 0, high = ranked->count - 1;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (ranked_weight(ranked, middle + 1) >= share * ranked->total) high = middle;
        else low = middle + 1;
    }
    return key_value(ranked->keys[low]);
}

/* The share of a class that outscores a key, a tie counting half. */
static double share_above(const RankedClass *ranked, Key key) {
    double sum = 0;
    for (Key bound = key; bound <= key + 1; bound++) {
        int64_t low = 0, high = ranked->count;
        while (low < high) {
            int64_t middle = low + (high - low) / 2;
            if (ranked->keys[middle] < bound) low = middle + 1;
            else high = middle;
        }
        sum += ranked_weight(ranked, low);
    }
    return sum / 2 / ranked->total;
}

double ranking_placement(const Ranking *ranking, double value, int side) {
    return side == POSITIVE ? 1 - share_above(&ranking->negatives, key_of(value))
                            : share_above(&ranking->positives, key_of(value));
}
