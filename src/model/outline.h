/* A look over JSON text that keeps none of it. Parsed, a value takes up to some forty bytes, so a
 * long text must first show the outline of a model. */
#ifndef ODDS_MODEL_OUTLINE_H
#define ODDS_MODEL_OUTLINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SPARE_VALUES = 1000000, VALUES_PER_TERM = 64 };

typedef struct {
    char text[12]; /* its start; longer than any word that is sought */
    size_t length;
} ShortText;

/* It starts zeroed. */
typedef struct {
    bool ended;              /* the object has closed, or the text is no object */
    bool has_format;         /* a member of the object names the format */
    int64_t values;          /* in all, counted by their commas and brackets */
    int64_t terms, left_out; /* the lengths of the lists of estimates, and of left_out */

    int64_t depth;
    bool in_string, escaped;
    char last_sign;    /* the last of {}[],: outside a string */
    ShortText string;  /* the last */
    ShortText keys[3]; /* of the present member, at the depths 1 to 3 */
} Outline;

void outline_read(Outline *outline, const char *bytes, size_t count);

/* It holds more values than a model of so many terms can. */
static inline bool outline_is_overgrown(const Outline *outline) {
    return outline->values > SPARE_VALUES + VALUES_PER_TERM * outline->terms + outline->left_out;
}

#endif
