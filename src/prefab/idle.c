#include "prefab/idle.h"

#include "prefab/components.h"
#include "prefab/references.h"

#include <precast/components.h>

typedef struct Checker {
    Prefab *prefab;
    const Entity *entity;
    const Components *components;
    Arena *scratch;
} Checker;

// What a layer says about a field.
typedef struct Saying {
    const Layer *layer; // Null if none says anything.
    uint32_t applied;
    const Value *value;
} Saying;

static const Value *field_of(const Checker *checker, const Component *component, const char *field) {
    const Type *type = component ? component->type : NULL;
    return type ? value_part(checker->scratch, &type, &component->value, str_from(field)) : NULL;
}

static Str asset_of(const Checker *checker, const Component *component, const char *field) {
    const Type *type = component->type;
    const Value *value = value_part(checker->scratch, &type, &component->value, str_from(field));
    return value && type && type->kind == TYPE_ASSET && value->state == VALUE_SET ? value->text : (Str){0};
}

// The outermost, up to the applied layer `last`. An empty field stands for the whole component.
static Saying last_saying(const Checker *checker, const Type *type, const char *field, uint32_t last) {
    const Applied *applied = checker->prefab->applied.items;
    Saying saying = {0};
    for (uint32_t i = checker->entity->first_applied; i != NO_INDEX && i <= last; i = applied[i].next) {
        const Value *value = field_of(checker, components_find(&applied[i].layer->components, type), field);
        saying = value ? (Saying){applied[i].layer, i, value} : saying;
    }
    return saying;
}

static bool is_designers(Saying saying) {
    return saying.layer && !saying.layer->document->generated && saying.value->state != VALUE_REMOVED &&
           saying.value->source;
}

// A file that is placed many times has each fault once. `topic` tells apart those of one value.
static bool is_news(const Checker *checker, Saying saying, uintptr_t topic) {
    IdMap *reported = &checker->prefab->reported;
    size_t count = reported->count;
    id_map_add(checker->prefab->library.arena, reported, (uintptr_t)saying.value->source + topic, 0);
    return reported->count > count;
}

static Place place_of(Saying saying) {
    return json_key_place(layer_value(saying.layer, saying.value->source));
}

// The designer's, if `companion` was made for another mesh and nobody has spoken of it since.
static Saying replaced_mesh(const Checker *checker, const Component *companion) {
    const Type *type = checker->prefab->mesh_type;
    const Component *mesh = components_find(checker->components, type);
    Saying own = last_saying(checker, companion->type, "", NO_INDEX);
    Saying now = last_saying(checker, type, "asset", NO_INDEX);
    if (!mesh || !own.layer || !own.layer->document->generated || !is_designers(now) || now.applied <= own.applied)
        return (Saying){0};
    Saying was = last_saying(checker, type, "asset", own.applied);
    Str former = was.layer ? asset_of(checker, components_find(&was.layer->components, type), "asset") : (Str){0};
    return str_equal(former, asset_of(checker, mesh, "asset")) ? (Saying){0} : now;
}

static void check_lod(const Checker *checker, const Component *lod) {
    const Type *list = lod->type;
    const Value *levels = value_part(checker->scratch, &list, &lod->value, STR("levels"));
    if (!levels || list->kind != TYPE_LIST || levels->count < 2)
        return;
    Str coarser = asset_of(checker, &(Component){list->item, levels->items[1]}, "mesh");
    Saying mesh = coarser.size ? replaced_mesh(checker, lod) : (Saying){0};
    if (!mesh.layer || !is_news(checker, mesh, 1))
        return;
    Diags *diags = checker->prefab->library.diags;
    diag_report(diags, DIAG_OVERRIDE_IDLE, place_of(mesh),
                "this holds only from near by: further off, the scene's Lod draws %.*s", STR_ARG(coarser));
    diag_note(diags, "fix: set \"Lod\" to null here, or give it levels of this mesh");
}

static void check_skin(const Checker *checker, const Component *skin) {
    Saying mesh = replaced_mesh(checker, skin);
    if (!mesh.layer ||
        !asset_of(checker, components_find(checker->components, checker->prefab->mesh_type), "asset").size ||
        !is_news(checker, mesh, 2))
        return;
    Diags *diags = checker->prefab->library.diags;
    diag_report(diags, DIAG_OVERRIDE_IDLE, place_of(mesh),
                "this entity's Skin still lists the joints and blend shapes of the mesh that this one replaces");
    diag_note(diags,
              "fix: have both meshes in the scene and switch them with \"active\"; or set \"Skin\" to null here, "
              "or to {} if their lists are the same");
}

