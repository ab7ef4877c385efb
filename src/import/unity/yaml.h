// The YAML that Unity writes, which no YAML library reads whole: "#" starts no comment, a tag is declared once for all
// documents, and keys repeat. A scalar stays text, since only its field knows its type.
#pragma once

#include "base/diag.h"

enum { YAML_MAX_DEPTH = 200 };

typedef enum YamlKind { YAML_SCALAR, YAML_MAP, YAML_LIST } YamlKind;

// Every function takes null for a missing value.
typedef struct Yaml {
    const char *key; // In the file's text, so it is the value's place too. An item of a list has an empty one.
    union {
        const char *text;
        struct Yaml *items;
    };
    uint32_t size; // Of either.
    uint16_t key_size;
    uint8_t kind;
} Yaml;

typedef struct YamlDocument {
    Yaml body; // Its key is the class's name.
    int64_t id;
    uint32_t class_id;
    bool is_stripped;
} YamlDocument;

typedef struct YamlFile {
    Str file;
    Str text;
    VEC(YamlDocument) documents;
    Yaml top; // What precedes the first document, which is all of a .meta file.
} YamlFile;

// Reports the first fault, and returns whether there was none.
bool yaml_parse(Arena *arena, Str file, Str bytes, Diags *diags, YamlFile *parsed);

// yaml_values.c
static inline Str yaml_key(const Yaml *value) {
    return (Str){value->key, value->key_size};
}

static inline Str yaml_text(const Yaml *value) {
    return value && value->kind == YAML_SCALAR ? (Str){value->text, value->size} : (Str){0};
}

static inline size_t yaml_count(const Yaml *value) {
    return value && value->kind != YAML_SCALAR ? value->size : 0;
}

static inline const Yaml *yaml_item(const Yaml *container, size_t index) {
    return index < yaml_count(container) ? &container->items[index] : NULL;
}

static inline const Yaml *yaml_next(const Yaml *container, const Yaml *item) {
    return yaml_item(container, (size_t)(item - container->items) + 1);
}

#define YAML_EACH(item, container)                                                         \
    for (const Yaml *item##_all = (container), *(item) = yaml_item(item##_all, 0); (item); \
         (item) = yaml_next(item##_all, item))

const Yaml *yaml_find(const Yaml *map, Str key);

static inline const Yaml *yaml_get(const Yaml *map, const char *key) {
    return yaml_find(map, str_from(key));
}

// For a field that Unity has renamed.
const Yaml *yaml_get_either(const Yaml *map, const char *key, const char *former_key);

// It fits a float. What is no number gives the fallback.
double yaml_number(const Yaml *value, double fallback);
// Zero for what is no integer.
int64_t yaml_integer(const Yaml *value);
// Each letter of `axes` is a key. The numbers keep their values where one is missing.
void yaml_vector(const Yaml *map, const char *axes, double *numbers);
// Pairs of hex digits. False if the text is anything else.
bool yaml_hex(Arena *arena, Str text, Str *bytes);
uint64_t little_endian(const char *bytes, size_t size);

bool yaml_is_in(const YamlFile *file, const Yaml *value);
// Of its key, or of the whole file if it is not in there.
Place yaml_place(const YamlFile *file, const Yaml *value);
