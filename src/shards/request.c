#include "shards/request.h"

#include <string.h>

static void wire_texts(Wire *wire, const char **texts, int64_t count) {
    for (int64_t k = 0; texts && k < count; k++) texts[k] = wire_text(wire, texts[k]);
}

static void wire_block(Wire *wire, Block *block, int32_t centres) {
    WIRE(wire, block->count);
    WIRE_ARRAY(wire, block->terms, block->count);
    WIRE_ARRAY(wire, block->centre, centres);
}

static void wire_reading(Wire *wire, ShardRequest *request) {
    WIRE(wire, request->column_count);
    WIRE_ROOM(wire, request->columns, request->column_count);
    for (int32_t j = 0; request->columns && j < request->column_count; j++) {
        ShardColumn *column = &request->columns[j];
        column->name = wire_text(wire, column->name);
        WIRE(wire, column->use);
        WIRE(wire, column->want);
        WIRE(wire, column->has_missing);
    }
    WIRE(wire, request->family);
    request->positive = wire_text(wire, request->positive);
    WIRE(wire, request->lists_labels);
    wire_list(wire, &request->classes);
    wire_list(wire, &request->grouping.positives);
    wire_list(wire, &request->grouping.negatives);
    wire_list(wire, &request->na);
    WIRE(wire, request->drops_incomplete);
    WIRE(wire, request->seed);
    request->held_out.level = wire_text(wire, request->held_out.level);
    WIRE(wire, request->held_out.low);
    WIRE(wire, request->held_out.high);
}

static void wire_input(Wire *wire, Input *input) {
    input->name = wire_text(wire, input->name);
    WIRE(wire, input->text);
    WIRE(wire, input->had_missing);
    WIRE(wire, input->fill);
    WIRE(wire, input->level_count);
    const char **levels = wire_room(wire, input->levels, input->level_count, sizeof *levels);
    wire_texts(wire, levels, input->level_count);
    input->levels = levels;
}

/* Its effects are numbers, missing values and levels alone. */
static void wire_encoding(Wire *wire, Encoding *encoding) {
    WIRE(wire, encoding->input_count);
    WIRE_ROOM(wire, encoding->inputs, encoding->input_count);
    for (int32_t i = 0; encoding->inputs && i < encoding->input_count; i++)
        wire_input(wire, &encoding->inputs[i]);
    WIRE(wire, encoding->effect_count);
    WIRE_ROOM(wire, encoding->effects, encoding->effect_count);
    for (int32_t e = 0; encoding->effects && e < encoding->effect_count; e++) {
        Effect *effect = &encoding->effects[e];
        WIRE(wire, effect->kind);
        WIRE(wire, effect->input);
        WIRE(wire, effect->first);
        WIRE(wire, effect->width);
    }
    WIRE(wire, encoding->offset);
    WIRE(wire, encoding->terms);
}

static void wire_request(Wire *wire, void *item) {
    ShardRequest *request = item;
    WIRE(wire, request->task);
    wire_reading(wire, request);
    WIRE(wire, request->screens);
    WIRE(wire, request->guess_ridge);

    wire_encoding(wire, &request->encoding);
    int32_t terms = request->encoding.terms;
    WIRE_ARRAY(wire, request->unit, terms);
    WIRE_ARRAY(wire, request->shift, terms);
    WIRE(wire, request->parameters);
    WIRE_ARRAY(wire, request->theta, request->parameters);
    WIRE_ARRAY(wire, request->step, request->parameters);

    WIRE_ARRAY(wire, request->term_means, terms);
    WIRE_ARRAY(wire, request->class_totals, request->classes.count);
    WIRE(wire, request->training_rows);
    WIRE(wire, request->of_terms);

    wire_block(wire, &request->block, request->parameters);
    wire_block(wire, &request->gram, terms);
    WIRE(wire, request->first_moment);
    WIRE(wire, request->second_moment);
    WIRE(wire, request->sandwich);
    WIRE_ARRAY(wire, request->inverse, packed_size(request->block.count));

    WIRE(wire, request->centre);
    WIRE_ARRAY(wire, request->class_centres, request->classes.count);
    WIRE(wire, request->threshold);
    WIRE(wire, request->bins);
}

const MessageKind REQUEST = {"request", wire_request};

void triangle_pack(const Matrix *matrix, double *packed) {
    for (int j = 0; j < matrix->size; j++)
        memcpy(packed + packed_size(j), matrix_row(matrix, j), (size_t)(j + 1) * sizeof *packed);
}

void triangle_unpack(const double *packed, const Matrix *matrix) {
    for (int j = 0; j < matrix->size; j++)
        memcpy(matrix_row(matrix, j), packed + packed_size(j), (size_t)(j + 1) * sizeof *packed);
}
