#include "table/libsvm.h"

#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "table/bounds.h"
#include "table/convert.h"
#include "table/decimal.h"
#include "table/numeral.h"

enum { RECOGNISED_LINES = 50 };

typedef enum { ENTRY_OK, ENTRY_MALFORMED, ENTRY_HUGE_INDEX, ENTRY_REPEATED, ENTRY_NO_MEMORY } Fault;

typedef struct {
    int32_t index;
    double value;
} Entry;

static Span next_word(Span *text) {
    const char *at = text->text, *end = at + text->length;
    while (at < end && is_space_or_tab(*at)) at++;
    const char *start = at;
    while (at < end && !is_space_or_tab(*at)) at++;
    *text = (Span){at, (size_t)(end - at)};
    return (Span){start, (size_t)(at - start)};
}

/* Returns the label, which is empty on a line of comment, and leaves the entries in `line`. */
static Span take_label(Span *line) {
    const char *comment = memchr(line->text, '#', line->length);
    if (comment) line->length = (size_t)(comment - line->text);
    Span label = next_word(line), rest = *line;
    if (span_starts_with(next_word(&rest), "qid:")) *line = rest;
    return label;
}

/* Reads the entry at *text, and moves past it only if it is sound. */
static inline Fault read_entry(const char **text, const char *end, Entry *entry) {
    const char *at = *text;
    int64_t index = 0;
    for (; *at >= '0' && *at <= '9'; at++)
        if (index <= INT32_MAX) index = 10 * index + (*at - '0');
    if (at == *text || *at++ != ':') return ENTRY_MALFORMED;
    if (index > INT32_MAX) return ENTRY_HUGE_INDEX;
    const char *stop = decimal_scan(at, end, '.', ' ', &entry->value);
    if (!stop) stop = number_scan(at, end, &entry->value);
    if (!stop || !isfinite(entry->value) || (stop < end && !is_space_or_tab(*stop)))
        return ENTRY_MALFORMED;
    entry->index = (int32_t)index;
    *text = stop;
    return ENTRY_OK;
}

static bool has_separator(Span text) {
    return memchr(text.text, ',', text.length) || memchr(text.text, ';', text.length) ||
           memchr(text.text, '|', text.length);
}

/* A damaged file is still LIBSVM, so most entries will do. A time such as 09:30 is none. */
bool libsvm_recognise(const Stream *stream) {
    RowScanner lines = rows_in(stream->rest, 1, PLAIN_LINES, stream->ended);
    int64_t entries = 0, others = 0;
    Row row;
    for (int seen = 0; seen < RECOGNISED_LINES && rows_next(&lines, &row);) {
        Span label = take_label(&row.text), word = next_word(&row.text);
        if (!label.length) continue;
        if (!seen && has_separator(label)) return false;
        if (!seen++ && !is_numeral(label) && !memchr(word.text, ':', word.length)) return false;
        for (; word.length; word = next_word(&row.text)) {
            const char *at = word.text;
            Entry entry;
            bool padded = word.text[0] == '0' && word.text[1] != ':';
            if (!padded && read_entry(&at, at + word.length, &entry) != ENTRY_MALFORMED) entries++;
            else others++;
        }
    }
    return entries && entries >= others && (entries > 2 * others || lines.line <= 4);
}

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

static Fault sort_entries(int32_t *indices, double *values, int64_t count, int32_t *repeated) {
    Entry *entries = malloc((size_t)count * sizeof *entries);
    if (!entries) return ENTRY_NO_MEMORY;
    for (int64_t k = 0; k < count; k++) entries[k] = (Entry){indices[k], values[k]};
    qsort(entries, (size_t)count, sizeof *entries, compare_entries);
    for (int64_t k = 0; k < count; k++) {
        indices[k] = entries[k].index;
        values[k] = entries[k].value;
        if (k && indices[k] == indices[k - 1]) *repeated = indices[k];
    }
    free(entries);
    return *repeated < 0 ? ENTRY_OK : ENTRY_REPEATED;
}

typedef struct {
    Fault fault;
    Span word;
    int32_t repeated;
} Outcome;

