/* gzip, zstd and xz behind one interface. */
#ifndef ODDS_TABLE_CODEC_H
#define ODDS_TABLE_CODEC_H

#include "base/text.h"

typedef struct {
    char *at;
    size_t room;
} Space;

typedef enum {
    CODEC_BUSY,     /* within a member: the input must not end here */
    CODEC_COMPLETE, /* at the end of a member; another may follow */
    CODEC_DAMAGED,
    CODEC_NO_MEMORY
} CodecState;

typedef struct Codec Codec;

/* "gzip", "zstd" or "xz" by a file's first bytes, else NULL. */
const char *codec_recognise(Span start);

/* NULL when out of memory. */
Codec *codec_new(const char *name);

/* Moves `input` and `output` past what it used. `last`: no input follows this. */
CodecState codec_run(Codec *codec, Span *input, Space *output, bool last);

void codec_free(Codec *codec);

#endif
