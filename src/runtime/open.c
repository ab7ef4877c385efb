// Loading is validation: a file is checked once, its offsets become pointers, and nothing later checks again.
//
// Where the pointers are comes from the game's layout table and never from the file, so no file can leave a wild one.
#include "runtime/opening.h"

#include <string.h>

pc_status pci_damaged(const pci_opening *opening, const char *what) {
    return pci_fail(opening->context, PC_ERROR_DAMAGED, "%s is damaged (%s); run precast build", opening->name, what);
}

void *pci_claim(pci_opening *opening, uint64_t offset, uint64_t count, size_t item_size, size_t align) {
    size_t end = opening->header->strings.offset;
    if (offset < opening->used || offset > end || offset % align != 0 || count > (end - offset) / item_size)
        return NULL;
    opening->used = (size_t)(offset + count * item_size);
    return opening->load->file + offset;
}

pc_status pci_allocate_tables(pci_opening *opening, size_t size) {
    pci_load *load = opening->load;
    load->tables_size = size ? size : 1;
    load->tables = pci_alloc(&opening->context->desc.allocator, load->tables_size);
    if (!load->tables)
        return pci_fail(opening->context, PC_ERROR_MEMORY, "out of memory while loading %s", opening->name);
    return PC_OK;
}

static bool patch_values(pci_opening *opening, const pc_layout *layout, unsigned char *values, size_t count);

static bool patch_slot(pci_opening *opening, const pc_slot *slot, unsigned char *at) {
    uint64_t target;
    uint64_t count;
    memcpy(&target, at, sizeof target);
    if (slot->kind == PC_SLOT_ENTITY)
        return target <= opening->entity_count;
    memcpy(&count, at + sizeof target, sizeof count);
    const void *pointer = NULL;
    if (slot->kind == PC_SLOT_STRING) {
        uint32_t size = opening->header->strings.count;
        if (target >= size || count >= size - target || pci_string(opening->load, (uint32_t)target)[count] != 0)
            return false;
        pointer = pci_string(opening->load, (uint32_t)target);
    } else if (count > 0) {
        const pc_layout *item = slot->item;
        unsigned char *items = (unsigned char *)pci_claim(opening, target, count, item->size, item->align);
        if (!items || !patch_values(opening, item, items, (size_t)count))
            return false;
        if (item->has_entities)
            opening->entity_lists_end = opening->used;
        pointer = items;
    }
    memcpy(at, &pointer, sizeof pointer);
    return true;
}

static bool patch_values(pci_opening *opening, const pc_layout *layout, unsigned char *values, size_t count) {
    for (size_t i = 0; i < count && layout->slot_count > 0; i++)
        for (uint32_t s = 0; s < layout->slot_count; s++)
            if (!patch_slot(opening, &layout->slots[s], values + i * layout->size + layout->slots[s].offset))
                return false;
    return true;
}

static pc_status open_values(pci_opening *opening, const pcf_column *stored, pci_column *column) {
    const pc_context_desc *desc = &opening->context->desc;
    if (!pci_is_string(opening, stored->type_name))
        return pci_damaged(opening, "a type's name");
    const char *name = pci_string(opening->load, stored->type_name);
    column->type = 0;
    while (column->type < desc->type_count && strcmp(desc->types[column->type].name, name) != 0)
        column->type++;
    if (column->type == desc->type_count || desc->types[column->type].fingerprint != stored->fingerprint)
        return pci_fail(opening->context, PC_ERROR_MISMATCH,
                        "%s was cooked with a %s that %s; rebuild the assets and the game from the same header",
                        opening->name, name,
                        column->type == desc->type_count ? "the game does not have" : "differs from the game's");
    const pc_layout *layout = desc->types[column->type].layout;
    unsigned char *values =
        (unsigned char *)pci_claim(opening, stored->values, column->count, layout->size, layout->align);
    column->values = values;
    return values && patch_values(opening, layout, values, column->count) ? PC_OK : pci_damaged(opening, name);
}

static bool entities_are_sound(pci_opening *opening, const pcf_prefab *body, const pc_prefab *prefab) {
    for (uint32_t i = 0; i < body->scopes.count; i++) {
        const pcf_scope *scope = &prefab->scopes[i];
        if (!pci_is_string(opening, scope->key) || (scope->outer >= i && scope->outer != PCF_NO_ROW))
            return false;
    }
    for (uint32_t i = 0; i < body->tags.count; i++)
        if (!pci_is_string(opening, prefab->tags[i].name))
            return false;
    for (uint32_t row = 0; row < prefab->entity_count; row++) {
        const pcf_entity *entity = &prefab->entities[row];
        if ((row == 0 ? entity->parent != PCF_NO_ROW : entity->parent >= row) ||
            !pci_is_string(opening, entity->name) || !pci_is_string(opening, entity->key) ||
            !pci_is_string(opening, entity->layer.name) ||
            (entity->scope >= body->scopes.count && entity->scope != PCF_NO_ROW) ||
            (uint64_t)entity->first_tag + entity->tag_count > body->tags.count ||
            prefab->rows_by_id[row] >= prefab->entity_count)
            return false;
        opening->has_inactive |= !entity->active;
    }
    return true;
}

