// Changing an object that a nested file wrote. Only the containers on the way are copied, and each only once.
#include "import/unity/unity.h"

#include "base/hash.h"
#include "base/number.h"
#include "import/unity/script_values.h"

// Every copy has room for this many more, and is made anew when they are used up.
enum { SPARE_ITEMS = 4 };

static void own_items(UnityPrefab *prefab, Yaml *container, size_t wanted) {
    Arena *arena = prefab->unity->arena;
    uint32_t room = container->size ? id_map_get(&prefab->copied, (uintptr_t)container->items) : NO_INDEX;
    if (room != NO_INDEX && wanted <= room)
        return;
    room = (uint32_t)(wanted > container->size ? wanted + MAX(SPARE_ITEMS, container->size) : wanted);
    Yaml *items = ARENA_RAW(arena, Yaml, room);
    for (size_t i = 0; i < MIN(container->size, wanted); i++)
        items[i] = container->items[i];
    container->items = items;
    if (room)
        id_map_add(arena, &prefab->copied, (uintptr_t)items, room);
}

static Yaml *append(UnityPrefab *prefab, Yaml *container, YamlKind kind, Str key) {
    if (container->kind != kind)
        *container = (Yaml){container->key, .key_size = container->key_size, .kind = (uint8_t)kind};
    own_items(prefab, container, (size_t)container->size + 1);
    container->items[container->size] = (Yaml){key.data, .key_size = (uint16_t)key.size};
    return &container->items[container->size++];
}

// Makes it a list, unless it is one of hex digits. That becomes the map which takes its overrides, and gives true.
static bool open_list(UnityPrefab *prefab, Yaml *value) {
    Str digits = yaml_text(value);
    Str bytes;
    if (digits.size && yaml_hex(prefab->unity->arena, digits, &bytes)) {
        Yaml *first = append(prefab, value, YAML_MAP, STR(PACKED_DIGITS));
        first->text = digits.data;
        first->size = (uint32_t)digits.size;
    }
    bool is_packed = yaml_count(value) && str_is(yaml_key(value->items), PACKED_DIGITS);
    if (!is_packed && value->kind != YAML_LIST)
        *value = (Yaml){value->key, .key_size = value->key_size, .kind = YAML_LIST};
    return is_packed;
}

// As in Unity, new items start as copies of the last.
void unity_resize_list(UnityPrefab *prefab, Yaml *list, const Yaml *size) {
    Unity *unity = prefab->unity;
    bool is_packed = open_list(prefab, list);
    size_t wanted = (size_t)MAX(yaml_integer(size), 0);
    size_t present = is_packed ? list->items->size / 2 : list->size;
    if (wanted > present + unity->items_left) {
        diag_report(unity->translation->diags, DIAG_LIMIT, place_of_file(prefab->file.file),
                    "overrides add more than the limit of 4,000,000 items to lists");
        return;
    }
    unity->items_left -= wanted - MIN(wanted, present);
    if (is_packed) {
        Yaml *override = append(prefab, list, YAML_MAP, STR(PACKED_SIZE));
        override->text = yaml_text(size).data;
        override->size = (uint32_t)yaml_text(size).size;
        return;
    }
    own_items(prefab, list, wanted);
    for (; list->size < wanted; list->size++)
        list->items[list->size] = list->size ? list->items[list->size - 1] : (Yaml){.key = list->key};
    list->size = (uint32_t)wanted;
}

static Yaml *open_item(UnityPrefab *prefab, Yaml *container, const Yaml *item) {
    if (!item)
        return NULL;
    size_t index = (size_t)(item - container->items);
    own_items(prefab, container, container->size);
    return &container->items[index];
}

// A field that a file lacks is added, since its script may have gained it later.
static Yaml *open_member(UnityPrefab *prefab, Yaml *map, Str key) {
    const Yaml *member = yaml_find(map, key);
    return member ? open_item(prefab, map, member) : append(prefab, map, YAML_MAP, key);
}

// What is between a step's brackets.
static Str subscript(Str step) {
    step = str_skip(step, str_find(step, '[') + 1);
    return str_prefix(step, MIN(str_find(step, ']'), UINT16_MAX));
}

static Yaml *open_element(UnityPrefab *prefab, Yaml *list, Str step) {
    Number number;
    if (!number_parse(subscript(step), &number) || !number.is_integer || number.negative)
        return NULL;
    return open_list(prefab, list) ? append(prefab, list, YAML_MAP, subscript(step))
                                   : open_item(prefab, list, yaml_item(list, (size_t)number.magnitude));
}

static uint64_t managed_key(const Yaml *list, const Yaml *id) {
    const uint64_t both[] = {(uintptr_t)list, (uint64_t)yaml_integer(id)};
    return hash_xxh64((Str){(const char *)both, sizeof both});
}

// A [SerializeReference] object. An override may make a new one.
static Yaml *open_managed(UnityPrefab *prefab, Yaml *body, Str digits) {
    Arena *arena = prefab->unity->arena;
    Yaml id = {"rid", .text = digits.data, .size = (uint32_t)digits.size, .key_size = sizeof "rid" - 1};
    Yaml *references = open_member(prefab, body, STR("references"));
    open_member(prefab, references, STR("version"));
    Yaml *list = open_member(prefab, references, STR("RefIds"));
    if (id_map_get(&prefab->managed, (uintptr_t)list) == NO_INDEX) {
        id_map_add(arena, &prefab->managed, (uintptr_t)list, 0);
        for (uint32_t i = 0; i < yaml_count(list); i++)
            id_map_add(arena, &prefab->managed, managed_key(list, yaml_get(&list->items[i], "rid")), i);
    }
    uint32_t count = list->kind == YAML_LIST ? list->size : 0;
    uint32_t index = id_map_add(arena, &prefab->managed, managed_key(list, &id), count);
    if (index == count)
        *append(prefab, append(prefab, list, YAML_LIST, (Str){"", 0}), YAML_MAP, yaml_key(&id)) = id;
    Yaml *item = open_item(prefab, list, yaml_item(list, index));
    return item ? open_member(prefab, item, STR("data")) : NULL;
}

Yaml *unity_open_path(UnityPrefab *prefab, Yaml *body, Str path) {
    Yaml *value = body;
    for (size_t depth = 0; value && path.size; depth++) {
        Str step = str_cut(&path, '.');
        if (depth > YAML_MAX_DEPTH || !step.size || step.size > UINT16_MAX)
            return NULL;
        if (str_is(step, "Array") && str_starts_with(path, "data[")) {
            value = open_element(prefab, value, str_cut(&path, '.'));
        } else if (str_starts_with(step, "managedReferences[")) {
            // Without a field, it gives the object's class, which is the header's to say.
            Yaml *data = open_managed(prefab, value, subscript(step));
            value = path.size ? data : NULL;
        } else {
            value = open_member(prefab, value, step);
        }
    }
    return value;
}
