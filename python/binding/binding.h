/* oddsmith._core: the public C functions, one for one. _core.pyi gives the signatures.
 *
 * A handle is a capsule. Arrays are borrowed, so the Python side keeps them alive with the data. */
#ifndef ODDS_PYTHON_BINDING_H
#define ODDS_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <errno.h>
#include <oddsmith.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each takes over its handle, even when it fails. */
PyObject *wrap_data(odds_data *handle);
PyObject *wrap_model(odds_model *handle);
PyObject *wrap_result(odds_result *handle);

/* Converters for "O&". What the last two make is the caller's to free. */
int as_data(PyObject *capsule, void *handle);
int as_model(PyObject *capsule, void *handle);
int as_model_or_none(PyObject *capsule, void *model);
int as_result(PyObject *capsule, void *handle);
int as_options(PyObject *settings, void *options);
int as_texts(PyObject *list_or_none, void *texts);

/* The UTF-8 of strings that their list keeps alive; `items` is NULL for None. */
typedef struct {
    const char **items;
    Py_ssize_t count;
} Texts;

typedef enum { DOUBLES, DOUBLES_TO_FILL, INT32S, INT64S, BYTES } Items;

/* The items of a flat, contiguous array that has at least `count`. NULL, with an error, if not. */
void *array_items(PyObject *array, Items items, int64_t count);

/* A score for each class of a multinomial model; any other has one. */
int64_t score_count(const odds_model *model);

/* Text that may hold stray bytes, as a path can; None for NULL. */
PyObject *text_or_none(const char *text);

/* Sets the exception for a failed call, and returns NULL. */
PyObject *raise_error(const odds_error *error);

/* Makes a call, which takes `&error`, without the GIL, and leaves its status there. */
#define WITHOUT_GIL(call)                                                                          \
    do {                                                                                           \
        PyThreadState *thread = PyEval_SaveThread();                                               \
        error.status = (call);                                                                     \
        PyEval_RestoreThread(thread);                                                              \
    } while (0)

#define FUNCTION(name)                                                                             \
    static PyObject *name(PyObject *module __attribute__((unused)), PyObject *arguments)
#define METHOD(name)                                                                               \
    { #name, name, METH_VARARGS, NULL }

/* Appends an item, which it takes over. After any failure *list is NULL. */
void list_add(PyObject **list, PyObject *item);

/* Writes to `path` and returns None or, when that is NULL, returns the bytes. */
typedef odds_status (*Writer)(const void *source, const odds_output *output, odds_error *error);
PyObject *write_out(Writer writer, const void *source, const char *path);

extern PyMethodDef DATA_METHODS[], MODEL_METHODS[], COMMAND_METHODS[], RESULT_METHODS[],
    SHARD_METHODS[];

#endif
