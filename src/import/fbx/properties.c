// Objects' properties, their templates, and those that are the user's own.
#include "import/fbx/objects.h"

#include <math.h>

// P: name, type, label, flags, values. FBX 6 has no label.
static FbxProperty read_property(const FbxFile *file, FbxRecord record, bool has_label) {
    FbxProperty property = {.name = fbx_take_value(file, &record).bytes};
    property.type = fbx_take_value(file, &record).bytes;
    if (has_label)
        fbx_take_value(file, &record);
    property.flags = fbx_take_value(file, &record).bytes;
    property.values = record;
    return property;
}

// Each child says where the next is, so without help an object's bytes would come from memory one line at a time.
static FbxRecord property_block(const FbxFile *file, FbxRecord record) {
    enum { LINE = 64, LOOK_AHEAD = 2048 };
    for (uint32_t at = record.children; at < record.end && at - record.children < LOOK_AHEAD; at += LINE)
        PREFETCH(file->bytes.data + MIN(at, file->bytes.size));
    FBX_EACH_CHILD (child, file, record)
        if (str_is(fbx_name(file, child), "Properties70") || str_is(fbx_name(file, child), "Properties60"))
            return child;
    return (FbxRecord){0};
}

void fbx_read_properties(const FbxGraph *graph, FbxRecord record, FbxClass class, const char *template_name,
                         FbxProperties *properties) {
    const FbxFile *file = &graph->file;
    FbxRecord block = property_block(file, record);
    bool has_labels = str_is(fbx_name(file, block), "Properties70");
    properties->graph = graph;
    properties->defaults = NULL;
    properties->list.count = 0;
    FBX_EACH_CHILD (child, file, block)
        VEC_PUSH(&graph->import->working, &properties->list, read_property(file, child, has_labels));
    // An object that many others share may be read many times.
    import_spend(graph->import, properties->list.count, 8);
    for (size_t i = graph->templates.count; i-- > 0;) {
        const FbxTemplate *candidate = &graph->templates.items[i];
        if (candidate->class == class && (!template_name || str_is(candidate->name, template_name)))
            properties->defaults = candidate;
    }
}

static void add_template(FbxGraph *graph, FbxClass class, FbxRecord record) {
    Arena *arena = &graph->import->working;
    FbxProperties own = {0};
    fbx_read_properties(graph, record, FBX_CLASS_OTHER, NULL, &own);
    FbxTemplate made = {.name = fbx_take_value(&graph->file, &record).bytes, .class = class};
    for (size_t i = 0; i < own.list.count; i++) {
        VEC_PUSH(arena, &made.list, own.list.items[i]);
        str_map_add(arena, &made.by_name, own.list.items[i].name, (uint32_t)i);
    }
    VEC_PUSH(arena, &graph->templates, made);
}

void fbx_read_templates(FbxGraph *graph, FbxRecord definitions) {
    enum { MAX_TEMPLATES = 256 };
    const FbxFile *file = &graph->file;
    FBX_EACH_CHILD (type, file, definitions) {
        FbxRecord values = type;
        FbxClass class = fbx_class_of(fbx_take_value(file, &values).bytes);
        FBX_EACH_CHILD (child, file, type)
            if (class != FBX_CLASS_OTHER && str_is(fbx_name(file, child), "PropertyTemplate") &&
                graph->templates.count < MAX_TEMPLATES)
                add_template(graph, class, child);
    }
}

const FbxProperty *fbx_find_property(const FbxProperties *properties, const char *name) {
    Str wanted = str_from(name);
    for (size_t i = properties->list.count; i-- > 0;)
        if (str_equal(properties->list.items[i].name, wanted))
            return &properties->list.items[i];
    uint32_t index = properties->defaults ? str_map_get(&properties->defaults->by_name, wanted) : NO_INDEX;
    return index == NO_INDEX ? NULL : &properties->defaults->list.items[index];
}

static bool is_number(FbxValue value) {
    return value.kind == FBX_INTEGER || value.kind == FBX_REAL || value.kind == FBX_LETTER;
}

static uint32_t read_numbers(const FbxProperties *properties, const FbxProperty *property, double *numbers,
                             uint32_t most) {
    FbxRecord values = property ? property->values : (FbxRecord){0};
    uint32_t count = 0;
    for (; count < most; count++) {
        FbxValue value = fbx_take_value(&properties->graph->file, &values);
        if (!is_number(value))
            break;
        numbers[count] = value.real;
    }
    return count;
}

double fbx_number(const FbxProperties *properties, const char *name, double fallback) {
    read_numbers(properties, fbx_find_property(properties, name), &fallback, 1);
    return fallback;
}

