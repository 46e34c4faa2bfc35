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

Tree tree_child(Tree parent, int64_t index) {
    if (index < 0 || index >= parent.count) return (Tree){0};
    if (parent.children) return *parent.children[index];
    if (!parent.shape)
        return (Tree){.type = TREE_NUMBER, .number = ((const double *)parent.items)[index]};
    if (parent.type == TREE_OBJECT) return field_of(&parent.shape->fields[index], parent.items);
    return (Tree){.type = TREE_OBJECT,
                  .count = (int64_t)parent.shape->count,
                  .shape = parent.shape,
                  .items = (const char *)parent.items + (size_t)index * parent.shape->size};
}

static Tree child_named(const Tree *parent, const char *name, size_t length) {
    if (parent->type == TREE_LIST)
        return length && strspn(name, "0123456789") == length
                   ? tree_child(*parent, strtoll(name, NULL, 10))
                   : (Tree){0};
    for (int64_t k = 0; k < parent->count; k++) {
        const char *key = parent->shape ? parent->shape->fields[k].key : parent->children[k]->key;
        if (*key == *name && strncmp(key, name, length) == 0 && !key[length])
            return tree_child(*parent, k);
    }
    return (Tree){0};
}

Tree tree_find(Tree node, const char *path, size_t length) {
    for (size_t start = 0, end = 0; end < length; start = end + 1) {
        for (end = start; end < length && path[end] != '.';) end++;
        node = child_named(&node, path + start, end - start);
    }
    return node;
}

Tree tree_in(Tree node, const char *path) {
    return tree_find(node, path, strlen(path));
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
    for (int64_t k = 0; k < parent->count && !parent->arena->failed; k++)
        if (strcmp(parent->children[k]->key, key) == 0)
            return tree_object(parent->children[k], NULL);
    return tree_object(tree_list(parent, key), NULL);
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
