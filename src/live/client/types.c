// Reads the "types" message, which server/type_table.c writes. A shape comes after those that it is made of.
#include "live/client/link.h"

#include <stdlib.h>
#include <string.h>

enum { WORD = sizeof(uint64_t), SPACE_NUMBERS = 16, DEEPEST_SHAPE = 64 };

typedef struct pcl_block {
    struct pcl_block *next;
    uint64_t words[];
} pcl_block;

typedef struct Shape {
    pc_layout layout;
    pc_member member;
    uint32_t depth;
} Shape;

typedef struct Source {
    pcl_types *types;
    const char *at;
    const char *end;
    Shape *shapes;
    size_t shape_count; // Of those that are read.
    bool has_failed;
} Source;

static void *allocate(Source *source, size_t count, size_t size) {
    pcl_block *block = count < SIZE_MAX / 2 / size ? calloc(1, sizeof *block + count * size) : NULL;
    source->has_failed |= !block;
    if (!block)
        return NULL;
    block->next = source->types->blocks;
    source->types->blocks = block;
    return block->words;
}

// Zero after a failure.
static uint64_t word(Source *source) {
    uint64_t value = 0;
    source->has_failed |= source->end - source->at < WORD;
    if (source->has_failed)
        return 0;
    memcpy(&value, source->at, WORD);
    source->at += WORD;
    return value;
}

static uint32_t small(Source *source) {
    return (uint32_t)word(source);
}

// Each item takes at least a byte, which bounds what a damaged count can cost.
static void *list(Source *source, uint32_t *count, size_t item_size) {
    *count = small(source);
    source->has_failed |= *count > (size_t)(source->end - source->at);
    void *items = source->has_failed ? NULL : allocate(source, *count + (size_t)1, item_size);
    *count = items ? *count : 0;
    return items;
}

static const char *text(Source *source) {
    uint32_t size;
    char *copy = list(source, &size, 1);
    if (copy)
        memcpy(copy, source->at, size);
    source->at += size;
    return copy;
}

// By its index plus one. Zero is none.
static const Shape *shape_used(Source *source) {
    uint64_t number = word(source);
    source->has_failed |= number > source->shape_count;
    return number && !source->has_failed ? &source->shapes[number - 1] : NULL;
}

// The same for a part of the shape that is being read. Their users recurse, so the depth has a limit.
static const Shape *inner_shape(Source *source) {
    const Shape *inner = shape_used(source);
    Shape *outer = &source->shapes[source->shape_count];
    if (inner && inner->depth >= outer->depth)
        outer->depth = inner->depth + 1;
    source->has_failed |= outer->depth > DEEPEST_SHAPE;
    return inner;
}

static const pc_field *read_fields(Source *source, uint32_t *count) {
    pc_field *fields = list(source, count, sizeof *fields);
    for (uint32_t i = 0; i < *count; i++) {
        fields[i].offset = small(source);
        fields[i].size = small(source);
        fields[i].count = small(source);
        fields[i].slot = small(source);
    }
    return *count ? fields : NULL;
}

static void read_layout(Source *source, pc_layout *layout) {
    layout->size = small(source);
    layout->align = small(source);
    layout->has_entities = word(source) != 0;
    pc_slot *slots = list(source, &layout->slot_count, sizeof *slots);
    for (uint32_t i = 0; i < layout->slot_count; i++) {
        slots[i].offset = small(source);
        slots[i].kind = (pc_slot_kind)small(source);
        const Shape *item = inner_shape(source);
        slots[i].item = item ? &item->layout : NULL;
    }
    layout->slots = slots;
    layout->fields = read_fields(source, &layout->field_count);
}

static void read_shape(Source *source, Shape *shape) {
    read_layout(source, &shape->layout);
    shape->member.size = shape->layout.size;
    shape->member.kind = (pc_member_kind)small(source);
    pc_member *parts = list(source, &shape->member.part_count, sizeof *parts);
    for (uint32_t i = 0; i < shape->member.part_count; i++) {
        const Shape *used = inner_shape(source);
        parts[i] = used ? used->member : (pc_member){0};
        parts[i].name = text(source);
        parts[i].offset = small(source);
        parts[i].bits = word(source);
    }
    shape->member.parts = parts;
    source->has_failed =
        source->has_failed || !pcl_layout_is_sound(&shape->layout) || !pcl_member_is_sound(&shape->member);
}

static void read_table(Source *source, pc_live_types *view) {
    pc_type *types = list(source, &view->type_count, sizeof *types);
    pc_member *structs = allocate(source, view->type_count, sizeof *structs);
    bool *are_builtin = allocate(source, view->type_count, sizeof *are_builtin);
    for (uint32_t i = 0; i < view->type_count && structs && are_builtin; i++) {
        const Shape *shape = shape_used(source);
        uint32_t number_count;
        source->has_failed |= !shape;
        if (!shape)
            return;
        structs[i] = shape->member;
        structs[i].name = types[i].name = text(source);
        types[i].fingerprint = word(source);
        types[i].layout = &shape->layout;
        are_builtin[i] = word(source) != 0;
        types[i].numbers = read_fields(source, &number_count);
        source->has_failed = source->has_failed || !pcl_numbers_are_sound(&types[i], number_count);
    }
    view->types = types;
    view->structs = structs;
    view->are_builtin = are_builtin;
}

bool pcl_types_add(pcl_types **newest, const char *bytes, size_t size) {
    if (*newest && (*newest)->size == size && memcmp((*newest)->bytes, bytes, size) == 0)
        return true;
    pcl_types *types = calloc(1, sizeof *types);
    Source source = {types, bytes, .end = bytes + size};
    char *copy = types ? allocate(&source, size, 1) : NULL;
    uint32_t shape_count = 0;
    for (size_t i = 0; copy && i < SPACE_NUMBERS; i++)
        memcpy(&types->view.space[i], &(uint64_t){word(&source)}, WORD);
    source.shapes = copy ? list(&source, &shape_count, sizeof(Shape)) : NULL;
    for (; source.shape_count < shape_count; source.shape_count++)
        read_shape(&source, &source.shapes[source.shape_count]);
    if (copy)
        read_table(&source, &types->view);
    if (!copy || source.has_failed) {
        pcl_types_free(types);
        return false;
    }
    types->bytes = memcpy(copy, bytes, size);
    types->size = size;
    types->earlier = *newest;
    *newest = types;
    return true;
}

void pcl_types_free(pcl_types *newest) {
    while (newest) {
        pcl_types *earlier = newest->earlier;
        while (newest->blocks) {
            pcl_block *next = newest->blocks->next;
            free(newest->blocks);
            newest->blocks = next;
        }
        free(newest);
        newest = earlier;
    }
}
