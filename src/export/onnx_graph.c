#include "export/onnx_graph.h"

#include <stdlib.h>

#include "export/script.h"

/* Field numbers, by message, from onnx.proto. */
enum { MODEL_IR = 1, MODEL_PRODUCER = 2, MODEL_PRODUCER_VERSION = 3, MODEL_GRAPH = 7 };
enum { MODEL_OPSET = 8, OPSET_DOMAIN = 1, OPSET_VERSION = 2 };
enum { GRAPH_NODE = 1, GRAPH_NAME = 2, GRAPH_CONSTANT = 5, GRAPH_INPUT = 11, GRAPH_OUTPUT = 12 };
enum { NODE_INPUT = 1, NODE_OUTPUT = 2, NODE_OPERATION = 4, NODE_ATTRIBUTE = 5, NODE_DOMAIN = 7 };
enum { ATTRIBUTE_NAME = 1, ATTRIBUTE_TYPE = 20 };
enum { ATTRIBUTE_INTEGER = 3, ATTRIBUTE_INTEGERS = 8, ATTRIBUTE_TEXTS = 9 };
enum { TENSOR_SIZE = 1, TENSOR_ELEMENT = 2, TENSOR_NAME = 8 };
enum { TENSOR_TEXTS = 6, TENSOR_INTEGERS = 7, TENSOR_DOUBLES = 10 };
enum { VALUE_NAME = 1, VALUE_TYPE = 2, TYPE_TENSOR = 1, TYPE_ELEMENT = 1, TYPE_SHAPE = 2 };
enum { SHAPE_DIMENSION = 1, DIMENSION_SIZE = 1, DIMENSION_NAME = 2 };

/* AttributeProto.AttributeType */
typedef enum { HOLDS_INTEGER = 2, HOLDS_INTEGERS = 7, HOLDS_TEXTS = 8 } Holds;

#define MACHINE_LEARNING "ai.onnx.ml"

void graph_begin(Job *job, const char *stem, Graph *graph) {
    *graph = (Graph){.job = job, .stem = stem};
    Proto *proto = &graph->proto;
    proto_integer(proto, MODEL_IR, 8);
    proto_text(proto, MODEL_PRODUCER, "oddsmith");
    proto_text(proto, MODEL_PRODUCER_VERSION, ODDS_VERSION);
    graph->opened = proto_open(proto, MODEL_GRAPH);
    proto_text(proto, GRAPH_NAME, "logistic_model");
}

static void import_operators(Proto *proto, const char *domain, uint64_t version) {
    size_t set = proto_open(proto, MODEL_OPSET);
    proto_text(proto, OPSET_DOMAIN, domain);
    proto_integer(proto, OPSET_VERSION, version);
    proto_close(proto, set);
}

static odds_status write_model(Graph *graph, const odds_output *output) {
    Job *job = graph->job;
    Proto *proto = &graph->proto;
    proto_close(proto, graph->opened);
    import_operators(proto, "", 13);
    if (graph->encodes_labels) import_operators(proto, MACHINE_LEARNING, 2);
    if (proto->failed || job->scratch.failed) return OUT_OF_MEMORY(job);
    if (proto->length > INT32_MAX)
        return FAIL(
            job, ODDS_BAD_DATA,
            "the model is past the 2 GB that an ONNX file can hold; fit it with fewer terms");
    Sink sink;
    TRY(sink_open(job, output, &sink));
    sink_write(&sink, proto->bytes, proto->length);
    return sink_close(job, &sink, ODDS_OK);
}

odds_status graph_end(Graph *graph, odds_status status, const odds_output *output) {
    if (!status) status = write_model(graph, output);
    free(graph->proto.bytes);
    return status;
}

static Tensor new_tensor(Graph *graph) {
    return piece(graph->job, "%s%lld", graph->stem, (long long)graph->tensors++);
}

/* ---- Constants ------------------------------------------------------------------------------- */

/* A message that is open, and the tensor that it makes. */
typedef struct {
    size_t opened;
    Tensor tensor;
} Making;

static Tensor finish(Graph *graph, Making making) {
    proto_close(&graph->proto, making.opened);
    return making.tensor;
}

static Making open_constant(Graph *graph, Element element, int64_t count) {
    Proto *proto = &graph->proto;
    Making constant = {proto_open(proto, GRAPH_CONSTANT), new_tensor(graph)};
    proto_integer(proto, TENSOR_SIZE, (uint64_t)count);
    proto_integer(proto, TENSOR_ELEMENT, element);
    proto_text(proto, TENSOR_NAME, constant.tensor);
    return constant;
}

Tensor graph_doubles(Graph *graph, const double *values, int64_t count) {
    Making constant = open_constant(graph, ELEMENT_DOUBLE, count);
    size_t packed = proto_open(&graph->proto, TENSOR_DOUBLES);
    for (int64_t k = 0; k < count; k++) proto_packed_double(&graph->proto, values[k]);
    proto_close(&graph->proto, packed);
    return finish(graph, constant);
}

Tensor graph_double(Graph *graph, double value) {
    return graph_doubles(graph, &value, 1);
}

Tensor graph_integer(Graph *graph, int64_t value) {
    Making constant = open_constant(graph, ELEMENT_INT64, 1);
    proto_integer(&graph->proto, TENSOR_INTEGERS, (uint64_t)value);
    return finish(graph, constant);
}

Tensor graph_count(Graph *graph, int64_t count) {
    Making constant = open_constant(graph, ELEMENT_INT64, count);
    for (int64_t k = 0; k < count; k++) proto_integer(&graph->proto, TENSOR_INTEGERS, (uint64_t)k);
    return finish(graph, constant);
}

