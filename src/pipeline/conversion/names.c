// Where each thing that is brought goes. A place is its name in the source, so files find their neighbours as before.
#include "pipeline/conversion/converter.h"

#include "base/foreign_path.h"
#include "base/path.h"
#include "base/text.h"

void converter_add_output(Converter *converter, Str place, Output output) {
    Arena *arena = converter->arena;
    uint32_t count = (uint32_t)converter->outputs.count;
    const char *fault = foreign_name_fault(place);
    if (fault) {
        diag_report(converter->diags, DIAG_PATH_OUTSIDE, place_of_file(output.source),
                    "this is not written, because its name %s", fault);
        diag_note(converter->diags, "fix: rename it");
        return;
    }
    output.path = path_join(arena, converter->folder, place);
    if (str_map_add(arena, &converter->output_indices, output.path, count) != count)
        return;
    output.source = str_copy(arena, output.source);
    output.bytes = output.bytes.data ? str_copy(arena, output.bytes) : output.bytes;
    VEC_PUSH(arena, &converter->outputs, output);
}

Str converter_place(const Converter *converter, Str name) {
    Str below;
    return converter->package.size && path_is_below(name, converter->package, &below) ? below : name;
}

static bool has_asset(const Converter *converter, Str stem, const char *ending) {
    return assets_find(&converter->project.assets, str_format(converter->arena, "%.*s%s", STR_ARG(stem), ending)) !=
           NULL;
}

// "a.mat#texture/b c" gives "a.b_c". A scene beside a prefab of its name keeps its ending, whichever is converted
// first.
static Str stem_for(const Converter *converter, const Found *found) {
    Str stem = str_prefix(found->owner, str_find_last(found->owner, '.'));
    if (has_asset(converter, stem, ".prefab") && !str_ends_with_folded(found->owner, ".prefab") &&
        !import_gives_data(found->owner))
        stem = found->owner;
    Buffer text = {.arena = converter->arena};
    Str key = found->part;
    str_cut(&key, '/');
    buffer_format(&text, "%.*s%s", STR_ARG(converter_place(converter, stem)), key.size ? "." : "");
    for (size_t i = 0; i < key.size; i++)
        buffer_add_char(&text, char_is_word(key.data[i]) || key.data[i] == '-' ? key.data[i] : '_');
    return buffer_text(&text);
}

static bool claim_place(Converter *converter, Str place) {
    uint32_t count = (uint32_t)converter->places.count;
    return str_map_add(converter->arena, &converter->places, folded_copy(converter->arena, place), count) == count;
}

static Str choose_place(Converter *converter, Treatment treatment, Str name) {
    Reader *reader = &converter->reader->reader;
    Found found = reader->find_owner(reader, name);
    const Asset *asset = assets_find(&converter->project.assets, found.owner);
    if (!asset_is_translated(&converter->project.settings, asset)) {
        if (!claim_place(converter, converter_place(converter, name))) {
            diag_report(converter->diags, DIAG_EDIT_REFUSED, place_of_file(asset->file),
                        "this is needed, and another file of the result has its name");
            diag_note(converter->diags, "fix: rename it, or give -o another name");
        }
        return converter_place(converter, name);
    }
    bool is_data = found.is_part ? part_kind(found.part) != PART_PREFAB : asset_is_data(asset);
    const char *ending = treatment == TREAT_TEXTURE  ? ".png"
                         : treatment == TREAT_MESHES ? ".meshes.asset"
                         : is_data                   ? DATA_ENDING
                                                     : PREFAB_ENDING;
    Str stem = stem_for(converter, &found);
    Str place = str_format(converter->arena, "%.*s%s", STR_ARG(stem), ending);
    for (int number = 2; !claim_place(converter, place); number++)
        place = str_format(converter->arena, "%.*s.%d%s", STR_ARG(stem), number, ending);
    return place;
}

const Brought *converter_bring(Converter *converter, Treatment treatment, Str name, Str place) {
    Arena *arena = converter->arena;
    Str key = str_format(arena, "%d%.*s", (int)treatment, STR_ARG(name));
    uint32_t index = str_map_add(arena, &converter->brought_indices, key, (uint32_t)converter->brought.count);
    if (index == converter->brought.count) {
        name = str_skip(key, 1);
        if (place.size)
            claim_place(converter, place);
        place = place.size ? place : choose_place(converter, treatment, name);
        VEC_PUSH(arena, &converter->brought, (Brought){treatment, name, place});
    }
    return &converter->brought.items[index];
}

static Str bring_as(Converter *converter, Treatment treatment, Str name, Str part) {
    Str place = converter_bring(converter, treatment, name, (Str){0})->place;
    return str_format(converter->arena, "%.*s%s%.*s", STR_ARG(path_join(converter->arena, converter->prefix, place)),
                      part.size ? "#" : "", STR_ARG(part));
}

// Names that start with a dot are built in. One that is missing stays, and so does its placeholder.
Str converter_name(Converter *converter, Str name) {
    Reader *reader = &converter->reader->reader;
    Found found = converter->request->with_dependencies && !str_starts_with(name, ".")
                      ? reader->find_owner(reader, name)
                      : (Found){0};
    if (!found.owner.size || found.outcome != OUTCOME_FOUND)
        return name;
    const Asset *asset = assets_find(&converter->project.assets, found.owner);
    PartKind kind = part_kind(found.part);
    if (!asset_is_translated(&converter->project.settings, asset))
        return bring_as(converter,
                        asset->kind == ASSET_PREFAB || asset->kind == ASSET_DATA ? TREAT_DOCUMENT : TREAT_COPY,
                        found.owner, found.part);
    if (kind == PART_MESH || part_is_shape(kind))
        return bring_as(converter, TREAT_MESHES, found.owner, found.part);
    found = reader->find_asset(reader, name);
    Str image = kind == PART_TEXTURE ? converter_plain_image(converter, &found) : (Str){0};
    return image.size ? converter_name(converter, image)
                      : bring_as(converter, kind == PART_TEXTURE ? TREAT_TEXTURE : TREAT_DOCUMENT,
                                 found.outcome == OUTCOME_FOUND ? found.name : name, (Str){0});
}
