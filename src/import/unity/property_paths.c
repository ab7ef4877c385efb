// Changing an object that a nested file wrote. Only the containers on the way are copied, and each only once.
#include "import/unity/unity.h"

#include "base/number.h"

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

// A list of integers may be one string of hex digits, four bytes each, and a list of switches one byte each.
static void make_list(UnityPrefab *prefab, Yaml *value) {
    Arena *arena = prefab->unity->arena;
    Str bytes = {0};
    if (value->kind == YAML_LIST)
        return;
    bytes.size = yaml_hex(arena, yaml_text(value), &bytes) ? bytes.size : 0;
    size_t size = bytes.size % 4 ? 1 : 4;
    *value = (Yaml){value->key, .items = ARENA_RAW(arena, Yaml, bytes.size / size), (uint32_t)(bytes.size / size), value->key_size, YAML_LIST};
    for (size_t i = 0; i < value->size; i++) {
        Str text = str_format(arena, "%d", (int32_t)little_endian(bytes.data + i * size, size));
        value->items[i] = (Yaml){value->key, .text = text.data, .size = (uint32_t)text.size};
    }
}

// As in Unity, new items start as copies of the last.
void unity_resize_list(UnityPrefab *prefab, Yaml *list, int64_t size) {
    Unity *unity = prefab->unity;
    make_list(prefab, list);
    size_t wanted = (size_t)MAX(size, 0);
    if (wanted > list->size + unity->items_left) {
        diag_report(unity->translation->diags, DIAG_LIMIT, place_of_file(prefab->file.file), "overrides add more than the limit of 4,000,000 items to lists");
        return;
    }
    own_items(prefab, list, wanted);
    for (; list->size < wanted; list->size++, unity->items_left--)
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
    if (member)
        return open_item(prefab, map, member);
    if (map->kind != YAML_MAP)
        *map = (Yaml){map->key, .key_size = map->key_size, .kind = YAML_MAP};
    own_items(prefab, map, (size_t)map->size + 1);
    map->items[map->size] = (Yaml){key.data, .key_size = (uint16_t)key.size};
    return &map->items[map->size++];
}

static int64_t index_in(Str step) {
    Number number;
    int64_t index = -1;
    return number_scan(str_skip(step, str_find(step, '[') + 1), &number) && number_to_int64(number, &index) ? index : -1;
}

static Yaml *open_managed(UnityPrefab *prefab, Yaml *body, int64_t id) {
    YAML_EACH (item, yaml_get(yaml_get(body, "references"), "RefIds")) {
        if (yaml_integer(yaml_get(item, "rid")) != id)
            continue;
        size_t index = (size_t)(item - item_all->items);
        Yaml *list = open_member(prefab, open_member(prefab, body, STR("references")), STR("RefIds"));
        return open_member(prefab, open_item(prefab, list, yaml_item(list, index)), STR("data"));
    }
    return NULL;
}

Yaml *unity_open_path(UnityPrefab *prefab, Yaml *body, Str path) {
    Yaml *value = body;
    for (size_t depth = 0; value && path.size; depth++) {
        Str step = str_cut(&path, '.');
        if (depth > YAML_MAX_DEPTH || !step.size || step.size > UINT16_MAX)
            return NULL;
        if (str_is(step, "Array") && str_starts_with(path, "data[")) {
            make_list(prefab, value);
            value = open_item(prefab, value, yaml_item(value, (size_t)index_in(str_cut(&path, '.'))));
        } else if (str_starts_with(step, "managedReferences[")) {
            value = open_managed(prefab, value, index_in(step));
        } else {
            value = open_member(prefab, value, step);
        }
    }
    return value;
}
