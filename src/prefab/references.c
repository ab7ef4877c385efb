#include "prefab/references.h"

#include "base/path.h"
#include "base/text.h"
#include "prefab/name_paths.h"
#include "prefab/placeholders.h"
#include "scene/part_kinds.h"

static void list_values(Buffer *out, Str path, Json value) {
    if (json_kind(value) != JSON_OBJECT || !json_exists(json_first(value))) {
        buffer_format(out, "%s%.*s = %.*s", out->size ? ", " : "", STR_ARG(path),
                      STR_ARG(json_compact(out->arena, value)));
        return;
    }
    JSON_EACH (member, value) {
        bool is_top = path.size == 0 || str_is(path, "components");
        list_values(out,
                    is_top ? json_key(member)
                           : str_format(out->arena, "%.*s.%.*s", STR_ARG(path), STR_ARG(json_key(member))),
                    member);
    }
}

Str values_text(Arena *arena, Json json) {
    Buffer values = {.arena = arena};
    if (json_kind(json) == JSON_OBJECT ? json_exists(json_first(json)) : json_exists(json))
        list_values(&values, json_kind(json) == JSON_OBJECT ? (Str){0} : json_key(json), json);
    return buffer_text(&values);
}

Diagnostic *report_orphan(Library *library, Place place, Str address, Json kept, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(library->arena, format, arguments);
    va_end(arguments);
    Diagnostic *diagnostic = diag_report(library->diags, DIAG_ORPHAN, place, "%.*s", STR_ARG(message));
    diagnostic->address = str_copy(library->diags->arena, address);
    if (library->rules.orphans_warn)
        diag_lower_to_warning(library->diags, diagnostic);
    Str values = values_text(library->arena, kept);
    if (values.size)
        diag_note(library->diags, ORPHAN_KEPT "%.*s", STR_ARG(values));
    return diagnostic;
}

// A slip in the spelling comes first, and then a node of the same name somewhere else.
Str document_closest_key(const Document *document, Str wrong) {
    Suggestions suggestions = {.wrong = wrong};
    Str moved = {0};
    for (; document; document = document->root.nested) {
        for (size_t i = 0; i < document->members.count; i++) {
            Str key = document->members.items[i].key;
            suggest_offer(&suggestions, key);
            moved = !moved.size && str_equal(path_file_name(key), path_file_name(wrong)) ? key : moved;
        }
    }
    return moved.size && !suggest_is_close(&suggestions) ? moved : suggestions.names[0];
}

static void tell(const Library *library, Mention mention) {
    // A manifest's "#mesh/tire" does not spell out its scene.
    bool is_local = mention_names_asset(&mention) &&
                    str_starts_with(mention.is_key ? json_key(mention.json) : json_string(mention.json), "#") &&
                    !str_starts_with(mention.asset, "#");
    if (library->rules.listener && mention.json.document->has_lines && !is_local)
        library->rules.listener->hear(library->rules.listener, &mention);
}

// The mention as it would read with another path in the scene.
static Str respelt(Arena *arena, const Mention *mention, Str path) {
    if (mention->thing == THING_SLOT)
        return path_file_name(path);
    size_t start = mention->written.size - mention->tail.size - mention->path.size;
    return str_format(arena, "%.*s%.*s%.*s", STR_ARG(str_prefix(mention->written, start)), STR_ARG(path),
                      STR_ARG(mention->tail));
}

static bool has_dash(Str word) {
    return word.size && word.data[0] == '-';
}

static void note_relink(Library *library, const Mention *mention, Str candidate) {
    Arena *arena = library->arena;
    Str old = thing_label(arena, mention->thing, mention->path);
    Str new = candidate.size ? shell_word(arena, thing_label(arena, mention->thing, candidate)) : STR("--drop");
    bool looks_like_option = has_dash(mention->asset) || has_dash(old) || has_dash(candidate);
    Str words = str_format(arena, "%s%.*s %.*s", looks_like_option ? "-- " : "",
                           STR_ARG(shell_word(arena, mention->asset)), STR_ARG(shell_word(arena, old)));
    if (candidate.size || !looks_like_option)
        diag_note(library->diags, "fix: precast relink %.*s %.*s", STR_ARG(words), STR_ARG(new));
    else
        diag_note(library->diags, "fix: precast relink --drop %.*s", STR_ARG(words));
}

