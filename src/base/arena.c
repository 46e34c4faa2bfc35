#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/platform.h"

enum { CACHE_LINE = 64, SHARED_BLOCK = 16384, LARGE_BLOCK = 1 << 20 };

/* AddressSanitizer sees an overrun only at the edge of a block, so under it nothing is shared. */
#ifdef __SANITIZE_ADDRESS__
enum { LARGEST_SHARED = 0, ALIGNMENT = _Alignof(max_align_t) };
#else
enum { LARGEST_SHARED = 1024, ALIGNMENT = CACHE_LINE };
#endif

struct ArenaBlock {
    _Alignas(max_align_t) ArenaBlock *older;
    void (*end)(void *bytes);
    size_t mapped; /* its size, unless it came from malloc */
};

static void *refuse(Arena *arena) {
    arena->failed = true;
    return NULL;
}

static char *start_of(ArenaBlock *block) {
    char *after = (char *)(block + 1);
    return after + (-(uintptr_t)after & (ALIGNMENT - 1));
}

static void free_block(ArenaBlock *block) {
    if (block->end) block->end(start_of(block));
    if (block->mapped) pages_unmap(block, block->mapped);
    else free(block);
}

static char *new_block(Arena *arena, size_t bytes) {
    size_t size = sizeof(ArenaBlock) + ALIGNMENT - _Alignof(max_align_t) + bytes;
    bool mapped = arena->frugal && size >= LARGE_BLOCK;
    ArenaBlock *block = mapped ? pages_map(size) : calloc(1, size);
    if (!block) return refuse(arena);
    block->mapped = mapped ? size : 0;
    block->older = arena->newest;
    arena->newest = block;
    pages_prefer_huge(start_of(block), bytes);
    return start_of(block);
}

void *arena_alloc(Arena *arena, int64_t count, size_t size) {
    if (count < 0 || (uint64_t)count > SIZE_MAX / 2 / size) return refuse(arena);
    size_t bytes = (size_t)count * size;
    if (!LARGEST_SHARED || bytes > LARGEST_SHARED) return new_block(arena, bytes);
    bytes = (bytes | (_Alignof(max_align_t) - 1)) + 1;
    if (bytes > arena->spare_size) {
        char *block = new_block(arena, SHARED_BLOCK);
        if (!block) return NULL;
        arena->spare = block;
        arena->spare_size = SHARED_BLOCK;
    }
    char *start = arena->spare;
    arena->spare += bytes;
    arena->spare_size -= bytes;
    return start;
}

void *arena_copy(Arena *arena, const void *items, int64_t count, size_t size) {
    void *copy = arena_alloc(arena, count, size);
    if (copy && items) memcpy(copy, items, (size_t)count * size);
    return copy;
}

void *arena_grow(Arena *arena, void *items, int64_t count, size_t size) {
    bool full = (count & (count - 1)) == 0; /* capacities are powers of two */
    if (!full || (count && !items)) return items;
    void *larger = arena_alloc(arena, count ? 2 * count : 1, size);
    if (larger && count) memcpy(larger, items, (size_t)count * size);
    return larger;
}

char *arena_span(Arena *arena, const char *text, size_t length) {
    char *copy = NEW(arena, char, (int64_t)length + 1);
    if (copy && length) memcpy(copy, text, length);
    return copy;
}

char *arena_text(Arena *arena, const char *text) {
    return text ? arena_span(arena, text, strlen(text)) : NULL;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = length < 0 ? refuse(arena) : NEW(arena, char, (int64_t)length + 1);
    if (text) (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_defer(Arena *arena, void (*end)(void *bytes), size_t size) {
    char *start = new_block(arena, size);
    if (start) arena->newest->end = end;
    return start;
}

void arena_release(Arena *arena, Arena mark) {
    while (arena->newest != mark.newest) {
        ArenaBlock *older = arena->newest->older;
        free_block(arena->newest);
        arena->newest = older;
    }
    arena->spare = mark.spare;
    arena->spare_size = mark.spare_size;
    if (mark.spare_size) memset(mark.spare, 0, mark.spare_size);
}

void arena_free(Arena *arena) {
    arena_release(arena, (Arena){0});
    arena->failed = false;
}
