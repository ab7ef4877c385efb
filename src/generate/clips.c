// A manifest's "clips": which are cooked, from which frames, and how.
#include "base/path.h"
#include "base/text.h"
#include "generate/rig.h"
#include "json/expect.h"

#include <math.h>
#include <stdlib.h>

#define USUAL_ERROR 0.001

enum { FROM, FRAMES, SECONDS, FPS, ERROR, ROOT_MOTION, LOOP, MATCH_ENDS, ROOT_TURN, ROOT_RISE, KEY_COUNT };

static const char *const KEYS[] = {"from", "frames",     "seconds",   "fps",       "error", "root_motion",
                                   "loop", "match_ends", "root_turn", "root_rise", NULL};
static const uint64_t FLAGS[KEY_COUNT] = {[LOOP] = CLIP_LOOPS,
                                          [MATCH_ENDS] = CLIP_MATCHES_ENDS,
                                          [ROOT_TURN] = CLIP_TURNS_ROOT | CLIP_MOVES_ROOT,
                                          [ROOT_RISE] = CLIP_LIFTS_ROOT | CLIP_MOVES_ROOT};

typedef struct Wish {
    Json json;
    const ManifestLayer *layer;
} Wish;

typedef struct WishedClip {
    Str key;
    uint32_t source; // NO_INDEX if that is gone.
    bool is_left_out;
    Wish wishes[KEY_COUNT];
} WishedClip;

typedef struct Planner {
    SceneView *view;
    VEC(WishedClip) clips; // The scene's own come first.
    StrMap by_key;
} Planner;

static void check_range(Json range, Diags *diags) {
    Json first = json_first(range);
    Json last = json_next(first);
    if (json_exists(range) && (json_kind(range) != JSON_ARRAY || json_count(range) != 2 ||
                               json_kind(first) != JSON_NUMBER || json_kind(last) != JSON_NUMBER))
        diag_report(diags, DIAG_WRONG_TYPE, json_place(range), "\"%.*s\" must be two numbers: the first and the last",
                    STR_ARG(json_key(range)));
    else if (json_number(first).real > json_number(last).real)
        diag_report(diags, DIAG_OUT_OF_RANGE, json_place(range), "this range ends before it starts");
}

void manifest_check_clip(Json settings, Diags *diags) {
    if (json_kind(settings) == JSON_NULL || !json_expect_keys(settings, KEYS, diags))
        return;
    Json fps = json_get(settings, KEYS[FPS]);
    Json error = json_get(settings, KEYS[ERROR]);
    json_expect(json_get(settings, KEYS[FROM]), JSON_STRING, diags);
    check_range(json_get(settings, KEYS[FRAMES]), diags);
    check_range(json_get(settings, KEYS[SECONDS]), diags);
    if (json_exists(json_get(settings, KEYS[FRAMES])) && json_exists(json_get(settings, KEYS[SECONDS])))
        diag_report(diags, DIAG_SET_TWICE, json_key_place(settings), "give \"frames\" or \"seconds\", not both");
    if (json_expect(fps, JSON_NUMBER, diags) && !(json_number(fps).real >= 0.001 && json_number(fps).real <= 1e6))
        diag_report(diags, DIAG_OUT_OF_RANGE, json_place(fps), "\"fps\" must be from 0.001 to 1000000");
    if (json_expect(error, JSON_NUMBER, diags) && !(json_number(error).real >= 0 && json_number(error).real <= 1))
        diag_report(diags, DIAG_OUT_OF_RANGE, json_place(error), "\"error\" is in metres, from 0 to 1");
    if (json_kind(json_get(settings, KEYS[ROOT_MOTION])) != JSON_BOOL)
        json_expect(json_get(settings, KEYS[ROOT_MOTION]), JSON_STRING, diags);
    for (size_t i = LOOP; i < KEY_COUNT; i++)
        json_expect(json_get(settings, KEYS[i]), JSON_BOOL, diags);
}

static const KnownPath *past_of(const Planner *planner, Str name) {
    return lineage_find(view_index(planner->view)->lineage, THING_CLIP, name);
}

// By any name that it has had.
static uint32_t find_clip(const Planner *planner, Str name) {
    const KnownPath *past = past_of(planner, name);
    return str_map_get(&planner->by_key, past && !past->plain.is_gone ? past->key : name);
}

static Str name_today(const Planner *planner, Str key) {
    const KnownPath *past = past_of(planner, key);
    return past && !past->plain.is_gone ? past->today : key;
}

static void report_lost(const Planner *planner, const ManifestLayer *layer, Str name, Place place) {
    SceneView *view = planner->view;
    const KnownPath *gone = past_of(planner, name);
    Suggestions suggestions = {.wrong = name};
    for (size_t i = 0; i < view->keys.clips.count; i++)
        suggest_offer(&suggestions, name_today(planner, view->keys.clips.items[i]));
    if (gone)
        view_report_gone(view, THING_CLIP, name, gone, place, layer->diags);
    else if (!layer_is_for_many(layer))
        diag_report(layer->diags, DIAG_UNKNOWN_NAME, place, "%.*s has no clip \"%.*s\"%.*s", STR_ARG(view->name),
                    STR_ARG(name), STR_ARG(suggest_text(view->views->arena, &suggestions)));
}