Tensor graph_texts(Graph *graph, const char *const *texts, int count) {
    Making constant = open_constant(graph, ELEMENT_STRING, count);
    for (int k = 0; k < count; k++) proto_text(&graph->proto, TENSOR_TEXTS, texts[k]);
    return finish(graph, constant);
}

/* ---- Nodes ----------------------------------------------------------------------------------- */

static Making open_node(Graph *graph, const char *operation, const Tensor *inputs, Tensor output) {
    Proto *proto = &graph->proto;
    Making node = {proto_open(proto, GRAPH_NODE), output};
    for (; *inputs; inputs++) proto_text(proto, NODE_INPUT, *inputs);
    proto_text(proto, NODE_OUTPUT, output);
    proto_text(proto, NODE_OPERATION, operation);
    return node;
}

static size_t open_attribute(Proto *proto, const char *name, Holds holds) {
    size_t attribute = proto_open(proto, NODE_ATTRIBUTE);
    proto_text(proto, ATTRIBUTE_NAME, name);
    proto_integer(proto, ATTRIBUTE_TYPE, holds);
    return attribute;
}

static void integer_attribute(Proto *proto, const char *name, uint64_t value) {
    size_t attribute = open_attribute(proto, name, HOLDS_INTEGER);
    proto_integer(proto, ATTRIBUTE_INTEGER, value);
    proto_close(proto, attribute);
}

Tensor graph_apply(Graph *graph, const char *operation, const Tensor *inputs) {
    return finish(graph, open_node(graph, operation, inputs, new_tensor(graph)));
}

Tensor graph_apply_across(Graph *graph, const char *operation, const Tensor *inputs) {
    Making node = open_node(graph, operation, inputs, new_tensor(graph));
    integer_attribute(&graph->proto, "axis", 1);
    return finish(graph, node);
}

Tensor graph_cast(Graph *graph, Tensor value, Element element) {
    Making node = open_node(graph, "Cast", (Tensor[]){value, NULL}, new_tensor(graph));
    integer_attribute(&graph->proto, "to", element);
    return finish(graph, node);
}

static Making open_encoder(Graph *graph, Tensor labels) {
    Making node = open_node(graph, "LabelEncoder", (Tensor[]){labels, NULL}, new_tensor(graph));
    proto_text(&graph->proto, NODE_DOMAIN, MACHINE_LEARNING);
    graph->encodes_labels = true;
    return node;
}

Tensor graph_match(Graph *graph, Tensor texts, const Matches *matches, int32_t unseen) {
    Proto *proto = &graph->proto;
    Making node = open_encoder(graph, texts);

    size_t keys = open_attribute(proto, "keys_strings", HOLDS_TEXTS);
    for (int32_t k = 0; k < matches->count; k++)
        proto_text(proto, ATTRIBUTE_TEXTS, matches->items[k].text);
    proto_close(proto, keys);

    size_t levels = open_attribute(proto, "values_int64s", HOLDS_INTEGERS);
    for (int32_t k = 0; k < matches->count; k++)
        proto_integer(proto, ATTRIBUTE_INTEGERS, (uint64_t)matches->items[k].level);
    proto_close(proto, levels);

    integer_attribute(proto, "default_int64", (uint64_t)unseen);
    return finish(graph, node);
}

Tensor graph_find_pair(Graph *graph, Tensor numbers, const Formula *formula,
                       const Summand *summand) {
    Proto *proto = &graph->proto;
    Making node = open_encoder(graph, numbers);
    int32_t count = summand->paired->width;

    size_t keys = open_attribute(proto, "keys_int64s", HOLDS_INTEGERS);
    for (int32_t k = 0; k < count; k++)
        proto_integer(proto, ATTRIBUTE_INTEGERS,
                      (uint64_t)summand_pair_number(formula, summand, k));
    proto_close(proto, keys);

    size_t places = open_attribute(proto, "values_int64s", HOLDS_INTEGERS);
    for (int32_t k = 0; k < count; k++) proto_integer(proto, ATTRIBUTE_INTEGERS, (uint64_t)k);
    proto_close(proto, places);

    integer_attribute(proto, "default_int64", (uint64_t)count);
    return finish(graph, node);
}

/* ---- Inputs and outputs ---------------------------------------------------------------------- */

static void declare(Proto *proto, int field, const char *name, Element element) {
    size_t value = proto_open(proto, field);
    proto_text(proto, VALUE_NAME, name);
    size_t type = proto_open(proto, VALUE_TYPE), tensor = proto_open(proto, TYPE_TENSOR);
    proto_integer(proto, TYPE_ELEMENT, element);
    size_t shape = proto_open(proto, TYPE_SHAPE), rows = proto_open(proto, SHAPE_DIMENSION);
    proto_text(proto, DIMENSION_NAME, "N");
    proto_close(proto, rows);
    size_t columns = proto_open(proto, SHAPE_DIMENSION);
    proto_integer(proto, DIMENSION_SIZE, 1);
    const size_t innermost_first[] = {columns, shape, tensor, type, value};
    for (size_t k = 0; k < sizeof innermost_first / sizeof *innermost_first; k++)
        proto_close(proto, innermost_first[k]);
}

void graph_input(Graph *graph, const char *name, Element element) {
    declare(&graph->proto, GRAPH_INPUT, name, element);
}

void graph_output(Graph *graph, const char *name, Element element, Tensor value) {
    finish(graph, open_node(graph, "Identity", (Tensor[]){value, NULL}, name));
    declare(&graph->proto, GRAPH_OUTPUT, name, element);
}
