#include "scene/part_kinds.h"

const PartWords PART_KINDS[PART_KIND_COUNT] = {
    [PART_MESH] = {"mesh", "mesh"},
    [PART_HULL] = {"hull", "shape"},
    [PART_COLLISION] = {"collision", "shape"},
    [PART_MATERIAL] = {"material", "Material"},
    [PART_TEXTURE] = {"texture", "texture"},
    [PART_SKELETON] = {"skeleton", "skeleton"},
    [PART_CLIP] = {"clip", "clip"},
    [PART_PREFAB] = {"prefab", "prefab"},
    [PART_FILE] = {"file", "file"},
    [PART_ROW] = {"row", "row"},
};

PartKind part_kind(Str name) {
    Str word = str_cut(&name, '/');
    PartKind kind = 0;
    while (kind < PART_KIND_COUNT && !str_is(word, PART_KINDS[kind].word))
        kind++;
    return kind;
}

// A file's own name may have a "#" in it, so only a part's word after it counts.
Str part_owner(Str name) {
    for (size_t at = 0; at < name.size; at++)
        if (name.data[at] == '#' && part_kind(str_skip(name, at + 1)) != PART_KIND_COUNT)
            return str_prefix(name, at);
    return name;
}

Str part_source_key(Str key) {
    for (size_t at = 0; at < key.size; at++) {
        Str rest = str_skip(key, at);
        if (key.data[at] == '~' && (str_starts_with(rest, VARIANT_KEEP) || str_starts_with(rest, VARIANT_ERROR) ||
                                    str_starts_with(rest, VARIANT_SURFACES)))
            return str_prefix(key, at);
    }
    return key;
}
