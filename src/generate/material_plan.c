#include "generate/material_plan.h"

#include "base/path.h"
#include "base/text.h"
#include "prefab/components.h"
#include "prefab/placeholders.h"
#include "prefab/references.h"

// A rule's entry for a material that is gone, where another is used in its place.
typedef struct Lapse {
    const ManifestLayer *layer;
    Json entry;
    const KnownPath *past;
} Lapse;

typedef struct Planner {
    MaterialPlan *plan;
    SceneView *view;
    Arena *arena;
    StrMap by_key; // The materials.
    VEC(Lapse) lapses;
} Planner;

static Str own_part(const SceneView *view, Str key) {
    return builtin_type(view->views->reader, "Material")
               ? scene_part_name(view->views->arena, view->name, "material", key)
               : (Str){0};
}

// Looking into a scene would wait for jobs like this one, so a part is checked when the prefab is resolved.
static Str checked_asset(const Planner *planner, Str written, Place place, Diags *diags, bool may_be_missing) {
    Reader *reader = planner->view->views->reader;
    Str name = asset_name_in_scene(planner->arena, planner->view->name, written);
    Found found = reader->find_owner(reader, name);
    if (may_be_missing && absences_excuse(planner->view->absences, reader, diags, &found, name, place))
        return placeholder_for(reader, name, &found, STR("Material"));
    if (!found_asset_or_report(reader, &found, name, place, diags))
        return (Str){0};
    if (!found.is_part)
        found = reader->find_asset(reader, name);
    return found.is_part || asset_fits_field(reader, diags, &found, STR("material"), place) ? found.name : (Str){0};
}

// Empty if it names none.
static Str asset_of_setting(const Planner *planner, const Steering *steering, const char *what, Str owner) {
    Diags *diags = planner->view->views->diags;
    size_t count = diags->list.count;
    if (!steering || steering->values[SETTING_MATERIAL].state == VALUE_UNSET)
        return (Str){0};
    Str asset = checked_asset(planner, steering->values[SETTING_MATERIAL].text, place_of_file(planner->view->file),
                              diags, true);
    if (diags->list.count > count)
        diag_note(diags, "it is the \"material\" setting of the %s \"%.*s\"", what, STR_ARG(owner));
    return asset;
}

// Equal changes to one material are one variant, which is named after the first to ask for it.
static Str with_values(MaterialPlan *plan, Str base, const Steering *steering, Str stem, Str ending, bool is_drawn) {
    Arena *arena = plan->view->views->arena;
    if (!steering_changes_material(steering))
        return base;
    Buffer content = {.arena = arena};
    value_write(&(JsonWriter){.out = &content}, view_builtin(plan->view, "Material"),
                &steering->values[SETTING_MATERIAL_VALUES], NULL);
    size_t size = content.size;
    buffer_add(&content, base);
    uint32_t index = str_map_add(arena, &plan->by_content, buffer_text(&content), (uint32_t)plan->variants.count);
    Str key = str_format(arena, "%.*s/%.*s", STR_ARG(stem), STR_ARG(ending));
    if (index == plan->variants.count)
        VEC_PUSH(arena, &plan->variants, (MaterialVariant){key, base, str_prefix(buffer_text(&content), size), false});
    else if (!str_equal(key, plan->variants.items[index].key))
        VEC_PUSH(arena, &plan->aliases, (PartAlias){key, index});
    plan->variants.items[index].is_drawn |= is_drawn;
    return own_part(plan->view, plan->variants.items[index].key);
}

static void report_lost(const Planner *planner, const ManifestLayer *layer, Json entry, const KnownPath *past) {
    SceneView *view = planner->view;
    Str name = json_key(entry);
    if (past) {
        view_report_gone(view, THING_MATERIAL, name, past, json_key_place(entry), layer->diags);
        diag_note(layer->diags, ORPHAN_KEPT "%.*s", STR_ARG(values_text(planner->arena, entry)));
        return;
    }
    Suggestions nearest = {.wrong = name};
    for (size_t i = 0; i < view->scene.materials.count && diag_wants_suggestions(layer->diags); i++)
        suggest_offer(&nearest, view->scene.materials.items[i].name);
    diag_report(layer->diags, DIAG_UNKNOWN_NAME, json_key_place(entry), "%.*s has no material \"%.*s\"%.*s",
                STR_ARG(view->name), STR_ARG(name), STR_ARG(suggest_text(planner->arena, &nearest)));
}

