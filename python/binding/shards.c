/* The calls of a fit to rows on other machines. */
#include "binding.h"

static bool hand_in(const odds_round *round, PyObject *answers) {
    char *bytes;
    Py_ssize_t count;
    return PyBytes_AsStringAndSize(answers, &bytes, &count) == 0 &&
           round->answers.write(round->answers.context, bytes, (size_t)count) == 0;
}

/* What the function raises stays set, and is the cause that raise_error reports. */
static odds_status run_round(void *function, const odds_round *round, odds_error *error) {
    (void)error;
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *columns = PyList_New(0);
    for (int64_t k = 0; columns && k < round->column_count; k++)
        list_add(&columns, PyLong_FromLongLong(round->columns[k]));
    PyObject *answers = columns ? PyObject_CallFunction(function, "y#N", round->request,
                                                        (Py_ssize_t)round->request_length, columns)
                                : NULL;
    bool done = answers && hand_in(round, answers);
    Py_XDECREF(answers);
    PyGILState_Release(state);
    return done ? ODDS_OK : ODDS_CANCELLED;
}

FUNCTION(fit_shards) {
    odds_data *columns;
    PyObject *function;
    odds_options *options;
    if (!PyArg_ParseTuple(arguments, "O&OO&", as_data, &columns, &function, as_options, &options))
        return NULL;
    odds_model *model;
    odds_result *result;
    odds_error error;
    WITHOUT_GIL(odds_fit_shards(columns, run_round, function, options, &model, &result, &error));
    odds_options_free(options);
    if (error.status) return raise_error(&error);
    return Py_BuildValue("NN", wrap_model(model), wrap_result(result));
}

typedef struct {
    const char *bytes;
    Py_ssize_t count;
    odds_data *shard;
    long long first_row;
    odds_options *options;
} Work;

static odds_status write_answer(const void *source, const odds_output *output, odds_error *error) {
    const Work *work = source;
    return odds_shard_answer(work->bytes, (size_t)work->count, work->shard, work->first_row,
                             work->options, output, error);
}

FUNCTION(shard_answer) {
    Work work;
    if (!PyArg_ParseTuple(arguments, "y#O&LO&", &work.bytes, &work.count, as_data, &work.shard,
                          &work.first_row, as_options, &work.options))
        return NULL;
    PyObject *answer = write_out(write_answer, &work, NULL);
    odds_options_free(work.options);
    return answer;
}

static odds_status write_merged(const void *source, const odds_output *output, odds_error *error) {
    const Work *work = source;
    return odds_shard_merge(work->bytes, (size_t)work->count, output, error);
}

FUNCTION(shard_merge) {
    Work work;
    if (!PyArg_ParseTuple(arguments, "y#", &work.bytes, &work.count)) return NULL;
    return write_out(write_merged, &work, NULL);
}

PyMethodDef SHARD_METHODS[] = {METHOD(fit_shards), METHOD(shard_answer), METHOD(shard_merge), {0}};
