#include "binding.h"

static PyObject *made_model(odds_model *model, const odds_error *error) {
    return error->status ? raise_error(error) : wrap_model(model);
}

int64_t score_count(const odds_model *model) {
    const char *family = odds_model_family(model);
    return family && !strcmp(family, "multinomial") ? odds_model_class_count(model) : 1;
}

FUNCTION(model_load) {
    const char *path;
    if (!PyArg_ParseTuple(arguments, "y", &path)) return NULL;
    odds_model *model;
    odds_error error;
    WITHOUT_GIL(odds_model_load(path, &model, &error));
    return made_model(model, &error);
}

FUNCTION(model_parse) {
    const char *json;
    Py_ssize_t length;
    if (!PyArg_ParseTuple(arguments, "y#", &json, &length)) return NULL;
    odds_model *model;
    odds_error error;
    WITHOUT_GIL(odds_model_parse(json, (size_t)length, &model, &error));
    return made_model(model, &error);
}

FUNCTION(define) {
    odds_options *options;
    if (!PyArg_ParseTuple(arguments, "O&", as_options, &options)) return NULL;
    odds_model *model;
    odds_error error;
    WITHOUT_GIL(odds_define(options, &model, &error));
    odds_options_free(options);
    return made_model(model, &error);
}

FUNCTION(model_with_estimates) {
    odds_model *model, *copy;
    PyObject *array;
    if (!PyArg_ParseTuple(arguments, "O&O", as_model, &model, &array)) return NULL;
    const double *estimates = array_items(array, DOUBLES, odds_model_term_count(model));
    if (!estimates) return NULL;
    odds_error error;
    WITHOUT_GIL(odds_model_with_estimates(model, estimates, &copy, &error));
    return made_model(copy, &error);
}

/* Class by class; an ordinal model's are shared, and its cutpoints come apart. */
FUNCTION(model_with_class_estimates) {
    odds_model *model, *copy;
    PyObject *array, *cuts;
    if (!PyArg_ParseTuple(arguments, "O&OO", as_model, &model, &array, &cuts)) return NULL;
    const double *estimates =
        array_items(array, DOUBLES, score_count(model) * odds_model_term_count(model));
    const double *cutpoints = NULL;
    if (estimates && odds_model_cutpoints(model))
        cutpoints = array_items(cuts, DOUBLES, odds_model_class_count(model) - 1);
    if (PyErr_Occurred()) return NULL;
    odds_error error;
    WITHOUT_GIL(odds_model_with_class_estimates(model, estimates, cutpoints, &copy, &error));
    return made_model(copy, &error);
}

static odds_status write_model(const void *model, const odds_output *output, odds_error *error) {
    return odds_model_write(model, output, error);
}

FUNCTION(model_write) {
    odds_model *model;
    const char *path = NULL;
    if (!PyArg_ParseTuple(arguments, "O&|y", as_model, &model, &path)) return NULL;
    return write_out(write_model, model, path);
}

typedef struct {
    odds_model *model;
    odds_options *options;
} Export;

static odds_status write_export(const void *source, const odds_output *output, odds_error *error) {
    const Export *export = source;
    return odds_export(export->model, export->options, output, error);
}

FUNCTION(model_export) {
    Export export;
    const char *path = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O&|y", as_model, &export.model, as_options, &export.options,
                          &path))
        return NULL;
    PyObject *written = write_out(write_export, &export, path);
    odds_options_free(export.options);
    return written;
}

FUNCTION(model_column_names) {
    odds_model *model;
    if (!PyArg_ParseTuple(arguments, "O&", as_model, &model)) return NULL;
    PyObject *names = PyList_New(0);
    for (int64_t j = 0; names && j < odds_model_column_count(model); j++)
        list_add(&names, text_or_none(odds_model_column_name(model, j)));
    return names;
}