static void warn_if_hiding(const Planner *planner, const WishedClip *clip, const ManifestLayer *layer, Json from) {
    size_t index = (size_t)(clip - planner->clips.items);
    if (index >= planner->view->scene.clips.count || index == clip->source)
        return;
    diag_report(layer->diags, DIAG_SCENE_SKIPPED, json_place(from),
                "%.*s has a clip \"%.*s\" of its own, and this one is cooked in its place",
                STR_ARG(planner->view->name), STR_ARG(name_today(planner, clip->key)));
    diag_note(layer->diags, "fix: take this out, or give it another name");
}

static void apply_settings(const Planner *planner, WishedClip *clip, const ManifestLayer *layer, Json settings) {
    Json from = json_get(settings, KEYS[FROM]);
    clip->is_left_out |= json_kind(settings) == JSON_NULL;
    if (json_exists(from)) {
        clip->is_left_out = false;
        clip->source = find_clip(planner, json_string(from));
        if (clip->source >= planner->view->scene.clips.count) {
            clip->source = NO_INDEX;
            report_lost(planner, layer, json_string(from), json_place(from));
        } else {
            warn_if_hiding(planner, clip, layer, from);
        }
    }
    JSON_EACH (member, settings) {
        size_t key = str_choice(json_key(member), KEYS);
        if (key == FRAMES || key == SECONDS)
            clip->wishes[FRAMES] = clip->wishes[SECONDS] = (Wish){0};
        clip->wishes[key] = (Wish){member, layer};
    }
}

// A "from" makes a new clip, and so does a range under a name that the scene never had. Anything else is about a clip
// that is there.
static uint32_t add_clip(Planner *planner, const ManifestLayer *layer, Json settings) {
    SceneView *view = planner->view;
    bool has_source = json_exists(json_get(settings, KEYS[FROM]));
    bool has_range = json_exists(json_get(settings, KEYS[FRAMES])) || json_exists(json_get(settings, KEYS[SECONDS]));
    if (!has_source && (!has_range || past_of(planner, json_key(settings)))) {
        if (json_kind(settings) != JSON_NULL)
            report_lost(planner, layer, json_key(settings), json_key_place(settings));
        return NO_INDEX;
    }
    if (!has_source && view->scene.clips.count != 1) {
        if (view->scene.clips.count || !layer_is_for_many(layer))
            diag_report(layer->diags, DIAG_MISSING_KEY, json_key_place(settings),
                        "%.*s has %zu clips, so \"from\" must say which one this is cut from", STR_ARG(view->name),
                        view->scene.clips.count);
        return NO_INDEX;
    }
    if (!manifest_check_name(settings, layer->diags))
        return NO_INDEX;
    VEC_PUSH(view->views->arena, &planner->clips, (WishedClip){.key = json_key(settings)});
    return str_map_add(view->views->arena, &planner->by_key, json_key(settings), (uint32_t)planner->clips.count - 1);
}

static void apply_member(Planner *planner, const ManifestLayer *layer, Json settings) {
    Str name = json_key(settings);
    uint32_t index = find_clip(planner, name);
    if (index != NO_INDEX || !is_node_pattern(name)) {
        index = index == NO_INDEX ? add_clip(planner, layer, settings) : index;
        if (index == NO_INDEX)
            return;
        planner->clips.items[index].is_left_out = false;
        apply_settings(planner, &planner->clips.items[index], layer, settings);
        return;
    }
    bool has_matched = false;
    for (size_t i = 0; i < planner->clips.count; i++) {
        if (glob_matches(name, name_today(planner, planner->clips.items[i].key))) {
            apply_settings(planner, &planner->clips.items[i], layer, settings);
            has_matched = true;
        }
    }
    if (!has_matched && !layer_is_for_many(layer))
        diag_report(layer->diags, DIAG_NO_MATCH, json_key_place(settings), "no clip of %.*s matches this",
                    STR_ARG(planner->view->name));
}

static void choose_range(const WishedClip *wished, const Clip *source, RigClip *clip) {
    bool is_in_frames = json_exists(wished->wishes[FRAMES].json);
    const Wish *range = &wished->wishes[is_in_frames ? FRAMES : SECONDS];
    Json fps = wished->wishes[FPS].json;
    double rate = !is_in_frames ? 1 : json_exists(fps) ? json_number(fps).real : source->frame_rate;
    if (!json_exists(range->json))
        return;
    if (rate == 0) {
        diag_report(range->layer->diags, DIAG_MISSING_KEY, json_key_place(range->json),
                    "this scene does not say how long a frame is; add \"fps\", or give \"seconds\"");
        return;
    }
    double start = json_number(json_first(range->json)).real / rate - source->start;
    double end = json_number(json_next(json_first(range->json))).real / rate - source->start;
    double slack = 1e-3 + source->duration * 1e-6;
    if (!(start >= -slack && end <= source->duration + slack))
        diag_report(range->layer->diags, DIAG_OUT_OF_RANGE, json_place(range->json),
                    "\"%.*s\" has only the %s %g to %g", STR_ARG(source->name), KEYS[is_in_frames ? FRAMES : SECONDS],
                    source->start * rate + 0.0, (source->start + source->duration) * rate);
    clip->plain.start = fmin(fmax(start, 0), source->duration);
    clip->plain.end = fmin(fmax(end, 0), source->duration);
}

