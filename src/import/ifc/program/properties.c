// An object's attributes, property sets and quantities, as properties called SET.NAME.
#include "base/number.h"
#include "import/ifc/program/ifc.h"

#include <math.h>

typedef struct Entry {
    Str name;
    const Term *property;
} Entry;

// A later entry takes the place of one with its name, as an occurrence's does its type's.
typedef struct Gathering {
    Ifc *ifc;
    VEC(Entry) entries;
    StrMap by_name;
} Gathering;

static void add_property(Ifc *ifc, Properties *properties, Property property) {
    import_spend(ifc->import, sizeof property + property.name.size + property.text.size, 1);
    VEC_PUSH(ifc->import->arena, properties, property);
}

void add_text_property(Ifc *ifc, Properties *properties, Str name, Str text) {
    if (text.size)
        add_property(ifc, properties, (Property){name, PROPERTY_STRING, .text = text});
}

static void gather(Gathering *gathering, Str prefix, const Term *list) {
    Ifc *ifc = gathering->ifc;
    Arena *arena = &ifc->import->step;
    TERM_EACH (property, list) {
        Str name = str_format(arena, "%.*s.%.*s", STR_ARG(prefix), STR_ARG(term_string(arena, term_at(property, 0))));
        descend(ifc, property);
        spend_effort(ifc->import, name.size);
        if (term_is(property, "IFCCOMPLEXPROPERTY") || term_is(property, "IFCPHYSICALCOMPLEXQUANTITY")) {
            gather(gathering, name, term_at(property, term_is(property, "IFCCOMPLEXPROPERTY") ? 3 : 2));
        } else {
            uint32_t index = str_map_add(arena, &gathering->by_name, name, (uint32_t)gathering->entries.count);
            if (index == gathering->entries.count)
                VEC_PUSH(arena, &gathering->entries, (Entry){0});
            gathering->entries.items[index] = (Entry){name, property};
        }
        ascend(ifc);
    }
}

static void gather_sets(Gathering *gathering, const Term *sets) {
    bool has_quantities = term_is(sets, "IFCELEMENTQUANTITY");
    descend(gathering->ifc, sets);
    if (has_quantities || term_is(sets, "IFCPROPERTYSET")) {
        Str name = term_string(&gathering->ifc->import->step, term_at(sets, 2));
        gather(gathering, name.size ? name : sets->text, term_at(sets, has_quantities ? 5 : 4));
    } else if (sets->kind == TERM_LIST || term_is(sets, "IFCPROPERTYSETDEFINITIONSET")) {
        TERM_EACH (set, sets)
            gather_sets(gathering, set);
    }
    ascend(gathering->ifc);
}

// The type decides, since some exporters write a whole real without its point, and a count with one.
static void write_number(JsonWriter *writer, Str type, const Term *value) {
    Number number;
    int64_t integer;
    bool counts = str_find_text(type, STR("INTEGER")) != NOT_FOUND || str_find_text(type, STR("COUNT")) != NOT_FOUND ||
                  str_is(type, "IFCTIMESTAMP") || str_is(type, "IFCCOMPOUNDPLANEANGLEMEASURE") ||
                  str_ends_with(type, "INWEEKNUMBER") || str_ends_with(type, "INMONTHNUMBER");
    if (counts && number_parse(value->text, &number) && number_to_int64(number, &integer))
        json_write_int(writer, integer);
    else if (counts && value->number == floor(value->number) && fabs(value->number) < 0x1p53)
        json_write_int(writer, (int64_t)value->number);
    else
        json_write_real(writer, value->number);
}

static void write_value(Ifc *ifc, JsonWriter *writer, Str type, const Term *value) {
    descend(ifc, value);
    spend_effort(ifc->import, value->text.size);
    if (value->kind == TERM_RECORD) {
        write_value(ifc, writer, value->text, term_at(value, 0));
    } else if (value->kind == TERM_LIST) {
        json_begin_array(writer);
        TERM_EACH (item, value)
            write_value(ifc, writer, type, item);
        json_end_array(writer);
    } else if (value->kind == TERM_NUMBER) {
        write_number(writer, type, value);
    } else if (term_is(value, "T") || term_is(value, "F")) {
        json_write_bool(writer, term_is(value, "T"));
    } else if (value->kind == TERM_ENUM) {
        json_write_string(writer, term_is(value, "U") ? STR("UNKNOWN") : value->text);
    } else if (value->kind == TERM_STRING) {
        json_write_string(writer, term_string(&ifc->import->step, value));
    } else {
        json_write_null(writer);
    }
    ascend(ifc);
}

static void write_members(Ifc *ifc, JsonWriter *writer, const Term *property, const char *const *keys, size_t count) {
    json_begin_object(writer);
    for (size_t i = 0; i < count; i++)
        if (keys[i] && term_at(property, i)->kind != TERM_UNSET)
            write_value(ifc, json_member(writer, keys[i]), (Str){0}, term_at(property, i));
    json_end_object(writer);
}