static PyObject *term_name(const odds_model *model, int64_t term) {
    int64_t length = odds_model_term_name(model, term, NULL, 0);
    char *name = length < 0 ? NULL : PyMem_Malloc((size_t)length + 1);
    bool named = name && odds_model_term_name(model, term, name, (size_t)length + 1) == length;
    PyObject *text = named ? text_or_none(name) : PyErr_NoMemory();
    PyMem_Free(name);
    return text;
}

/* Empty past the last term. */
FUNCTION(model_term_name) {
    odds_model *model;
    long long term;
    if (!PyArg_ParseTuple(arguments, "O&L", as_model, &model, &term)) return NULL;
    bool exists = term >= 0 && term < odds_model_term_count(model);
    return exists ? term_name(model, term) : PyUnicode_FromString("");
}

FUNCTION(model_term_names) {
    odds_model *model;
    if (!PyArg_ParseTuple(arguments, "O&", as_model, &model)) return NULL;
    PyObject *names = PyList_New(0);
    for (int64_t term = 0; names && term < odds_model_term_count(model); term++)
        list_add(&names, term_name(model, term));
    return names;
}

FUNCTION(model_estimates) {
    odds_model *model;
    if (!PyArg_ParseTuple(arguments, "O&", as_model, &model)) return NULL;
    Py_ssize_t size = odds_model_term_count(model) * (Py_ssize_t)sizeof(double);
    bool binomial = !strcmp(odds_model_family(model), "binomial");
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, score_count(model) * size);
    for (int64_t k = 0; bytes && k < score_count(model); k++)
        memcpy(PyBytes_AsString(bytes) + k * size,
               binomial ? odds_model_estimates(model) : odds_model_class_estimates(model, k),
               (size_t)size);
    return bytes;
}

FUNCTION(model_cutpoints) {
    odds_model *model;
    if (!PyArg_ParseTuple(arguments, "O&", as_model, &model)) return NULL;
    const double *cutpoints = odds_model_cutpoints(model);
    Py_ssize_t count = cutpoints ? odds_model_class_count(model) - 1 : 0;
    return PyBytes_FromStringAndSize((const char *)cutpoints, count * (Py_ssize_t)sizeof(double));
}

FUNCTION(model_covariance) {
    odds_model *model;
    if (!PyArg_ParseTuple(arguments, "O&", as_model, &model)) return NULL;
    Py_ssize_t size = odds_model_covariance(model, NULL);
    double *cells = PyMem_Calloc((size_t)(size * size), sizeof *cells);
    if (!cells) return PyErr_NoMemory();
    odds_model_covariance(model, cells);
    PyObject *bytes =
        PyBytes_FromStringAndSize((const char *)cells, size * size * (Py_ssize_t)sizeof *cells);
    PyMem_Free(cells);
    return bytes;
}

FUNCTION(model_family) {
    odds_model *model;
    if (!PyArg_ParseTuple(arguments, "O&", as_model, &model)) return NULL;
    return text_or_none(odds_model_family(model));
}

FUNCTION(model_class_names) {
    odds_model *model;
    if (!PyArg_ParseTuple(arguments, "O&", as_model, &model)) return NULL;
    PyObject *names = PyList_New(0);
    for (int64_t k = 0; names && k < odds_model_class_count(model); k++)
        list_add(&names, text_or_none(odds_model_class_name(model, k)));
    return names;
}

PyMethodDef MODEL_METHODS[] = {METHOD(model_load),
                               METHOD(model_parse),
                               METHOD(define),
                               METHOD(model_write),
                               METHOD(model_with_estimates),
                               METHOD(model_column_names),
                               METHOD(model_term_name),
                               METHOD(model_term_names),
                               METHOD(model_estimates),
                               METHOD(model_with_class_estimates),
                               METHOD(model_cutpoints),
                               METHOD(model_covariance),
                               METHOD(model_family),
                               METHOD(model_class_names),
                               METHOD(model_export),
                               {0}};
