#include "shards/census.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/levels.h"
#include "table/level_order.h"

static void wire_column(Wire *wire, ColumnCensus *column) {
    WIRE(wire, column->all_missing);
    column->missing_spellings = wire_text(wire, column->missing_spellings);
    WIRE(wire, column->missing);
    WIRE(wire, column->filled);
    WIRE(wire, column->mean);
    WIRE(wire, column->deviation);
    WIRE(wire, column->low);
    WIRE(wire, column->high);
    WIRE(wire, column->votes);
    WIRE(wire, column->crowded);
    WIRE(wire, column->level_count);
    WIRE_ROOM(wire, column->levels, column->level_count);
    for (int32_t k = 0; column->levels && k < column->level_count; k++) {
        column->levels[k].text = wire_text(wire, column->levels[k].text);
        WIRE(wire, column->levels[k].tally);
    }
    wire_list(wire, &column->order);
}

void wire_census(Wire *wire, Census *census) {
    Labels *labels = &census->labels;
    WIRE(wire, labels->count);
    WIRE(wire, labels->more);
    for (int k = 0; k < labels->count && k < MOST_LABELS; k++) {
        labels->items[k].text = wire_text(wire, labels->items[k].text);
        WIRE(wire, labels->items[k].rows);
    }
    WIRE(wire, census->rows_without_outcome);
    WIRE(wire, census->all);
    WIRE(wire, census->column_count);
    WIRE_ROOM(wire, census->columns, census->column_count);
    for (int32_t j = 0; census->columns && j < census->column_count; j++)
        wire_column(wire, &census->columns[j]);
}

/* A label keeps the spelling of the side that has more of it. */
static void add_labels(Labels *total, const Labels *part) {
    total->more |= part->more;
    for (const Label *label = part->items; label < part->items + part->count; label++) {
        int k = 0;
        while (k < total->count && !same_level(total->items[k].text, label->text)) k++;
        total->more |= k == MOST_LABELS;
        if (k == MOST_LABELS) continue;
        total->count += k == total->count;
        if (label->rows > total->items[k].rows) total->items[k].text = label->text;
        total->items[k].rows += label->rows;
    }
}

/* Chan, Golub and LeVeque (1979), on deviations so that no square overflows. */
static void add_spread(ColumnCensus *total, const ColumnCensus *part) {
    if (!(part->filled.weight > 0)) return;
    bool first = !(total->filled.weight > 0);
    double weight = total->filled.weight + part->filled.weight;
    double before = total->filled.weight / weight, share = part->filled.weight / weight;
    double apart = part->mean - total->mean;
    double within = hypot(sqrt(before) * total->deviation, sqrt(share) * part->deviation);
    total->deviation = hypot(within, sqrt(before * share) * apart);
    total->mean += share * apart;
    total->low = first ? part->low : fmin(total->low, part->low);
    total->high = first ? part->high : fmax(total->high, part->high);
}

static void add_column(ColumnCensus *total, const ColumnCensus *part) {
    add_spread(total, part);
    total->all_missing += part->all_missing;
    const char *spelt = part->missing_spellings;
    if (spelt && (!total->missing_spellings || strlen(spelt) > strlen(total->missing_spellings)))
        total->missing_spellings = spelt;
    tally_add(&total->missing, part->missing);
    tally_add(&total->filled, part->filled);
    for (int k = 0; k < SCREENING_COUNT; k++) total->votes[k] += part->votes[k];
    total->crowded |= part->crowded;
}

typedef struct {
    const LevelTally *level;
    int64_t part;
} Sighting;

static int by_text_and_part(const void *left, const void *right) {
    const Sighting *a = left, *b = right;
    int order = strcmp(a->level->text, b->level->text);
    return order ? order : (a->part > b->part) - (a->part < b->part);
}

static bool starts_a_level(const Sighting *sightings, int64_t k) {
    return !k || strcmp(sightings[k - 1].level->text, sightings[k].level->text) != 0;
}

static odds_status merge_levels(Job *job, const Census *parts, int64_t count, int32_t j,
                                ColumnCensus *total) {
    int64_t seen = 0, distinct = 0;
    for (int64_t part = 0; part < count; part++) seen += parts[part].columns[j].level_count;
    if (total->crowded || !seen) return ODDS_OK;
    Sighting *sightings = NEW(&job->scratch, Sighting, seen), *next = sightings;
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t part = 0; part < count; part++)
        for (int32_t k = 0; k < parts[part].columns[j].level_count; k++)
            *next++ = (Sighting){&parts[part].columns[j].levels[k], part};
    qsort(sightings, (size_t)seen, sizeof *sightings, by_text_and_part);

    for (int64_t k = 0; k < seen; k++) distinct += starts_a_level(sightings, k);
    total->crowded = distinct > MOST_SHARED_LEVELS;
    if (total->crowded) return ODDS_OK;
    total->levels = NEW(&job->scratch, LevelTally, distinct);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t k = 0; k < seen; k++) {
        if (starts_a_level(sightings, k)) total->levels[total->level_count++] = *sightings[k].level;
        else tally_add(&total->levels[total->level_count - 1].tally, sightings[k].level->tally);
    }
    return job_poll(job, false);
}

static odds_status merge_orders(Job *job, const Census *parts, int64_t count, int32_t j,
                                ColumnCensus *total) {
    LevelOrders orders = {0};
    for (int64_t part = 0; part < count && !total->crowded; part++) {
        TextList order = parts[part].columns[j].order;
        level_orders_begin_list(&orders);
        for (int64_t k = 0; k < order.count; k++)
            level_orders_add(&orders, span_of(order.items[k]));
    }
    const TextList *merged = level_orders_merge(&job->scratch, &orders);
    CHECK_MEMORY(job, &job->scratch);
    if (merged) total->order = *merged;
    return ODDS_OK;
}

odds_status census_merge(Job *job, const Census *parts, int64_t count, Census *total) {
    *total = (Census){.columns = NEW(&job->scratch, ColumnCensus, parts->column_count),
                      .column_count = parts->column_count};
    CHECK_MEMORY(job, &job->scratch);
    for (const Census *part = parts; part < parts + count; part++) {
        add_labels(&total->labels, &part->labels);
        total->rows_without_outcome += part->rows_without_outcome;
        tally_add(&total->all, part->all);
        for (int32_t j = 0; j < total->column_count; j++)
            add_column(&total->columns[j], &part->columns[j]);
    }
    for (int32_t j = 0; j < total->column_count; j++) {
        TRY(merge_levels(job, parts, count, j, &total->columns[j]));
        TRY(merge_orders(job, parts, count, j, &total->columns[j]));
    }
    return ODDS_OK;
}

static int against_level(const void *text, const void *level) {
    return strcmp(text, ((const LevelTally *)level)->text);
}

Tally census_level(const ColumnCensus *column, const char *text) {
    const LevelTally *found = column->levels
                                  ? bsearch(text, column->levels, (size_t)column->level_count,
                                            sizeof *found, against_level)
                                  : NULL;
    return found ? found->tally : (Tally){0};
}
