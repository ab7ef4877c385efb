// The steps of a spawn, as calls of a host: a copy and a fix-up, gathered across copies into batches.
#include "runtime/instances.h"

#include <string.h>

enum { USUAL_VALUE_BYTES = 32 << 10 };

static size_t batch_size(size_t value_bytes) {
    return pci_align_up(sizeof(pci_batch), PCF_MAX_ALIGN) + value_bytes + PCI_COMPONENT_BYTES;
}

// A callback may spawn too, and then needs a batch of its own.
pci_batch *pci_take_batch(pc_context *context) {
    pci_batch *batch = context->spare_batch;
    context->spare_batch = NULL;
    if (batch)
        return batch;
    size_t value_bytes = pci_align_up(
        context->largest_type > USUAL_VALUE_BYTES ? context->largest_type : USUAL_VALUE_BYTES, PCF_MAX_ALIGN);
    batch = (pci_batch *)pci_alloc(&context->desc.allocator, batch_size(value_bytes));
    if (!batch)
        return NULL;
    for (uint32_t i = 0; i < PCI_BATCH_SIZE; i++)
        batch->all_rows[i] = i;
    batch->value_bytes = value_bytes;
    batch->values = (unsigned char *)batch + pci_align_up(sizeof *batch, PCF_MAX_ALIGN);
    batch->components = batch->values + value_bytes;
    return batch;
}

void pci_free_batch(pc_context *context, pci_batch *batch) {
    if (batch)
        pci_free(&context->desc.allocator, batch, batch_size(batch->value_bytes));
}

void pci_give_batch(pc_context *context, pci_batch *batch) {
    pci_free_batch(context, context->spare_batch);
    context->spare_batch = batch;
}