static void tell_of_orphan(const Library *library, const Mention *mention, const StrVec *closest, bool is_gone) {
    Listener *listener = library->rules.listener;
    if (listener && listener->hear_orphan)
        listener->hear_orphan(listener, mention, closest, is_gone);
}

static void report_gone(Library *library, const Mention *mention, const KnownPath *past) {
    report_orphan(
        library, mention_place(mention), mention->written, mention->json,
        past->plain.is_in_doubt ? "%s\"%.*s\" is in doubt in %.*s: it has changed, and more than one thing fits"
                                : "%s\"%.*s\" is no longer in %.*s",
        mention->thing == THING_NODE ? "" : str_format(library->arena, "the %s ", THING_WORDS[mention->thing]).data,
        STR_ARG(mention->path), STR_ARG(mention->asset));
    for (size_t i = 0; i < past->closest.count; i += 2)
        diag_note(library->diags, "closest: \"%.*s\" (%.*s)", STR_ARG(past->closest.items[i]),
                  STR_ARG(past->closest.items[i + 1]));
    if (past->closest.count == 0)
        diag_note(library->diags,
                  "it applies again if that comes back; if it is now something else, give that in place of --drop");
    note_relink(library, mention, past->closest.count ? past->closest.items[0] : (Str){0});
    tell_of_orphan(library, mention, &past->closest, true);
}

// For a mention of something in a scene. Returns whether that is gone, which it reports.
static bool follow_past(Library *library, Mention mention, const KnownPath *past) {
    mention.key = past ? past->key : mention.path;
    mention.today = past && !past->plain.is_gone ? respelt(library->arena, &mention, past->today) : mention.written;
    tell(library, mention);
    if (!past)
        return false;
    if (past->plain.is_gone) {
        report_gone(library, &mention, past);
    } else if (past->bearer.size && mention.json.document->has_lines) {
        diag_report(
            library->diags, DIAG_PATH_REUSED, mention_place(&mention),
            "\"%.*s\" still means what is now \"%.*s\" in %.*s, although something else there now has that name",
            STR_ARG(mention.path), STR_ARG(past->today), STR_ARG(mention.asset));
        diag_note(library->diags, "fix: write \"%.*s\" or run precast migrate; to mean the other, write \"%.*s\"",
                  STR_ARG(mention.today), STR_ARG(respelt(library->arena, &mention, past->bearer)));
    }
    return past->plain.is_gone;
}

static void report_unknown_address(Library *library, const Mention *mention, const Lookup *lookup) {
    Str closest = diag_wants_suggestions(library->diags) ? closest_address(library, lookup) : (Str){0};
    const KnownPath *past = closest.size && mention->asset.size
                                ? library->reader->find_path(library->reader, mention->asset, THING_NODE, closest, true)
                                : NULL;
    report_orphan(library, mention_place(mention), mention->written, mention->json, "\"%.*s\" is not in %.*s",
                  STR_ARG(lookup->rest), STR_ARG(lookup->searched->name));
    note_shared_path(library, lookup);
    Str pair[] = {respelt(library->arena, mention, past ? past->today : closest), STR("the nearest name")};
    if (closest.size)
        diag_note(library->diags, "closest: \"%.*s\"", STR_ARG(pair[0]));
    diag_note(library->diags, "fix: correct the address, bring the entity back, or delete this");
    tell_of_orphan(library, mention, &(StrVec){pair, closest.size ? COUNT_OF(pair) : 0, 0}, false);
}

// As address_in_ids, with a warning.
static Str follow_names(Library *library, const Lookup *lookup, Json written, MentionRole role, Str address) {
    Str by_ids = written.document->has_lines ? address_in_ids(library, lookup, address) : (Str){0};
    if (!by_ids.size)
        return by_ids;
    Mention mention = {role, written, role == MENTION_OVERRIDE, address, by_ids, .thing = THING_KIND_COUNT};
    tell(library, mention);
    diag_report(library->diags, DIAG_BY_NAME, mention_place(&mention),
                "\"%.*s\" goes by names, so it will not follow a rename in %.*s", STR_ARG(address),
                STR_ARG(translated_base(lookup->searched)->name));
    diag_note(library->diags, "fix: write \"%.*s\", or run: precast migrate", STR_ARG(by_ids));
    return by_ids;
}

