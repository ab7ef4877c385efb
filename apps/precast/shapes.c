#include "precast/shapes.h"

#include <math.h>

// A float's digits are the tidiest, but far from the origin they would lose millimetres.
static void write_coordinates(JsonWriter *writer, const double *values, size_t count) {
    json_begin_array(writer);
    for (size_t i = 0; i < count; i++) {
        if (fabs(values[i]) < 8192)
            json_write_float(writer, (float)values[i]);
        else
            json_write_double(writer, fabs(values[i]) < 1e9 ? round(values[i] * 1e6) / 1e6 : values[i]);
    }
    json_end_array(writer);
}

void write_matrix(JsonWriter *writer, const Matrix *matrix) {
    double numbers[16] = {[15] = 1};
    memcpy(numbers, matrix->m, sizeof matrix->m);
    write_coordinates(writer, numbers, COUNT_OF(numbers));
}

void write_bounds(JsonWriter *writer, const Bounds *bounds) {
    if (!bounds) {
        json_write_null(writer);
        return;
    }
    json_begin_object(writer);
    write_coordinates(json_member(writer, "min"), bounds->min.v, 3);
    write_coordinates(json_member(writer, "max"), bounds->max.v, 3);
    json_end_object(writer);
}
