#include "binding.h"

static PyObject *made_data(odds_data *data, const odds_error *error) {
    return error->status ? raise_error(error) : wrap_data(data);
}

static PyObject *added(Texts texts, const odds_error *error) {
    PyMem_Free(texts.items);
    return PyErr_Occurred() || error->status ? raise_error(error) : Py_NewRef(Py_None);
}

FUNCTION(data_new) {
    long long rows;
    if (!PyArg_ParseTuple(arguments, "L", &rows)) return NULL;
    odds_data *data;
    odds_error error;
    error.status = odds_data_new(rows, &data, &error);
    return made_data(data, &error);
}

FUNCTION(data_from_file) {
    const char *path;
    if (!PyArg_ParseTuple(arguments, "y", &path)) return NULL;
    odds_data *data;
    odds_error error;
    error.status = odds_data_from_file(path, &data, &error);
    return made_data(data, &error);
}

FUNCTION(data_from_arrow) {
    PyObject *capsule;
    odds_options *options;
    if (!PyArg_ParseTuple(arguments, "OO&", &capsule, as_options, &options)) return NULL;
    struct ArrowArrayStream *stream = PyCapsule_GetPointer(capsule, "arrow_array_stream");
    odds_data *data = NULL;
    odds_error error = {.status = ODDS_BAD_USAGE};
    if (stream) WITHOUT_GIL(odds_data_from_arrow(stream, options, &data, &error));
    odds_options_free(options);
    return made_data(data, &error);
}

FUNCTION(data_row_count) {
    odds_data *data;
    if (!PyArg_ParseTuple(arguments, "O&", as_data, &data)) return NULL;
    return PyLong_FromLongLong(odds_data_row_count(data));
}

FUNCTION(data_column_names) {
    odds_data *data;
    if (!PyArg_ParseTuple(arguments, "O&", as_data, &data)) return NULL;
    PyObject *names = PyList_New(0);
    for (int64_t j = 0; names && j < odds_data_column_count(data); j++)
        list_add(&names, text_or_none(odds_data_column_name(data, j)));
    return names;
}

static bool is_matrix_for(const Py_buffer *view, const odds_data *data, Texts names) {
    return view->ndim == 2 && strchr("df", view->format[0]) &&
           view->shape[0] == odds_data_row_count(data) &&
           (!names.items || names.count == view->shape[1]);
}

FUNCTION(data_add_matrix) {
    odds_data *data;
    Texts names;
    PyObject *array;
    if (!PyArg_ParseTuple(arguments, "O&O&O", as_data, &data, as_texts, &names, &array))
        return NULL;
    Py_buffer view;
    odds_error error = {ODDS_BAD_USAGE, "the matrix does not fit the data"};
    if (PyObject_GetBuffer(array, &view, PyBUF_RECORDS_RO) < 0) return added(names, &error);
    if (is_matrix_for(&view, data, names))
        error.status = odds_data_add_matrix(
            data, names.items, view.shape[1], view.buf,
            view.itemsize == sizeof(float) ? ODDS_FLOAT32 : ODDS_FLOAT64,
            view.strides[0] / view.itemsize, view.strides[1] / view.itemsize, &error);
    PyBuffer_Release(&view);
    return added(names, &error);
}

FUNCTION(data_add_fixed_point) {
    odds_data *data;
    const char *name;
    PyObject *arrays[2];
    int width, decimals;
    if (!PyArg_ParseTuple(arguments, "O&zOiiO", as_data, &data, &name, &arrays[0], &width,
                          &decimals, &arrays[1]))
        return NULL;
    int64_t rows = odds_data_row_count(data);
    const void *values = array_items(arrays[0], BYTES, rows * width);
    const uint8_t *missing = values ? array_items(arrays[1], BYTES, rows) : NULL;
    odds_error error = {0};
    if (missing)
        WITHOUT_GIL(
            odds_data_add_fixed_point(data, name, values, width, decimals, missing, &error));
    return added((Texts){0}, &error);
}

FUNCTION(data_add_levels) {
    odds_data *data;
    const char *name;
    PyObject *array;
    Texts levels;
    int ordered;
    if (!PyArg_ParseTuple(arguments, "O&zOO&p", as_data, &data, &name, &array, as_texts, &levels,
                          &ordered))
        return NULL;
    const int32_t *codes = array_items(array, INT32S, odds_data_row_count(data));
    odds_error error = {0};
    if (codes)
        WITHOUT_GIL((ordered ? odds_data_add_ordered_levels : odds_data_add_levels)(
            data, name, codes, levels.items, levels.count, &error));
    return added(levels, &error);
}

FUNCTION(data_add_sparse) {
    odds_data *data;
    Texts names;
    long long columns;
    PyObject *arrays[3];
    if (!PyArg_ParseTuple(arguments, "O&O&LOOO", as_data, &data, as_texts, &names, &columns,
                          &arrays[0], &arrays[1], &arrays[2]))
        return NULL;
    int64_t rows = odds_data_row_count(data);
    const int64_t *starts = array_items(arrays[0], INT64S, rows + 1);
    const int32_t *indices = starts ? array_items(arrays[1], INT32S, starts[rows]) : NULL;
    const double *values = indices ? array_items(arrays[2], DOUBLES, starts[rows]) : NULL;
    odds_error error = {ODDS_BAD_USAGE, "the names do not fit the sparse columns"};
    if (values && (!names.items || names.count == columns))
        WITHOUT_GIL(
            odds_data_add_sparse(data, names.items, columns, starts, indices, values, &error));
    return added(names, &error);
}

PyMethodDef DATA_METHODS[] = {METHOD(data_new),
                              METHOD(data_from_file),
                              METHOD(data_from_arrow),
                              METHOD(data_row_count),
                              METHOD(data_add_matrix),
                              METHOD(data_add_levels),
                              METHOD(data_column_names),
                              METHOD(data_add_sparse),
                              METHOD(data_add_fixed_point),
                              {0}};
