#include "result/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

odds_status result_begin(Job *job, odds_result **result) {
    *result = calloc(1, sizeof **result);
    if (!*result) return OUT_OF_MEMORY(job);
    (*result)->arena = job->kept;
    job->kept = (Arena){0};
    return ODDS_OK;
}

odds_status result_end(Job *job, const odds_result *result) {
    return result->arena.failed ? OUT_OF_MEMORY(job) : ODDS_OK;
}

void odds_result_free(odds_result *result) {
    if (!result) return;
    arena_free(&result->arena);
    free(result);
}

static void add_section(odds_result *result, Section section) {
    if (result->arena.failed) return;
    Section *sections = arena_grow(&result->arena, result->sections, result->count, sizeof section);
    if (!sections) return;
    sections[result->count++] = section;
    result->sections = sections;
}

void result_add_object(odds_result *result, const char *path, const Shape *shape,
                       const void *item) {
    char *copy = item ? arena_copy(&result->arena, item, 1, shape->size) : NULL;
    for (const Field *field = shape->fields; copy && field->key; field++) {
        if (field->type != FIELD_TEXT) continue;
        const char **text = (const char **)(copy + field->offset);
        *text = arena_text(&result->arena, *text);
    }
    add_section(result, (Section){path, shape, copy, .count = copy != NULL});
}

void result_add_list(odds_result *result, const char *path, const Shape *shape, const void *items,
                     int64_t count) {
    add_section(result, (Section){path, shape, items, count, .list = true});
}

Member result_find(const odds_result *result, const char *path, size_t path_length, int64_t index,
                   const char *key) {
    bool object = index == NOT_IN_A_LIST;
    if (object) index = 0;
    for (int s = 0; s < result->count; s++) {
        const Section *section = &result->sections[s];
        if ((object && section->list) || index >= section->count ||
            strncmp(section->path, path, path_length) != 0 || section->path[path_length])
            continue;
        for (const Field *field = section->shape->fields; field->key; field++)
            if (strcmp(field->key, key) == 0)
                return (Member){field, (const char *)section->items +
                                           (size_t)index * section->shape->size};
    }
    return (Member){0};
}

int64_t result_length(const odds_result *result, const char *path) {
    for (int s = 0; s < result->count; s++)
        if (strcmp(result->sections[s].path, path) == 0) return result->sections[s].count;
    return 0;
}

double member_number(Member member) {
    if (!member.field || member.field->type == FIELD_TEXT) return NAN;
    const void *place = (const char *)member.item + member.field->offset;
    return member.field->type == FIELD_FLAG ? *(const bool *)place : *(const double *)place;
}

const char *member_text(Member member) {
    if (!member.field || member.field->type != FIELD_TEXT) return NULL;
    return *(const char *const *)((const char *)member.item + member.field->offset);
}
