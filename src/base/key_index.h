/* Finds a key's place in an array that no longer changes. Unlike a Dictionary it copies no key, and
 * is built in one sweep, several times sooner. */
#ifndef ODDS_BASE_KEY_INDEX_H
#define ODDS_BASE_KEY_INDEX_H

#include "base/dictionary.h"
#include "base/text.h"

/* What the array holds. A double is sought by its bytes, and a NaN is left out. */
typedef enum { KEYS_TEXTS, KEYS_TEXTS_IN_ANY_CASE, KEYS_DOUBLES } KeyKind;

typedef struct KeySlot KeySlot;

/* Zeroed, it holds no key. */
typedef struct {
    KeyKind kind;
    const void *keys;
    KeySlot *slots;
    size_t mask;
    bool has_repeats;
} KeyIndex;

/* The keys must outlast it. It holds none if the arena fails. */
KeyIndex key_index_new(Arena *arena, KeyKind kind, const void *keys, int32_t count);

/* The key's place, NAME_ABSENT, or NAME_AMBIGUOUS if it has several. */
int32_t key_index_find(const KeyIndex *index, Span key);

/* Finds a name exactly, else ignoring case, as a NameIndex does. */
typedef struct {
    KeyIndex exact, folded;
} FixedNames;

FixedNames fixed_names_new(Arena *arena, const char *const *names, int32_t count);
int32_t fixed_names_find(const FixedNames *names, Span name);

#endif
