#include "base/tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static Tree field_of(const Field *field, const void *item) {
    const void *place = (const char *)item + field->offset;
    Tree node = {.key = field->key, .type = field->type};
    if (field->type == TREE_TEXT) node.text = *(const char *const *)place;
    if (field->type == TREE_FLAG) node.number = *(const bool *)place;
    if (field->type == TREE_NUMBER) node.number = *(const double *)place;
    return node;
}

static Tree child_at(const Tree *parent, int64_t index) {
    if (index < 0 || index >= parent->count) return (Tree){0};
    if (parent->children) return *parent->children[index];
    if (!parent->shape)
        return (Tree){.type = TREE_NUMBER, .number = ((const double *)parent->items)[index]};
    if (parent->type == TREE_OBJECT) return field_of(&parent->shape->fields[index], parent->items);
    return (Tree){.type = TREE_OBJECT,
                  .count = (int64_t)parent->shape->count,
                  .shape = parent->shape,
                  .items = (const char *)parent->items + (size_t)index * parent->shape->size};
}

Tree tree_child(Tree parent, int64_t index) {
    return child_at(&parent, index);
}

static bool is_named(const char *key, const char *name, size_t length) {
    return *key == *name && strncmp(key, name, length) == 0 && !key[length];
}

/* -1 if there is none. Of two members with one key, the later is found. */
static int64_t index_of(const Tree *parent, const char *name, size_t length) {
    if (parent->type == TREE_LIST)
        return length && strspn(name, "0123456789") == length ? strtoll(name, NULL, 10) : -1;
    for (int64_t k = 0; parent->shape && k < parent->count; k++)
        if (is_named(parent->shape->fields[k].key, name, length)) return k;
    for (int64_t k = parent->count - 1; parent->children && k >= 0; k--)
        if (is_named(parent->children[k]->key, name, length)) return k;
    return -1;
}

Tree tree_find(const Tree *node, const char *path, size_t length) {
    if (!length) return *node;
    for (Tree step;; node = &step) {
        const char *dot = memchr(path, '.', length);
        size_t part = dot ? (size_t)(dot - path) : length;
        int64_t index = index_of(node, path, part);
        if (!dot) return child_at(node, index);
        step = child_at(node, index);
        path += part + 1, length -= part + 1;
    }
}

Tree tree_in(Tree node, const char *path) {
    return tree_find(&node, path, strlen(path));
}

double number_in(Tree node, const char *path) {
    node = tree_in(node, path);
    return node.type == TREE_NUMBER || node.type == TREE_FLAG ? node.number : NAN;
}

const char *text_in(Tree node, const char *path) {
    return tree_in(node, path).text;
}

const double *numbers_in(Tree node, const char *path) {
    node = tree_in(node, path);
    return node.shape ? NULL : node.items;
}

Tree *tree_add(Tree *parent, const char *key, Tree value) {
    Arena *arena = parent->arena;
    if (arena->failed) return parent;
    value.key = key;
    value.arena = arena;
    Tree *child = COPY(arena, Tree, &value, 1);
    Tree **children = arena_grow(arena, parent->children, parent->count, sizeof(Tree *));
    if (!child || !children) return parent;
    parent->children = children;
    return children[parent->count++] = child;
}

Tree *tree_text(Tree *parent, const char *key, const char *text) {
    return tree_add(parent, key,
                    (Tree){.type = TREE_TEXT, .text = arena_text(parent->arena, text)});
}

Tree *tree_entry(Tree *parent, const char *key) {
    int64_t index = parent->arena->failed ? -1 : index_of(parent, key, strlen(key));
    return tree_object(index < 0 ? tree_list(parent, key) : parent->children[index], NULL);
}

Tree *tree_records(Tree *parent, const char *key, const Shape *shape, const void *items,
                   int64_t count) {
    return tree_add(parent, key,
                    (Tree){.type = TREE_LIST, .count = count, .items = items, .shape = shape});
}

void tree_numbers(Tree *parent, const char *key, const double *numbers, int64_t count) {
    tree_records(parent, key, NULL, count ? COPY(parent->arena, double, numbers, count) : NULL,
                 count);
}

void tree_merge(Tree *object, Tree other) {
    for (int64_t k = 0; k < other.count; k++) {
        Tree member = tree_child(other, k);
        tree_add(object, member.key, member);
    }
}

void tree_fields(Tree *object, const Shape *shape, const void *item) {
    for (const Field *field = shape->fields; field < shape->fields + shape->count; field++) {
        Tree member = field_of(field, item);
        member.text = arena_text(object->arena, member.text);
        tree_add(object, member.key, member);
    }
}

void tree_columns(Tree *object, const Shape *shape, const void *items, int64_t count) {
    for (const Field *field = shape->fields; field < shape->fields + shape->count; field++) {
        double *column = NEW(object->arena, double, count);
        for (int64_t k = 0; column && k < count; k++)
            column[k] = field_of(field, (const char *)items + (size_t)k * shape->size).number;
        tree_records(object, field->key, NULL, column, count);
    }
}
