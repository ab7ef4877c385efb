#include "cook/animation/binding.h"

#include "cook/reopen.h"

#include <precast/animation.h>

enum { MOST_SHOWN = 8 };

static Str asset_in(Arena *arena, const Type *type, const Value *value, const char *field) {
    const Value *part = value_part(arena, &type, value, str_from(field));
    return part && type->kind == TYPE_ASSET ? part->text : (Str){0};
}

static void add_binding(Arena *arena, Str clip, Str skeleton, StrMap *seen, StrVec *bindings) {
    Str scene = str_prefix(skeleton, str_find_last(skeleton, '#') + 1);
    if (!clip.size || !skeleton.size || str_compare(str_prefix(clip, scene.size), scene) == 0)
        return;
    Str pair = str_format(arena, "%.*s\n%.*s", STR_ARG(clip), STR_ARG(skeleton));
    if (str_map_add(arena, seen, pair, (uint32_t)bindings->count) == bindings->count)
        VEC_PUSH(arena, bindings, pair);
}

void animator_list_bindings(Arena *arena, const Component *animator, StrMap *seen, StrVec *bindings) {
    const Type *list = animator->type;
    const Value *clips = value_part(arena, &list, &animator->value, STR("clips"));
    Str skeleton = asset_in(arena, animator->type, &animator->value, "skeleton");
    add_binding(arena, asset_in(arena, animator->type, &animator->value, "clip"), skeleton, seen, bindings);
    for (size_t i = 0; clips && list->kind == TYPE_LIST && i < clips->count; i++)
        add_binding(arena, asset_in(arena, list->item, &clips->items[i], "clip"), skeleton, seen, bindings);
}

static StrVec unmatched_names(Arena *arena, const pc_clip *clip, const uint32_t *targets) {
    StrVec names = {0};
    StrMap seen = {0};
    for (size_t i = 0; i < clip->track_count; i++) {
        const pc_track *track = &clip->tracks[i];
        Str name = targets[i] != PC_NO_BONE ? (Str){0}
                   : *track->shape          ? str_format(arena, "\"%s\" of \"%s\"", track->shape, track->bone)
                                            : str_format(arena, "\"%s\"", track->bone);
        if (name.size && str_map_add(arena, &seen, name, (uint32_t)names.count) == names.count)
            VEC_PUSH(arena, &names, name);
    }
    return names;
}

// Through a former name or a stamp, two of the clip's bones can lead to one of the skeleton's.
static void report_rivals(const CookRequest *request, const pc_clip *clip, const uint32_t *targets, Str skeleton_name) {
    IdMap drivers = {0};
    for (uint32_t i = 0; i < clip->track_count; i++) {
        const pc_track *track = &clip->tracks[i];
        uint32_t first = targets[i] == PC_NO_BONE
                             ? i
                             : id_map_add(request->arena, &drivers, (uint64_t)track->kind << 32 | targets[i], i);
        if (first == i)
            continue;
        diag_report(request->diags, DIAG_TRACK_UNMATCHED, place_of_file(request->file),
                    "\"%s\" and \"%s\" of %.*s fit the same bone of %.*s, so the first is not played",
                    clip->tracks[first].bone, track->bone, STR_ARG(request->name), STR_ARG(skeleton_name));
        diag_note(request->diags, "fix: give the skeleton a bone for each, or exclude one of them in this file");
        return;
    }
}

void binding_check(const CookRequest *request, Str clip_bytes, Str skeleton_name, Str skeleton_bytes) {
    Arena *arena = request->arena;
    CookRequest other = *request;
    other.name = skeleton_name;
    const pci_load *loads[] = {cook_reopen(request, NULL, clip_bytes, PCF_CLIP),
                               cook_reopen(&other, NULL, skeleton_bytes, PCF_SKELETON)};
    if (!loads[0] || !loads[1])
        return;
    const pc_clip *clip = loads[0]->tables;
    uint32_t *targets = ARENA_RAW(arena, uint32_t, clip->track_count);
    uint32_t count = pc_bind_clip(clip, loads[1]->tables, targets);
    StrVec names = unmatched_names(arena, clip, targets);
    report_rivals(request, clip, targets, skeleton_name);
    if (count == 0)
        return;
    diag_report(request->diags, DIAG_TRACK_UNMATCHED, place_of_file(request->file),
                "%u of the %u tracks of %.*s fit nothing in %.*s, and are not played", count, clip->track_count,
                STR_ARG(request->name), STR_ARG(skeleton_name));
    for (size_t i = 0; i < MIN(names.count, MOST_SHOWN); i++)
        diag_note(request->diags, "unmatched: %.*s", STR_ARG(names.items[i]));
    if (names.count > MOST_SHOWN)
        diag_note(request->diags, "and %zu more", names.count - MOST_SHOWN);
    diag_note(request->diags, "fix: give them the same name or precast.id in both files, or exclude them in this one");
}