/* Each entry has one colon, and the arrays have a place for each colon. */
static Outcome read_entries(Span text, int32_t *indices, double *values) {
    Outcome outcome = {.repeated = -1};
    const char *at = text.text, *end = at + text.length;
    int64_t count = 0;
    bool rising = true;
    for (;; count++) {
        while (at < end && is_space_or_tab(*at)) at++;
        if (at == end) break;
        Entry entry;
        outcome.fault = read_entry(&at, end, &entry);
        if (outcome.fault) {
            outcome.word = next_word(&(Span){at, (size_t)(end - at)});
            return outcome;
        }
        rising &= !count || entry.index > indices[count - 1];
        indices[count] = entry.index;
        values[count] = entry.value;
    }
    if (!rising) outcome.fault = sort_entries(indices, values, count, &outcome.repeated);
    return outcome;
}

/* One window's rows, without their labels and comments. */
typedef struct {
    Libsvm *libsvm;
    Window window;
    int64_t task_rows;
    int64_t *starts; /* of its first row */
    atomic_bool faulty;
} Part;

static Outcome read_row(const Part *part, int64_t row) {
    int64_t start = part->starts[row];
    return read_entries(part->window.rows[row].text, slab_item(&part->libsvm->indices, 0, start),
                        slab_item(&part->libsvm->values, 0, start));
}

static void read_rows(void *context, int64_t task, int worker) {
    (void)worker;
    Part *part = context;
    int64_t first = task * part->task_rows;
    for (int64_t row = first; row < first + part->task_rows && row < part->window.row_count; row++)
        if (read_row(part, row).fault) part->faulty = true;
}

static odds_status refuse_first_fault(Job *job, const Part *part, int64_t first_row) {
    for (int64_t row = 0; row < part->window.row_count; row++) {
        Outcome outcome = read_row(part, row);
        if (!outcome.fault || outcome.fault == ENTRY_NO_MEMORY) continue;
        Place place = table_place(&part->libsvm->table, first_row + row, -1);
        if (outcome.fault == ENTRY_REPEATED)
            return FAIL(job, ODDS_BAD_DATA, "%s: the index %d comes twice; keep one", place.text,
                        outcome.repeated);
        if (outcome.fault == ENTRY_HUGE_INDEX)
            return FAIL(job, ODDS_BAD_DATA, "%s: the index of '%s' is past the limit of %d",
                        place.text, excerpt(outcome.word).text, INT32_MAX);
        return FAIL(job, ODDS_BAD_DATA,
                    "%s: '%s' is not an index, a colon and a finite number; if the file is not "
                    "LIBSVM, give {format csv}",
                    place.text, excerpt(outcome.word).text);
    }
    return OUT_OF_MEMORY(job);
}

static int64_t count_colons(Span text) {
    int64_t count = 0;
    for (size_t i = 0; i < text.length; i++) count += text.text[i] == ':';
    return count;
}

/* Takes the labels, and leaves the rows' entries and where each row's will go. */
static odds_status take_labels(Job *job, const Window *window, Part *part) {
    Libsvm *libsvm = part->libsvm;
    int32_t *codes = slab_item(&libsvm->codes, 0, libsvm->table.rows);
    for (int64_t i = 0; i < window->row_count; i++) {
        Row row = window->rows[i];
        Span label = take_label(&row.text);
        if (!label.length) continue;
        bool entry = memchr(label.text, ':', label.length);
        if (entry || !span_is_utf8(label))
            return FAIL(job, ODDS_BAD_DATA, "%s, line %lld: '%s' is %s", libsvm->table.layout.file,
                        (long long)row.line, excerpt(label).text,
                        ADVICE(entry ? "no label; start every line with one, even if it is only 0, "
                                       "or give {format csv} if the file is not LIBSVM"
                                     : "not UTF-8 text; " GIVE_ENCODING));
        int64_t at = part->window.row_count++;
        codes[at] = dictionary_add(&libsvm->labels, label.text, label.length);
        if (codes[at] < 0) return OUT_OF_MEMORY(job);
        part->window.rows[at] = row;
        part->starts[at + 1] = part->starts[at] + count_colons(row.text);
    }
    return ODDS_OK;
}

