#include "prefab/edit/revision.h"

#include "prefab/placeholders.h"

Occurrences prefab_find_occurrences(Arena *arena, const Prefab *prefab, const Document *document) {
    Occurrences occurrences = {0};
    if (document == prefab->document) {
        VEC_PUSH(arena, &occurrences, (Occurrence){0, 0});
        return occurrences;
    }
    VEC_EACH (const Applied, applied, &prefab->applied)
        if (applied->layer == document->layers.items)
            VEC_PUSH(arena, &occurrences, (Occurrence){applied->offset, applied->depth});
    return occurrences;
}

// The result is a copy of the document that has only this member's layers.
static Document read_alone(const Revision *revision, Member member, Json json, Diags *diags) {
    const Library *own = &revision->prefab->library;
    Library library = {revision->arena, own->reader, diags, own->rules, .absences = absences_create(revision->arena)};
    Document alone = *revision->document;
    memset(&alone.layers, 0, sizeof alone.layers);
    alone.referred = (IndexVec){0};
    member.json = json;
    document_read_member(&library, &alone, &member);
    for (size_t i = 0; i < alone.layers.count; i++)
        alone.layers.items[i].document = revision->document;
    return alone;
}

static Layer blank_layer(const Revision *revision, uint32_t target) {
    return (Layer){revision->document, revision->document->json, target, .parent = NO_INDEX, .is_override = true};
}

static int removal_of(const Layer *layer) {
    return layer->remove ? json_bool(layer_value(layer, layer->remove)) : -1;
}

static bool say_same_of_tree(const Layer *a, const Layer *b) {
    return a->parent == b->parent && a->parent_at_need == b->parent_at_need && a->before == b->before &&
           removal_of(a) == removal_of(b) && a->is_override == b->is_override;
}

static Layer *find_slot(const Revision *revision, uint32_t target) {
    const Prefab *prefab = revision->prefab;
    uint32_t offset = revision->occurrences.items[0].offset;
    for (uint32_t i = prefab->entities[offset + target].first_applied; i != NO_INDEX; i = prefab->applied.items[i].next)
        if (prefab->applied.items[i].layer->document == revision->document && prefab->applied.items[i].offset == offset)
            return (Layer *)prefab->applied.items[i].layer;
    return NULL;
}

// It says nothing, so it can stay if the revision is given up.
static Layer *add_slot(const Revision *revision, uint32_t target) {
    Prefab *prefab = revision->prefab;
    Layer blank = blank_layer(revision, target);
    Layer *slot = arena_copy(prefab->library.arena, &blank, 1, sizeof blank);
    for (size_t i = 0; i < revision->occurrences.count; i++) {
        Occurrence at = revision->occurrences.items[i];
        Entity *entity = &prefab->entities[at.offset + target];
        uint32_t index = (uint32_t)prefab->applied.count;
        VEC_PUSH(prefab->library.arena, &prefab->applied, (Applied){slot, at.offset, at.depth, NO_INDEX});
        Applied *all = prefab->applied.items;
        uint32_t *link = &entity->first_applied;
        while (*link != NO_INDEX && all[*link].depth > at.depth)
            link = &all[*link].next;
        all[index].next = *link;
        entity->last_applied = *link == NO_INDEX ? index : entity->last_applied;
        *link = index;
    }
    return slot;
}

// Whether a layer may come or go. For a bone, that decides whether it is cooked.
static bool is_settled(const Revision *revision, uint32_t target) {
    const Prefab *prefab = revision->prefab;
    for (size_t i = 0; i < revision->occurrences.count; i++) {
        const Entity *entity = &prefab->entities[revision->occurrences.items[i].offset + target];
        if (entity->row == NO_INDEX || prefab->applied.items[entity->first_applied].layer->is_spare)
            return false;
    }
    return true;
}

