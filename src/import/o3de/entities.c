// Entities' names, parents, transforms and order.
#include "import/o3de/expansion.h"

#include "base/path.h"
#include "import/o3de/values.h"
#include "json/expect.h"

#include <float.h>

uint32_t entities_follow(const Expansion *expansion, Str scope, Json reference) {
    Str path = json_string(reference);
    return path.size ? expansion_find(expansion, path_join(expansion->reading->translation->arena, scope, path))
                     : NO_INDEX;
}

// In a generated entity, a patch does not say which type its component has.
static Json find_component(Json entity, const char *type, const char *field, const char *other_field) {
    JSON_EACH (each, json_get(entity, "Components")) {
        Json component = component_unwrapped(each);
        Str name = component_name(component);
        if (name.size ? str_is(name, type)
                      : json_exists(json_get(component, field)) || json_exists(json_get(component, other_field)))
            return component;
    }
    return (Json){0};
}

static uint32_t usual_parent(const Expansion *expansion, const Touch *touch) {
    bool is_container = expansion->slots.items[touch->entity].kind == SLOT_CONTAINER;
    return expansion_instance(expansion, is_container ? path_folder(touch->scope) : touch->scope).root;
}

static uint32_t without_parent(Expansion *expansion, const Touch *touch, Json written, Str path) {
    Diags *diags = expansion->level->diags;
    Diagnostic *orphan = diag_report(diags, DIAG_ORPHAN, touch->is_patched ? touch->place : json_place(written),
                                     "there is no parent \"%.*s\", so \"%.*s\" hangs from its container", STR_ARG(path),
                                     STR_ARG(expansion->level->entities.items[touch->entity].name));
    orphan->address = str_copy(diags->arena, path);
    diag_lower_to_warning(diags, orphan);
    return usual_parent(expansion, touch);
}

static uint32_t parent_of(Expansion *expansion, const Touch *touch, Json written) {
    Arena *arena = expansion->reading->translation->arena;
    Str path = json_kind(written) == JSON_NUMBER ? json_source(written) : json_string(written);
    uint32_t parent = entities_follow(expansion, touch->scope, written);
    if (parent != NO_INDEX || !path.size)
        return parent == NO_INDEX ? usual_parent(expansion, touch) : parent;
    Instance instance = expansion_instance(expansion, path_join(arena, touch->scope, path));
    if (instance.source && instance.source->is_missing)
        return instance.root == touch->entity ? usual_parent(expansion, touch) : instance.root;
    return without_parent(expansion, touch, written, path);
}

static Json transform_of(const Slot *slot) {
    return find_component(slot->json, "TransformComponent", "Transform Data", "Parent Entity");
}

// `usual` has what the data leaves out.
static Trs read_pose(Json data, Trs usual, Diags *diags) {
    Trs pose = usual;
    Json scale = json_get(data, "UniformScale");
    pose.position = o3de_swap_point(o3de_vector(json_get(data, "Translate"), o3de_swap_point(usual.position), diags));
    if (json_exists(json_get(data, "Rotate"))) {
        Vec3 degrees = quat_to_euler(o3de_swap_rotation(usual.rotation), O3DE_EULER_ORDER);
        pose.rotation = o3de_swap_rotation(
            quat_from_euler(o3de_vector(json_get(data, "Rotate"), degrees, diags), O3DE_EULER_ORDER));
    }
    if (json_exists(scale))
        pose.scale = vec3_scale(VEC3(1, 1, 1), o3de_number(scale, 1, diags));
    return trs_canonical(pose);
}

static void read_placing(Expansion *expansion, const Touch *touch) {
    Diags *diags = expansion->level->diags;
    Slot *slot = &expansion->slots.items[touch->entity];
    LevelEntity *entity = &expansion->level->entities.items[touch->entity];
    Json transform = transform_of(slot);
    Json written = json_get(transform, "Parent Entity");
    if (json_expect(json_get(slot->json, "Name"), JSON_STRING, diags))
        entity->name = json_string(json_get(slot->json, "Name"));
    entity->is_active = o3de_switch(json_get(slot->json, "IsRuntimeActive"), true, diags);
    json_expect(json_get(transform, "Transform Data"), JSON_OBJECT, diags);
    slot->pose =
        read_pose(json_get(transform, "Transform Data"), slot->is_generated ? slot->pose : TRS_IDENTITY, diags);
    if (touch->entity == 0 || (slot->is_generated && slot->kind == SLOT_ENTITY && !json_exists(written)))
        return;
    uint32_t parent = parent_of(expansion, touch, written);
    entity->order = parent == slot->parent ? entity->order : DBL_MAX;
    slot->parent = parent;
}

// Its source may have moved the new parent below it since the patch was made.
static void undo_loop(Expansion *expansion, const Touch *touch, uint32_t former_parent) {
    Slot *slots = expansion->slots.items;
    uint32_t above = slots[touch->entity].parent;
    if (!touch->is_patched || above == former_parent)
        return;
    for (size_t steps = 0; above != 0 && above != touch->entity && steps < SCENE_MAX_DEPTH; steps++)
        above = slots[above].parent;
    if (above != touch->entity)
        return;
    Diags *diags = expansion->level->diags;
    slots[touch->entity].parent = former_parent;
    diag_lower_to_warning(diags, diag_report(diags, DIAG_PARENT_CYCLE, touch->place,
                                             "a patch would put \"%.*s\" below itself, so it keeps its parent",
                                             STR_ARG(expansion->level->entities.items[touch->entity].name)));
}

