#include "model/levels.h"

#include <math.h>
#include <string.h>

#include "base/dictionary.h"
#include "table/levels.h"
#include "table/numeral.h"

struct LevelIndex {
    NameIndex names;
    Dictionary numbers;     /* of the bytes of a double */
    int32_t *number_level;  /* by word number; NONE where several levels are that number */
    bool counts;            /* a level is a number other than 0 and 1 */
    int32_t truth_level[2]; /* false and true, in any case; negative for none, or several */
};

/* A bare number. From 2⁵³ up, two identifiers could round to one double, so none counts. */
static bool level_number(Span text, double *value) {
    if (!text.length || text.text[0] < '+' || text.text[0] > '9') return false;
    Numeral numeral = numeral_read(text, DECIMAL_AUTO);
    *value = numeral.value + 0.0;
    return (numeral.kind == NUMERAL_NUMBER || numeral.kind == NUMERAL_AMBIGUOUS) &&
           !numeral.currency && !numeral.percent && fabs(*value) < 0x1p53;
}

/* NaN for a text that is neither a number nor true or false. */
static double level_value(Span text) {
    double value = 0;
    return level_number(text, &value) ? value : truth_value(text);
}

bool same_level(const char *a, const char *b) {
    return text_alike(a, b) || level_value(span_of(a)) == level_value(span_of(b));
}

static bool add_levels(LevelIndex *index, const Input *input) {
    Dictionary *numbers = &index->numbers;
    for (int32_t level = 0; level < input->level_count; level++) {
        if (!name_index_add(&index->names, input->levels[level])) return false;
        double value = 0;
        if (!level_number(span_of(input->levels[level]), &value)) continue;
        index->counts |= !is_zero_or_one(value);
        if (!index->number_level)
            index->number_level = NEW(&numbers->texts, int32_t, input->level_count);
        int32_t known = numbers->count;
        int32_t word = dictionary_add(numbers, (const char *)&value, sizeof value);
        if (word < 0 || !index->number_level) return false;
        index->number_level[word] = word == known ? level : NONE;
    }
    index->truth_level[0] = name_index_find(&index->names, "false", strlen("false"));
    index->truth_level[1] = name_index_find(&index->names, "true", strlen("true"));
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
    if (!level_number(clean, &value)) value = index->counts ? NAN : truth_value(clean);
    if (isnan(value)) return NONE;
    int32_t word = dictionary_find(&index->numbers, (const char *)&value, sizeof value);
    if (word >= 0) return index->number_level[word];
    level = is_zero_or_one(value) && !index->counts ? index->truth_level[value == 1] : NONE;
    return level < 0 ? NONE : level;
}
