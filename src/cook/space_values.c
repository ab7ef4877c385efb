#include "cook/space_values.h"

#include "cook/space.h"
#include "prefab/components.h"

#include <float.h>
#include <math.h>

typedef struct Converter {
    const CookRequest *request;
    const Space *space;
    Arena *scratch;
} Converter;

// A part of a value that may be written to.
typedef struct Piece {
    const Type *type; // Null if there is no such part.
    Value *value;
    const Type *owner; // These two name it in an error.
    const Field *field;
} Piece;

const Space *cook_space(const CookRequest *request) {
    return request->reader && !request->is_converted ? request->reader->find_space(request->reader) : NULL;
}

// Values share their items with defaults and with other entities.
static Piece opened(const Converter *converter, Piece whole) {
    if (whole.type && whole.type->kind >= TYPE_ARRAY)
        whole.value->items = arena_copy(converter->scratch, whole.value->items, whole.value->count, sizeof(Value));
    return whole;
}

static Piece item_of(Piece whole, size_t index) {
    if (whole.type->kind != TYPE_STRUCT)
        return (Piece){whole.type->item, &whole.value->items[index], whole.owner, whole.field};
    const Field *field = &whole.type->fields.items[index];
    return (Piece){field->type, &whole.value->items[index], whole.type, field};
}

static Piece field_of(const Converter *converter, Piece whole, const char *name) {
    const Field *field = whole.type ? type_find_field(whole.type, str_from(name)) : NULL;
    return field ? opened(converter, item_of(whole, (size_t)(field - whole.type->fields.items))) : (Piece){0};
}

static double get_number(Piece number) {
    if (!number.type || !type_is_number(number.type))
        return 0;
    return number.type->kind == TYPE_FLOAT ? number.value->real
           : number.type->is_signed        ? (double)(int64_t)number.value->bits
                                           : (double)number.value->bits;
}

// An integer must also be one that a double holds exactly.
static bool fits(const Type *type, double number) {
    if (type->kind == TYPE_FLOAT)
        return fabs(number) <= (type->size == sizeof(float) ? FLT_MAX : DBL_MAX);
    double end = ldexp(1, (int)(8 * type->size) - type->is_signed);
    return fabs(number) < 0x1p53 && number < end && number >= (type->is_signed ? -end : 0);
}

static void set_number(const Converter *converter, Piece number, double real) {
    const CookRequest *request = converter->request;
    if (!number.type || !type_is_number(number.type))
        return;
    real = (number.type->kind == TYPE_FLOAT ? real : round(real)) + 0.0;
    if (!fits(number.type, real)) {
        diag_report(request->diags, DIAG_OUT_OF_RANGE, place_of_file(request->file),
                    "%.*s.%.*s would hold %.17g in this platform's space, which does not fit its type, %.*s",
                    STR_ARG(number.owner->name), STR_ARG(number.field->name), real, STR_ARG(number.type->name));
        diag_note(request->diags, "fix: give the field a wider or a signed type, or take its @space away");
    } else if (number.type->kind == TYPE_FLOAT) {
        number.value->real = real;
    } else {
        number.value->bits = (uint64_t)(int64_t)real;
    }
}

// A vector's fourth number is 0 if it has three.
static Quat get_numbers(Piece vector) {
    Quat numbers = {0};
    for (size_t i = 0; vector.type && type_has_axes(vector.type) && i < vector.value->count; i++)
        numbers.v[i] = get_number(item_of(vector, i));
    return numbers;
}

static Vec3 get_vector(Piece vector) {
    Quat numbers = get_numbers(vector);
    return VEC3(numbers.v[0], numbers.v[1], numbers.v[2]);
}

static void set_numbers(const Converter *converter, Piece vector, const double *numbers, size_t count) {
    for (size_t i = 0; vector.type && type_has_axes(vector.type) && i < MIN(count, vector.value->count); i++)
        set_number(converter, item_of(vector, i), numbers[i]);
}

static void convert_vector(const Converter *converter, Piece piece, SpaceKind kind) {
    const Space *space = converter->space;
    if (kind == SPACE_ROTATION) {
        Quat rotation = space_rotation(space, get_numbers(piece));
        set_numbers(converter, piece, rotation.v, 4);
        return;
    }
    Vec3 vector = get_vector(piece);
    vector =
        kind == SPACE_POINT || kind == SPACE_DIRECTION ? space_direction(space, vector) : space_reorder(space, vector);
    vector = vec3_scale(vector, kind == SPACE_POINT || kind == SPACE_EXTENT ? space->units_per_metre : 1);
    set_numbers(converter, piece, vector.v, 3);
}

