#include "builder/save.h"

#include <float.h>
#include <math.h>

static bool parts_match(Arena *arena, const Type *type, const Value *a, const Value *b, double tolerance) {
    bool is_same = a->count == b->count;
    for (size_t i = 0; is_same && i < a->count; i++) {
        const Field *field = type->kind == TYPE_STRUCT ? &type->fields.items[i] : NULL;
        is_same = (field && !field->is_cooked) ||
                  values_match(arena, field ? field->type : type->item, &a->items[i], &b->items[i], tolerance);
    }
    return is_same;
}

static Str text_of_any(Arena *arena, Json any) {
    return json_exists(any) ? json_compact(arena, any) : STR("null");
}

static double rounded(const Type *type, double real) {
    return type->size == sizeof(float) && fabs(real) <= FLT_MAX ? (double)(float)real : real;
}

bool values_match(Arena *arena, const Type *type, const Value *a, const Value *b, double tolerance) {
    switch (type->kind) {
    case TYPE_BOOL: return !a->bits == !b->bits;
    case TYPE_INTEGER:
    case TYPE_ENUM:
    case TYPE_FLAGS: return a->bits == b->bits;
    case TYPE_FLOAT:
        return rounded(type, a->real) == rounded(type, b->real) || fabs(a->real - b->real) < tolerance * fabs(a->real);
    case TYPE_CHARS:
    case TYPE_STRING:
    case TYPE_ASSET: return str_equal(a->text, b->text);
    case TYPE_ENTITY: return a->entity.number == b->entity.number;
    case TYPE_ANY: return str_equal(text_of_any(arena, a->any), text_of_any(arena, b->any));
    default: return parts_match(arena, type, a, b, tolerance);
    }
}
