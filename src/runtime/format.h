// The cooked format, shared by the runtime that reads it and the cookers that write it.
//
// A file is little-endian and is used where it lies in memory. Every offset counts from the start of the file.
// In a component, a string or list is an offset and a count until loading makes the offset a pointer, and an entity
// is its row plus one until spawning makes it a handle.
#ifndef PRECAST_RUNTIME_FORMAT_H
#define PRECAST_RUNTIME_FORMAT_H

#include <stddef.h>
#include <stdint.h>

#define PCF_MAGIC "PRECAST"
#define PCF_VERSION 1
#define PCF_MAX_ALIGN 64
#define PCF_FILE_ALIGN 16
#define PCF_NO_ROW UINT32_MAX
#define PCF_FILE_NAME "%016llx.pc"
#define PCF_FNV_START 0xcbf29ce484222325ULL

typedef enum pcf_kind {
    PCF_PREFAB = 1,
    PCF_MESH,
    PCF_DATA,
    PCF_FILE,
    PCF_TABLE,
    PCF_SHAPE,
    PCF_TEXTURE,
    PCF_SKELETON,
    PCF_CLIP,
    PCF_DELTA // Is never stored: new numbers for some of a loaded prefab's values.
} pcf_kind;

typedef struct pcf_span {
    uint32_t offset;
    uint32_t count;
} pcf_span;

typedef struct pcf_header {
    char magic[8];
    uint32_t version;
    uint32_t kind;
    uint64_t checksum; // Of all that follows this member.
    uint32_t size;
    uint32_t name;    // Like every lone string: an offset into `strings`.
    pcf_span needs;   // pcf_need, sorted by asset.
    pcf_span strings; // Zero-terminated; last in the file, and never patched.
} pcf_header;

typedef struct pcf_need {
    uint64_t asset;
    uint32_t name;
    uint32_t lazy;
} pcf_need;

// Its values are followed by their lists, in the order of a depth-first walk, so that no two overlap.
typedef struct pcf_column {
    uint64_t fingerprint;
    uint32_t type_name;
    uint32_t values;
    pcf_span rows; // uint32_t, ascending.
} pcf_column;

typedef struct pcf_label {
    uint32_t name;
    int32_t index;
} pcf_label;

typedef struct pcf_entity {
    uint64_t id;
    uint32_t parent; // An earlier row, or PCF_NO_ROW for the root.
    uint32_t name;
    uint32_t key;
    uint32_t scope; // The address is the scope's, a slash and the key. PCF_NO_ROW at the top.
    pcf_label layer;
    uint32_t first_tag;
    uint16_t tag_count;
    uint16_t active;
} pcf_entity;

// The address of a nested instance.
typedef struct pcf_scope {
    uint32_t key;
    uint32_t outer; // An earlier scope, or PCF_NO_ROW.
} pcf_scope;

// Each body follows the header.
typedef struct pcf_prefab {
    pcf_span entities;   // pcf_entity
    pcf_span rows_by_id; // uint32_t
    pcf_span scopes;     // pcf_scope
    pcf_span tags;       // pcf_label
    pcf_span columns;    // pcf_column; all their values lie behind these tables.
} pcf_prefab;

typedef struct pcf_data {
    pcf_column column; // One value, and no rows.
} pcf_data;

typedef struct pcf_row {
    uint64_t asset;
    uint32_t row;
    uint32_t unused;
} pcf_row;

typedef struct pcf_table {
    pcf_column column; // A value for each key, and no rows.
    pcf_span index;    // pcf_row, sorted by asset.
    pcf_span keys;     // pc_string, in the order of the values.
} pcf_table;

typedef struct pcf_file {
    pcf_span bytes;
} pcf_file;

// Only the fields that hold no string, list or entity count.
typedef struct pcf_change {
    uint64_t entity;
    uint64_t fingerprint;
    pcf_span value; // Bytes.
} pcf_change;

typedef struct pcf_delta {
    pcf_span changes; // pcf_change; their values follow in that order.
} pcf_delta;

// FNV-1a 64. Start from PCF_FNV_START, or go on from an earlier result.
uint64_t pcf_fnv(uint64_t hash, const void *bytes, size_t size);

// The id of "TABLE#row/KEY".
static inline uint64_t pcf_row_asset(uint64_t table, const char *key, size_t size) {
    return pcf_fnv(pcf_fnv(table, "#row/", sizeof "#row/" - 1), key, size);
}

// Of a whole file, which must be at least a header long.
uint64_t pcf_checksum(const void *file, size_t size);

#endif
