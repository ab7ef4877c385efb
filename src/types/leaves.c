#include "types/leaves.h"

#include <float.h>
#include <math.h>

// The JSON, or a key that stands for a value.
typedef struct Leaf {
    ValueReader *reader;
    ValueTarget target;
    Json json;
    Place place;
    JsonKind kind;
    Str text; // A string's content, or anything else as written.
    bool lenient;
} Leaf;

void value_report(ValueReader *reader, DiagCode code, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(reader->arena, format, arguments);
    va_end(arguments);
    diag_report(reader->diags, code, reader->place ? *reader->place : place, "%.*s%.*s", STR_ARG(reader->lead),
                STR_ARG(message));
    if (reader->fix)
        diag_note(reader->diags, "fix: %s", reader->fix);
}

void value_report_wrong_type(ValueReader *reader, ValueTarget target, Json json, const char *wanted) {
    enum { SHOWN = 60 };
    Str written = json_compact(reader->arena, json);
    value_report(reader, DIAG_WRONG_TYPE, json_place(json), "%.*s must be %s, not %.*s%s", STR_ARG(target.label),
                 wanted, STR_ARG(str_prefix(written, SHOWN)), written.size > SHOWN ? "..." : "");
}

static Place place_of(const Leaf *leaf) {
    return leaf->place.file.size ? leaf->place : json_place(leaf->json);
}

static void wrong_type(const Leaf *leaf, const char *wanted) {
    if (leaf->place.file.size)
        value_report(leaf->reader, DIAG_WRONG_TYPE, leaf->place, "a key of %.*s must be %s",
                     STR_ARG(leaf->target.label), wanted);
    else
        value_report_wrong_type(leaf->reader, leaf->target, leaf->json, wanted);
}

bool value_parse_c_number(Str text, Number *number) {
    text = str_trim(text);
    text.size -= str_ends_with_folded(text, "u");
    if (text.size > 2 && text.size <= 18 && str_equal_folded(str_prefix(text, 2), STR("0x"))) {
        *number = (Number){.is_integer = true};
        for (size_t i = 2; i < text.size; i++) {
            if (char_hex_digit(text.data[i]) < 0)
                return false;
            number->magnitude = number->magnitude << 4 | (uint64_t)char_hex_digit(text.data[i]);
        }
        number->real = (double)number->magnitude;
        return true;
    }
    text.size -= str_ends_with_folded(text, "f");
    return number_parse(text, number);
}

static bool number_of(const Leaf *leaf, Number *number) {
    if (leaf->kind == JSON_NUMBER)
        *number = json_number(leaf->json);
    else if (!leaf->lenient || leaf->kind != JSON_STRING || !value_parse_c_number(leaf->text, number))
        return false;
    if (!number->is_integer && fabs(number->real) < 0x1p53 && number->real == floor(number->real)) {
        number->is_integer = true;
        number->magnitude = (uint64_t)fabs(number->real);
    }
    number->negative &= number->real != 0;
    return true;
}

static int compare_numbers(Number a, Number b) {
    if (a.is_integer && b.is_integer && a.negative == b.negative)
        return a.negative ? COMPARE(b.magnitude, a.magnitude) : COMPARE(a.magnitude, b.magnitude);
    return COMPARE(a.real, b.real);
}

static Str spelling_of(const Leaf *leaf) {
    return leaf->kind == JSON_STRING ? leaf->text : json_source(leaf->json);
}

static void check_limits(const Leaf *leaf, Number number) {
    const Field *field = leaf->reader->ignores_limits ? NULL : leaf->target.field;
    bool single = leaf->target.type->kind == TYPE_FLOAT && leaf->target.type->size == sizeof(float);
    for (int is_max = 0; field && is_max < 2; is_max++) {
        Json limit = is_max ? field->max : field->min;
        // A float that rounds to the limit is within it.
        if (json_exists(limit) && compare_numbers(number, json_number(limit)) == (is_max ? 1 : -1) &&
            !(single && (float)number.real == (float)json_number(limit).real))
            value_report(leaf->reader, DIAG_OUT_OF_RANGE, place_of(leaf), "%.*s must be at %s %.*s, not %.*s",
                         STR_ARG(leaf->target.label), is_max ? "most" : "least", STR_ARG(json_source(limit)),
                         STR_ARG(spelling_of(leaf)));
    }
}

