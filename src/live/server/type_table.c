// Writes the "types" message, which client/types.c reads.
//
// Each number is 64 bits, little-endian. A list is its count and its items, and a text its size and its bytes. A shape
// is named by its place in the list, from 1, and comes after those that it uses; 0 is none.
//
//     The body  space as 16 doubles, a list of shapes, a list of types
//     A shape   size, align, has_entities, a list of slots, a list of fields, a pc_member_kind, a list of parts
//     A slot    offset, kind, its item's shape
//     A field   offset, size, count, slot
//     A part    its shape, name, offset, bits
//     A type    its shape, name, fingerprint, 1 if it is built in, numbers as a list of fields
#include <precast/live.h>

#include "cook/space.h"
#include "live/server/hub.h"

typedef struct TypeWriter {
    Arena *arena;
    Buffer shapes;
    IdMap numbers; // Of shapes, by the address of a layout.
    uint32_t shape_count;
} TypeWriter;

static void add_word(Buffer *out, uint64_t word) {
    buffer_add_bytes(out, &word, sizeof word);
}

static void add_text(Buffer *out, Str text) {
    add_word(out, text.size);
    buffer_add(out, text);
}

static void add_fields(Buffer *out, const pc_field *fields, size_t count) {
    add_word(out, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t words[] = {fields[i].offset, fields[i].size, fields[i].count, fields[i].slot};
        buffer_add_bytes(out, words, sizeof words);
    }
}

static void add_part(Buffer *out, uint32_t shape, Str name, uint32_t offset, uint64_t bits) {
    add_word(out, shape);
    add_text(out, name);
    add_word(out, offset);
    add_word(out, bits);
}

static pc_member_kind kind_of(const Type *type) {
    static const pc_member_kind kinds[] = {
        [TYPE_BOOL] = PC_MEMBER_BOOL,     [TYPE_INTEGER] = PC_MEMBER_UINT,  [TYPE_FLOAT] = PC_MEMBER_FLOAT,
        [TYPE_ENUM] = PC_MEMBER_ENUM,     [TYPE_FLAGS] = PC_MEMBER_FLAGS,   [TYPE_CHARS] = PC_MEMBER_CHARS,
        [TYPE_STRING] = PC_MEMBER_STRING, [TYPE_ENTITY] = PC_MEMBER_ENTITY, [TYPE_ASSET] = PC_MEMBER_ASSET,
        [TYPE_ANY] = PC_MEMBER_VALUE,     [TYPE_ARRAY] = PC_MEMBER_ARRAY,   [TYPE_LIST] = PC_MEMBER_LIST,
        [TYPE_STRUCT] = PC_MEMBER_STRUCT};
    return type->offsets                                   ? PC_MEMBER_STRUCT
           : type->kind == TYPE_INTEGER && type->is_signed ? PC_MEMBER_INT
                                                           : kinds[type->kind];
}

static uint32_t add_shape(TypeWriter *table, const Type *type);

// Returns their count.
static size_t add_parts(TypeWriter *table, Buffer *out, const Type *type) {
    uint32_t item = type->item ? add_shape(table, type->item) : 0;
    size_t count = 0;
    for (; type->offsets && count < type->count; count++)
        add_part(out, item, (Str){&"xyzw"[count], 1}, type->offsets[count], 0);
    for (size_t i = 0; i < type->enumerators.count; i++, count++)
        add_part(out, item, type->enumerators.items[i].name, 0, type->enumerators.items[i].bits);
    for (size_t i = 0; i < type->fields.count; i++) {
        const Field *field = &type->fields.items[i];
        if (field->is_cooked)
            add_part(out, add_shape(table, field->type), field->name, field->offset, 0);
        count += field->is_cooked;
    }
    if (count || (type->kind != TYPE_ARRAY && type->kind != TYPE_LIST))
        return count;
    add_part(out, item, (Str){0}, 0, 0);
    return 1;
}

static uint32_t number_of(const TypeWriter *table, const pc_layout *layout) {
    return id_map_get(&table->numbers, (uintptr_t)layout) + 1;
}

static uint32_t add_shape(TypeWriter *table, const Type *type) {
    const pc_layout *layout = &type->layout;
    Buffer parts = {.arena = table->arena};
    Buffer *out = &table->shapes;
    if (number_of(table, layout))
        return number_of(table, layout);
    size_t part_count = add_parts(table, &parts, type);
    uint64_t words[] = {layout->size, layout->align, layout->has_entities, layout->slot_count};
    buffer_add_bytes(out, words, sizeof words);
    for (uint32_t i = 0; i < layout->slot_count; i++) {
        const pc_slot *slot = &layout->slots[i];
        uint64_t slot_words[] = {slot->offset, slot->kind, slot->item ? number_of(table, slot->item) : 0};
        buffer_add_bytes(out, slot_words, sizeof slot_words);
    }
    add_fields(out, layout->fields, layout->field_count);
    add_word(out, kind_of(type));
    add_word(out, part_count);
    buffer_add_bytes(out, parts.data, parts.size);
    return id_map_add(table->arena, &table->numbers, (uintptr_t)layout, table->shape_count++) + 1;
}

static void add_space(Buffer *out, const Space *space) {
    double matrix[4][4] = {{0}};
    for (size_t row = 0; row < 4; row++)
        for (size_t column = 0; column < 4; column++)
            matrix[row][column] =
                space && row < 3 && column < 3 ? space->axes.m[row][column] * space->units_per_metre : row == column;
    buffer_add_bytes(out, matrix, sizeof matrix);
}

Str type_table_write(Arena *arena, const TypeSet *types, const Space *space) {
    TypeWriter table = {arena, .shapes = {.arena = arena}};
    Buffer rows = {.arena = arena};
    Buffer out = {.arena = arena};
    add_word(&rows, types->table.count);
    for (size_t i = 0; i < types->table.count; i++) {
        const Type *type = types->table.items[i];
        pc_field numbers[MOST_PLACING_NUMBERS];
        add_word(&rows, add_shape(&table, type));
        add_text(&rows, type->name);
        add_word(&rows, type->fingerprint);
        add_word(&rows, type->origin != ORIGIN_GAME);
        add_fields(&rows, numbers, type_placing_numbers(type, numbers));
    }
    add_space(&out, space);
    add_word(&out, table.shape_count);
    buffer_add(&out, buffer_text(&table.shapes));
    buffer_add(&out, buffer_text(&rows));
    return buffer_text(&out);
}