static void choose_root(SceneView *view, const Rig *rig, const Wish *wish, RigClip *clip) {
    Str name = json_string(wish->json);
    if (json_kind(wish->json) == JSON_BOOL && !json_bool(wish->json))
        clip->plain.flags &= CLIP_LOOPS | CLIP_MATCHES_ENDS;
    else if (json_exists(wish->json))
        clip->plain.flags |= CLIP_MOVES_ROOT;
    if (json_kind(wish->json) != JSON_STRING)
        return;
    uint32_t node = view_find(view, name);
    if (node >= NAME_IS_SHARED)
        view_report_lost(view, name, json_place(wish->json), wish->layer->diags);
    else if ((clip->plain.root = rig->bone_of[node]) == NO_INDEX)
        diag_report(wish->layer->diags, DIAG_UNKNOWN_NAME, json_place(wish->json),
                    "\"%.*s\" is no bone, and no clip moves it", STR_ARG(name));
}

static RigClip settle(SceneView *view, const Rig *rig, const WishedClip *wished) {
    const Clip *source = &view->scene.clips.items[wished->source];
    Json error = wished->wishes[ERROR].json;
    RigClip clip = {
        wished->key,
        {0, source->duration, json_exists(error) ? json_number(error).real : USUAL_ERROR, wished->source, NO_INDEX, 0}};
    for (size_t i = LOOP; i < KEY_COUNT; i++)
        clip.plain.flags |= json_bool(wished->wishes[i].json) ? FLAGS[i] : 0;
    choose_range(wished, source, &clip);
    choose_root(view, rig, &wished->wishes[ROOT_MOTION], &clip);
    return clip;
}

void rig_add_clips(SceneView *view, const Manifest *manifest, Rig *rig) {
    Arena *arena = view->views->arena;
    Planner planner = {.view = view};
    for (uint32_t i = 0; i < view->scene.clips.count; i++) {
        VEC_PUSH(arena, &planner.clips, (WishedClip){view->keys.clips.items[i], .source = i});
        str_map_add(arena, &planner.by_key, view->keys.clips.items[i], i);
    }
    for (size_t i = 0; i < manifest->count; i++)
        JSON_EACH (settings, json_get(manifest->items[i].json, "clips"))
            apply_member(&planner, &manifest->items[i], settings);
    for (size_t i = 0; i < planner.clips.count && rig->bones.count; i++) {
        if (planner.clips.items[i].source != NO_INDEX && !planner.clips.items[i].is_left_out) {
            RigClip clip = settle(view, rig, &planner.clips.items[i]);
            VEC_PUSH(arena, &rig->clips, clip);
        }
    }
    // So that their order in the file changes nothing.
    VEC_SORT(&rig->clips, str_compare_items);
}

static void describe_clip(JsonWriter *writer, const SceneView *view, const Rig *rig, const RigClip *clip) {
    double start = view->scene.clips.items[clip->plain.source].start;
    json_begin_object(json_write_key(writer, clip->key));
    json_write_string(json_member(writer, KEYS[FROM]), view->keys.clips.items[clip->plain.source]);
    json_write_vector(json_member(writer, KEYS[SECONDS]),
                      (const double[]){start + clip->plain.start, start + clip->plain.end}, 2);
    json_write_double(json_member(writer, KEYS[ERROR]), clip->plain.error);
    if (clip->plain.root != NO_INDEX)
        json_write_string(json_member(writer, KEYS[ROOT_MOTION]),
                          view->keys.nodes.items[rig->bones.items[clip->plain.root].plain.node]);
    else if (clip->plain.flags & CLIP_MOVES_ROOT)
        json_write_bool(json_member(writer, KEYS[ROOT_MOTION]), true);
    for (size_t i = LOOP; i < KEY_COUNT; i++)
        if ((clip->plain.flags & FLAGS[i]) == FLAGS[i])
            json_write_bool(json_member(writer, KEYS[i]), true);
    json_end_object(writer);
}

void rig_describe_clips(JsonWriter *writer, const SceneView *view, const Rig *rig) {
    json_begin_object(writer);
    for (size_t i = 0; i < rig->clips.count; i++)
        describe_clip(writer, view, rig, &rig->clips.items[i]);
    for (size_t i = 0; i < view->keys.clips.count; i++)
        if (!rig->clips.count || !bsearch(&view->keys.clips.items[i], rig->clips.items, rig->clips.count,
                                          sizeof(RigClip), str_compare_items))
            json_write_null(json_write_key(writer, view->keys.clips.items[i]));
    json_end_object(writer);
}