static pc_status open_column(pci_opening *opening, const pcf_column *stored, pci_column *column) {
    column->count = stored->rows.count;
    column->rows = PCI_CLAIM(opening, stored->rows, uint32_t);
    if (!column->rows)
        return pci_damaged(opening, "a column's rows");
    for (uint32_t i = 0; i < column->count; i++)
        if (column->rows[i] >= opening->entity_count || (i > 0 && column->rows[i] <= column->rows[i - 1]))
            return pci_damaged(opening, "a column's rows");
    return open_values(opening, stored, column);
}

static void make_room_for_lists(const pci_opening *opening, pc_prefab *prefab, pci_column *column) {
    size_t values = (size_t)((const unsigned char *)column->values - opening->load->file);
    size_t start = values + (size_t)column->count * opening->context->desc.types[column->type].layout->size;
    start -= start % PCF_MAX_ALIGN;
    column->lists = opening->load->file + start;
    column->own_lists = prefab->list_bytes;
    if (opening->entity_lists_end > values)
        prefab->list_bytes += pci_align_up(opening->entity_lists_end - start, PCF_MAX_ALIGN);
}

static void find_hidden_rows(pc_prefab *prefab, bool *hidden) {
    hidden[0] = !prefab->entities[0].active;
    for (uint32_t row = 1; row < prefab->entity_count; row++)
        hidden[row] = !prefab->entities[row].active || hidden[prefab->entities[row].parent];
    prefab->hidden = hidden;
}

static pc_status open_columns(pci_opening *opening, const pcf_column *stored, pc_prefab *prefab) {
    size_t column_bytes = prefab->column_count * sizeof(pci_column);
    pc_status status = pci_allocate_tables(opening, column_bytes + (opening->has_inactive ? prefab->entity_count : 0));
    pci_column *columns = (pci_column *)opening->load->tables;
    prefab->columns = columns;
    if (status == PC_OK && opening->has_inactive)
        find_hidden_rows(prefab, (bool *)opening->load->tables + column_bytes);
    for (uint32_t i = 0; i < prefab->column_count && status == PC_OK; i++) {
        status = open_column(opening, &stored[i], &columns[i]);
        if (status != PC_OK)
            return status;
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (columns[earlier].type == columns[i].type)
                return pci_damaged(opening, "two columns of one type");
        make_room_for_lists(opening, prefab, &columns[i]);
    }
    return status;
}

static pc_status open_prefab(pci_opening *opening) {
    const pcf_prefab *body = PCI_CLAIM_BODY(opening, pcf_prefab);
    if (!body)
        return pci_damaged(opening, "its tables");
    pc_prefab *prefab = &opening->load->as.prefab;
    *prefab = (pc_prefab){.strings = pci_string(opening->load, 0),
                          .entity_count = body->entities.count,
                          .column_count = body->columns.count};
    opening->entity_count = prefab->entity_count;
    prefab->entities = PCI_CLAIM(opening, body->entities, pcf_entity);
    prefab->rows_by_id = PCI_CLAIM(opening, body->rows_by_id, uint32_t);
    prefab->scopes = PCI_CLAIM(opening, body->scopes, pcf_scope);
    prefab->tags = PCI_CLAIM(opening, body->tags, pcf_label);
    const pcf_column *columns = PCI_CLAIM(opening, body->columns, pcf_column);
    if (!prefab->entities || !prefab->rows_by_id || !prefab->scopes || !prefab->tags || !columns ||
        prefab->entity_count == 0 || body->rows_by_id.count != prefab->entity_count ||
        !entities_are_sound(opening, body, prefab))
        return pci_damaged(opening, "its entities");
    return open_columns(opening, columns, prefab);
}

