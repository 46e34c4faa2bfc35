/* The wire format of Protocol Buffers, as far as writing an ONNX model needs it. */
#ifndef ODDS_EXPORT_PROTOBUF_H
#define ODDS_EXPORT_PROTOBUF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts zeroed; the caller frees `bytes`. Running out of memory sets `failed`. */
typedef struct {
    char *bytes;
    size_t length, capacity;
    bool failed;
} Proto;

void proto_integer(Proto *proto, int field, uint64_t value);
void proto_text(Proto *proto, int field, const char *text);

/* What is written between these two is one field: a message, or packed doubles. */
size_t proto_open(Proto *proto, int field);
void proto_close(Proto *proto, size_t opened);

void proto_packed_double(Proto *proto, double value);

#endif
