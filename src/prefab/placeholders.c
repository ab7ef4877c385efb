#include "prefab/placeholders.h"

#include "prefab/components.h"
#include "prefab/references.h"
#include "scene/part_kinds.h"

enum { MOST_SUGGESTED = 50, MOST_KEPT_SHOWN = 20 };

Absences *absences_create(Arena *arena) {
    return arena_copy(arena, &(Absences){.arena = arena}, 1, sizeof(Absences));
}

static void warn(const Absences *absences, Reader *reader, Diags *diags, Str name, Place place) {
    Suggestions nearest = {.wrong = part_owner(name)};
    if (absences->list.count < MOST_SUGGESTED)
        reader->offer_neighbours(reader, &nearest);
    nearest.count = suggest_is_close(&nearest);
    diag_lower_to_warning(diags, report_missing_asset(diags, name, place, &nearest));
    diag_note(diags, "a placeholder or an empty reference stands in for it; --strict and pack refuse that");
}

static Absence *absence_at(Absences *absences, Reader *reader, Diags *diags, Str name, Place place) {
    Arena *arena = absences->arena;
    Str key = str_format(arena, "%.*s\n%.*s", STR_ARG(place.file), STR_ARG(part_owner(name)));
    uint32_t index = str_map_add(arena, &absences->by_key, key, (uint32_t)absences->list.count);
    if (index == absences->list.count) {
        Absence absence = {str_copy(arena, name), key, str_prefix(key, place.file.size), .position = diags->list.count};
        warn(absences, reader, diags, name, place);
        str_map_add(arena, &absences->owners, part_owner(absence.name), index);
        VEC_PUSH(arena, &absences->list, absence);
    }
    return &absences->list.items[index];
}

bool absences_excuse(Absences *absences, Reader *reader, Diags *diags, const Found *found, Str name, Place place) {
    if (!absences || found->outcome != OUTCOME_MISSING || found->owner.size || part_owner(name).size == 0 ||
        reader->is_strict(reader))
        return false;
    absence_at(absences, reader, diags, name, place)->uses++;
    return true;
}

bool absences_include(const Absences *absences, Str name) {
    return absences && str_map_get(&absences->owners, part_owner(name)) != NO_INDEX;
}

const Absence *absences_first_new(const Absences *now, const Absences *before, Str file) {
    for (size_t i = 0; i < now->list.count; i++) {
        const Absence *absence = &now->list.items[i];
        uint32_t earlier = str_map_get(&before->by_key, absence->key);
        if (str_equal(absence->file, file) &&
            absence->uses > (earlier == NO_INDEX ? 0 : before->list.items[earlier].uses))
            return absence;
    }
    return NULL;
}

const Document *document_placeholder(const Document *document) {
    while (document && !document->is_placeholder)
        document = document->root.nested;
    return document;
}

static Str describe_kept(Diags *diags, const Mention *mention, Place place) {
    Arena *arena = diags->arena;
    Str values = mention->role == MENTION_OVERRIDE ? values_text(arena, mention->json) : (Str){0};
    const char *what = mention->role == MENTION_OVERRIDE ? "override of"
                       : mention->role == MENTION_PARENT ? "parent"
                                                         : "reference to";
    Str line = place.text.data ? str_format(arena, " at line %u", diag_line(diags, place)) : (Str){0};
    return str_format(arena, ORPHAN_KEPT "the %s \"%.*s\"%.*s%s%.*s", what, STR_ARG(mention->written), STR_ARG(line),
                      values.size ? ": " : "", STR_ARG(values));
}

void absences_note_kept(Library *library, const Document *placeholder, const Mention *mention) {
    Diags *diags = library->diags;
    Place place = mention_place(mention);
    Absence *absence = absence_at(library->absences, library->reader, diags, placeholder->name, place);
    // Past the limit on diagnostics, the warning is not in the list.
    if (absence->position >= diags->list.count || diags->list.items[absence->position].code != DIAG_ASSET_MISSING)
        return;
    StrVec *notes = &diags->list.items[absence->position].notes;
    Str note = ++absence->kept <= MOST_KEPT_SHOWN
                   ? describe_kept(diags, mention, place)
                   : str_format(diags->arena, "and %u more", absence->kept - MOST_KEPT_SHOWN);
    notes->count -= absence->kept > MOST_KEPT_SHOWN + 1;
    VEC_PUSH(diags->arena, notes, note);
}

Str placeholder_for(Reader *reader, Str name, const Found *missing, Str kind) {
    Str part = str_skip(name, part_owner(name).size + 1);
    if (kind.size == 0)
        kind = part.size ? str_from(PART_KINDS[part_kind(part)].asset_kind) : missing->kind;
    if (str_equal_folded(kind, STR("mesh")))
        return STR(PLACEHOLDER_MESH);
    if (str_equal_folded(kind, STR("texture")) || kind_texture_usage(kind).size)
        return STR(PLACEHOLDER_TEXTURE);
    if (str_equal_folded(kind, STR("shape")))
        return STR(PLACEHOLDER_SHAPE);
    if (str_equal_folded(kind, STR("prefab")))
        return STR(PLACEHOLDER_PREFAB);
    const Type *material = kind.size ? builtin_type(reader, "Material") : NULL;
    return material && (str_equal_folded(kind, material->name) || reader->find_type(reader, kind) == material)
               ? STR(PLACEHOLDER_MATERIAL)
               : (Str){0};
}

bool placeholder_find(Reader *reader, Str name, Found *found) {
    static const struct {
        const char *name;
        const char *kind;
        const char *type; // The built-in that its JSON uses. A game's own type may hide that.
        const char *json;
    } assets[] = {
        {PLACEHOLDER_MESH, "mesh", NULL, NULL},
        {PLACEHOLDER_SHAPE, "shape", NULL, NULL},
        {PLACEHOLDER_TEXTURE, "texture", NULL, NULL},
        {PLACEHOLDER_MATERIAL, "Material", "Material",
         "{\"precast\": 1, \"type\": \"Material\", \"values\": {\"base_color\": [1, 0, 1, 1], \"emissive\": [1, 0, "
         "1]}}"},
        {PLACEHOLDER_PREFAB, "prefab", "Mesh",
         "{\"precast\": 1, \"name\": \"placeholder\", \"components\": {\"Mesh.asset\": \"" PLACEHOLDER_MESH "\"}}"},
    };
    for (size_t i = 0; i < COUNT_OF(assets); i++) {
        if (!str_is(name, assets[i].name))
            continue;
        bool has_type = assets[i].type && builtin_type(reader, assets[i].type);
        *found = (Found){OUTCOME_FOUND,
                         name,
                         name,
                         has_type ? str_from(assets[i].json) : STR("{\"precast\": 1}"),
                         .kind = str_from(assets[i].kind),
                         .generated = true};
        return true;
    }
    return false;
}
