/* A result is a row of sections: structs, or arrays of them, whose members a table of fields names.
 * The getters and the JSON both go by those tables. */
#ifndef ODDS_RESULT_RESULT_H
#define ODDS_RESULT_RESULT_H

#include "base/job.h"

typedef enum { FIELD_NUMBER, FIELD_TEXT, FIELD_FLAG } FieldType;

typedef struct {
    const char *key;
    FieldType type;
    size_t offset;
} Field;

/* The field for a member, of whichever of the three types it is. */
// clang-format off
#define TYPE_OF(value) \
    _Generic(value, double: FIELD_NUMBER, const char *: FIELD_TEXT, bool: FIELD_FLAG)
#define FIELD_AS(key, type, member) {key, TYPE_OF(((type *)0)->member), offsetof(type, member)}
#define FIELD(type, member) FIELD_AS(#member, type, member)
// clang-format on

typedef struct {
    const Field *fields; /* ends in one without a key */
    size_t size;
} Shape;

#define SHAPE(name, type, ...)                                                                     \
    static const Shape name = {(const Field[]){__VA_ARGS__, {0}}, sizeof(type)}

typedef struct {
    /* "" for members of the result itself. The lists of an object "a" follow it, as "a.b". */
    const char *path;
    const Shape *shape;
    const void *items;
    int64_t count; /* of an object: 1, or 0 for null */
    bool list;
    bool unwritten; /* the JSON leaves it out */
} Section;

struct odds_result {
    Arena arena;
    Section *sections;
    int count;
    const struct View *page; /* the HTML report, in the arena; or NULL */
};

/* Takes over job->kept, so the job can add no more notices. Then sections are added, and
 * result_end says whether memory sufficed. The caller frees the result either way. */
odds_status result_begin(Job *job, odds_result **result);
odds_status result_end(Job *job, const odds_result *result);

/* Copies the item and its text. A NULL item is null. */
void result_add_object(odds_result *result, const char *path, const Shape *shape, const void *item);

/* The items and their text must be in the result's arena, or be constants. */
void result_add_list(odds_result *result, const char *path, const Shape *shape, const void *items,
                     int64_t count);

/* A member of an item; its field is NULL when there is none. */
typedef struct {
    const Field *field;
    const void *item;
} Member;

enum { NOT_IN_A_LIST = -1 };

Member result_find(const odds_result *result, const char *path, size_t path_length, int64_t index,
                   const char *key);
int64_t result_length(const odds_result *result, const char *path);

/* NaN and NULL for a member of another type. A flag is 0 or 1. */
double member_number(Member member);
const char *member_text(Member member);

odds_status result_write_json(Job *job, const odds_result *result, const odds_output *output);

#endif