// A scene knows nothing of what is inside its instances, so an address into one that is gone is about that instance.
static const KnownPath *find_lost_instance(Reader *reader, Mention *mention) {
    for (Str path = mention->path; str_find_last(path, '/') != NOT_FOUND;) {
        path.size = str_find_last(path, '/');
        const KnownPath *known = reader->find_path(reader, mention->asset, THING_NODE, path, false);
        if (known && known->plain.is_gone) {
            mention->tail = str_skip(mention->path, path.size);
            mention->path = path;
            return known;
        }
    }
    return NULL;
}

Lookup follow_address(Library *library, const Document *document, Json written, MentionRole role, Str address,
                      const KnownPath **past) {
    Lookup lookup = document_find(document, address);
    Str by_ids = follow_names(library, &lookup, written, role, address);
    if (by_ids.size)
        return document_find(document, by_ids);
    // What is inside a prefab that could not be read is unknown, and that has its own error.
    if (!lookup.searched || (lookup.number != NO_INDEX && !written.document->has_lines))
        return lookup;
    const Document *scene = lookup.searched;
    while (lookup.number == NO_INDEX && !scene->generated && scene->root.nested)
        scene = scene->root.nested;
    bool is_in_scene = scene->scene.size && library->reader->find_path && !str_is(lookup.rest, ".");
    Mention mention = {role,
                       written,
                       role == MENTION_OVERRIDE,
                       address,
                       address,
                       is_in_scene ? scene->scene : (Str){0},
                       THING_NODE,
                       .path = lookup.rest};
    bool is_key = str_map_get(&scene->keys, lookup.rest) != NO_INDEX;
    const KnownPath *known =
        is_in_scene ? library->reader->find_path(library->reader, scene->scene, THING_NODE, lookup.rest, is_key) : NULL;
    if (is_in_scene && !known && lookup.number == NO_INDEX)
        known = find_lost_instance(library->reader, &mention);
    if (past)
        *past = known;
    if ((is_in_scene && follow_past(library, mention, known)) || lookup.number != NO_INDEX)
        return lookup;
    if (document_placeholder(lookup.searched))
        absences_note_kept(library, document_placeholder(lookup.searched), &mention);
    else
        report_unknown_address(library, &mention, &lookup);
    return lookup;
}

Str follow_slot(Library *library, const Found *mesh, Json written, Str slot, bool is_quiet) {
    Str mesh_key = part_source_key(str_skip(mesh->name, mesh->owner.size + strlen("#mesh/")));
    Str path = str_format(library->arena, "%.*s/%.*s", STR_ARG(mesh_key), STR_ARG(slot));
    bool is_key = str_index(&mesh->slots, slot) != NOT_FOUND;
    const KnownPath *past = library->reader->find_path(library->reader, mesh->owner, THING_SLOT, path, is_key);
    bool is_in_key = !str_equal(json_string(written), slot);
    Mention mention = {MENTION_SLOT, written, is_in_key, slot, slot, mesh->owner, THING_SLOT, .path = path};
    if (!is_quiet && !follow_past(library, mention, past) && !is_key && !past) {
        Suggestions suggestions = {.wrong = slot};
        for (size_t i = 0; i < mesh->slots.count; i++)
            suggest_offer(&suggestions, mesh->slots.items[i]);
        report_orphan(library, json_key_place(written), slot, written, "%.*s has no material slot \"%.*s\"%.*s",
                      STR_ARG(mesh->name), STR_ARG(slot), STR_ARG(suggest_text(library->arena, &suggestions)));
    }
    return past && !past->plain.is_gone ? path_file_name(past->key) : is_key ? slot : (Str){0};
}

// Returns whether it is a part that is gone, which it reports.
static bool follow_asset(Library *library, Json written, bool is_key, Str name, const Found *found) {
    Mention mention = {MENTION_VALUE, written, is_key, name, name, found->owner, THING_KIND_COUNT, .path = {0}};
    ThingKind thing = THING_NODE;
    Str path = found->is_part ? thing_from_label(str_skip(name, name.size - found->part.size - 1), &thing) : (Str){0};
    // Prefabs and files have no past.
    mention.path = thing == THING_NODE ? found->part : path;
    if (thing == THING_NODE) {
        tell(library, mention);
        return false;
    }
    mention.thing = thing;
    return follow_past(library, mention, found->past);
}

