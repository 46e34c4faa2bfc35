#include "model/levels.h"

#include <math.h>

#include "base/dictionary.h"
#include "table/numeral.h"

struct LevelIndex {
    NameIndex names;
    Dictionary numbers;    /* of the bytes of a double */
    int32_t *number_level; /* by word number; NONE where several levels are that number */
};

/* A bare number. From 2⁵³ up, two identifiers could round to one double, so none counts. */
static bool level_number(Span text, double *value) {
    if (!text.length || text.text[0] < '+' || text.text[0] > '9') return false;
    Numeral numeral = numeral_read(text, DECIMAL_AUTO);
    *value = numeral.value + 0.0;
    return (numeral.kind == NUMERAL_NUMBER || numeral.kind == NUMERAL_AMBIGUOUS) &&
           !numeral.currency && !numeral.percent && fabs(*value) < 0x1p53;
}

bool same_level(const char *a, const char *b) {
    double x = 0, y = 0;
    return text_alike(a, b) ||
           (level_number(span_of(a), &x) && level_number(span_of(b), &y) && x == y);
}

static bool add_levels(LevelIndex *index, const Input *input) {
    Dictionary *numbers = &index->numbers;
    for (int32_t level = 0; level < input->level_count; level++) {
        if (!name_index_add(&index->names, input->levels[level])) return false;
        double value = 0;
        if (!level_number(span_of(input->levels[level]), &value)) continue;
        if (!index->number_level)
            index->number_level = NEW(&numbers->texts, int32_t, input->level_count);
        int32_t known = numbers->count;
        int32_t word = dictionary_add(numbers, (const char *)&value, sizeof value);
        if (word < 0 || !index->number_level) return false;
        index->number_level[word] = word == known ? level : NONE;
    }
    return true;
}

static void free_index(void *bytes) {
    LevelIndex *index = bytes;
    name_index_free(&index->names);
    dictionary_free(&index->numbers);
}

const LevelIndex *level_index_new(Arena *arena, const Input *input) {
    LevelIndex *index = arena_defer(arena, free_index, sizeof *index);
    if (index && !add_levels(index, input)) arena->failed = true;
    return index;
}

int32_t level_index_find(const LevelIndex *index, Span clean) {
    int32_t level = name_index_find(&index->names, clean.text, clean.length);
    if (level >= 0) return level;
    double value = 0;
    if (!index->number_level || !level_number(clean, &value)) return NONE;
    int32_t word = dictionary_find(&index->numbers, (const char *)&value, sizeof value);
    return word < 0 ? NONE : index->number_level[word];
}
