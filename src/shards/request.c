#include "shards/request.h"

#include <string.h>

static void wire_texts(Wire *wire, const char **texts, int64_t count) {
    for (int64_t k = 0; texts && k < count; k++) texts[k] = wire_text(wire, texts[k]);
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
    request->positive = wire_text(wire, request->positive);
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
    WIRE_ARRAY(wire, request->theta, terms);
    WIRE_ARRAY(wire, request->step, terms);

    WIRE(wire, request->block.count);
    WIRE_ARRAY(wire, request->block.terms, request->block.count);
    WIRE_ARRAY(wire, request->block.centre, terms);
    WIRE(wire, request->moments);
    WIRE(wire, request->sandwich);
    WIRE_ARRAY(wire, request->inverse, packed_size(request->block.count));

    WIRE(wire, request->centre);
    WIRE(wire, request->threshold);
    WIRE(wire, request->bins);

    WIRE(wire, request->na.count);
    WIRE_ROOM(wire, request->na.items, request->na.count);
    wire_texts(wire, request->na.items, request->na.count);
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
