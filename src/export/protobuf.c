#include "export/protobuf.h"

#include <stdlib.h>
#include <string.h>

enum { WIRE_VARINT = 0, WIRE_LENGTH = 2, LONGEST_VARINT = 10 };

static void insert(Proto *proto, size_t offset, const void *bytes, size_t count) {
    if (proto->length + count >= proto->capacity && !proto->failed) {
        proto->capacity = 2 * (proto->length + count) + 1;
        char *larger = realloc(proto->bytes, proto->capacity);
        if (larger) proto->bytes = larger;
        proto->failed = !larger;
    }
    if (proto->failed) return;
    memmove(proto->bytes + offset + count, proto->bytes + offset, proto->length - offset);
    memcpy(proto->bytes + offset, bytes, count);
    proto->length += count;
}

/* Seven bits a byte, the lowest first. The top bit says that more follow. */
static void insert_varint(Proto *proto, size_t offset, uint64_t value) {
    uint8_t bytes[LONGEST_VARINT];
    size_t count = 0;
    for (; value >= 0x80; value >>= 7) bytes[count++] = (uint8_t)(value | 0x80);
    bytes[count++] = (uint8_t)value;
    insert(proto, offset, bytes, count);
}

void proto_integer(Proto *proto, int field, uint64_t value) {
    insert_varint(proto, proto->length, (uint64_t)field << 3 | WIRE_VARINT);
    insert_varint(proto, proto->length, value);
}

size_t proto_open(Proto *proto, int field) {
    insert_varint(proto, proto->length, (uint64_t)field << 3 | WIRE_LENGTH);
    return proto->length;
}

void proto_close(Proto *proto, size_t opened) {
    insert_varint(proto, opened, proto->length - opened);
}

void proto_text(Proto *proto, int field, const char *text) {
    size_t opened = proto_open(proto, field);
    insert(proto, opened, text, strlen(text));
    proto_close(proto, opened);
}

void proto_packed_double(Proto *proto, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint8_t bytes[sizeof bits];
    for (size_t k = 0; k < sizeof bits; k++) bytes[k] = (uint8_t)(bits >> 8 * k);
    insert(proto, proto->length, bytes, sizeof bytes);
}
