// The layout table. `precast types --header` writes it, and a game only passes it on.
// All but a type's name, size and alignment may change with any release.
#ifndef PRECAST_LAYOUT_H
#define PRECAST_LAYOUT_H

#include <precast/types.h>

typedef enum pc_slot_kind { PC_SLOT_ENTITY, PC_SLOT_STRING, PC_SLOT_LIST } pc_slot_kind;

typedef struct pc_layout pc_layout;

/// A place in a struct that loading or spawning patches.
typedef struct pc_slot {
    uint32_t offset;
    pc_slot_kind kind;
    const pc_layout *item; ///< Of a list.
} pc_slot;

/// `count` values in a row, each of which a reload writes whole or not at all.
typedef struct pc_field {
    uint32_t offset;
    uint32_t size;
    uint32_t count;
    uint32_t slot; ///< The one that the value ends with, plus one.
} pc_field;

struct pc_layout {
    uint32_t size;
    uint32_t align;
    bool has_entities; ///< Here or in a list below.
    uint32_t slot_count;
    const pc_slot *slots;
    uint32_t field_count;
    const pc_field *fields;
};

typedef struct pc_type {
    const char *name;
    uint64_t fingerprint; ///< Of every field's name, type and offset.
    const pc_layout *layout;
    /// Where Transform has its ten floats or doubles, and Shear its three. One that the game lacks has no size.
    const pc_field *numbers;
} pc_type;

#endif
