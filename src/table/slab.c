#include "table/slab.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_BLOCK = 4 << 20, LONG_ARRAY = 1024 };

/* One page fault for 2 MB instead of 512. The advice covers the block's first and last page too:
 * realloc can move a mapping without copying only while it is all of one kind. */
static void ask_for_huge_pages(char *bytes, size_t size) {
#ifdef MADV_HUGEPAGE
    size_t before = (uintptr_t)bytes % (size_t)sysconf(_SC_PAGESIZE);
    if (size >= HUGE_BLOCK) (void)madvise(bytes - before, before + size, MADV_HUGEPAGE);
#endif
}

static bool resize(Slab *slab, int64_t kept, int64_t capacity) {
    /* An odd number of cache lines apart, so that the arrays do not crowd into one cache set. */
    if (capacity >= LONG_ARRAY) capacity = (capacity | 15) + 9;
    size_t item = slab->item_size, size;
    if (__builtin_mul_overflow((size_t)capacity, item * (size_t)slab->arrays, &size)) return false;
    char *bytes = realloc(slab->bytes, size);
    if (!bytes) return false;
    ask_for_huge_pages(bytes, size);
    for (int64_t i = slab->arrays - 1; kept && i > 0; i--)
        memmove(bytes + (size_t)(i * capacity) * item, bytes + (size_t)(i * slab->capacity) * item,
                (size_t)kept * item);
    slab->bytes = bytes;
    slab->capacity = capacity;
    return true;
}

/* Growing by an eighth moves each item about eight times, and leaves little memory unused. */
bool slab_reserve(Slab *slab, int64_t kept, int64_t needed, int64_t expected) {
    if (needed <= slab->capacity || !slab->arrays) return true;
    int64_t least = needed + kept / 8;
    return (expected > least && resize(slab, kept, expected)) || resize(slab, kept, least);
}

void slab_touch(const Slab *slab, int64_t item, int64_t first, int64_t step) {
    for (int64_t i = first; item < slab->capacity && i < slab->arrays; i += step)
        ((char *)slab_array(slab, i))[(size_t)item * slab->item_size] = 0;
}

void slab_free(Slab *slab) {
    free(slab->bytes);
    slab->bytes = NULL;
    slab->capacity = 0;
}
