#include "base/dictionary.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "base/text.h"

uint32_t text_hash(const char *text, size_t length, bool ignore_case) {
    const char *end = text + length;
    uint64_t hash = 0;
    if (ignore_case) {
        while (text < end) hash = (hash ^ (uint64_t)text_next_folded(&text, end)) * 0x100000001b3U;
        return (uint32_t)random_mix(hash);
    }
    uint64_t bytes = 0;
    for (; end - text >= 8; text += 8) {
        memcpy(&bytes, text, 8);
        hash = random_mix(hash ^ bytes);
    }
    for (bytes = length; text < end; text++) bytes = bytes << 8 | (unsigned char)*text;
    return (uint32_t)random_mix(hash ^ bytes);
}

static bool matches(const Dictionary *dictionary, const Word *word, const Word *sought) {
    if (word->hash != sought->hash) return false;
    if (dictionary->ignore_case)
        return text_spans_alike(word->text, word->length, sought->text, sought->length);
    return word->length == sought->length && memcmp(word->text, sought->text, word->length) == 0;
}

/* The slot that holds the word, or the empty one where it belongs. */
static int32_t *slot_of(const Dictionary *dictionary, const Word *sought) {
    for (size_t at = sought->hash;; at++) {
        int32_t *slot = &dictionary->slots[at & (dictionary->slot_count - 1)];
        if (!*slot || matches(dictionary, &dictionary->words[*slot - 1], sought)) return slot;
    }
}

static bool enlarge(Dictionary *dictionary) {
    size_t slot_count = dictionary->slot_count ? 2 * dictionary->slot_count : 8;
    Word *words = realloc(dictionary->words, slot_count / 2 * sizeof *words);
    if (!words) return false;
    dictionary->words = words;
    int32_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots) return false;
    for (int32_t i = 0; i < dictionary->count; i++) {
        size_t at = words[i].hash;
        while (slots[at & (slot_count - 1)]) at++;
        slots[at & (slot_count - 1)] = i + 1;
    }
    free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->slot_count = slot_count;
    return true;
}

int32_t dictionary_add(Dictionary *dictionary, const char *text, size_t length) {
    if (length > UINT32_MAX || dictionary->count == INT32_MAX) return -1;
    if ((size_t)dictionary->count == dictionary->slot_count / 2 && !enlarge(dictionary)) return -1;
    Word word = {text, (uint32_t)length, text_hash(text, length, dictionary->ignore_case)};
    int32_t *slot = slot_of(dictionary, &word);
    if (!*slot) {
        word.text = arena_span(&dictionary->texts, text, length);
        if (!word.text) return -1;
        dictionary->words[dictionary->count] = word;
        *slot = ++dictionary->count;
    }
    return *slot - 1;
}

int32_t dictionary_find(const Dictionary *dictionary, const char *text, size_t length) {
    if (!dictionary->count || length > UINT32_MAX) return -1;
    Word word = {text, (uint32_t)length, text_hash(text, length, dictionary->ignore_case)};
    return *slot_of(dictionary, &word) - 1;
}

void dictionary_free(Dictionary *dictionary) {
    free(dictionary->words);
    free(dictionary->slots);
    arena_free(&dictionary->texts);
    *dictionary = (Dictionary){.ignore_case = dictionary->ignore_case};
}

static bool note_place(Dictionary *dictionary, int32_t **places, const char *name, int32_t place) {
    int32_t known = dictionary->count;
    int32_t word = dictionary_add(dictionary, name, strlen(name));
    if (word == known) *places = arena_grow(&dictionary->texts, *places, known, sizeof **places);
    if (word < 0 || !*places) return false;
    (*places)[word] = word == known ? place : NAME_AMBIGUOUS;
    return true;
}

static bool store_name(NameIndex *index, const char *name, int32_t place) {
    index->folded.ignore_case = true;
    return note_place(&index->exact, &index->exact_place, name, place) &&
           note_place(&index->folded, &index->folded_place, name, place);
}

/* 7 for c7 or C7; 0 for a name of any other form. */
static int32_t number_in(const char *name, size_t length) {
    if (length < 2 || length > 10 || (name[0] != 'c' && name[0] != 'C') || name[1] == '0') return 0;
    int32_t number = 0;
    for (size_t k = 1; k < length; k++) {
        if (name[k] < '0' || name[k] > '9') return 0;
        number = 10 * number + (name[k] - '0');
    }
    return number;
}

static bool store_numbered(NameIndex *index) {
    for (; index->numbered; index->numbered--) {
        char name[16];
        (void)snprintf(name, sizeof name, "c%d", index->numbered);
        if (!store_name(index, name, index->numbered - 1)) return false;
    }
    return true;
}

/* A sparse matrix may have millions of numbered columns, which are hashed only after a clash. */
bool name_index_add(NameIndex *index, const char *name) {
    int32_t place = index->count++, number = number_in(name, strlen(name));
    if (place == index->numbered && number == place + 1 && name[0] == 'c') {
        index->numbered++;
        return true;
    }
    if (number && number <= index->numbered && !store_numbered(index)) return false;
    return store_name(index, name, place);
}

int32_t name_index_find(const NameIndex *index, const char *name, size_t length) {
    int32_t number = number_in(name, length);
    if (number && number <= index->numbered) return number - 1;
    int32_t word = dictionary_find(&index->exact, name, length);
    if (word >= 0) return index->exact_place[word];
    word = dictionary_find(&index->folded, name, length);
    return word >= 0 ? index->folded_place[word] : NAME_ABSENT;
}

void name_index_free(NameIndex *index) {
    dictionary_free(&index->exact);
    dictionary_free(&index->folded);
    *index = (NameIndex){0};
}
