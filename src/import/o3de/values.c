#include "import/o3de/values.h"

#include "json/expect.h"

#include <float.h>
#include <math.h>

enum { UUID_SIZE = 36 };

static Str leading_uuid(Str type) {
    Str uuid = str_prefix(str_skip(type, str_starts_with(type, "{")), UUID_SIZE);
    return uuid.size == UUID_SIZE && uuid.data[8] == '-' && uuid.data[23] == '-' ? uuid : (Str){0};
}

Str o3de_type_uuid(Json object) {
    return leading_uuid(str_trim(json_string(json_get(object, "$type"))));
}

Str o3de_plain_name(Str name) {
    size_t colon = str_find_last(str_prefix(name, str_find(name, '<')), ':');
    return colon == NOT_FOUND ? name : str_skip(name, colon + 1);
}

Str o3de_type_name(Json object) {
    Str type = str_trim(json_string(json_get(object, "$type")));
    Str uuid = leading_uuid(type);
    Str name = uuid.size ? str_trim(str_skip(type, UUID_SIZE + (str_starts_with(type, "{") ? 2 : 0))) : type;
    return name.size ? o3de_plain_name(name) : uuid;
}

Json o3de_member(Json object, const char *path) {
    for (Str rest = str_from(path); rest.size;)
        object = json_find(object, str_cut(&rest, '/'));
    return object;
}

bool o3de_is_left_out(Json value) {
    return !json_exists(value) || json_kind(value) == JSON_NULL ||
           (json_kind(value) == JSON_OBJECT && !json_first(value).node);
}

double o3de_number(Json value, double usual, Diags *diags) {
    Number number = json_number(value);
    if (o3de_is_left_out(value) ||
        !(number_parse(str_trim(json_string(value)), &number) || json_expect(value, JSON_NUMBER, diags)))
        return usual;
    if (fabs(number.real) <= FLT_MAX)
        return number.real;
    diag_report(diags, DIAG_OUT_OF_RANGE, json_place(value), "this number does not fit a float");
    return usual;
}

bool o3de_switch(Json value, bool usual, Diags *diags) {
    if (json_kind(value) == JSON_NUMBER)
        return json_number(value).real != 0;
    return !o3de_is_left_out(value) && json_expect(value, JSON_BOOL, diags) ? json_bool(value) : usual;
}

size_t o3de_choice(Json value, const char *const *names, size_t usual, Diags *diags) {
    Number number = json_number(value);
    bool is_number = json_kind(value) == JSON_NUMBER || number_parse(json_string(value), &number);
    for (size_t i = 0; names[i]; i++)
        if (is_number ? number.real == (double)i : str_equal_folded(json_string(value), str_from(names[i])))
            return i;
    if (is_number)
        diag_report(diags, DIAG_OUT_OF_RANGE, json_place(value), "\"%.*s\" has no such choice",
                    STR_ARG(json_key(value)));
    else if (!o3de_is_left_out(value))
        json_expect_choice(value, names, usual, diags);
    return usual;
}

// A list, or an object with x, y, z, w or r, g, b, a. What it lacks keeps the value that `numbers` has.
static void read_numbers(Json value, double *numbers, size_t count, Diags *diags) {
    if (o3de_is_left_out(value) || (json_kind(value) != JSON_OBJECT && !json_expect(value, JSON_ARRAY, diags)))
        return;
    size_t index = 0;
    JSON_EACH (item, value) {
        Str key = json_key(item);
        if (json_kind(value) == JSON_OBJECT)
            index = key.size != 1 ? NOT_FOUND
                                  : MIN(str_find(STR("xyzw"), char_lower(key.data[0])),
                                        str_find(STR("rgba"), char_lower(key.data[0])));
        if (index < count)
            numbers[index] = o3de_number(item, numbers[index], diags);
        index++;
    }
}

Vec3 o3de_vector(Json value, Vec3 usual, Diags *diags) {
    read_numbers(value, usual.v, 3, diags);
    return usual;
}

// O3DE goes by the order of the members, whatever they are called.
static Quat quat_of_angles(Json angles, Diags *diags) {
    Vec3 degrees = {0};
    size_t axis = 0;
    JSON_EACH (angle, angles)
        if (axis < 3)
            degrees.v[axis++] = o3de_number(angle, 0, diags);
    return quat_from_euler(degrees, O3DE_EULER_ORDER);
}

// A patch of one number leaves those before it null.
static bool is_three_numbers(Json value) {
    bool is_full = json_kind(value) == JSON_ARRAY && json_count(value) == 3;
    JSON_EACH (item, value)
        is_full &= json_kind(item) != JSON_NULL;
    return is_full;
}

Quat o3de_quat(Json value, Diags *diags) {
    Quat rotation = QUAT_IDENTITY;
    if (json_kind(value) == JSON_OBJECT && !json_exists(json_get(value, "w")) && !json_exists(json_get(value, "W")))
        return quat_of_angles(value, diags);
    if (is_three_numbers(value)) {
        diag_lower_to_warning(diags, diag_report(diags, DIAG_WRONG_TYPE, json_place(value),
                                                 "a rotation of three numbers is ignored, as it is in O3DE"));
        diag_note(diags, "fix: give a quaternion's four, or degrees as {\"yaw\": X, \"pitch\": Y, \"roll\": Z}");
        return rotation;
    }
    read_numbers(value, rotation.v, 4, diags);
    return quat_normalize(rotation);
}

Matrix o3de_swap_matrix(Matrix matrix) {
    return matrix_multiply(O3DE_AXES, matrix_multiply(matrix, O3DE_AXES));
}