static void convert(const Converter *converter, Piece piece, SpaceKind kind) {
    if (!piece.type || (kind == SPACE_NONE && !piece.type->has_space))
        return;
    if (piece.type->kind < TYPE_ARRAY) {
        set_number(converter, piece, get_number(piece) * converter->space->units_per_metre);
        return;
    }
    opened(converter, piece);
    if (kind != SPACE_NONE && kind != SPACE_LENGTH && type_has_axes(piece.type)) {
        convert_vector(converter, piece, kind);
        return;
    }
    for (size_t i = 0; i < piece.value->count; i++) {
        Piece item = item_of(piece, i);
        convert(converter, item, kind == SPACE_NONE && piece.type->kind == TYPE_STRUCT ? item.field->space : kind);
    }
}

void convert_value(const CookRequest *request, const Type *type, Value *value, Arena *scratch) {
    const Space *space = type->has_space ? cook_space(request) : NULL;
    if (space)
        convert(&(Converter){request, space, scratch}, (Piece){.type = type, .value = value}, SPACE_NONE);
}

static Piece piece_of(const Converter *converter, Component *component) {
    return opened(converter,
                  (Piece){.type = component ? component->type : NULL, .value = component ? &component->value : NULL});
}

// A threshold is a length only if it is no share of the screen, which no annotation can say.
static void convert_lod(const Converter *converter, Piece lod) {
    Piece by_screen = field_of(converter, lod, "by_screen_size");
    Piece levels = field_of(converter, lod, "levels");
    if (!levels.type || levels.type->kind != TYPE_LIST || (by_screen.type && by_screen.value->bits))
        return;
    for (size_t i = 0; i < levels.value->count; i++) {
        Piece threshold = field_of(converter, opened(converter, item_of(levels, i)), "threshold");
        if (threshold.type && threshold.field->space == SPACE_NONE)
            convert(converter, threshold, SPACE_LENGTH);
    }
}

// Shear leans only earlier axes along later ones. Once the axes are in another order, the same lean takes a turn and a
// stretch besides, which are returned.
static Trs convert_shear(const Converter *converter, Piece shear) {
    Piece leans[] = {field_of(converter, shear, "xy"), field_of(converter, shear, "xz"),
                     field_of(converter, shear, "yz")};
    Trs lean = TRS_IDENTITY;
    lean.shear = VEC3(get_number(leans[0]), get_number(leans[1]), get_number(leans[2]));
    Matrix axes = converter->space->axes;
    Matrix converted = matrix_multiply(matrix_multiply(axes, matrix_from_trs(&lean)), matrix_inverse(axes));
    lean = trs_from_matrix(&converted);
    for (size_t i = 0; i < COUNT_OF(leans); i++)
        set_number(converter, leans[i], lean.shear.v[i]);
    return lean;
}

static void fold_into_transform(const Converter *converter, const Trs *rest, const Type *type, Components *components) {
    if (!type || (fabs(rest->rotation.v[3]) == 1 && rest->scale.v[0] == 1 && rest->scale.v[1] == 1))
        return;
    if (!components_find(components, type)) {
        Component unmoved = {type, type->initial};
        convert(converter, (Piece){.type = type, .value = &unmoved.value}, SPACE_NONE);
        VEC_PUSH(converter->scratch, components, unmoved);
    }
    Piece transform = piece_of(converter, components_find(components, type));
    Piece rotation = field_of(converter, transform, "rotation");
    Piece scale = field_of(converter, transform, "scale");
    Quat turned = quat_multiply(get_numbers(rotation), rest->rotation);
    Vec3 stretched = vec3_multiply(get_vector(scale), rest->scale);
    set_numbers(converter, rotation, turned.v, 4);
    set_numbers(converter, scale, stretched.v, 3);
}

static Component *find_builtin(const Components *components, const char *name) {
    for (size_t i = 0; i < components->count; i++)
        if (components->items[i].type->origin != ORIGIN_GAME && str_is(components->items[i].type->name, name))
            return &components->items[i];
    return NULL;
}

void convert_components(const CookRequest *request, const Prefab *prefab, Components *components, Arena *scratch) {
    Converter converter = {request, cook_space(request), scratch};
    if (!converter.space)
        return;
    for (size_t i = 0; i < components->count; i++)
        convert(&converter, (Piece){.type = components->items[i].type, .value = &components->items[i].value},
                SPACE_NONE);
    convert_lod(&converter, piece_of(&converter, find_builtin(components, "Lod")));
    Component *shear = find_builtin(components, "Shear");
    if (shear) {
        Trs rest = convert_shear(&converter, piece_of(&converter, shear));
        fold_into_transform(&converter, &rest, prefab->transform_type, components);
    }
}

void convert_component_back(const CookRequest *request, const Space *space, Component *component) {
    Space back = space_inverse(space);
    Converter converter = {request, &back, request->arena};
    convert(&converter, (Piece){.type = component->type, .value = &component->value}, SPACE_NONE);
    convert_lod(&converter, piece_of(&converter, find_builtin(&(Components){component, 1, 1}, "Lod")));
}
