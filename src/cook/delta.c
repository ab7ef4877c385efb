#include "cook/delta.h"

#include "cook/column.h"
#include "cook/space_values.h"
#include "prefab/components.h"

typedef struct Snapshot {
    EntityFacts facts;
    Components components;
} Snapshot;

typedef struct DeltaCooker {
    CookWriter writer;
    Prefab *prefab;
    VEC(pcf_change) changes;
    Buffer values;
} DeltaCooker;

// What looking at the values has to say goes to `diags`, and not to the prefab's own.
static Snapshot *take_snapshots(const CookRequest *request, const Revision *revision, Diags *diags) {
    Prefab *prefab = revision->prefab;
    Diags *own = prefab->library.diags;
    Snapshot *snapshots = ARENA_RAW(request->arena, Snapshot, revision->touched.count);
    CookRequest quiet = *request;
    prefab->library.diags = quiet.diags = diags;
    for (size_t i = 0; i < revision->touched.count; i++) {
        uint32_t entity = revision->touched.items[i];
        snapshots[i] =
            (Snapshot){prefab_entity_facts(prefab, entity), prefab_entity_components(prefab, entity, request->arena)};
        convert_components(&quiet, prefab, &snapshots[i].components, request->arena);
    }
    prefab->library.diags = own;
    return snapshots;
}

static bool differ_in_numbers_only(const Type *type, const Value *a, const Value *b) {
    if (type->kind <= TYPE_CHARS)
        return true;
    if (type->kind != TYPE_ARRAY && type->kind != TYPE_STRUCT)
        return values_are_equal(type, a, b);
    bool is_so = a->count == b->count;
    for (size_t i = 0; is_so && i < a->count; i++)
        is_so = differ_in_numbers_only(type_of_part(type, i), &a->items[i], &b->items[i]);
    return is_so;
}

static bool have_same_facts(const EntityFacts *a, const EntityFacts *b) {
    return str_equal(a->name, b->name) && a->active == b->active && str_equal(a->layer, b->layer) &&
           str_equal(json_source(a->tags), json_source(b->tags));
}

static void add_change(DeltaCooker *cooker, uint32_t entity, const Component *component) {
    Arena *arena = cooker->writer.request->arena;
    Column column = column_begin(&cooker->writer, component->type);
    column_add(&cooker->writer, &column, &component->value, cooker->prefab, arena);
    VEC_PUSH(arena, &cooker->changes,
             (pcf_change){prefab_entity_id(cooker->prefab, entity),
                          component->type->fingerprint,
                          {(uint32_t)cooker->values.size, (uint32_t)column.values.size}});
    buffer_add_bytes(&cooker->values, column.values.data, column.values.size);
}

static bool add_changes(DeltaCooker *cooker, uint32_t entity, const Snapshot *before, const Snapshot *after) {
    if (!have_same_facts(&before->facts, &after->facts) || before->components.count != after->components.count)
        return false;
    for (size_t i = 0; i < after->components.count; i++) {
        const Component *now = &after->components.items[i];
        const Component *then = components_find(&before->components, now->type);
        if (!then || !differ_in_numbers_only(now->type, &then->value, &now->value))
            return false;
        if (!values_are_equal(now->type, &then->value, &now->value))
            add_change(cooker, entity, now);
    }
    return true;
}

static Str finish(DeltaCooker *cooker) {
    CookWriter *writer = &cooker->writer;
    pcf_delta body = {COOK_APPEND(writer, pcf_change, cooker->changes.items, cooker->changes.count)};
    uint32_t values = COOK_APPEND(writer, char, cooker->values.data, cooker->values.size).offset;
    for (size_t i = 0; i < cooker->changes.count; i++)
        COOK_AT(writer, pcf_change, body.changes)[i].value.offset += values;
    return cook_finish(writer, PCF_DELTA, &body, sizeof body).bytes;
}

bool cook_delta(const CookRequest *request, Revision *revision, Str *delta) {
    CookRequest quiet = *request;
    quiet.diags = diags_create(request->arena);
    quiet.absences = revision->prefab->library.absences;
    DeltaCooker cooker = {cook_begin(&quiet, sizeof(pcf_delta)), revision->prefab, .values = {.arena = request->arena}};
    Diags *remarks = diags_create(request->arena);
    const Snapshot *before = take_snapshots(request, revision, diags_create(request->arena));
    revision_swap(revision);
    const Snapshot *after = take_snapshots(request, revision, remarks);
    bool is_delta = remarks->list.count == 0;
    for (size_t i = 0; is_delta && i < revision->touched.count; i++)
        is_delta = add_changes(&cooker, revision->touched.items[i], &before[i], &after[i]);
    is_delta &= !quiet.diags->error_count;
    if (!is_delta)
        revision_swap(revision);
    *delta = is_delta && cooker.changes.count ? finish(&cooker) : (Str){0};
    return is_delta;
}