static bool flush_creations(const pci_spawn *spawn, uint32_t count) {
    pci_batch *batch = spawn->batch;
    if (count && !spawn->host->create(spawn->host->user, spawn->prefab, batch->rows, batch->entities, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        *batch->targets[i] = batch->entities[i];
    return true;
}

bool pci_create_rows(const pci_spawn *spawn, pci_rows rows) {
    pci_batch *batch = spawn->batch;
    const bool *hidden = spawn->hidden;
    uint32_t count = 0;
    for (uint32_t copy = 0; copy < spawn->count; copy++) {
        pc_entity *handles = pci_copy(spawn, copy)->handles + 1;
        for (uint32_t row = rows.first; row < rows.end; row++) {
            batch->rows[count] = row;
            batch->targets[count] = &handles[row];
            count += !hidden || !hidden[row];
            if (count == PCI_BATCH_SIZE && !flush_creations(spawn, count))
                return false;
            count %= PCI_BATCH_SIZE;
        }
    }
    return flush_creations(spawn, count);
}

static bool is_there(const pci_spawn *spawn, pc_entity entity) {
    return entity && (!spawn->is_gradual || spawn->host->is_alive(spawn->host->user, entity));
}

static bool link_rows(const pci_spawn *spawn, pci_rows rows) {
    const pc_host *host = spawn->host;
    const pcf_entity *stored = spawn->prefab->entities;
    pci_batch *batch = spawn->batch;
    uint32_t count = 0;
    for (uint32_t copy = 0; copy < spawn->count; copy++) {
        const pc_entity *handles = pci_copy(spawn, copy)->handles + 1;
        for (uint32_t row = rows.first; row < rows.end; row++) {
            pc_entity parent = row ? handles[stored[row].parent] : spawn->parent;
            batch->entities[count] = handles[row];
            batch->parents[count] = is_there(spawn, parent) ? parent : 0;
            count += is_there(spawn, handles[row]);
            if (count == PCI_BATCH_SIZE && !host->set_parents(host->user, batch->entities, batch->parents, count))
                return false;
            count %= PCI_BATCH_SIZE;
        }
    }
    return !count || host->set_parents(host->user, batch->entities, batch->parents, count);
}

// One column's values on their way to the host, or to a spawner if there is one.
typedef struct Pouring {
    const pci_spawn *spawn;
    const pci_column *column;
    const pc_layout *layout;
    const pc_spawner *spawner;
    uint32_t room;
    uint32_t count;
} Pouring;

static bool flush_values(Pouring *pouring) {
    const pc_host *host = pouring->spawn->host;
    pci_batch *batch = pouring->spawn->batch;
    uint32_t count = pouring->count;
    pouring->count = 0;
    return !count || (pouring->spawner
                          ? pci_make_components(host, pouring->spawner, batch, count)
                          : host->add_column(host->user, pouring->column->type, batch->entities, batch->values, count));
}

// Between polls, or in a spawner, the game may have destroyed it or given it that component.
static bool can_take(const Pouring *pouring, pc_entity entity) {
    const pc_host *host = pouring->spawn->host;
    return host->is_alive(host->user, entity) &&
           !host->read(host->user, pouring->spawner ? pouring->spawner->component : pouring->column->type, entity,
                       NULL);
}

// Takes values from `place` on, up to `end` or the first entity that is not there. Returns how many.
static uint32_t pour_run(Pouring *pouring, uint32_t copy, uint32_t place, uint32_t end) {
    const pci_spawn *spawn = pouring->spawn;
    const pci_column *column = pouring->column;
    pci_instance *instance = pci_copy(spawn, copy);
    pc_entity *entities = spawn->batch->entities + pouring->count;
    size_t size = pouring->layout->size;
    uint32_t count = end - place < pouring->room - pouring->count ? end - place : pouring->room - pouring->count;
    const bool may_be_touched = spawn->is_gradual || pouring->spawner;
    for (uint32_t i = 0; i < count; i++) {
        entities[i] = instance->handles[column->rows[place + i] + 1];
        if (!entities[i] || (may_be_touched && !can_take(pouring, entities[i])))
            count = i;
    }
    unsigned char *values = spawn->batch->values + pouring->count * size;
    memcpy(values, (const unsigned char *)column->values + place * size, count * size);
    if (pouring->layout->has_entities)
        pci_remap(instance, column, pouring->layout, values, count);
    if (spawn->transforms && count && column->rows[place] == 0 && column->type == spawn->context->transform_type)
        memcpy(values, spawn->transforms + copy * size, size);
    pouring->count += count;
    return count;
}

static bool pour(const pci_spawn *spawn, const pci_column *column, const pc_spawner *spawner, pci_rows rows) {
    Pouring pouring = {spawn, column, pci_layout(spawn->context, column->type), spawner, PCI_BATCH_SIZE, 0};
    if ((size_t)pouring.room * pouring.layout->size > spawn->batch->value_bytes)
        pouring.room = (uint32_t)(spawn->batch->value_bytes / pouring.layout->size);
    if (spawner && pouring.room * spawner->component_size > PCI_COMPONENT_BYTES)
        pouring.room = PCI_COMPONENT_BYTES / spawner->component_size;
    uint32_t first = pci_first_from(column, rows.first);
    uint32_t end = pci_first_from(column, rows.end);
    for (uint32_t copy = 0; copy < spawn->count; copy++)
        for (uint32_t place = first; place < end;) {
            uint32_t count = pour_run(&pouring, copy, place, end);
            place += count ? count : 1;
            if (pouring.count == pouring.room && !flush_values(&pouring))
                return false;
        }
    return flush_values(&pouring);
}

bool pci_fill_rows(const pci_spawn *spawn, pci_rows rows) {
    bool is_filled = link_rows(spawn, rows);
    for (uint32_t i = 0; is_filled && i < spawn->prefab->column_count; i++)
        is_filled = pour(spawn, &spawn->prefab->columns[i], NULL, rows);
    return is_filled;
}

bool pci_run_spawner(const pci_spawn *spawn, const pc_spawner *spawner, pci_rows rows) {
    const pci_column *column = pci_find_column(spawn->prefab, spawner->definition);
    return !column || pour(spawn, column, spawner, rows);
}

static bool add_whole_column(const pci_spawn *spawn, pci_instance *instance, const pci_column *column) {
    const pc_layout *layout = pci_layout(spawn->context, column->type);
    const pc_entity *entities = instance->handles + 1;
    pci_batch *batch = spawn->batch;
    size_t size = (size_t)column->count * layout->size;
    bool is_placed = spawn->transforms && column->type == spawn->context->transform_type;
    const void *values = column->values;
    if (size > batch->value_bytes || column->count == 0)
        return pour(spawn, column, NULL, (pci_rows){0, spawn->prefab->entity_count});
    if (layout->has_entities || is_placed) {
        values = memcpy(batch->values, values, size);
        pci_remap(instance, column, layout, batch->values, column->count);
    }
    if (is_placed)
        memcpy(batch->values, spawn->transforms, layout->size);
    if (column->count < spawn->prefab->entity_count) {
        for (uint32_t i = 0; i < column->count; i++)
            batch->entities[i] = entities[column->rows[i]];
        entities = batch->entities;
    }
    return spawn->host->add_column(spawn->host->user, column->type, entities, values, column->count);
}

bool pci_make_one(const pci_spawn *spawn) {
    const pc_host *host = spawn->host;
    const pc_prefab *prefab = spawn->prefab;
    pci_instance *instance = pci_copy(spawn, 0);
    pc_entity *parents = spawn->batch->parents;
    if (!host->create(host->user, prefab, spawn->batch->all_rows, instance->handles + 1, prefab->entity_count)) {
        memset(instance->handles + 1, 0, prefab->entity_count * sizeof(pc_entity));
        return false;
    }
    parents[0] = spawn->parent;
    for (uint32_t row = 1; row < prefab->entity_count; row++)
        parents[row] = instance->handles[prefab->entities[row].parent + 1];
    bool is_made = host->set_parents(host->user, instance->handles + 1, parents, prefab->entity_count);
    for (uint32_t i = 0; is_made && i < prefab->column_count; i++)
        is_made = add_whole_column(spawn, instance, &prefab->columns[i]);
    return is_made;
}
