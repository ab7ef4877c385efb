// A growing list, and a table from ids to pointers. Both start as zeros.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

// Zeros. Like all here, it ends the program if memory runs out.
void *view_alloc(size_t count, size_t size);
#define NEW(T, count) ((T *)view_alloc(count, sizeof(T)))

#define LIST(T)       \
    struct {          \
        T *items;     \
        size_t count; \
        size_t room;  \
    }

void *list_with_room(void *items, size_t *room, size_t count, size_t size);

#define LIST_RESERVE(list, wanted) \
    ((list)->items = list_with_room((list)->items, &(list)->room, wanted, sizeof *(list)->items))
#define LIST_PUSH(list, ...) (LIST_RESERVE(list, (list)->count + 1), (list)->items[(list)->count++] = (__VA_ARGS__))

typedef LIST(void *) Pointers;
typedef LIST(uint64_t) Ids;

typedef struct IdTableSlot {
    uint64_t id;
    void *value; // Null in an empty slot.
} IdTableSlot;

typedef struct IdTable {
    IdTableSlot *slots;
    size_t room;
    size_t count;
} IdTable;

void *id_table_get(const IdTable *table, uint64_t id);
// A null value takes the id out.
void id_table_set(IdTable *table, uint64_t id, void *value);
// Start the cursor at zero. Null after the last.
void *id_table_next(const IdTable *table, size_t *cursor);
void id_table_clear(IdTable *table);

#define ID_TABLE_EACH(T, name, table)                                             \
    for (size_t name##_cursor = 0, name##_once = 1; name##_once; name##_once = 0) \
        for (T * name; (name = id_table_next(table, &name##_cursor));)

static inline uint64_t id_mix(uint64_t id, uint64_t more) {
    id = (id ^ more) * 0x9e3779b97f4a7c15U;
    return id ^ id >> 32;
}
