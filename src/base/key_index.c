#include "base/key_index.h"

#include <math.h>
#include <string.h>

enum { BATCH = 32 }; /* keys whose slots are fetched from memory together */

/* Open addressing, at most two thirds full. */
struct KeySlot {
    uint32_t hash;
    int32_t number; /* the key's place plus one, negated if it is repeated; 0 in an empty slot */
};

static Span key_at(const KeyIndex *index, int32_t place) {
    if (index->kind != KEYS_DOUBLES) return span_of(((const char *const *)index->keys)[place]);
    return (Span){(const char *)((const double *)index->keys + place), sizeof(double)};
}

static uint32_t hash_of(const KeyIndex *index, Span key) {
    return text_hash(key.text, key.length, index->kind == KEYS_TEXTS_IN_ANY_CASE);
}

static bool holds(const KeyIndex *index, const KeySlot *slot, Span key) {
    Span own = key_at(index, (slot->number < 0 ? -slot->number : slot->number) - 1);
    if (index->kind == KEYS_TEXTS_IN_ANY_CASE)
        return text_spans_alike(own.text, own.length, key.text, key.length);
    return own.length == key.length && memcmp(own.text, key.text, key.length) == 0;
}

/* The slot that holds the key, or the empty one where it belongs. */
static KeySlot *slot_of(const KeyIndex *index, Span key, uint32_t hash) {
    for (size_t at = hash;; at++) {
        KeySlot *slot = &index->slots[at & index->mask];
        if (!slot->number || (slot->hash == hash && holds(index, slot, key))) return slot;
    }
}

static void add_batch(KeyIndex *index, int32_t first, int count) {
    Span keys[BATCH];
    uint32_t hashes[BATCH];
    for (int k = 0; k < count; k++) {
        keys[k] = key_at(index, first + k);
        hashes[k] = hash_of(index, keys[k]);
        __builtin_prefetch(&index->slots[hashes[k] & index->mask], 1);
    }
    for (int k = 0; k < count; k++) {
        if (index->kind == KEYS_DOUBLES && isnan(((const double *)index->keys)[first + k]))
            continue;
        KeySlot *slot = slot_of(index, keys[k], hashes[k]);
        index->has_repeats |= slot->number != 0;
        if (!slot->number) *slot = (KeySlot){hashes[k], first + k + 1};
        else if (slot->number > 0) slot->number = -slot->number;
    }
}

KeyIndex key_index_new(Arena *arena, KeyKind kind, const void *keys, int32_t count) {
    int64_t size = 2;
    while (2 * size < 3 * (int64_t)count) size *= 2;
    KeyIndex index = {kind, keys, NEW(arena, KeySlot, size), .mask = (size_t)size - 1};
    for (int64_t first = 0; index.slots && first < count; first += BATCH)
        add_batch(&index, (int32_t)first, count - first < BATCH ? (int)(count - first) : BATCH);
    return index;
}

int32_t key_index_find(const KeyIndex *index, Span key) {
    int32_t number = index->slots ? slot_of(index, key, hash_of(index, key))->number : 0;
    return number < 0 ? NAME_AMBIGUOUS : number ? number - 1 : NAME_ABSENT;
}

FixedNames fixed_names_new(Arena *arena, const char *const *names, int32_t count) {
    KeyIndex exact = key_index_new(arena, KEYS_TEXTS, names, count);
    return (FixedNames){exact, key_index_new(arena, KEYS_TEXTS_IN_ANY_CASE, names, count)};
}

int32_t fixed_names_find(const FixedNames *names, Span name) {
    int32_t place = key_index_find(&names->exact, name);
    return place == NAME_ABSENT ? key_index_find(&names->folded, name) : place;
}
