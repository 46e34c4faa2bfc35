/* Requests and answers as bytes. One function gives a struct's layout, for writing and for reading.
 *
 * A message starts with its kind, the library's version, its length and a checksum, so messages can
 * be joined end to end, and one that is damaged or foreign is refused. */
#ifndef ODDS_SHARDS_MESSAGE_H
#define ODDS_SHARDS_MESSAGE_H

#include "base/job.h"
#include "base/text.h"

typedef struct Wire Wire;

void wire_bytes(Wire *wire, void *bytes, size_t size);
#define WIRE(wire, member) wire_bytes(wire, &(member), sizeof(member))

/* Each returns what it is given when writing, and a new array or text when reading. NULL stays
 * NULL, and is all that comes back once a message has proved short. */
void *wire_array(Wire *wire, const void *items, int64_t count, size_t size);
#define WIRE_ARRAY(wire, items, count) ((items) = wire_array(wire, items, count, sizeof *(items)))
const char *wire_text(Wire *wire, const char *text);

/* The same for `count` items whose members the caller then lays out. */
void *wire_room(Wire *wire, const void *items, int64_t count, size_t size);
#define WIRE_ROOM(wire, items, count) ((items) = wire_room(wire, items, count, sizeof *(items)))

void wire_list(Wire *wire, TextList *list);

typedef struct {
    const char *name;
    void (*lay_out)(Wire *wire, void *item);
} MessageKind;

/* The bytes are in job->scratch. */
odds_status message_pack(Job *job, const MessageKind *kind, void *item, Span *message);

/* Reads the first message of *rest into a zeroed `item` and job->scratch, and moves past it. */
odds_status message_unpack(Job *job, const MessageKind *kind, Span *rest, void *item);

/* The checksum of a whole message. */
uint64_t message_checksum(Span message);

#endif