static bool add_swap(Revision *revision, const Layer *before, const Layer *after, bool comes_or_goes) {
    uint32_t target = after->target;
    if (!say_same_of_tree(before, after) || (comes_or_goes && !is_settled(revision, target)))
        return false;
    Layer *slot = find_slot(revision, target);
    VEC_PUSH(revision->arena, &revision->layers, (LayerSwap){slot ? slot : add_slot(revision, target), *after});
    for (size_t i = 0; i < revision->occurrences.count; i++)
        if (revision->prefab->entities[revision->occurrences.items[i].offset + target].row != NO_INDEX)
            VEC_PUSH(revision->arena, &revision->touched, revision->occurrences.items[i].offset + target);
    return true;
}

static bool add_swaps(Revision *revision, const Document *before, const Document *after) {
    IdMap places = {0};
    bool *is_kept = ARENA_ARRAY(revision->arena, bool, before->layers.count);
    for (uint32_t i = 0; i < before->layers.count; i++)
        id_map_add(revision->arena, &places, before->layers.items[i].target, i);
    VEC_EACH (const Layer, layer, &after->layers) {
        uint32_t place = id_map_get(&places, layer->target);
        Layer blank = blank_layer(revision, layer->target);
        if (!add_swap(revision, place == NO_INDEX ? &blank : &before->layers.items[place], layer, place == NO_INDEX))
            return false;
        if (place != NO_INDEX)
            is_kept[place] = true;
    }
    for (size_t i = 0; i < before->layers.count; i++) {
        Layer blank = blank_layer(revision, before->layers.items[i].target);
        if (!is_kept[i] && !add_swap(revision, &before->layers.items[i], &blank, true))
            return false;
    }
    return true;
}

static bool have_same(Json a, Json b, const char *key) {
    return str_equal(json_source(json_get(a, key)), json_source(json_get(b, key)));
}

static bool warn_alike(const Diags *a, const Diags *b) {
    bool is_same = a->list.count == b->list.count;
    for (size_t i = 0; is_same && i < a->list.count; i++)
        is_same = str_equal(a->list.items[i].message, b->list.items[i].message);
    return is_same;
}

bool revision_add(Revision *revision, Piece piece) {
    Arena *arena = revision->arena;
    Document *document = revision->document;
    uint32_t index = piece.key.size ? str_map_get(&document->keys, piece.key) : 0;
    Diags *old_diags = diags_create(arena);
    Diags *new_diags = diags_create(arena);
    Json json = json_parse(arena, document->file, str_copy(arena, piece.text), (JsonOptions){0}, NULL);
    if (index == NO_INDEX || json_kind(json) != JSON_OBJECT)
        return false;
    Member *member = piece.key.size ? &document->members.items[index] : &document->root;
    if (!have_same(json, member->json, "prefab") || !have_same(json, member->json, "precast"))
        return false;
    Document before = read_alone(revision, *member, member->json, old_diags);
    Document after = read_alone(revision, *member, json, new_diags);
    for (size_t i = 0; i < new_diags->list.count; i++) {
        // The piece's lines are not the file's.
        Diagnostic fault = new_diags->list.items[i];
        fault.line = fault.column = 0;
        fault.excerpt = (Str){0};
        if (fault.severity == SEVERITY_ERROR)
            diag_add_copy(revision->diags, &fault);
    }
    VEC_PUSH(arena, &revision->members, (MemberSwap){member, json});
    return !new_diags->error_count && warn_alike(old_diags, new_diags) && add_swaps(revision, &before, &after);
}

void revision_swap(Revision *revision) {
    for (size_t i = 0; i < revision->layers.count; i++) {
        LayerSwap *swap = &revision->layers.items[i];
        Layer taken = *swap->slot;
        *swap->slot = swap->other;
        swap->other = taken;
    }
    for (size_t i = 0; i < revision->members.count; i++) {
        MemberSwap *swap = &revision->members.items[i];
        Json taken = swap->member->json;
        swap->member->json = swap->other;
        swap->other = taken;
    }
}