static void read_integer(const Leaf *leaf, Value *value) {
    const Type *type = leaf->target.type;
    uint64_t largest = UINT64_MAX >> (64 - 8 * type->size + type->is_signed);
    uint64_t lowest = type->is_signed ? largest + 1 : 0;
    Number number;
    if (!number_of(leaf, &number) || (!number.is_integer && fabs(number.real) < 0x1p53)) {
        wrong_type(leaf, "a whole number");
    } else if (!number.is_integer || number.magnitude > (number.negative ? lowest : largest)) {
        value_report(leaf->reader, DIAG_OUT_OF_RANGE, place_of(leaf),
                     "%.*s must be digits from %s%llu to %llu, not %.*s", STR_ARG(leaf->target.label),
                     lowest ? "-" : "", (unsigned long long)lowest, (unsigned long long)largest,
                     STR_ARG(spelling_of(leaf)));
    } else {
        value->bits = number.negative ? 0 - number.magnitude : number.magnitude;
        check_limits(leaf, number);
    }
}

static void read_float(const Leaf *leaf, Value *value) {
    bool single = leaf->target.type->size == sizeof(float);
    Number number;
    if (!number_of(leaf, &number)) {
        wrong_type(leaf, "a number");
    } else if (!(fabs(number.real) <= (single ? 0x1.fffffefp127 : DBL_MAX))) {
        value_report(leaf->reader, DIAG_OUT_OF_RANGE, place_of(leaf), "%.*s is too large for a %s",
                     STR_ARG(leaf->target.label), single ? "float" : "double");
    } else {
        value->real = number.real == 0 ? 0 : number.real;
        check_limits(leaf, number);
    }
}

static void read_bool(const Leaf *leaf, Value *value) {
    Number number;
    Str word = leaf->lenient ? str_trim(leaf->text) : (Str){0};
    if (leaf->kind == JSON_BOOL)
        value->bits = json_bool(leaf->json);
    else if (str_equal_folded(word, STR("true")) || str_equal_folded(word, STR("false")))
        value->bits = word.size == strlen("true");
    else if (leaf->lenient && number_of(leaf, &number) && (number.real == 0 || number.real == 1))
        value->bits = number.real == 1;
    else
        wrong_type(leaf, "true or false");
}

static uint64_t enumerator_bits(const Leaf *leaf, Json written, Str name, Place place) {
    const Type *type = leaf->target.type;
    size_t scope = str_find_last(name, ':');
    const Enumerator *found =
        type_find_enumerator(type, leaf->lenient && scope != NOT_FOUND ? str_skip(name, scope + 1) : name);
    Suggestions suggestions = {.wrong = name};
    for (size_t i = 0; i < type->enumerators.count && !found; i++) {
        if (leaf->lenient && str_equal_folded(type->enumerators.items[i].name, name))
            found = &type->enumerators.items[i];
        suggest_offer(&suggestions, type->enumerators.items[i].name);
    }
    if (!found)
        value_report(leaf->reader, DIAG_UNKNOWN_NAME, place, "%.*s cannot be \"%.*s\"%.*s", STR_ARG(leaf->target.label),
                     STR_ARG(name), STR_ARG(suggest_text(leaf->reader->arena, &suggestions)));
    value_note_name(leaf->reader, written, leaf->reader->is_in_key, name, found ? found->name : name);
    return found ? found->bits : 0;
}

// Tools without enums store their numbers.
static bool read_enum_number(const Leaf *leaf, Value *value) {
    const Type *type = leaf->target.type;
    Number number;
    if (!leaf->lenient || !number_of(leaf, &number) || !number.is_integer)
        return false;
    uint64_t known = 0;
    bool named = false;
    value->bits = number.negative ? 0 - number.magnitude : number.magnitude;
    for (size_t i = 0; i < type->enumerators.count; i++) {
        known |= type->enumerators.items[i].bits;
        named |= type->enumerators.items[i].bits == value->bits;
    }
    return named || (type->kind == TYPE_FLAGS && (value->bits & ~known) == 0);
}

