// An instance's JSON patches (RFC 6902). One that fails is a warning, and the others still apply.
#include "import/o3de/expansion.h"

#include "base/path.h"
#include "import/o3de/values.h"
#include "json/exact.h"
#include "json/expect.h"

typedef enum Operation { OP_ADD, OP_REMOVE, OP_REPLACE, OP_MOVE, OP_COPY, OP_TEST } Operation;

// A pointer, as far as the instances on its way take it.
typedef struct Target {
    Str scope;
    const Str *steps;
    size_t count;
    Str alias; // Of the entity, once it is entered.
} Target;

typedef struct Patching {
    Expansion *expansion;
    Arena *arena;
    Str scope;
    Place place;
} Patching;

static Target target_of(const Patching *patching, Json pointer) {
    StrVec steps = {0};
    Str rest = json_string(pointer);
    for (rest = str_starts_with(rest, "/") ? str_skip(rest, 1) : (Str){0}; rest.size;) {
        Str step = step_decode(patching->arena, str_cut(&rest, '/'));
        VEC_PUSH(patching->arena, &steps, step);
    }
    Target target = {patching->scope, steps.items, .count = steps.count};
    while (target.count > 2 && str_is(target.steps[0], "Instances"))
        target = (Target){alias_path(patching->arena, target.scope, target.steps[1]), target.steps + 2,
                          .count = target.count - 2};
    return target;
}

// Leaves the steps that lead on inside the entity. NO_INDEX if there is none.
static uint32_t enter_entity(const Patching *patching, Target *target) {
    size_t taken = !target->count                                               ? 0
                   : str_is(target->steps[0], CONTAINER)                        ? 1
                   : str_is(target->steps[0], "Entities") && target->count >= 2 ? 2
                                                                                : 0;
    if (!taken)
        return NO_INDEX;
    Str path = alias_path(patching->arena, target->scope, target->steps[taken - 1]);
    *target = (Target){target->scope, target->steps + taken, target->count - taken, target->steps[taken - 1]};
    return expansion_find(patching->expansion, path);
}

static bool is_gone(const Patching *patching, uint32_t entity) {
    return entity == NO_INDEX || patching->expansion->level->entities.items[entity].is_removed;
}

static void set_deleted(const Patching *patching, uint32_t entity, bool is_deleted) {
    patching->expansion->level->entities.items[entity].is_removed = is_deleted;
    patching->expansion->slots.items[entity].is_deleted = is_deleted;
}

static Touch *touch(const Patching *patching, uint32_t entity, Target target) {
    Touch *touch = expansion_touch(patching->expansion, entity, target.scope, target.alias, patching->place);
    touch->is_patched = true;
    return touch;
}

// Each of those below returns why it fails, or null.
static const char *change_inside(const Patching *patching, uint32_t entity, Target target, DraftChange change,
                                 Json value) {
    static const char *const placing[] = {"Transform Data", "Parent Entity", NULL};
    static const char *const sorting[] = {"Child Entity Order", "ChildEntityOrderEntryArray", NULL};
    bool is_generated = patching->expansion->slots.items[entity].is_generated;
    bool is_in_components = str_is(target.steps[0], "Components");
    Str field = target.count > 2 ? target.steps[2] : (Str){0};
    Touch *patched = touch(patching, entity, target);
    const Draft *component =
        is_in_components && target.count >= 2 ? draft_find(patching->arena, &patched->draft, target.steps, 2) : NULL;
    if (is_generated && str_choice(field, sorting) != NOT_FOUND)
        return NULL;
    if (is_in_components && !component && !is_generated && target.count >= (change == DRAFT_ADD ? 3 : 2))
        return "the entity has no such component";
    patched->has_new_components |=
        is_in_components && !(field.size && (str_choice(field, placing) != NOT_FOUND ||
                                             (component && component_is_placing(component->json))));
    return draft_change(patching->arena, &patched->draft, target.steps, target.count, change, value)
               ? NULL
               : "it leads past the end of a list, or into a plain value";
}

static const char *change_entity(const Patching *patching, Target target, DraftChange change, Json value) {
    uint32_t entity = enter_entity(patching, &target);
    bool is_new = change == DRAFT_ADD && target.count == 0;
    if (is_gone(patching, entity) && !is_new)
        return "the source has no such entity";
    if (target.count)
        return change_inside(patching, entity, target, change, value);
    if (change != DRAFT_REMOVE && json_kind(value) != JSON_OBJECT)
        return "an entity must be an object";
    if (entity == NO_INDEX)
        entity = expansion_add_entity(patching->expansion, target.scope, target.alias, value);
    if (entity == NO_INDEX)
        return NULL;
    set_deleted(patching, entity, change == DRAFT_REMOVE);
    if (change != DRAFT_REMOVE) {
        Touch *patched = touch(patching, entity, target);
        patched->draft = (Draft){.json = value};
        patched->has_new_components = true;
    }
    return NULL;
}

static const char *change_member(const Patching *patching, Target target, DraftChange change, Json value);

static const char *add_all(const Patching *patching, Str scope, Str list, Json members) {
    const char *fault = NULL;
    JSON_EACH (member, members) {
        Str steps[] = {list, json_key(member)};
        const char *own = change_member(patching, (Target){scope, steps, .count = 2}, DRAFT_ADD, member);
        fault = fault ? fault : own;
    }
    return fault;
}

