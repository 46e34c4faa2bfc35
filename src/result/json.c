#include "base/emit.h"
#include "result/result.h"

/* An entry of a list takes one line, and so does a list of numbers. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the result nests
static void write_node(Emitter *out, Tree node) {
    bool list = node.type == TREE_LIST;
    if (node.unwritten) return;
    if (node.type == TREE_TEXT) emit_text(out, node.key, node.text);
    if (node.type == TREE_FLAG) emit_flag(out, node.key, node.number != 0);
    if (node.type == TREE_NUMBER) emit_number(out, node.key, node.number + 0.0);
    if (node.type != TREE_OBJECT && !list) return;

    bool one_line = (out->depth && !node.key) || numbers_in(node, "");
    (one_line ? emit_open_line : emit_open)(out, node.key, list ? '[' : '{');
    for (int64_t k = 0; k < node.count && !out->sink->problem; k++)
        write_node(out, tree_child(node, k));
    emit_close(out, list ? ']' : '}');
}

odds_status result_write_json(Job *job, const odds_result *result, const odds_output *output) {
    Sink sink;
    TRY(sink_open(job, output, &sink));
    write_node(&(Emitter){.sink = &sink}, result->root);
    return sink_close(job, &sink, ODDS_OK);
}