static void report_reused(const Planner *planner, const ManifestLayer *layer, Json entry, const KnownPath *past) {
    diag_report(layer->diags, DIAG_PATH_REUSED, json_key_place(entry),
                "\"%.*s\" still means what is now \"%.*s\" in %.*s, although another material there now has that name",
                STR_ARG(past->path), STR_ARG(past->today), STR_ARG(planner->view->name));
    diag_note(layer->diags, "fix: write \"%.*s\"; to mean the other, write \"%.*s\"", STR_ARG(past->today),
              STR_ARG(past->bearer));
}

// What one layer's "materials" say.
typedef struct Mapping {
    const ManifestLayer *layer;
    VEC(Json) entries;
    bool *is_used; // By entry.
    Json *choices; // By material.
} Mapping;

static Str as_path(const Planner *planner, Str name) {
    return str_find(name, '/') == NOT_FOUND ? name : step_encode(planner->arena, name);
}

static void choose(Mapping *mapping, uint32_t entry, size_t material) {
    mapping->choices[material] = mapping->entries.items[entry];
    mapping->is_used[entry] = true;
}

static const KnownPath *past_of(const Planner *planner, Str name) {
    SceneView *view = planner->view;
    return lineage_find(view->views->load_lineage(view->views, view->name), THING_MATERIAL, as_path(planner, name));
}

// In a rule a name is a convention of the project. In a scene's own manifest it goes with the material that had it
// first.
static bool is_for_all_bearers(const Planner *planner, const ManifestLayer *layer, Str name) {
    const KnownPath *past = layer->source < LAYER_BESIDE ? NULL : past_of(planner, name);
    uint32_t first = past ? str_map_get(&planner->by_key, past->key) : NO_INDEX;
    return !past || (first != NO_INDEX && str_equal(planner->view->scene.materials.items[first].name, name));
}

// A pattern has no past, and a name may also be for the other materials that bear it today.
static void map_by_today(const Planner *planner, Mapping *mapping) {
    const Scene *scene = &planner->view->scene;
    StrMap by_name = {0};
    for (uint32_t entry = 0; entry < mapping->entries.count; entry++) {
        Str name = json_key(mapping->entries.items[entry]);
        size_t count = is_node_pattern(name) ? scene->materials.count : 0;
        if (is_for_all_bearers(planner, mapping->layer, name))
            str_map_add(planner->arena, &by_name, name, entry);
        for (size_t i = 0; i < count; i++)
            if (glob_matches(name, as_path(planner, scene->materials.items[i].name)))
                choose(mapping, entry, i);
    }
    for (size_t i = 0; i < scene->materials.count; i++)
        if (str_map_get(&by_name, scene->materials.items[i].name) != NO_INDEX)
            choose(mapping, str_map_get(&by_name, scene->materials.items[i].name), i);
}

static void map_by_identity(Planner *planner, Mapping *mapping, uint32_t index) {
    SceneView *view = planner->view;
    const ManifestLayer *layer = mapping->layer;
    Json entry = mapping->entries.items[index];
    Str path = as_path(planner, json_key(entry));
    const KnownPath *past = past_of(planner, json_key(entry));
    uint32_t material = str_map_get(&planner->by_key, past ? past->key : path);
    if (material != NO_INDEX)
        choose(mapping, index, material);
    if (material != NO_INDEX && past && past->bearer.size && layer->source == LAYER_BESIDE)
        report_reused(planner, layer, entry, past);
    if (mapping->is_used[index])
        return;
    if (layer->source < LAYER_BESIDE && !(past && past->plain.is_in_doubt)) {
        if (past && past->closest.count && json_kind(entry) != JSON_NULL)
            VEC_PUSH(planner->arena, &planner->lapses, (Lapse){layer, entry, past});
        return;
    }
    if (is_node_pattern(path))
        diag_report(layer->diags, DIAG_NO_MATCH, json_key_place(entry), "no material of %.*s matches this",
                    STR_ARG(view->name));
    else
        report_lost(planner, layer, entry, past);
}

static void apply_layer(Planner *planner, const ManifestLayer *layer) {
    SceneView *view = planner->view;
    Mapping mapping = {.layer = layer};
    JSON_EACH (entry, json_get(layer->json, "materials"))
        VEC_PUSH(planner->arena, &mapping.entries, entry);
    if (mapping.entries.count == 0)
        return;
    Json *choices = mapping.choices = ARENA_ARRAY(planner->arena, Json, view->scene.materials.count);
    mapping.is_used = ARENA_ARRAY(planner->arena, bool, mapping.entries.count);
    map_by_today(planner, &mapping);
    for (uint32_t i = 0; i < mapping.entries.count; i++)
        map_by_identity(planner, &mapping, i);
    for (size_t i = 0; i < view->scene.materials.count; i++) {
        if (json_exists(choices[i]))
            planner->plan->entries[i] = choices[i];
        if (json_kind(choices[i]) == JSON_NULL)
            planner->plan->assets[i] = own_part(view, view->keys.materials.items[i]);
        else if (json_exists(choices[i]))
            planner->plan->assets[i] = checked_asset(planner, json_string(choices[i]), json_place(choices[i]),
                                                     layer->diags, layer->source != LAYER_SCRIPT);
    }
}