void mention_asset(Library *library, Json written, bool is_key, Str name) {
    Found found = library->rules.listener ? library->reader->find_asset(library->reader, name) : (Found){0};
    if (found.owner.size && (!found.is_part || str_starts_with(found.part, "prefab/")))
        follow_asset(library, written, is_key, name, &found);
}

void library_note_former_name(ValueReader *reader, Json written, bool is_key, Str former, Str present) {
    tell(reader->user, (Mention){MENTION_NAME, written, is_key, former, present, .thing = THING_KIND_COUNT});
}

Str asset_name_in_scene(Arena *arena, Str scene, Str name) {
    if (!scene.size || !str_starts_with(name, "#"))
        return name;
    return name.size == 1 ? scene : str_format(arena, "%.*s%.*s", STR_ARG(scene), STR_ARG(name));
}

bool asset_has_kind(Diags *diags, const Found *found, Str kind, Place place) {
    if (found->is_not_cooked) {
        diag_report(diags, DIAG_ASSET_KIND, place,
                    "\"%.*s\" is no scene, prefab, data asset or image that Precast reads, so it is not cooked",
                    STR_ARG(found->name));
        diag_note(diags, "fix: give it a rule with \"copy\", \"run\" or \"table\"");
        return false;
    }
    if (kind.size == 0 || found->kind.size == 0 || str_equal_folded(kind, found->kind))
        return true;
    diag_report(diags, DIAG_ASSET_KIND, place, "this needs a %.*s, and \"%.*s\" is a %.*s", STR_ARG(kind),
                STR_ARG(found->name), STR_ARG(found->kind));
    Str key = part_source_key(str_skip(found->part, strlen("mesh/")));
    if (str_is(kind, "shape") && part_kind(found->part) == PART_MESH)
        diag_note(diags,
                  "fix: write \"%.*s#hull/%.*s\" for its convex hull, or \"%.*s#collision/%.*s\" for its triangles",
                  STR_ARG(found->owner), STR_ARG(key), STR_ARG(found->owner), STR_ARG(key));
    return false;
}

Str kind_texture_usage(Str kind) {
    Str word = str_cut(&kind, '/');
    return str_is(word, "texture") ? kind : (Str){0};
}

bool asset_fits_field(Reader *reader, Diags *diags, const Found *found, Str kind, Place place) {
    Str usage = kind_texture_usage(kind);
    if (usage.size && found->usage.size && !str_equal(usage, found->usage)) {
        diag_report(diags, DIAG_ASSET_KIND, place, "this needs a %.*s texture, and \"%.*s\" is cooked as a %.*s one",
                    STR_ARG(usage), STR_ARG(found->name), STR_ARG(found->usage));
        diag_note(diags, "fix: name an image file, which is then cooked for this use");
        return false;
    }
    // Any data asset can serve as a material, since only the game knows what its renderer takes.
    Str type_name = usage.size ? (Str){0} : str_is(kind, "material") ? found->kind : kind;
    const Type *type = type_name.size ? reader->find_type(reader, type_name) : NULL;
    return asset_has_kind(diags, found,
                          usage.size                        ? STR("texture")
                          : type && type_is_of_assets(type) ? type->name
                                                            : kind,
                          place);
}

Str library_find_asset(ValueReader *reader, Json written, Str name, const Field *field) {
    Library *library = reader->user;
    Found found = library->reader->find_asset(library->reader, name);
    if (found.owner.size && follow_asset(library, written, reader->is_in_key, name, &found))
        return (Str){0};
    if (found.outcome == OUTCOME_MISSING && found.is_part) {
        report_orphan(library, json_place(written), name, written, "\"%.*s\" has no such part", STR_ARG(name));
        if (found.name.size)
            diag_note(library->diags, "closest: \"%.*s\"", STR_ARG(found.name));
        return (Str){0};
    }
    if (absences_excuse(library->absences, library->reader, library->diags, &found, name, json_place(written)))
        return name;
    bool sound = found_asset_or_report(library->reader, &found, name, json_place(written), library->diags) &&
                 asset_fits_field(library->reader, library->diags, &found, field ? field->asset_kind : (Str){0},
                                  json_place(written));
    return sound ? found.name : (Str){0};
}
