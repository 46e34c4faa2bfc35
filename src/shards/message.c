#include "shards/message.h"

#include <string.h>

#include "base/random.h"

struct Wire {
    enum { MEASURING, WRITING, READING } mode;
    char *out;
    const char *in;
    size_t at, length;
    Arena *arena;
    bool broken;
};

typedef struct {
    uint64_t mark, length, checksum;
} Header;

static uint64_t checksum_of(const char *bytes, size_t length) {
    uint64_t sum = length;
    for (size_t at = 0; at < length; at += sizeof sum) {
        uint64_t word = 0;
        if (length - at >= sizeof word) memcpy(&word, bytes + at, sizeof word);
        else memcpy(&word, bytes + at, length - at);
        sum += random_mix(word + (at + 1) * 0x9e3779b97f4a7c15U);
    }
    return sum;
}

/* It differs too on a machine of the other byte order. */
static uint64_t mark_of(const MessageKind *kind) {
    return checksum_of(kind->name, strlen(kind->name)) ^
           checksum_of(ODDS_VERSION, strlen(ODDS_VERSION));
}

void wire_bytes(Wire *wire, void *bytes, size_t size) {
    wire->broken |= wire->mode == READING && size > wire->length - wire->at;
    if (wire->broken || !size) return;
    if (wire->mode == WRITING) memcpy(wire->out + wire->at, bytes, size);
    if (wire->mode == READING) memcpy(bytes, wire->in + wire->at, size);
    wire->at += size;
}

void *wire_room(Wire *wire, const void *items, int64_t count, size_t size) {
    uint8_t present = items != NULL;
    WIRE(wire, present);
    if (wire->mode != READING) return (void *)items;
    if (!present) return NULL;
    wire->broken |= count < 0 || (uint64_t)count > wire->length - wire->at;
    void *room = wire->broken ? NULL : arena_alloc(wire->arena, count, size);
    wire->broken |= !room;
    return room;
}

void *wire_array(Wire *wire, const void *items, int64_t count, size_t size) {
    void *room = wire_room(wire, items, count, size);
    if (room) wire_bytes(wire, room, (size_t)count * size);
    return room;
}

const char *wire_text(Wire *wire, const char *text) {
    int32_t size = text ? (int32_t)strlen(text) + 1 : 0;
    WIRE(wire, size);
    WIRE_ARRAY(wire, text, size);
    wire->broken |= text && (size < 1 || text[size - 1]);
    return wire->broken ? NULL : text;
}

void wire_list(Wire *wire, TextList *list) {
    WIRE(wire, list->count);
    WIRE_ROOM(wire, list->items, list->count);
    for (int64_t k = 0; list->items && k < list->count; k++)
        list->items[k] = wire_text(wire, list->items[k]);
}

odds_status message_pack(Job *job, const MessageKind *kind, void *item, Span *message) {
    Wire wire = {.mode = MEASURING};
    kind->lay_out(&wire, item);
    char *bytes = NEW(&job->scratch, char, (int64_t)(sizeof(Header) + wire.at));
    CHECK_MEMORY(job, &job->scratch);
    wire = (Wire){.mode = WRITING, .out = bytes + sizeof(Header)};
    kind->lay_out(&wire, item);
    Header header = {mark_of(kind), wire.at, checksum_of(wire.out, wire.at)};
    memcpy(bytes, &header, sizeof header);
    *message = (Span){bytes, sizeof header + wire.at};
    return ODDS_OK;
}

odds_status message_unpack(Job *job, const MessageKind *kind, Span *rest, void *item) {
    Header header = {0};
    if (rest->length >= sizeof header) memcpy(&header, rest->text, sizeof header);
    if (header.mark != mark_of(kind))
        return FAIL(job, ODDS_BAD_DATA,
                    "these bytes are no %s of oddsmith " ODDS_VERSION
                    "; the driver and every worker need the same version",
                    kind->name);
    Wire wire = {READING, NULL, rest->text + sizeof header, 0, header.length, &job->scratch, false};
    wire.broken = header.length > rest->length - sizeof header ||
                  header.checksum != checksum_of(wire.in, wire.length);
    if (!wire.broken) kind->lay_out(&wire, item);
    CHECK_MEMORY(job, &job->scratch);
    if (wire.broken || wire.at != wire.length)
        return FAIL(job, ODDS_BAD_DATA, "the %s is damaged, or cut short", kind->name);
    *rest = (Span){wire.in + wire.length, rest->length - sizeof header - wire.length};
    return ODDS_OK;
}

uint64_t message_checksum(Span message) {
    Header header;
    memcpy(&header, message.text, sizeof header);
    return header.checksum;
}
