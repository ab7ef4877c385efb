#include "scene/rig.h"

static void transfer(Wire *wire, Rig *rig) {
    WIRE_PLAIN(wire, rig->conversion);
    WIRE_VEC(wire, rig->bones);
    for (size_t i = 0; i < rig->bones.count; i++) {
        wire_str(wire, &rig->bones.items[i].name);
        WIRE_PLAIN(wire, rig->bones.items[i].plain);
    }
    WIRE_PLAIN(wire, rig->aliases.count);
    WIRE_ARRAY(wire, rig->aliases.items, rig->aliases.count);
    WIRE_VEC(wire, rig->clips);
    for (size_t i = 0; i < rig->clips.count; i++) {
        wire_str(wire, &rig->clips.items[i].key);
        WIRE_PLAIN(wire, rig->clips.items[i].plain);
    }
}

Str rig_save(Arena *arena, const Rig *rig) {
    Wire wire = wire_saver(arena);
    Rig copy = *rig;
    transfer(&wire, &copy);
    return buffer_text(&wire.output);
}

Rig rig_load(Arena *arena, Str bytes, size_t node_count) {
    Wire wire = wire_loader(arena, bytes);
    Rig rig = {.bone_of = memset(ARENA_RAW(arena, uint32_t, node_count), 0xff, node_count * sizeof(uint32_t))};
    transfer(&wire, &rig);
    for (uint32_t i = 0; i < rig.bones.count; i++)
        rig.bone_of[rig.bones.items[i].plain.node] = i;
    return rig;
}
