#include "export/sql_levels.h"

#include <stdlib.h>
#include <string.h>

#include "base/dictionary.h"
#include "base/number.h"

#define DOTTED_CAPITAL_I "\xC4\xB0" /* some engines lower it to i, and others do not */

/* The texts that differ only in case. */
typedef struct {
    int32_t first; /* its match */
    bool mixed;    /* they are several levels */
} Spellings;

/* Another spelling of a level, which the lookup of numbers covers. */
static bool is_respelt_number(const Input *input, const Matches *matches, Match match) {
    if (match.level < input->level_count && strcmp(match.text, input->levels[match.level]) == 0)
        return false;
    double value = 0;
    return number_parse(match.text, &value) && matches->number_count &&
           bsearch(&value, matches->numbers, (size_t)matches->number_count, sizeof(NumberMatch),
                   compare_numbers);
}

static bool sort_texts(Query *query, int32_t input, Dictionary *seen, Lookup *exact,
                       Lookup *lowered) {
    const Matches *matches = &query->formula->matches[input];
    Arena *arena = &query->job->scratch;
    Spellings *groups = NEW(arena, Spellings, matches->count);
    int32_t *group_of = NEW(arena, int32_t, matches->count);
    if (arena->failed) return false;
    for (int32_t k = 0; k < matches->count; k++) {
        const Match *match = &matches->items[k];
        int32_t known = seen->count;
        int32_t word = group_of[k] = dictionary_add(seen, match->text, strlen(match->text));
        if (word < 0) return false;
        if (word == known) groups[word].first = k;
        groups[word].mixed |= matches->items[groups[word].first].level != match->level ||
                              strstr(match->text, DOTTED_CAPITAL_I);
    }
    for (int32_t k = 0; k < matches->count; k++) {
        Match match = matches->items[k];
        Spellings group = groups[group_of[k]];
        if (group.mixed)
            exact->items[exact->count++] = (Match){sql_text(query, match.text), match.level};
        else if (group.first == k &&
                 !is_respelt_number(formula_input(query->formula, input), matches, match))
            lowered->items[lowered->count++] = (Match){sql_lowered(query, match.text), match.level};
    }
    return true;
}

void sql_lookups(Query *query, int32_t input, Lookup lookups[LOOKUPS]) {
    const Matches *matches = &query->formula->matches[input];
    Arena *arena = &query->job->scratch;
    lookups[0] = (Lookup){READ_TEXT, NEW(arena, Match, matches->count), 0};
    lookups[1] = (Lookup){READ_LOWERED, NEW(arena, Match, matches->count), 0};
    lookups[2] = (Lookup){READ_NUMERAL, NEW(arena, Match, matches->number_count), 0};
    Dictionary seen = {.ignore_case = true};
    if (!sort_texts(query, input, &seen, &lookups[0], &lookups[1])) arena->failed = true;
    dictionary_free(&seen);
    for (int32_t k = 0; k < matches->number_count && !arena->failed; k++)
        lookups[2].items[lookups[2].count++] =
            (Match){sql_number(query, matches->numbers[k].value), matches->numbers[k].level};
}
