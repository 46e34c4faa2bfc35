/* What the fuzzers share. */
#ifndef ODDS_FUZZ_FUZZ_H
#define ODDS_FUZZ_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition)                                                                         \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : ((void)fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

typedef struct {
    const char *name, *value;
} Setting;

/* Reads the input as a file, whole and in batches, and aborts where a table breaks its contract or
 * the two disagree. The last byte is no part of the file: each bit in which it differs from a line
 * feed turns on one of the settings. */
void fuzz_tables(const uint8_t *bytes, size_t size, const Setting *settings, int count);

#endif
