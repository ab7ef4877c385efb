#include "view/containers.h"

#include <stdio.h>

static void *or_end(void *memory) {
    if (!memory) {
        fputs("precast: error: out of memory\n", stderr);
        _Exit(1);
    }
    return memory;
}

void *view_alloc(size_t count, size_t size) {
    return or_end(calloc(count ? count : 1, size));
}

void *list_with_room(void *items, size_t *room, size_t count, size_t size) {
    if (items && count <= *room)
        return items;
    *room = count + count / 2 + 8;
    return or_end(realloc(items, *room * size));
}

static size_t home_of(const IdTable *table, uint64_t id) {
    return id_mix(id_mix(id, 0), 0) & (table->room - 1);
}

static IdTableSlot *slot_of(const IdTable *table, uint64_t id) {
    size_t at = home_of(table, id);
    while (table->slots[at].value && table->slots[at].id != id)
        at = (at + 1) & (table->room - 1);
    return &table->slots[at];
}

void *id_table_get(const IdTable *table, uint64_t id) {
    return table->count ? slot_of(table, id)->value : NULL;
}

static void grow(IdTable *table) {
    IdTable old = *table;
    table->room = old.room ? old.room * 2 : 16;
    table->slots = NEW(IdTableSlot, table->room);
    for (size_t i = 0; i < old.room; i++)
        if (old.slots[i].value)
            *slot_of(table, old.slots[i].id) = old.slots[i];
    free(old.slots);
}

// Those that were pushed past the slot move back, so that no search stops short of them.
static void take_out(IdTable *table, size_t hole) {
    size_t mask = table->room - 1;
    for (size_t at = (hole + 1) & mask; table->slots[at].value; at = (at + 1) & mask) {
        if (((at - home_of(table, table->slots[at].id)) & mask) < ((at - hole) & mask))
            continue;
        table->slots[hole] = table->slots[at];
        hole = at;
    }
    table->slots[hole].value = NULL;
    table->count--;
}

void id_table_set(IdTable *table, uint64_t id, void *value) {
    if (!value) {
        if (id_table_get(table, id))
            take_out(table, (size_t)(slot_of(table, id) - table->slots));
        return;
    }
    if (table->count * 2 >= table->room)
        grow(table);
    IdTableSlot *slot = slot_of(table, id);
    table->count += !slot->value;
    *slot = (IdTableSlot){id, value};
}

void *id_table_next(const IdTable *table, size_t *cursor) {
    while (*cursor < table->room)
        if (table->slots[(*cursor)++].value)
            return table->slots[*cursor - 1].value;
    return NULL;
}

void id_table_clear(IdTable *table) {
    free(table->slots);
    *table = (IdTable){0};
}
