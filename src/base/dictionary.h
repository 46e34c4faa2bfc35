/* Numbers distinct texts 0, 1, 2, ... in the order that they are added. */
#ifndef ODDS_BASE_DICTIONARY_H
#define ODDS_BASE_DICTIONARY_H

#include "base/arena.h"

typedef struct {
    const char *text; /* ends in a zero byte */
    uint32_t length;
    uint32_t hash;
} Word;

/* Starts zeroed, but for `ignore_case`. It copies its texts. */
typedef struct {
    bool ignore_case;
    int32_t count;
    Word *words;
    int32_t *slots; /* open addressing: a word's number plus one, or 0 */
    size_t slot_count;
    Arena texts;
} Dictionary;

/* The text's number, whether it is new or known; -1 when out of memory. */
int32_t dictionary_add(Dictionary *dictionary, const char *text, size_t length);

/* The text's number, or -1. Allocates nothing. */
int32_t dictionary_find(const Dictionary *dictionary, const char *text, size_t length);

void dictionary_free(Dictionary *dictionary);

/* Of any bytes; or, ignoring case, of UTF-8. */
uint32_t text_hash(const char *text, size_t length, bool ignore_case);

/* Finds a name exactly, else ignoring case. Starts zeroed. */
typedef struct {
    Dictionary exact, folded;
    int32_t *exact_place, *folded_place; /* by word number: where the name stood */
    int32_t count;
    int32_t numbered; /* the first so many names are c1, c2, ..., and are in neither dictionary */
} NameIndex;

enum { NAME_ABSENT = -1, NAME_AMBIGUOUS = -2 };

/* Gives `name` the next place, from 0. False when out of memory. */
bool name_index_add(NameIndex *index, const char *name);

/* The name's place; NAME_AMBIGUOUS when several match equally well. Allocates nothing. */
int32_t name_index_find(const NameIndex *index, const char *name, size_t length);

void name_index_free(NameIndex *index);

#endif