static pc_status open_table(pci_opening *opening) {
    const pcf_table *body = PCI_CLAIM_BODY(opening, pcf_table);
    if (!body)
        return pci_damaged(opening, "its keys");
    static const pc_slot text = {0, PC_SLOT_STRING, NULL};
    static const pc_layout key = {sizeof(pc_string), _Alignof(pc_string), false, 1, .slots = &text};
    pci_column column = {.count = body->keys.count};
    const pcf_row *index = PCI_CLAIM(opening, body->index, pcf_row);
    unsigned char *keys = (unsigned char *)pci_claim(opening, body->keys.offset, column.count, key.size, key.align);
    if (!index || !keys || body->index.count != column.count || !patch_values(opening, &key, keys, column.count))
        return pci_damaged(opening, "its keys");
    for (uint32_t i = 0; i < column.count; i++)
        if (index[i].row >= column.count || (i > 0 && index[i].asset <= index[i - 1].asset))
            return pci_damaged(opening, "its keys");
    pc_status status = open_values(opening, &body->column, &column);
    if (status == PC_OK)
        opening->load->as.table = (pci_table){{column.count, column.values, (const pc_string *)(void *)keys},
                                              opening->load->id,
                                              column.type,
                                              opening->context->desc.types[column.type].layout->size,
                                              index};
    return status;
}

static pc_status open_file(pci_opening *opening) {
    const pcf_file *body = PCI_CLAIM_BODY(opening, pcf_file);
    if (!body || !pci_claim(opening, body->bytes.offset, body->bytes.count, 1, PCF_FILE_ALIGN))
        return pci_damaged(opening, "its bytes");
    opening->load->as.bytes = body->bytes;
    return PC_OK;
}

static pc_status open_data(pci_opening *opening) {
    const pcf_data *body = PCI_CLAIM_BODY(opening, pcf_data);
    opening->load->as.data.count = 1;
    return body ? open_values(opening, &body->column, &opening->load->as.data) : pci_damaged(opening, "its value");
}

static pc_status open_delta(pci_opening *opening) {
    const pcf_delta *body = PCI_CLAIM_BODY(opening, pcf_delta);
    const pcf_change *changes = body ? PCI_CLAIM(opening, body->changes, pcf_change) : NULL;
    for (uint32_t i = 0; changes && i < body->changes.count; i++)
        if (!pci_claim(opening, changes[i].value.offset, changes[i].value.count, 1, 1))
            changes = NULL;
    opening->load->as.bytes = changes ? body->changes : (pcf_span){0, 0};
    return changes ? PC_OK : pci_damaged(opening, "its changes");
}

static pc_status open_body(pci_opening *opening) {
    switch (opening->header->kind) {
    case PCF_PREFAB: return open_prefab(opening);
    case PCF_MESH: return pci_open_mesh(opening);
    case PCF_TEXTURE: return pci_open_texture(opening);
    case PCF_SHAPE: return pci_open_shape(opening);
    case PCF_DATA: return open_data(opening);
    case PCF_FILE: return open_file(opening);
    case PCF_TABLE: return open_table(opening);
    case PCF_SKELETON: return pci_open_skeleton(opening);
    case PCF_CLIP: return pci_open_clip(opening);
    case PCF_DELTA: return open_delta(opening);
    default: return pci_damaged(opening, "its kind");
    }
}

static pc_status check_header(pci_opening *opening) {
    const pcf_header *header = opening->header;
    const pci_load *load = opening->load;
    if (memcmp(header->magic, PCF_MAGIC, sizeof header->magic) != 0)
        return pci_damaged(opening, "it is no cooked file");
    if (header->version != PCF_VERSION)
        return pci_fail(opening->context, PC_ERROR_MISMATCH,
                        "%s has format version %u and the game reads version %u; rebuild the assets", opening->name,
                        (unsigned)header->version, (unsigned)PCF_VERSION);
    if (header->size != load->file_size)
        return pci_damaged(opening, "its length is wrong");
    if (header->checksum != pcf_checksum(load->file, load->file_size))
        return pci_damaged(opening, "its checksum is wrong");
    if ((uint64_t)header->strings.offset + header->strings.count != header->size ||
        !pci_is_string(opening, header->name) || load->file[header->size - 1] != 0)
        return pci_damaged(opening, "its strings");
    if (pc_asset_from_name(pci_string(load, header->name)) != load->id)
        return pci_damaged(opening, "it holds another asset");
    opening->name = pci_string(load, header->name);
    return PC_OK;
}

pc_status pci_open(pc_context *context, pci_load *load, const char *path) {
    pci_opening opening = {.context = context, .load = load, .header = pci_header(load), .name = path};
    pc_status status = check_header(&opening);
    if (status == PC_OK)
        status = open_body(&opening);
    if (status != PC_OK)
        return status;
    const pcf_need *needs = PCI_CLAIM(&opening, opening.header->needs, pcf_need);
    for (uint32_t i = 0; i < opening.header->needs.count && needs; i++)
        if (!pci_is_string(&opening, needs[i].name))
            needs = NULL;
    load->seal = needs ? pcp_seal(load->file) | 1 : 0;
    return needs ? PC_OK : pci_damaged(&opening, "its list of needs");
}