static odds_status reserve(Job *job, const Libsvm *libsvm, Slab *slab, Growth growth) {
    return slab_reserve(job, slab, growth, libsvm->footprint.spooled);
}

static void measure_footprint(Libsvm *libsvm, double progress) {
    int64_t rows = libsvm->table.rows;
    int64_t entries = *(int64_t *)slab_item(&libsvm->starts, 0, rows);
    libsvm->footprint.rows = rows;
    libsvm->footprint.bytes = slab_size(&libsvm->codes, rows) + slab_size(&libsvm->starts, rows) +
                              slab_size(&libsvm->indices, entries) +
                              slab_size(&libsvm->values, entries);
    libsvm->footprint.arrays = 4 + entries / (rows + 1); /* full columns are made dense */
    libsvm->footprint.progress = progress;
}

static odds_status refuse_features(Job *job, const Libsvm *libsvm) {
    return FAIL(job, ODDS_BAD_DATA,
                "%s has more than the limit of %d features (distinct indices) by line %lld; hash "
                "them into fewer",
                libsvm->table.layout.file, MAX_FEATURES,
                (long long)table_line(&libsvm->table, libsvm->table.rows - 1));
}

/* Each row's indices rise, so its last is its largest. */
static bool has_large_index(const Part *part) {
    for (int64_t row = 0; row < part->window.row_count; row++) {
        int64_t last = part->starts[row + 1] - 1;
        if (last >= part->starts[row] &&
            *(int32_t *)slab_item(&part->libsvm->indices, 0, last) >= MAX_FEATURES)
            return true;
    }
    return false;
}

/* Indices under the limit cannot outnumber it, so counting waits for a larger one. It then takes
 * in all that are still in memory. */
static odds_status check_features(Job *job, const Part *part) {
    Libsvm *libsvm = part->libsvm;
    if (!libsvm->bound.bits && !has_large_index(part)) return ODDS_OK;
    int64_t first = libsvm->bound.bits ? part->starts[0] : libsvm->indices.first;
    if (!feature_bound_add(&libsvm->arena, &libsvm->bound, slab_item(&libsvm->indices, 0, first),
                           part->starts[part->window.row_count] - first))
        return OUT_OF_MEMORY(job);
    return libsvm->bound.count > MAX_FEATURES ? refuse_features(job, libsvm) : ODDS_OK;
}

static odds_status read_window(Job *job, const Window *window, bool whole, Libsvm *libsvm) {
    int64_t first = libsvm->table.rows, most = first + window->row_count;
    int64_t expected = whole ? rows_expected(most, window) : most;
    Arena mark = job->scratch;
    Part part = {.libsvm = libsvm, .task_rows = window_task_rows(window)};
    part.window.rows = NEW(&job->scratch, Row, window->row_count);
    CHECK_MEMORY(job, &job->scratch);
    TRY(reserve(job, libsvm, &libsvm->codes, (Growth){first, most, expected}));
    TRY(reserve(job, libsvm, &libsvm->starts, (Growth){first + 1, most + 1, expected}));
    part.starts = slab_item(&libsvm->starts, 0, first);
    TRY(take_labels(job, window, &part));
    line_map_add(&libsvm->arena, &libsvm->lines, first, &part.window);

    int64_t rows = part.window.row_count, entries = part.starts[rows];
    Growth growth = {part.starts[0], entries + 1, whole ? rows_expected(entries, window) : entries};
    TRY(reserve(job, libsvm, &libsvm->indices, growth));
    TRY(reserve(job, libsvm, &libsvm->values, growth));
    TRY(parallel_for(job, (rows + part.task_rows - 1) / part.task_rows, read_rows, &part));
    if (part.faulty) return refuse_first_fault(job, &part, first);
    libsvm->table.rows += rows;
    if (whole && window->progress < 1) TRY(check_features(job, &part));
    arena_release(&job->scratch, mark);
    measure_footprint(libsvm, window->progress);
    return whole ? budget_place(job, &libsvm->footprint) : ODDS_OK;
}