// Returns its own unit, which may be unset.
static const Term *write_property(Ifc *ifc, JsonWriter *writer, const Term *property) {
    static const char *const bounds[] = {[2] = "upper", "lower", NULL, "set_point"};
    static const char *const columns[] = {[2] = "defining", "defined"};
    const Term *value = term_at(property, 2);
    if (str_starts_with(property->text, "IFCQUANTITY")) {
        write_value(ifc, writer, property->text, term_at(property, 3));
        return value;
    }
    if (term_is(property, "IFCPROPERTYBOUNDEDVALUE")) {
        write_members(ifc, writer, property, bounds, COUNT_OF(bounds));
        return term_at(property, 4);
    }
    if (term_is(property, "IFCPROPERTYTABLEVALUE")) {
        write_members(ifc, writer, property, columns, COUNT_OF(columns));
        return term_at(property, 6);
    }
    if (term_is(property, "IFCPROPERTYENUMERATEDVALUE")) {
        write_value(ifc, writer, (Str){0}, value->count == 1 ? term_at(value, 0) : value);
        return term_at(term_at(property, 3), 2);
    }
    bool is_reference = term_is(property, "IFCPROPERTYREFERENCEVALUE");
    write_value(ifc, writer, (Str){0}, is_reference ? term_at(property, 3) : value);
    return is_reference ? term_unset() : term_at(property, 3);
}

static void add_entry(Ifc *ifc, Properties *properties, Entry entry) {
    Import *import = ifc->import;
    Buffer text = {.arena = &import->step};
    const Term *unit = write_property(ifc, &(JsonWriter){.out = &text}, entry.property);
    Json value = json_parse(&import->step, entry.name, buffer_text(&text), (JsonOptions){.generated = true}, NULL);
    if (!json_exists(value) || json_kind(value) == JSON_NULL)
        return;
    add_property(ifc, properties, property_from_json(import->arena, str_copy(import->arena, entry.name), value));
    if (unit->kind == TERM_RECORD)
        add_text_property(ifc, properties, str_format(import->arena, "IfcUnit.%.*s", STR_ARG(entry.name)),
                          unit_name(ifc, unit));
}

// Where an element has its tag, a part of the spatial structure has its long name.
static bool is_spatial(const Term *object) {
    static const char *const types[] = {"IFCSITE",   "IFCBUILDING", "IFCBUILDINGSTOREY", "IFCSPACE", "IFCSPATIALZONE",
                                        "IFCBRIDGE", "IFCROAD",     "IFCRAILWAY",        NULL};
    return str_choice(object->text, types) != NOT_FOUND || str_find_text(object->text, STR("FACILITY")) != NOT_FOUND ||
           term_is(object, "IFCBRIDGEPART") || term_is(object, "IFCROADPART") || term_is(object, "IFCRAILWAYPART");
}

static const Term *system_of(const Ifc *ifc, const Term *object) {
    Terms groups = links_of(ifc, LINK_SYSTEM, object);
    for (size_t i = 0; i < groups.count; i++)
        if (str_ends_with(groups.items[i]->text, "SYSTEM") || term_is(groups.items[i], "IFCDISTRIBUTIONCIRCUIT"))
            return groups.items[i];
    return term_unset();
}

static void add_attributes(Ifc *ifc, Properties *properties, const Term *object) {
    const struct {
        const char *name;
        const Term *text;
    } attributes[] = {{"GlobalId", term_at(object, 0)},
                      {"Description", term_at(object, 3)},
                      {"ObjectType", term_at(object, 4)},
                      {is_spatial(object) ? "LongName" : "Tag", term_at(object, 7)},
                      {"IfcType", term_at(first_link(ifc, LINK_TYPE, object), 2)},
                      {"IfcSystem", term_at(system_of(ifc, object), 2)},
                      {"IfcMaterial", term_at(substance_of(ifc, object), 0)}};
    add_text_property(ifc, properties, STR("IfcClass"), object->text);
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        add_text_property(ifc, properties, str_from(attributes[i].name),
                          term_string(ifc->import->arena, attributes[i].text));
}

Properties read_properties(Ifc *ifc, const Term *object) {
    Gathering gathering = {.ifc = ifc};
    Properties properties = {0};
    Terms sets = links_of(ifc, LINK_PROPERTIES, object);
    arena_reset(&ifc->import->step);
    add_attributes(ifc, &properties, object);
    gather_sets(&gathering, term_at(first_link(ifc, LINK_TYPE, object), 5));
    for (size_t i = 0; i < sets.count; i++)
        gather_sets(&gathering, sets.items[i]);
    for (size_t i = 0; i < gathering.entries.count; i++)
        add_entry(ifc, &properties, gathering.entries.items[i]);
    return properties;
}
