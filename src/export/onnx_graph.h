/* Builds an ONNX model of IR version 8, with version 13 of the standard operators and version 2 of
 * ai.onnx.ml. A tensor is known by its name, which is in job->scratch. */
#ifndef ODDS_EXPORT_ONNX_GRAPH_H
#define ODDS_EXPORT_ONNX_GRAPH_H

#include "export/formula.h"
#include "export/protobuf.h"

typedef const char *Tensor;

/* As TensorProto.DataType numbers them. */
typedef enum { ELEMENT_INT64 = 7, ELEMENT_STRING = 8, ELEMENT_DOUBLE = 11 } Element;

typedef struct {
    Job *job;
    Proto proto;
    size_t opened;
    const char *stem; /* of the inner tensors' names; no input or output starts so */
    int64_t tensors;
    bool encodes_labels;
} Graph;

/* graph_end follows. */
void graph_begin(Job *job, const char *stem, Graph *graph);

/* Writes the model if `status` is ODDS_OK, and frees it. */
odds_status graph_end(Graph *graph, odds_status status, const odds_output *output);

/* Each has the shape [N, 1]. */
void graph_input(Graph *graph, const char *name, Element element);
void graph_output(Graph *graph, const char *name, Element element, Tensor value);

/* Constants of one dimension. */
Tensor graph_doubles(Graph *graph, const double *values, int64_t count);
Tensor graph_double(Graph *graph, double value);
Tensor graph_integer(Graph *graph, int64_t value);
Tensor graph_count(Graph *graph, int64_t count); /* the integers from 0, below `count` */
Tensor graph_texts(Graph *graph, const char *const *texts, int count);

/* The result of a standard operator with its default attributes. */
Tensor graph_apply(Graph *graph, const char *operation, const Tensor *inputs);
#define APPLY(graph, operation, ...) graph_apply(graph, operation, (Tensor[]){__VA_ARGS__, NULL})

/* The same along the second axis, for an operator whose `axis` is the first by default. */
Tensor graph_apply_across(Graph *graph, const char *operation, const Tensor *inputs);
#define ACROSS(graph, operation, ...)                                                              \
    graph_apply_across(graph, operation, (Tensor[]){__VA_ARGS__, NULL})

Tensor graph_cast(Graph *graph, Tensor value, Element element);

/* The level that each text matches, else `unseen`. */
Tensor graph_match(Graph *graph, Tensor texts, const Matches *matches, int32_t unseen);

/* The place of each number among the pairs of a `paired` summand, else their count. */
Tensor graph_find_pair(Graph *graph, Tensor numbers, const Formula *formula,
                       const Summand *summand);

#endif
