#include "table/slab.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LONG_ARRAY = 1024 };
static const int64_t LARGEST_FILE = INT64_C(1) << 43;

/* An odd number of cache lines apart, so that the arrays do not crowd into one cache set. */
static int64_t staggered(int64_t capacity) {
    return capacity < LONG_ARRAY ? capacity : (capacity | 15) + 9;
}

/* The arrays only ever move apart. */
static bool resize(Slab *slab, int64_t held, int64_t capacity) {
    capacity = staggered(capacity);
    size_t item = slab->item_size, size;
    if (__builtin_mul_overflow((size_t)capacity, item * (size_t)slab->arrays, &size)) return false;
    char *bytes = realloc(slab->bytes, size);
    if (!bytes) return false;
    pages_prefer_huge(bytes, size);
    for (int64_t i = slab->arrays - 1; held && i > 0; i--)
        memmove(bytes + (size_t)(i * capacity) * item, bytes + (size_t)(i * slab->capacity) * item,
                (size_t)held * item);
    slab->bytes = bytes;
    slab->capacity = capacity;
    return true;
}

/* Growing by an eighth moves each item about eight times, and leaves little memory unused. */
static bool grow(Slab *slab, Growth growth) {
    int64_t least = growth.needed + growth.kept / 8;
    return (growth.expected > least && resize(slab, growth.kept, growth.expected)) ||
           resize(slab, growth.kept, least);
}

/* The file is sparse, so each array gets room for its greatest length and never moves. */
static odds_status open_file(Job *job, Slab *slab) {
    Errno problem = file_open_temporary(spool_folder(job), &slab->file);
    if (problem) return spool_refuse(job, problem);
    slab->spooling = true;
    slab->stride = LARGEST_FILE / slab->arrays / (int64_t)slab->item_size;
    if (slab->arrays > 1 && budget_most_rows(job) < slab->stride)
        slab->stride = staggered(budget_most_rows(job));
    return ODDS_OK;
}

/* Writes on up to item `end`. Unless that is the last, each array stops at the edge of a piece. */
static odds_status save(Job *job, Slab *slab, int64_t end, bool last) {
    if (end > slab->stride) return spool_refuse(job, EFBIG);
    int64_t item = (int64_t)slab->item_size;
    for (int64_t i = 0; i < slab->arrays && end > 0; i++) {
        int64_t origin = i * slab->stride * item;
        int64_t from = (origin + slab->saved * item) / SPOOL_PIECE * SPOOL_PIECE;
        int64_t to = origin + end * item;
        if (from < origin) from = origin;
        if (!last) to -= to % SPOOL_PIECE;
        Errno problem =
            spool_write(slab->file, from, slab_item(slab, i, (from - origin) / item), to - from);
        if (problem) return spool_refuse(job, problem);
        TRY(job_poll(job, false));
    }
    slab->saved = end;
    return ODDS_OK;
}

static void cancel_booking(Slab *slab) {
    if (slab->booked) pages_unmap(slab->booked, slab->booked_size);
    slab->booked = NULL;
}

/* Threads take addresses for stacks and heaps if there are any, and do without if not. So where
 * addresses are scarce, those that the mapping will need are taken first. */
static void book_addresses(Slab *slab, int64_t count) {
    cancel_booking(slab);
    if (count <= 0 || !addresses_are_limited()) return;
    slab->booked_size = (size_t)slab_size(slab, count);
    slab->booked = pages_reserve(slab->booked_size);
}

/* Saves the items so far, and keeps in memory those of a piece that may be unfinished. */
static odds_status spill(Job *job, Slab *slab, Growth growth) {
    bool fresh = !slab->spooling;
    if (fresh) TRY(open_file(job, slab));
    TRY(save(job, slab, growth.kept, false));
    int64_t piece = SPOOL_PIECE / (int64_t)slab->item_size;
    int64_t held = growth.kept < piece ? growth.kept : piece;
    int64_t apart = fresh ? held : slab->capacity;
    for (int64_t i = 0; held && i < slab->arrays; i++)
        memmove(slab->bytes + (size_t)(i * apart) * slab->item_size,
                slab_item(slab, i, growth.kept - held), (size_t)held * slab->item_size);
    slab->first = growth.kept - held;
    slab->capacity = apart;
    int64_t added = growth.needed - growth.kept;
    if (held + added > slab->capacity) {
        cancel_booking(slab);
        if (!resize(slab, held, 2 * piece + added)) return OUT_OF_MEMORY(job);
    }
    book_addresses(slab, growth.expected - slab->capacity); /* `bytes` will give up the rest */
    return ODDS_OK;
}

odds_status slab_reserve(Job *job, Slab *slab, Growth growth, bool spooled) {
    bool has_room = growth.needed <= slab->first + slab->capacity;
    if (!slab->arrays || (has_room && spooled == slab->spooling)) return ODDS_OK;
    if (spooled) return spill(job, slab, growth);
    return grow(slab, growth) ? ODDS_OK : OUT_OF_MEMORY(job);
}

odds_status slab_seal(Job *job, Slab *slab, int64_t count) {
    if (!slab->spooling) return ODDS_OK;
    TRY(save(job, slab, count, true));
    cancel_booking(slab);
    free(slab->bytes);
    slab->bytes = NULL;
    size_t stride = (size_t)slab->stride * slab->item_size;
    Errno problem = spool_map_sparse(job, slab->file, (count + 1) * (int64_t)slab->item_size,
                                     slab->arrays, &stride, &slab->mapping);
    if (problem) return spool_refuse(job, problem);
    file_close(slab->file);
    slab->spooling = false;
    slab->bytes = slab->mapping.bytes;
    slab->first = 0;
    slab->capacity = (int64_t)(stride / slab->item_size);
    return ODDS_OK;
}

void slab_touch(const Slab *slab, int64_t item, int64_t first, int64_t step) {
    for (int64_t i = first; !slab->spooling && item < slab->capacity && i < slab->arrays; i += step)
        *(char *)slab_item(slab, i, item) = 0;
}

void slab_free(Slab *slab) {
    cancel_booking(slab);
    if (slab->spooling) file_close(slab->file);
    if (slab->mapping.bytes) spool_unmap(&slab->mapping);
    else free(slab->bytes);
    *slab = (Slab){.item_size = slab->item_size, .arrays = slab->arrays};
}
