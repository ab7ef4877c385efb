// The field types that a game's components can use beyond plain C. This header needs no library.
#ifndef PRECAST_TYPES_H
#define PRECAST_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Gives pointers and counts eight bytes on 32-bit targets too, so that one cooked format serves all.
#ifdef __cplusplus
#define PC_ALIGNED alignas(8)
#else
#define PC_ALIGNED _Alignas(8)
#endif

/// The host's own handle of an entity. Zero is null. Every spawn remaps it.
typedef uint64_t pc_entity;

/// The FNV-1a 64 hash of an asset's name. Zero is null. It loads nothing by itself.
typedef uint64_t pc_asset;

/// UTF-8 text, followed by a zero byte that `count` leaves out. Valid while its asset is acquired or spawned.
typedef struct pc_string {
    PC_ALIGNED const char *data;
    PC_ALIGNED size_t count;
} pc_string;

/// A read-only list, valid while its instance lives.
#define PC_LIST(T)                 \
    struct {                       \
        PC_ALIGNED T const *items; \
        PC_ALIGNED size_t count;   \
    }

typedef enum pc_value_type {
    PC_VALUE_NULL,
    PC_VALUE_BOOL,
    PC_VALUE_INT,
    PC_VALUE_NUMBER,
    PC_VALUE_VECTOR,
    PC_VALUE_STRING,
    PC_VALUE_JSON
} pc_value_type;

/// A value that carries its type, such as an artist's custom property.
typedef struct pc_value {
    uint32_t type;     ///< A pc_value_type.
    uint32_t count;    ///< How many of `numbers` are set.
    int64_t integer;   ///< PC_VALUE_BOOL and PC_VALUE_INT.
    double numbers[4]; ///< PC_VALUE_NUMBER and PC_VALUE_VECTOR.
    pc_string text;    ///< PC_VALUE_STRING, and PC_VALUE_JSON for any other shape.
} pc_value;

#endif
