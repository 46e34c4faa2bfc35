/* LIBSVM lines, "label index:value ...", into a label column and sparse rows. */
#ifndef ODDS_TABLE_LIBSVM_H
#define ODDS_TABLE_LIBSVM_H

#include "table/features.h"
#include "table/lines.h"
#include "table/slab.h"

/* Starts zeroed. It owns what its table points to. */
typedef struct {
    Arena arena;
    LineMap lines;
    Dictionary labels;
    Slab codes, starts, indices, values;
    FeatureBound bound;
    Footprint footprint;
    Table table;
} Libsvm;

/* Whether the stream's first lines are LIBSVM. */
bool libsvm_recognise(const Stream *stream);

/* Reads every row that is left, or one window of them, in place of those read before. */
odds_status libsvm_read(Job *job, Stream *stream, bool whole, Libsvm *libsvm);

void libsvm_free(Libsvm *libsvm);

#endif
