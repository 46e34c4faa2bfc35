/* A model's shapes and surfaces, in a result. Callers check the arenas. */
#ifndef ODDS_RESULT_SHAPES_H
#define ODDS_RESULT_SHAPES_H

#include "base/tree.h"
#include "model/model.h"

/* The keys "shapes" and "pairs", if the model has either. */
void add_shapes(const odds_model *model, Tree *root);

/* `column`, and `knots` or `levels`. */
void add_axis(const Encoding *encoding, const Effect *axis, Tree *node);

/* A shape in a few words, and the change along it that stands for it. */
typedef struct {
    const char *words; /* in the arena that was given */
    bool flat, straight;
    double from, to;
    double log_ratio, low, high; /* only a straight one has the interval */
} ShapeOutline;

ShapeOutline outline_shape(Arena *arena, const odds_model *model, const Effect *shape);

/* Those words for a shape; "levels" or "pair" and the like for any other effect. */
const char *effect_in_words(Arena *arena, const odds_model *model, const Effect *effect);

#endif
