// A resolved prefab as a table of entities and a column for each component type.
#include "cook/animation/binding.h"
#include "cook/column.h"
#include "cook/placeholder.h"
#include "cook/space_values.h"

typedef struct PrefabCooker {
    CookWriter writer;
    Prefab *prefab;
    VEC(pcf_label) tags;
    VEC(Column) columns;
    IdMap columns_by_type;
    StrVec bindings;
    StrMap seen_bindings;
} PrefabCooker;

typedef struct IdRow {
    uint64_t id;
    uint32_t row;
} IdRow;

static pcf_label label_of(PrefabCooker *cooker, Str name, const StrVec *valid) {
    size_t index = valid ? str_index(valid, name) : NOT_FOUND;
    return (pcf_label){cook_string(&cooker->writer, name), index == NOT_FOUND ? -1 : (int32_t)index};
}

static void add_tags(PrefabCooker *cooker, Json tags, pcf_entity *stored) {
    stored->first_tag = (uint32_t)cooker->tags.count;
    JSON_EACH (tag, tags) {
        pcf_label label = label_of(cooker, json_string(tag), cooker->prefab->library.rules.tags);
        bool is_new = true;
        for (size_t i = stored->first_tag; i < cooker->tags.count; i++)
            is_new &= cooker->tags.items[i].name != label.name;
        if (is_new && cook_spend(&cooker->writer, sizeof label))
            VEC_PUSH(cooker->writer.request->arena, &cooker->tags, label);
    }
    stored->tag_count = (uint16_t)(cooker->tags.count - stored->first_tag);
}

static pcf_entity entity_at(PrefabCooker *cooker, uint32_t row) {
    const Prefab *prefab = cooker->prefab;
    uint32_t index = prefab->rows.items[row];
    const Entity *entity = &prefab->entities[index];
    EntityFacts facts = prefab_entity_facts(prefab, index);
    pcf_entity stored = {.id = prefab_entity_id(prefab, index), .scope = entity->scope, .active = facts.active};
    stored.parent = row == 0 ? PCF_NO_ROW : prefab->entities[entity->parent].row;
    stored.name = cook_string(&cooker->writer, facts.name);
    stored.key = cook_string(&cooker->writer, row == 0 ? STR(".") : entity->member->key);
    stored.layer = label_of(cooker, facts.layer, prefab->library.rules.layers);
    add_tags(cooker, facts.tags, &stored);
    return stored;
}

static void add_components(PrefabCooker *cooker, uint32_t row, Arena *scratch) {
    Arena *arena = cooker->writer.request->arena;
    Components components = prefab_entity_components(cooker->prefab, cooker->prefab->rows.items[row], scratch);
    convert_components(cooker->writer.request, cooker->prefab, &components, scratch);
    for (size_t i = 0; i < components.count; i++) {
        const Type *type = components.items[i].type;
        if (type == cooker->prefab->mesh_type)
            paint_if_placeholder(cooker->writer.request->reader, &components.items[i], scratch);
        if (type->origin != ORIGIN_GAME && str_is(type->name, "Animator"))
            animator_list_bindings(arena, &components.items[i], &cooker->seen_bindings, &cooker->bindings);
        uint32_t index = id_map_add(arena, &cooker->columns_by_type, type->index, (uint32_t)cooker->columns.count);
        if (index == cooker->columns.count)
            VEC_PUSH(arena, &cooker->columns, column_begin(&cooker->writer, type));
        Column *column = &cooker->columns.items[index];
        VEC_PUSH(arena, &column->rows, row);
        column_add(&cooker->writer, column, &components.items[i].value, cooker->prefab, scratch);
    }
}

static int compare_ids(const void *a, const void *b) {
    const IdRow *first = a;
    const IdRow *second = b;
    return first->id == second->id ? COMPARE(first->row, second->row) : COMPARE(first->id, second->id);
}

