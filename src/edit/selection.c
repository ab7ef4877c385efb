#include "edit/session.h"

static void add(const Editor *editor, Selection *selection, uint64_t id) {
    uint32_t count = (uint32_t)selection->ids.count;
    if (editor_number(editor, id) != NO_INDEX && id_map_add(&selection->arena, &selection->members, id, count) == count)
        VEC_PUSH(&selection->arena, &selection->ids, id);
}

// It is made anew, which also drops those that are gone.
void editor_select(Editor *editor, const uint64_t *ids, size_t count, SelectMode mode) {
    Selection former = editor->selection;
    Selection *selection = &editor->selection;
    IdMap named = {0};
    *selection = (Selection){.version = former.version + 1};
    for (size_t i = 0; i < count; i++)
        id_map_add(&former.arena, &named, ids[i], 0);
    for (size_t i = 0; mode != SELECT_ONLY && i < former.ids.count; i++)
        if (id_map_get(&named, former.ids.items[i]) == NO_INDEX)
            add(editor, selection, former.ids.items[i]);
    for (size_t i = 0; i < count; i++)
        if (mode != SELECT_TOGGLE || id_map_get(&former.members, ids[i]) == NO_INDEX)
            add(editor, selection, ids[i]);
    arena_free(&former.arena);
}

bool editor_is_selected(const Editor *editor, uint64_t id) {
    return id_map_get(&editor->selection.members, id) != NO_INDEX;
}

static int compare_rows(const void *a, const void *b) {
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

IndexVec editor_selected_tops(const Editor *editor, Arena *arena) {
    IndexVec tops = {0};
    if (!editor->stage)
        return tops;
    const Prefab *prefab = &editor->stage->prefab;
    for (size_t i = 0; i < editor->selection.ids.count; i++) {
        const Entity *entity = &prefab->entities[editor_number(editor, editor->selection.ids.items[i])];
        uint32_t above = entity->parent;
        while (above != NO_INDEX && !editor_is_selected(editor, prefab_entity_id(prefab, above)))
            above = prefab->entities[above].parent;
        if (above == NO_INDEX)
            VEC_PUSH(arena, &tops, entity->row);
    }
    VEC_SORT(&tops, compare_rows);
    for (size_t i = 0; i < tops.count; i++)
        tops.items[i] = prefab->rows.items[tops.items[i]];
    return tops;
}