static void read_enum(const Leaf *leaf, Value *value) {
    const Type *type = leaf->target.type;
    if (read_enum_number(leaf, value))
        return;
    if (leaf->kind == JSON_STRING)
        value->bits =
            enumerator_bits(leaf, leaf->json, leaf->lenient ? str_trim(leaf->text) : leaf->text, place_of(leaf));
    else
        wrong_type(
            leaf,
            str_format(leaf->reader->arena, "a name such as \"%.*s\"", STR_ARG(type->enumerators.items[0].name)).data);
}

static void read_flags(const Leaf *leaf, Value *value) {
    if (read_enum_number(leaf, value))
        return;
    value->bits = 0;
    if (leaf->kind != JSON_STRING && leaf->kind != JSON_ARRAY)
        wrong_type(leaf, "a list of names");
    for (Str rest = str_replace(leaf->reader->arena, leaf->text, ',', '|'); rest.size;)
        value->bits |= enumerator_bits(leaf, leaf->json, str_trim(str_cut(&rest, '|')), place_of(leaf));
    JSON_EACH (item, leaf->kind == JSON_ARRAY ? leaf->json : (Json){0}) {
        if (json_kind(item) == JSON_STRING)
            value->bits |= enumerator_bits(leaf, item, json_string(item), json_place(item));
        else
            value_report_wrong_type(leaf->reader, leaf->target, item, "a list of names");
    }
}

static void read_text(const Leaf *leaf, Value *value) {
    const Type *type = leaf->target.type;
    value->text = spelling_of(leaf);
    if (leaf->kind != JSON_STRING && !(leaf->lenient && (leaf->kind == JSON_NUMBER || leaf->kind == JSON_BOOL)))
        wrong_type(leaf, "a string");
    else if (type->kind == TYPE_CHARS && (value->text.size >= type->size || str_find(value->text, 0) != NOT_FOUND))
        value_report(leaf->reader, DIAG_OUT_OF_RANGE, place_of(leaf),
                     "%.*s holds up to %u bytes and no zero byte, and this text has %zu", STR_ARG(leaf->target.label),
                     type->size - 1, value->text.size);
}

static void read_reference(const Leaf *leaf, Value *value) {
    ValueReader *reader = leaf->reader;
    bool is_entity = leaf->target.type->kind == TYPE_ENTITY;
    if (leaf->kind == JSON_NULL || (leaf->lenient && leaf->kind == JSON_STRING && leaf->text.size == 0))
        return;
    if (leaf->kind != JSON_STRING || leaf->text.size == 0) {
        wrong_type(leaf, is_entity ? "an entity's address or null" : "an asset's name or null");
    } else if (!is_entity) {
        value->text = reader->find_asset ? reader->find_asset(reader, leaf->json, leaf->text, leaf->target.field)
                                         : str_replace(reader->arena, leaf->text, '\\', '/');
    } else if (reader->find_entity) {
        value->entity.document = leaf->json.document;
        value->entity.number = reader->find_entity(reader, leaf->json, leaf->text);
    } else {
        wrong_type(leaf, "null here, where there are no entities");
    }
}

static void read_leaf(const Leaf *leaf, Value *value) {
    *value = (Value){.state = VALUE_SET, .source = leaf->json.node};
    switch (leaf->target.type->kind) {
    case TYPE_BOOL: read_bool(leaf, value); break;
    case TYPE_INTEGER: read_integer(leaf, value); break;
    case TYPE_FLOAT: read_float(leaf, value); break;
    case TYPE_ENUM: read_enum(leaf, value); break;
    case TYPE_FLAGS: read_flags(leaf, value); break;
    case TYPE_CHARS:
    case TYPE_STRING: read_text(leaf, value); break;
    case TYPE_ENTITY:
    case TYPE_ASSET: read_reference(leaf, value); break;
    default: value->any = leaf->json;
    }
}

void value_read_leaf(ValueReader *reader, ValueTarget target, Json json, Value *value) {
    read_leaf(
        &(Leaf){reader, target, json, .kind = json_kind(json), .text = json_string(json), .lenient = reader->lenient},
        value);
}

bool value_read_key(ValueReader *reader, ValueTarget target, Json member, Str text, Value *value) {
    size_t errors = reader->diags->error_count;
    bool lenient = reader->lenient || target.type->kind == TYPE_INTEGER;
    reader->is_in_key = true;
    read_leaf(&(Leaf){reader, target, member, json_key_place(member), JSON_STRING, text, lenient}, value);
    reader->is_in_key = false;
    return reader->diags->error_count == errors;
}
