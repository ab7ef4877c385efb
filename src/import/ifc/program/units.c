#include "import/ifc/program/ifc.h"

#include <math.h>

static double prefix_factor(const Term *prefix) {
    static const struct {
        const char *name;
        double factor;
    } prefixes[] = {{"EXA", 1e18},  {"PETA", 1e15},  {"TERA", 1e12},   {"GIGA", 1e9},
                    {"MEGA", 1e6},  {"KILO", 1e3},   {"HECTO", 1e2},   {"DECA", 1e1},
                    {"DECI", 1e-1}, {"CENTI", 1e-2}, {"MILLI", 1e-3},  {"MICRO", 1e-6},
                    {"NANO", 1e-9}, {"PICO", 1e-12}, {"FEMTO", 1e-15}, {"ATTO", 1e-18}};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (term_is(prefix, prefixes[i].name))
            return prefixes[i].factor;
    return prefix->kind == TERM_UNSET ? 1 : NAN;
}

// Of a length or an angle, in SI.
static double size_of(Ifc *ifc, const Term *unit) {
    if (term_is(unit, "IFCSIUNIT"))
        return prefix_factor(term_at(unit, 2));
    const Term *measure = term_at(unit, 3);
    const Term *value = term_at(measure, 0);
    descend(ifc, unit);
    double size = measure->count
                      ? term_number(value->count ? term_at(value, 0) : value, NAN) * size_of(ifc, term_at(measure, 1))
                      : NAN;
    ascend(ifc);
    return size;
}

static Str simple_name(Arena *arena, const Term *unit) {
    if (term_is(unit, "IFCMONETARYUNIT"))
        return term_at(unit, 0)->kind == TERM_ENUM ? term_at(unit, 0)->text : term_string(arena, term_at(unit, 0));
    if (!term_is(unit, "IFCSIUNIT"))
        return term_string(arena, term_at(unit, 2));
    Str name = term_at(unit, 3)->text;
    size_t power = str_starts_with(name, "SQUARE_") || str_starts_with(name, "CUBIC_") ? str_find(name, '_') + 1 : 0;
    return str_format(arena, "%.*s%.*s%.*s", STR_ARG(str_prefix(name, power)), STR_ARG(term_at(unit, 2)->text),
                      STR_ARG(str_skip(name, power)));
}

Str unit_name(Ifc *ifc, const Term *unit) {
    Arena *arena = ifc->import->arena;
    if (!term_is(unit, "IFCDERIVEDUNIT"))
        return simple_name(arena, unit);
    Buffer name = {.arena = arena};
    TERM_EACH (factor, term_at(unit, 0)) {
        Str base = simple_name(arena, term_at(factor, 0));
        import_spend(ifc->import, base.size + 1, 2);
        buffer_format(&name, "%s%.*s", name.size ? " " : "", STR_ARG(base));
        if (term_number(term_at(factor, 1), 1) != 1)
            buffer_format(&name, "^%.*s", STR_ARG(term_at(factor, 1)->text));
    }
    return buffer_text(&name);
}

static double checked_size(Ifc *ifc, const Term *unit) {
    double size = size_of(ifc, unit);
    if (!(size >= 1e-12 && size <= 1e12))
        import_fail(ifc->import, DIAG_SCENE_DAMAGED, exchange_place(&ifc->file, unit), "this unit has no usable size");
    return size;
}

void read_units(Ifc *ifc, const Term *project) {
    ifc->metres = ifc->radians = 1;
    TERM_EACH (unit, term_at(term_at(project, 8), 0)) {
        Str kind = term_is(unit, "IFCMONETARYUNIT") ? STR("MONETARYUNIT") : term_at(unit, 1)->text;
        if (str_is(kind, "LENGTHUNIT"))
            ifc->metres = checked_size(ifc, unit);
        if (str_is(kind, "PLANEANGLEUNIT"))
            ifc->radians = checked_size(ifc, unit);
        if (term_at(unit, 1)->kind != TERM_STRING && kind.size && !str_is(kind, "USERDEFINED"))
            add_text_property(ifc, &ifc->import->scene->properties,
                              str_format(ifc->import->arena, "IfcUnit.%.*s", STR_ARG(kind)), unit_name(ifc, unit));
    }
}