static odds_status seal(Job *job, Libsvm *libsvm) {
    int64_t rows = libsvm->table.rows;
    int64_t entries = *(int64_t *)slab_item(&libsvm->starts, 0, rows);
    Slab *slabs[] = {&libsvm->codes, &libsvm->starts, &libsvm->indices, &libsvm->values};
    const int64_t counts[] = {rows, rows + 1, entries, entries};
    for (int i = 0; i < 4; i++) {
        TRY(reserve(job, libsvm, slabs[i], (Growth){counts[i], counts[i], 0}));
        TRY(slab_seal(job, slabs[i], counts[i]));
    }
    return ODDS_OK;
}

static odds_status make_columns(Job *job, Libsvm *libsvm) {
    Table *table = &libsvm->table;
    Arena *arena = &libsvm->arena;
    const int64_t *starts = slab_item(&libsvm->starts, 0, 0);
    int32_t *indices = slab_item(&libsvm->indices, 0, 0);
    Features features;
    TRY(features_compact(job, arena, indices, starts[table->rows], &features));
    if (features.count > MAX_FEATURES) return refuse_features(job, libsvm);
    table->sparse =
        (SparseRows){1, features.count, starts, indices, slab_item(&libsvm->values, 0, 0)};

    table->columns = NEW(arena, Column, features.count + 1);
    const char **labels = NEW(arena, const char *, libsvm->labels.count);
    CHECK_MEMORY(job, arena);
    for (int32_t k = 0; k < libsvm->labels.count; k++) labels[k] = libsvm->labels.words[k].text;
    table->columns[0] = (Column){.name = "label",
                                 .codes = slab_item(&libsvm->codes, 0, 0),
                                 .levels = labels,
                                 .level_count = libsvm->labels.count};
    column_tidy_levels(arena, table->rows, &(MissingList){0}, &table->columns[0]);
    for (int32_t k = 0; k < features.count; k++) {
        table->columns[k + 1].name = numbered_name(arena, 'f', features.indices[k]);
        table->columns[k + 1].kind = COLUMN_SPARSE;
    }
    CHECK_MEMORY(job, arena);
    for (; table->column_count <= features.count; table->column_count++)
        if (!name_index_add(&table->names, table->columns[table->column_count].name))
            return OUT_OF_MEMORY(job);
    return ODDS_OK;
}

odds_status libsvm_read(Job *job, Stream *stream, bool whole, Libsvm *libsvm) {
    libsvm_free(libsvm);
    Layout layout = {.file = source_name(stream->source),
                     .format = "libsvm",
                     .compression = source_compression(stream->source),
                     .decimal = ".",
                     .skipped_lines = job->reading->skip > 0 ? (double)job->reading->skip : 0};
    *libsvm = (Libsvm){.codes = {.item_size = sizeof(int32_t), .arrays = 1},
                       .starts = {.item_size = sizeof(int64_t), .arrays = 1},
                       .indices = {.item_size = sizeof(int32_t), .arrays = 1},
                       .values = {.item_size = sizeof(double), .arrays = 1},
                       .footprint = {layout.file, .copied = sizeof(int32_t)},
                       .table = {.layout = layout, .libsvm = true, .lines = &libsvm->lines}};
    Slab *slabs[] = {&libsvm->codes, &libsvm->starts, &libsvm->indices, &libsvm->values};
    for (int i = 0; i < 4; i++) TRY(reserve(job, libsvm, slabs[i], (Growth){0, 1, 1}));
    *(int64_t *)slab_item(&libsvm->starts, 0, 0) = 0;
    while (whole || !libsvm->table.rows) {
        const Window *window;
        TRY(stream_next(job, stream, &window));
        if (!window->row_count) break;
        job_stage(job, whole ? "reading" : "scoring", window->progress);
        TRY(read_window(job, window, whole, libsvm));
    }
    TRY(seal(job, libsvm));
    if (whole) budget_commit(job, &libsvm->footprint);
    return make_columns(job, libsvm);
}

void libsvm_free(Libsvm *libsvm) {
    Slab *slabs[] = {&libsvm->codes, &libsvm->starts, &libsvm->indices, &libsvm->values};
    for (int i = 0; i < 4; i++) slab_free(slabs[i]);
    dictionary_free(&libsvm->labels);
    name_index_free(&libsvm->table.names);
    arena_free(&libsvm->arena);
}