// A deleted entity takes the children that its own file gave it. It must not take one that this file puts there.
static void leave_deleted_parent(Expansion *expansion, const Touch *touch, uint32_t former_parent) {
    const LevelEntity *entities = expansion->level->entities.items;
    Slot *slots = expansion->slots.items;
    Slot *slot = &slots[touch->entity];
    uint32_t above = slot->parent;
    if (slot->is_deleted || above == former_parent)
        return;
    for (size_t steps = 0; entities[above].source && !slots[above].is_deleted && steps < SCENE_MAX_DEPTH; steps++)
        above = slots[above].parent;
    if (!slots[above].is_deleted || above == usual_parent(expansion, touch))
        return;
    Json written = json_get(transform_of(slot), "Parent Entity");
    slot->parent = without_parent(expansion, touch, written, json_string(written));
}

// Those that are listed come first.
static void read_order(Expansion *expansion, const Touch *touch) {
    Json sort = find_component(expansion->slots.items[touch->entity].json, "EditorEntitySortComponent", "", "");
    Json list = json_get(sort, "Child Entity Order");
    double position = 0;
    // A manifest's prefab cannot put its own entities between an instance's.
    if (touch->scope.size && !str_equal(expansion->level->name, expansion->from))
        return;
    JSON_EACH (item, json_first(list).node ? list : json_get(sort, "ChildEntityOrderEntryArray")) {
        bool is_entry = json_kind(item) == JSON_OBJECT;
        uint32_t child = entities_follow(expansion, touch->scope, is_entry ? json_get(item, "EntityId") : item);
        position = is_entry ? json_number(json_get(item, "SortIndex")).real : position + 1;
        if (child != NO_INDEX && expansion->slots.items[child].parent == touch->entity)
            expansion->level->entities.items[child].order = position - 1e15;
    }
}

// What a patch has spoilt is a warning, at the patch.
static void run_step(Expansion *expansion, const Touch *touch, void (*step)(Expansion *, const Touch *)) {
    Level *level = expansion->level;
    Diags *own = level->diags;
    Diags held = {.arena = own->arena};
    level->diags = touch->is_patched ? &held : own;
    step(expansion, touch);
    level->diags = own;
    for (size_t i = 0; i < held.list.count; i++) {
        const Diagnostic *fault = &held.list.items[i];
        bool is_fatal = fault->code == DIAG_LIMIT || fault->code == DIAG_DEPENDENCY_FAILED;
        if (fault->severity != SEVERITY_ERROR || is_fatal)
            diag_add_copy(own, fault);
        else
            diag_lower_to_warning(own, diag_report(own, fault->code, touch->place, "in the patched \"%.*s\", %.*s",
                                                   STR_ARG(level->entities.items[touch->entity].name),
                                                   STR_ARG(fault->message)));
    }
}

static bool is_stretched(const Slot *slot) {
    return slot->kind != SLOT_HELPER && (slot->stretch.v[0] != 1 || slot->stretch.v[1] != 1 || slot->stretch.v[2] != 1);
}

// The children of an entity that is only for the editor move up, and none gets its parent's stretch.
static void settle(Expansion *expansion, uint32_t index) {
    const Slot *slots = expansion->slots.items;
    LevelEntity *entities = expansion->level->entities.items;
    LevelEntity *entity = &entities[index];
    entity->local = slots[index].pose;
    entity->local.scale = vec3_multiply(entity->local.scale, slots[index].stretch);
    entity->parent = slots[index].parent;
    entity->is_left_out = slots[index].is_editor_only;
    if (index == 0 || (!slots[entity->parent].is_editor_only && !is_stretched(&slots[entity->parent])))
        return;
    Matrix local = matrix_from_trs(&entity->local);
    // Parents that go round in a circle are reported when the level is finished.
    for (size_t steps = 0; slots[entity->parent].is_editor_only && steps < SCENE_MAX_DEPTH; steps++) {
        local = matrix_multiply(matrix_from_trs(&slots[entity->parent].pose), local);
        entity->order = entities[entity->parent].order;
        entity->parent = slots[entity->parent].parent;
    }
    if (is_stretched(&slots[entity->parent]))
        local = matrix_multiply(matrix_inverse(matrix_from_scale(slots[entity->parent].stretch)), local);
    entity->local = trs_canonical(trs_from_matrix(&local));
}

void entities_translate(Expansion *expansion) {
    Touch *touches = expansion->touches.items;
    size_t count = expansion->touches.count;
    uint32_t *former_parents = ARENA_RAW(expansion->reading->translation->arena, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        former_parents[i] = expansion->slots.items[touches[i].entity].parent;
        Json json = draft_json(expansion->reading->translation->arena, &touches[i].draft, expansion->level->file);
        if (json_exists(json))
            expansion->slots.items[touches[i].entity].json = json;
        run_step(expansion, &touches[i], read_placing);
    }
    for (size_t i = count; i-- > 0;)
        undo_loop(expansion, &touches[i], former_parents[i]);
    for (size_t i = 0; i < count; i++)
        leave_deleted_parent(expansion, &touches[i], former_parents[i]);
    for (size_t i = 0; i < count; i++) {
        read_order(expansion, &touches[i]);
        if (touches[i].has_new_components)
            run_step(expansion, &touches[i], components_translate);
    }
    for (uint32_t i = 0; i < expansion->slots.count; i++)
        if (expansion->slots.items[i].kind != SLOT_HELPER)
            settle(expansion, i);
}