// O3DE writes an added instance in full, with what has been changed in it.
static const char *change_instance(const Patching *patching, Target target, DraftChange change, Json value) {
    Expansion *expansion = patching->expansion;
    Str scope = alias_path(patching->arena, target.scope, target.steps[1]);
    uint32_t root = expansion_find(expansion, alias_path(patching->arena, scope, STR(CONTAINER)));
    if (change != DRAFT_ADD && is_gone(patching, root))
        return "the source has no such instance";
    if (change != DRAFT_REMOVE && root == NO_INDEX && !json_string(json_get(value, "Source")).size)
        return "an instance needs a \"Source\"";
    if (root == NO_INDEX)
        root = expansion_add_instance(expansion, target.scope, target.steps[1], value);
    if (root == NO_INDEX)
        return NULL;
    set_deleted(patching, root, change == DRAFT_REMOVE);
    Str container = STR(CONTAINER);
    if (change != DRAFT_REMOVE && json_exists(json_find(value, container)))
        change_entity(patching, (Target){scope, &container, .count = 1}, DRAFT_REPLACE, json_find(value, container));
    const char *fault = add_all(patching, scope, STR("Entities"), json_get(value, "Entities"));
    return fault ? fault : add_all(patching, scope, STR("Instances"), json_get(value, "Instances"));
}

static const char *change_member(const Patching *patching, Target target, DraftChange change, Json value) {
    Str first = target.count ? target.steps[0] : (Str){0};
    if (str_is(first, "LinkId") || str_is(first, "Source"))
        return NULL;
    Instance instance = expansion_instance(patching->expansion, target.scope);
    if (expansion_find(patching->expansion, alias_path(patching->arena, target.scope, STR(CONTAINER))) == NO_INDEX ||
        (instance.source->is_missing && !str_is(first, CONTAINER) && (change != DRAFT_ADD || target.count > 2))) {
        if (!instance.source->is_missing)
            return "the source has no such instance";
        patching->expansion->level->counting_for = instance.root;
        level_count_unmapped(patching->expansion->level, STR("patch inside a missing prefab"));
        return NULL;
    }
    if (str_is(first, CONTAINER) || (str_is(first, "Entities") && target.count > 1))
        return change_entity(patching, target, change, value);
    if (str_is(first, "Instances") && target.count > 1)
        return change_instance(patching, target, change, value);
    if ((str_is(first, "Entities") || str_is(first, "Instances")) && change == DRAFT_ADD)
        return add_all(patching, target.scope, first, value);
    return "its path names no entity or instance";
}

// Missing if there is none.
static Json value_at(const Patching *patching, Target target) {
    uint32_t entity = enter_entity(patching, &target);
    const Draft *found =
        is_gone(patching, entity)
            ? NULL
            : draft_find(patching->arena, &touch(patching, entity, target)->draft, target.steps, target.count);
    return found ? draft_json(patching->arena, found, patching->expansion->level->file) : (Json){0};
}

static const char *apply(const Patching *patching, Json patch) {
    static const char *const operations[] = {"add", "remove", "replace", "move", "copy", "test", NULL};
    enum { LARGEST_COPY = 1 << 20 };
    size_t operation = str_choice(json_string(json_get(patch, "op")), operations);
    Target target = target_of(patching, json_get(patch, "path"));
    Json value = json_get(patch, "value");
    if (operation == NOT_FOUND)
        return "its \"op\" is none of add, remove, replace, move, copy and test";
    if (operation == OP_MOVE || operation == OP_COPY) {
        Target from = target_of(patching, json_get(patch, "from"));
        value = value_at(patching, from);
        // Each copy could double the entity.
        if (!json_exists(value) || json_source(value).size > LARGEST_COPY)
            return json_exists(value) ? "it copies more than 1 MiB" : "there is nothing at its \"from\"";
        if (operation == OP_MOVE)
            change_member(patching, from, DRAFT_REMOVE, (Json){0});
        operation = OP_ADD;
    }
    if (operation != OP_REMOVE && !json_exists(value))
        return "it has no \"value\"";
    if (operation != OP_TEST)
        return change_member(patching, target, (DraftChange)operation, value);
    Json found = value_at(patching, target);
    return json_exists(found) && digest_equal(json_digest(found), json_digest(value)) ? NULL : "the value is another";
}

void patches_apply(Expansion *expansion, Str scope, Json patches) {
    Diags *diags = expansion->level->diags;
    JSON_EACH (patch, !o3de_is_left_out(patches) && json_expect(patches, JSON_ARRAY, diags) ? patches : (Json){0}) {
        Json path = json_get(patch, "path");
        Patching patching = {expansion, expansion->reading->translation->arena, scope,
                             json_place(json_exists(path) ? path : patch)};
        const char *fault = apply(&patching, patch);
        if (!fault)
            continue;
        Diagnostic *orphan = diag_report(diags, DIAG_ORPHAN, patching.place, "this patch of %.*s is not applied: %s",
                                         STR_ARG(scope), fault);
        orphan->address = str_copy(diags->arena, json_string(path));
        diag_lower_to_warning(diags, orphan);
        diag_note(diags, "fix: take it out, or save the prefab again in O3DE");
    }
}