// A material's own values are in its own part, so they need a variant only over another asset.
static Str asset_by_properties(const Planner *planner, uint32_t material) {
    SceneView *view = planner->view;
    Str key = view->keys.materials.items[material];
    const Steering *steering = view->steerings.of_materials[material];
    Str named = asset_of_setting(planner, steering, "material", key);
    return named.size ? with_values(planner->plan, named, steering, key, STR("~~own"), false) : own_part(view, key);
}

// Nothing is lost without a word if something says what the newcomer is to be.
static void report_lapse(const Planner *planner, const Lapse *lapse) {
    SceneView *view = planner->view;
    Str path = lapse->past->closest.items[0];
    const KnownPath *renamed = lineage_find(view->views->load_lineage(view->views, view->name), THING_MATERIAL, path);
    Str key = renamed ? renamed->key : path;
    uint32_t heir = str_map_get(&planner->by_key, key);
    if (heir == NO_INDEX || json_exists(planner->plan->entries[heir]) ||
        !str_equal(planner->plan->assets[heir], own_part(view, key)))
        return;
    report_lost(planner, lapse->layer, lapse->entry, lapse->past);
    diag_note(lapse->layer->diags, "if \"%.*s\" is meant to be drawn as it is, give it null under \"materials\"",
              STR_ARG(path));
}

Str material_plan_asset(MaterialPlan *plan, uint32_t node, uint32_t material) {
    const SceneView *view = plan->view;
    Str base = plan->node_assets[node].size ? plan->node_assets[node]
               : material == NO_INDEX       ? (Str){0}
                                            : plan->assets[material];
    return with_values(plan, base, plan->steerings.own[node],
                       material == NO_INDEX ? STR("default") : view->keys.materials.items[material],
                       view->keys.nodes.items[node], !plan->steerings.is_excluded[node]);
}

static void note_drawn(const Planner *planner, uint32_t index) {
    MaterialPlan *plan = planner->plan;
    SceneView *view = planner->view;
    const Node *node = &view->scene.nodes.items[index];
    const Steering *steering = plan->steerings.own[index];
    plan->node_assets[index] = asset_of_setting(planner, steering, "node", view_node_path(view, (uint32_t)index));
    for (uint32_t slot = 0; slot < view->keys.slots[node->mesh].count; slot++) {
        uint32_t material = node_material(node, slot);
        if (steering_changes_material(steering))
            material_plan_asset(plan, index, material);
        else if (material != NO_INDEX && !plan->node_assets[index].size && !plan->steerings.is_excluded[index])
            plan->is_drawn[material] = true;
    }
}

MaterialPlan *material_plan_make(SceneView *view, const Manifest *manifest, const Steerings *steerings) {
    Arena *arena = view->views->arena;
    const Scene *scene = &view->scene;
    MaterialPlan *plan = ARENA_NEW(arena, MaterialPlan);
    *plan = (MaterialPlan){view,
                           *steerings,
                           ARENA_ARRAY(arena, Json, scene->materials.count),
                           ARENA_ARRAY(arena, Str, scene->materials.count),
                           ARENA_ARRAY(arena, Str, scene->nodes.count),
                           .is_drawn = ARENA_ARRAY(arena, bool, scene->materials.count)};
    if (!view->absences)
        view->absences = absences_create(arena);
    Planner planner = {plan, view, .arena = arena};
    for (uint32_t i = 0; i < scene->materials.count; i++)
        str_map_add(arena, &planner.by_key, view->keys.materials.items[i], i);
    for (size_t i = 0; i < manifest->count; i++)
        apply_layer(&planner, &manifest->items[i]);
    for (uint32_t i = 0; i < scene->materials.count; i++)
        if (!json_exists(plan->entries[i]))
            plan->assets[i] = asset_by_properties(&planner, i);
    for (size_t i = 0; i < planner.lapses.count; i++)
        report_lapse(&planner, &planner.lapses.items[i]);
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        if (node_draws_mesh(&scene->nodes.items[i]))
            note_drawn(&planner, i);
    for (size_t i = 0; i < scene->materials.count; i++)
        plan->is_drawn[i] &= str_equal(plan->assets[i], own_part(view, view->keys.materials.items[i]));
    return plan;
}

MaterialPlan *view_material_plan(SceneView *view) {
    if (!view->material_plan)
        view->material_plan = material_plan_make(view, &view->manifest, &view->steerings);
    return view->material_plan;
}
