/* Numbers as people write them: -1.5e3, 1,5, 1 234,50 €, ($1,234.50), 12%. */
#ifndef ODDS_TABLE_NUMERAL_H
#define ODDS_TABLE_NUMERAL_H

#include "base/options.h"
#include "base/text.h"

#define GIVE_ENCODING "give the file's encoding with {encoding}, such as windows-1252"

typedef enum {
    NUMERAL_NUMBER,
    NUMERAL_WORD,
    NUMERAL_INFINITE,
    NUMERAL_AMBIGUOUS, /* 1,234 or 1.234, while the decimal mark is unknown */
    NUMERAL_OTHER_MARK /* a number only with the other decimal mark */
} NumeralKind;

typedef struct {
    NumeralKind kind;
    double value;      /* if ambiguous, as read with a decimal point */
    Decimal mark;      /* with DECIMAL_AUTO: the mark that this text proves, if any */
    unsigned currency; /* a bit for its sign */
    bool percent;      /* `value` is already divided by 100 */
} Numeral;

/* `text` is trimmed. */
Numeral numeral_read(Span text, Decimal decimal);

static inline bool is_numeral(Span text) {
    return numeral_read(text, DECIMAL_AUTO).kind != NUMERAL_WORD;
}

/* Fails with a message that says why the cell at `place` is no number. A column that `may_be_text`
 * is offered the options for that. */
odds_status numeral_refuse(Job *job, const char *place, Span text, NumeralKind kind,
                           bool may_be_text);

#endif