Vec3 fbx_vector(const FbxProperties *properties, const char *name, Vec3 fallback) {
    read_numbers(properties, fbx_find_property(properties, name), fallback.v, 3);
    return fallback;
}

Str fbx_string(const FbxProperties *properties, const char *name) {
    const FbxProperty *property = fbx_find_property(properties, name);
    FbxRecord values = property ? property->values : (FbxRecord){0};
    return fbx_text(&properties->graph->file, fbx_take_value(&properties->graph->file, &values).bytes);
}

static bool type_is(Str type, const char *const *names) {
    for (; *names; names++)
        if (str_equal_folded(type, str_from(*names)))
            return true;
    return false;
}

static void read_integer(const FbxFile *file, Str type, FbxValue value, Property *property) {
    property->type = PROPERTY_INT;
    property->integer = value.integer;
    if (value.integer < 0 && str_equal_folded(type, STR("ULongLong")))
        property->text = str_format(file->import->arena, "%llu", (unsigned long long)value.integer);
}

// A number may be followed by its minimum and maximum, so only the type tells it from a vector.
static bool read_user_value(const FbxProperties *properties, const FbxProperty *stored, Property *property) {
    static const char *const integers[] = {"int",   "Integer", "Short",    "UShort",    "UInteger", "uint", "Byte",
                                           "UByte", "Long",    "LongLong", "ULongLong", "KTime",    "Time", NULL};
    const FbxFile *file = &properties->graph->file;
    FbxRecord values = stored->values;
    FbxValue first = fbx_take_value(file, &values);
    Str type = stored->type;
    if (first.kind == FBX_BYTES || str_is(type, "KString")) {
        *property = (Property){.type = PROPERTY_STRING, .text = fbx_text(file, first.bytes)};
    } else if (!is_number(first)) {
        return false;
    } else if (str_equal_folded(type, STR("bool")) || str_equal_folded(type, STR("Boolean"))) {
        bool is_no = first.kind == FBX_LETTER && (first.integer == 'F' || first.integer == 'N');
        *property = (Property){.type = PROPERTY_BOOL, .integer = first.real != 0 && !is_no};
    } else if (str_equal_folded(type, STR("enum"))) {
        *property = (Property){.type = PROPERTY_ENUM, .integer = first.integer};
        property->text = fbx_text(file, fbx_take_value(file, &values).bytes);
    } else if (type_is(type, integers)) {
        read_integer(file, type, first, property);
    } else if (str_starts_with(type, "Vector") || str_starts_with(type, "Color") || str_starts_with(type, "Lcl ")) {
        bool has_four = str_find(type, '4') != NOT_FOUND || str_ends_with(type, "Alpha") || str_ends_with(type, "RGBA");
        property->count = read_numbers(properties, stored, property->numbers, has_four ? 4 : 3);
        property->type = property->count > 1 ? PROPERTY_VECTOR : PROPERTY_NUMBER;
    } else {
        *property = (Property){.type = PROPERTY_NUMBER, .numbers = {first.real}};
    }
    return true;
}

// 3ds Max puts all of a node's properties in one text, a "name = value" a line. Returns whether that was all of it.
static bool add_max_properties(Arena *arena, Str text, Properties *out) {
    bool all_used = true;
    for (Str rest = str_replace(arena, text, '\r', '\n'); rest.size;) {
        Str value = str_trim(str_cut(&rest, '\n'));
        bool has_value = str_find(value, '=') != NOT_FOUND;
        Str name = str_trim(str_cut(&value, '='));
        if (has_value && name.size)
            VEC_PUSH(arena, out, property_from_text(arena, name, str_trim(value)));
        else
            all_used &= name.size == 0 && value.size == 0;
    }
    return all_used;
}

void fbx_user_properties(const FbxProperties *properties, Properties *out) {
    Arena *arena = properties->graph->import->arena;
    for (size_t i = 0; i < properties->list.count; i++) {
        const FbxProperty *stored = &properties->list.items[i];
        bool is_max_text = str_is(stored->name, "UDP3DSMAX");
        Property property = {0};
        if ((str_find(stored->flags, 'U') == NOT_FOUND && !is_max_text) ||
            !read_user_value(properties, stored, &property))
            continue;
        property.name = fbx_text(&properties->graph->file, stored->name);
        if (str_starts_with(property.name, "precast__"))
            property.name = property_name_with_dots(arena, property.name);
        if (is_max_text && property.type == PROPERTY_STRING && add_max_properties(arena, property.text, out))
            continue;
        if (out->capacity == 0) // Most objects have one, such as Maya's currentUVSet.
            *out = (Properties){ARENA_RAW(arena, Property, 1), 0, 1};
        VEC_PUSH(arena, out, property);
    }
}