static void check_bone(const Checker *checker, const Component *bone) {
    Saying own = last_saying(checker, bone->type, "", NO_INDEX);
    Saying place = last_saying(checker, checker->prefab->transform_type, "", NO_INDEX);
    if (is_designers(own) || !is_designers(place) || !is_news(checker, place, 1))
        return;
    Diags *diags = checker->prefab->library.diags;
    diag_report(diags, DIAG_OVERRIDE_IDLE, place_of(place),
                "clips move this entity, so their pose replaces this Transform");
    diag_note(diags, "fix: move an entity above it; or set \"Bone\" to null here, or to {} if a pose may replace it");
}

// A designer who chooses the shape knows what it uses.
static void check_collider(const Checker *checker, const Component *collider) {
    enum { BOX = 1 << PC_SHAPE_BOX, SPHERE = 1 << PC_SHAPE_SPHERE, CAPSULE = 1 << PC_SHAPE_CAPSULE };
    enum { HULL = 1 << PC_SHAPE_HULL, MESH = 1 << PC_SHAPE_MESH };
    static const char *const shapes[] = {"box", "sphere", "capsule", "hull", "mesh"};
    static const struct {
        const char *name;
        unsigned users;
    } fields[] = {{"size", BOX},     {"radius", SPHERE | CAPSULE}, {"height", CAPSULE},
                  {"axis", CAPSULE}, {"mesh", HULL | MESH},        {"surface", BOX | SPHERE | CAPSULE | HULL}};
    Saying chosen = last_saying(checker, collider->type, "shape", NO_INDEX);
    uint64_t shape = chosen.layer ? chosen.value->bits : PC_SHAPE_BOX;
    if (collider->type->origin != ORIGIN_BUILTIN || is_designers(chosen) || shape >= COUNT_OF(shapes))
        return;
    Diags *diags = checker->prefab->library.diags;
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        Saying said = last_saying(checker, collider->type, fields[i].name, NO_INDEX);
        if (fields[i].users & 1U << shape || !is_designers(said) || !is_news(checker, said, 1))
            continue;
        diag_report(diags, DIAG_OVERRIDE_IDLE, place_of(said),
                    "this entity's Collider is a %s, which has no use for \"%s\"", shapes[shape], fields[i].name);
        diag_note(diags, "fix: set \"shape\" here too, change the collider in the scene, or delete this");
    }
}

// A node whose mesh is merged into a group has its own warning.
static void check_materials(const Checker *checker, const Component *mesh, const Layer *scenes) {
    Saying said = last_saying(checker, mesh->type, "materials", NO_INDEX);
    if (!is_designers(said) || last_saying(checker, mesh->type, "asset", NO_INDEX).layer ||
        id_map_get(&scenes->document->merged, scenes->target) != NO_INDEX || !is_news(checker, said, 1))
        return;
    Library *library = &checker->prefab->library;
    Json written = layer_value(said.layer, said.value->source);
    report_orphan(library, place_of(said), json_key(said.layer->json), written,
                  "this entity draws no mesh in %.*s, so it has no material slots", STR_ARG(scenes->document->name));
    diag_note(library->diags,
              "fix: move this to the entity that draws the mesh, set \"Mesh.asset\" here, or delete this");
}

void report_idle_overrides(Prefab *prefab, uint32_t entity, const Components *components, Arena *scratch) {
    Checker checker = {prefab, &prefab->entities[entity], components, scratch};
    if (checker.entity->first_applied == checker.entity->last_applied)
        return;
    const Layer *first = prefab->applied.items[checker.entity->first_applied].layer;
    for (size_t i = 0; i < components->count && first->document->scene.size; i++) {
        const Component *component = &components->items[i];
        Str name = component->type->origin == ORIGIN_GAME ? (Str){0} : component->type->name;
        if (component->type == prefab->mesh_type)
            check_materials(&checker, component, first);
        else if (str_is(name, "Lod"))
            check_lod(&checker, component);
        else if (str_is(name, "Skin"))
            check_skin(&checker, component);
        else if (str_is(name, "Bone"))
            check_bone(&checker, component);
        else if (str_is(name, "Collider"))
            check_collider(&checker, component);
    }
}
