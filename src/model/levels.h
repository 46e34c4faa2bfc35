/* Which of a model's levels a cell means: the one spelt so, else the one that differs only in case,
 * else the one that is the same number (2.0 is 2). */
#ifndef ODDS_MODEL_LEVELS_H
#define ODDS_MODEL_LEVELS_H

#include "base/dictionary.h"
#include "base/text.h"
#include "effect/effect.h"

/* The same rule for any two clean texts, such as outcome labels. */
bool same_level(const char *a, const char *b);

/* Starts zeroed. */
typedef struct {
    NameIndex names;
    Dictionary numbers;    /* of the bytes of a double */
    int32_t *number_level; /* by word number; NONE where several levels are that number */
} LevelIndex;

/* False when out of memory. */
bool level_index_make(LevelIndex *index, const Input *input);

/* NONE when no level matches, or several match equally well. Allocates nothing. */
int32_t level_index_find(const LevelIndex *index, Span clean);

void level_index_free(LevelIndex *index);

#endif