static void report_collision(const PrefabCooker *cooker, uint32_t first_row, uint32_t second_row) {
    const CookRequest *request = cooker->writer.request;
    const Prefab *prefab = cooker->prefab;
    uint32_t second = prefab->rows.items[second_row];
    diag_report(request->diags, DIAG_ID_COLLISION, json_key_place(prefab->entities[second].member->json),
                "in %.*s, \"%.*s\" and \"%.*s\" have the same id; change the key of one", STR_ARG(request->name),
                STR_ARG(prefab_entity_address(request->arena, prefab, prefab->rows.items[first_row])),
                STR_ARG(prefab_entity_address(request->arena, prefab, second)));
}

static pcf_span write_rows_by_id(PrefabCooker *cooker, pcf_span entities, Arena *scratch) {
    IdRow *order = ARENA_RAW(scratch, IdRow, entities.count);
    for (uint32_t row = 0; row < entities.count; row++)
        order[row] = (IdRow){COOK_AT(&cooker->writer, pcf_entity, entities)[row].id, row};
    sort_items(order, entities.count, sizeof *order, compare_ids);
    pcf_span rows = COOK_RESERVE(&cooker->writer, uint32_t, entities.count);
    for (uint32_t i = 0; i < entities.count; i++) {
        COOK_AT(&cooker->writer, uint32_t, rows)[i] = order[i].row;
        if (i > 0 && order[i].id == order[i - 1].id)
            report_collision(cooker, order[i - 1].row, order[i].row);
    }
    return rows;
}

static pcf_span write_scopes(PrefabCooker *cooker) {
    const Prefab *prefab = cooker->prefab;
    pcf_span scopes = COOK_RESERVE(&cooker->writer, pcf_scope, prefab->scopes.count);
    for (size_t i = 0; i < prefab->scopes.count; i++)
        COOK_AT(&cooker->writer, pcf_scope, scopes)
    [i] = (pcf_scope){cook_string(&cooker->writer, prefab->scopes.items[i].key), prefab->scopes.items[i].outer};
    return scopes;
}

static int compare_columns(const void *a, const void *b) {
    return str_compare(((const Column *)a)->type->name, ((const Column *)b)->type->name);
}

static pcf_span write_columns(PrefabCooker *cooker) {
    VEC_SORT(&cooker->columns, compare_columns);
    pcf_span table = COOK_RESERVE(&cooker->writer, pcf_column, cooker->columns.count);
    for (size_t i = 0; i < cooker->columns.count; i++) {
        pcf_column stored = column_write(&cooker->writer, &cooker->columns.items[i]);
        COOK_AT(&cooker->writer, pcf_column, table)[i] = stored;
    }
    return table;
}

Cooked cook_prefab(const CookRequest *request, Prefab *prefab) {
    PrefabCooker cooker = {cook_begin(request, sizeof(pcf_prefab)), .prefab = prefab};
    CookWriter *writer = &cooker.writer;
    writer->absences = prefab->library.absences;
    prefab_drop_spare_entities(prefab);
    Arena scratch = {0};
    pcf_prefab body = {.entities = COOK_RESERVE(writer, pcf_entity, prefab->rows.count)};
    uint32_t row = 0;
    for (; row < prefab->rows.count && cook_spend(writer, sizeof(pcf_entity) + sizeof row); row++) {
        COOK_AT(writer, pcf_entity, body.entities)[row] = entity_at(&cooker, row);
        add_components(&cooker, row, &scratch);
        arena_reset(&scratch);
    }
    if (cook_spend(writer, 0))
        body.rows_by_id = write_rows_by_id(&cooker, body.entities, &scratch);
    arena_free(&scratch);
    if (!cook_spend(writer, 0))
        return (Cooked){0};
    body.scopes = write_scopes(&cooker);
    body.tags = COOK_APPEND(writer, pcf_label, cooker.tags.items, cooker.tags.count);
    body.columns = write_columns(&cooker);
    Cooked cooked = cook_finish(writer, PCF_PREFAB, &body, sizeof body);
    cooked.bindings = cooker.bindings;
    return cooked;
}
