/* A tree of values, as in JSON. It is built through pointers and read by value, since an entry of a
 * packed list has no node of its own. */
#ifndef ODDS_BASE_TREE_H
#define ODDS_BASE_TREE_H

#include "base/arena.h"

typedef enum { TREE_ABSENT, TREE_NUMBER, TREE_TEXT, TREE_FLAG, TREE_OBJECT, TREE_LIST } TreeType;

/* A member of a struct: a double, a text or a bool. */
typedef struct {
    const char *key;
    TreeType type;
    size_t offset;
} Field;

// clang-format off
#define TYPE_OF(value) _Generic(value, double: TREE_NUMBER, const char *: TREE_TEXT, bool: TREE_FLAG)
#define FIELD_AS(key, type, member) {key, TYPE_OF(((type *)0)->member), offsetof(type, member)}
#define FIELD(type, member) FIELD_AS(#member, type, member)
// clang-format on

/* How a struct reads as an object. */
typedef struct {
    const Field *fields;
    size_t count, size;
} Shape;

#define SHAPE(name, type, ...)                                                                     \
    static const Field name##_FIELDS[] = {__VA_ARGS__};                                            \
    static const Shape name = {name##_FIELDS, sizeof name##_FIELDS / sizeof(Field), sizeof(type)}

typedef struct Tree Tree;
struct Tree {
    const char *key; /* a literal; NULL in a list */
    TreeType type;
    bool unwritten;   /* the JSON leaves it out */
    double number;    /* NaN is null; a flag is 0 or 1 */
    const char *text; /* NULL is null */
    int64_t count;
    Tree **children;   /* or else, packed: */
    const void *items; /* structs of this shape, or doubles if there is none */
    const Shape *shape;
    Arena *arena; /* when it fails, additions are dropped */
};

/* Reading. A path is keys and indices with dots between, "notices.0.code"; "" is the node itself.
 * What is absent or of another type reads as NaN, NULL or false. */
Tree tree_child(Tree parent, int64_t index);
Tree tree_find(const Tree *node, const char *path, size_t length);
Tree tree_in(Tree node, const char *path);
double number_in(Tree node, const char *path);
const char *text_in(Tree node, const char *path);
const double *numbers_in(Tree node, const char *path);

static inline bool flag_in(Tree node, const char *path) {
    return number_in(node, path) == 1;
}

/* Building. Each adds a child, whose key is NULL in a list. Those that return the child return the
 * parent instead when memory runs out. The children of `value` are shared, not copied. */
Tree *tree_add(Tree *parent, const char *key, Tree value);
Tree *tree_text(Tree *parent, const char *key, const char *text); /* copies the text */

static inline Tree *tree_object(Tree *parent, const char *key) {
    return tree_add(parent, key, (Tree){.type = TREE_OBJECT});
}

static inline Tree *tree_list(Tree *parent, const char *key) {
    return tree_add(parent, key, (Tree){.type = TREE_LIST});
}

static inline void tree_number(Tree *parent, const char *key, double number) {
    tree_add(parent, key, (Tree){.type = TREE_NUMBER, .number = number});
}

static inline void tree_flag(Tree *parent, const char *key, bool flag) {
    tree_add(parent, key, (Tree){.type = TREE_FLAG, .number = flag});
}

/* A new object at the end of the list `key`, which is begun if need be. */
Tree *tree_entry(Tree *parent, const char *key);

/* A packed list of a copy of these numbers. */
void tree_numbers(Tree *parent, const char *key, const double *numbers, int64_t count);

/* A packed list of structs, which is as cheap for a million as for one. They and their text must
 * last as long as the tree. */
Tree *tree_records(Tree *parent, const char *key, const Shape *shape, const void *items,
                   int64_t count);

/* Adds each member of another object, or a copy of each field of a struct. A later member hides an
 * earlier one with the same key. */
void tree_merge(Tree *object, Tree other);
void tree_fields(Tree *object, const Shape *shape, const void *item);

/* Adds a list of numbers for each field of the structs. */
void tree_columns(Tree *object, const Shape *shape, const void *items, int64_t count);

#endif
