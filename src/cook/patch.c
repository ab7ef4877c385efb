#include "cook/patch.h"

#include "cook/reopen.h"
#include "types/unpack.h"

typedef struct Uncooker {
    Unpacker unpacker; // First, so that its callbacks find the rest.
    ValueNames names;
    const TypeSet *types;
    const pci_load *asset;
    IdMap needs;
    uint32_t *next_values; // By column.
} Uncooker;

static uint32_t entity_number(Unpacker *unpacker, pc_entity row_plus_one) {
    (void)unpacker;
    return (uint32_t)row_plus_one;
}

static Str asset_name(Unpacker *unpacker, pc_asset asset) {
    const Uncooker *uncooker = (Uncooker *)unpacker;
    uint32_t name = id_map_get(&uncooker->needs, asset);
    return name == NO_INDEX ? (Str){0} : str_from(pci_string(uncooker->asset, name));
}

static Str address_of(const Uncooker *uncooker, uint32_t row) {
    size_t size = pc_prefab_address(&uncooker->asset->as.prefab, row, NULL, 0);
    char *address = ARENA_RAW(uncooker->unpacker.arena, char, size + 1);
    return (Str){address, pc_prefab_address(&uncooker->asset->as.prefab, row, address, size + 1)};
}

static Str entity_address(const ValueNames *names, uint32_t number) {
    return address_of((const Uncooker *)(const void *)((const char *)names - offsetof(Uncooker, names)), number - 1);
}

static void write_components(Uncooker *uncooker, JsonWriter *writer, uint32_t row) {
    const pc_prefab *prefab = &uncooker->asset->as.prefab;
    const Type *transform = types_find(uncooker->types, STR("Transform"));
    json_begin_object(json_member(writer, "components"));
    for (uint32_t i = 0; i < prefab->column_count; i++) {
        const pci_column *column = &prefab->columns[i];
        const Type *type = uncooker->types->table.items[column->type];
        uint32_t *next = &uncooker->next_values[i];
        if (*next == column->count || column->rows[*next] != row)
            continue;
        Value value =
            value_unpack(&uncooker->unpacker, type, (const char *)column->values + (size_t)(*next)++ * type->size);
        value_write(json_write_key(writer, type->name), type, &value, &uncooker->names);
        transform = type == transform ? NULL : transform;
    }
    if (transform)
        json_write_null(json_write_key(writer, transform->name));
    json_end_object(writer);
}

static void write_entity(Uncooker *uncooker, JsonWriter *writer, uint32_t row) {
    const pc_prefab *prefab = &uncooker->asset->as.prefab;
    pc_entity_info info = pc_prefab_entity(prefab, row);
    json_write_text(json_member(writer, "name"), info.name);
    if (row > 0)
        json_write_string(json_member(writer, "parent"), address_of(uncooker, prefab->entities[row].parent));
    json_write_bool(json_member(writer, "active"), info.active);
    json_write_text(json_member(writer, "layer"), info.layer.name);
    json_begin_array(json_member(writer, "tags"));
    for (uint32_t i = 0; i < info.tag_count; i++)
        json_write_text(writer, pc_prefab_tag(prefab, row, i).name);
    json_end_array(writer);
    write_components(uncooker, writer, row);
}

static Str write_document(Arena *arena, const TypeSet *types, const pci_load *asset) {
    Uncooker uncooker = {{arena, entity_number, asset_name},
                         {entity_address},
                         types,
                         asset,
                         {0},
                         ARENA_ARRAY(arena, uint32_t, asset->as.prefab.column_count)};
    const pcf_need *needs = (const void *)(asset->file + pci_header(asset)->needs.offset);
    for (size_t i = 0; i < pci_header(asset)->needs.count; i++)
        id_map_add(arena, &uncooker.needs, needs[i].asset, needs[i].name);
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text, .spread_depth = 2};
    json_begin_object(&writer);
    json_write_int(json_member(&writer, "precast"), 1);
    write_entity(&uncooker, &writer, 0);
    json_begin_object(json_member(&writer, "entities"));
    for (uint32_t row = 1; row < asset->as.prefab.entity_count; row++) {
        json_begin_object(json_write_key(&writer, address_of(&uncooker, row)));
        write_entity(&uncooker, &writer, row);
        json_end_object(&writer);
    }
    json_end_object(&writer);
    json_end_object(&writer);
    return buffer_text(&text);
}

// Null after an error.
static Syntax *uncook(const CookRequest *request, const TypeSet *types, Str cooked) {
    const pci_load *asset = cook_reopen(request, types, cooked, PCF_PREFAB);
    return asset ? syntax_parse(request->arena, request->file, write_document(request->arena, types, asset),
                                request->diags)
                 : NULL;
}

static Syntax *flat_document(Transaction *transaction, const TypeSet *types, Str bytes) {
    Diags *found = diags_create(transaction->arena);
    CookRequest request = {transaction->arena, transaction->reader, found, transaction->document.name,
                           .file = transaction->document.file};
    Prefab *prefab = transaction_resolve(transaction, bytes, found);
    Cooked cooked = prefab ? cook_prefab(&request, prefab) : (Cooked){0};
    Syntax *flat = found->error_count ? NULL : uncook(&request, types, cooked.bytes);
    if (!flat)
        diags_add_all(transaction->diags, found);
    return flat;
}

bool cook_add_edits(Transaction *transaction, const TypeSet *types, Diff *apply, Diff *revert) {
    Syntax *before = flat_document(transaction, types, transaction->document.bytes);
    Syntax *after = before ? flat_document(transaction, types, (Str){0}) : NULL;
    if (after)
        apply->cooked = edits_between(transaction->arena, before, after);
    if (after && revert)
        revert->cooked = edits_between(transaction->arena, after, before);
    return after != NULL;
}

bool cook_apply(const CookRequest *request, const TypeSet *types, PrefabRules rules, Str cooked, const Diff *diff,
                Str *result) {
    size_t errors = request->diags->error_count;
    Syntax *flat = uncook(request, types, cooked);
    Found document = {OUTCOME_FOUND, request->name, request->file, .kind = STR("prefab"), .generated = true};
    Prefab prefab;
    CookRequest as_it_is = *request;
    as_it_is.is_converted = true;
    rules.draft = &document;
    rules.ignores_limits = true;
    if (!flat ||
        !diff_apply(request->arena, &diff->cooked, request->file, syntax_text(flat), request->diags, &document.bytes) ||
        !prefab_resolve(request->arena, request->reader, rules, request->diags, request->name, &prefab))
        return false;
    *result = cook_prefab(&as_it_is, &prefab).bytes;
    return request->diags->error_count == errors;
}
