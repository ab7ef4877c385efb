#include "precast/shapes.h"

void write_matrix(JsonWriter *writer, const Matrix *matrix) {
    double numbers[16] = {[15] = 1};
    memcpy(numbers, matrix->m, sizeof matrix->m);
    json_write_vector(writer, numbers, COUNT_OF(numbers));
}

void write_bounds(JsonWriter *writer, const Bounds *bounds) {
    if (!bounds) {
        json_write_null(writer);
        return;
    }
    json_begin_object(writer);
    json_write_vector(json_member(writer, "min"), bounds->min.v, 3);
    json_write_vector(json_member(writer, "max"), bounds->max.v, 3);
    json_end_object(writer);
}
