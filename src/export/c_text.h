/* The fixed text of an exported C file, in which @ stands for the prefix. */
#ifndef ODDS_EXPORT_C_TEXT_H
#define ODDS_EXPORT_C_TEXT_H

extern const char C_OPENING[], C_END_OF_DECLARATIONS[];

/* The functions that a score may call. */
extern const char C_ADD[], C_FILLED[], C_CURVE[], C_SHAPE[], C_BIN[], C_LEVEL[], C_PAIR[];

/* Of a binomial model. */
extern const char C_DECLARATIONS[], C_CLOSING[];

/* Of the others, whose probabilities come from C_SOFTMAX or from C_BANDS. */
extern const char C_CLASS_DECLARATIONS[], C_SOFTMAX[], C_BANDS[], C_CLASS_CLOSING[];

#endif
