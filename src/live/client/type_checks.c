// The runtime trusts its layout table, so one that comes over the network is checked first.
#include "live/client/link.h"

#include "runtime/affine.h"
#include "runtime/format.h"

#include <stdlib.h>
#include <string.h>

// The tools' own limit.
enum { LARGEST_TYPE = 1 << 20 };

// Bytes of a struct that are a slot, or plain.
typedef struct Stretch {
    uint64_t start;
    uint64_t end;
    bool is_slot;
} Stretch;

static Stretch stretch_of_slot(const pc_slot *slot) {
    uint64_t size = slot->kind == PC_SLOT_ENTITY ? sizeof(uint64_t) : 2 * sizeof(uint64_t);
    return (Stretch){slot->offset, slot->offset + size, true};
}

// What a field has before its slot, if it has one. False unless it ends with that.
static bool find_plain_stretch(const pc_layout *layout, const pc_field *field, Stretch *plain) {
    *plain = (Stretch){field->offset, field->offset + (uint64_t)field->size * field->count, false};
    if (!field->slot)
        return field->size > 0;
    if (field->slot > layout->slot_count || field->count != 1)
        return false;
    Stretch slot = stretch_of_slot(&layout->slots[field->slot - 1]);
    bool fits = slot.start >= plain->start && slot.end == plain->end;
    plain->end = slot.start;
    return fits;
}

static int compare_starts(const void *a, const void *b) {
    uint64_t first = ((const Stretch *)a)->start;
    uint64_t second = ((const Stretch *)b)->start;
    return (first > second) - (first < second);
}

// A slot that shared a byte with anything else could become a wild pointer.
static bool lie_apart(Stretch *stretches, size_t count, uint32_t size) {
    uint64_t end = 0;
    uint64_t end_of_slots = 0;
    qsort(stretches, count, sizeof *stretches, compare_starts);
    for (const Stretch *each = stretches; each < stretches + count; each++) {
        if (each->start == each->end && each->end <= size)
            continue;
        if (each->end > size || each->start < (each->is_slot ? end : end_of_slots))
            return false;
        end = each->end > end ? each->end : end;
        end_of_slots = each->is_slot ? each->end : end_of_slots;
    }
    return true;
}

bool pcl_layout_is_sound(const pc_layout *layout) {
    size_t count = (size_t)layout->slot_count + layout->field_count;
    Stretch *stretches = calloc(count + 1, sizeof *stretches);
    bool is_sound = stretches && layout->size && layout->size <= LARGEST_TYPE && layout->align &&
                    PCF_MAX_ALIGN % layout->align == 0;
    bool has_entities = false;
    for (uint32_t i = 0; is_sound && i < layout->slot_count; i++) {
        const pc_slot *slot = &layout->slots[i];
        is_sound = (uint32_t)slot->kind <= PC_SLOT_LIST && (slot->kind == PC_SLOT_LIST) == (slot->item != NULL);
        has_entities |= slot->kind == PC_SLOT_ENTITY || (slot->item && slot->item->has_entities);
        stretches[i] = stretch_of_slot(slot);
    }
    for (uint32_t i = 0; is_sound && i < layout->field_count; i++)
        is_sound = find_plain_stretch(layout, &layout->fields[i], &stretches[layout->slot_count + i]);
    is_sound = is_sound && has_entities == layout->has_entities && lie_apart(stretches, count, layout->size);
    free(stretches);
    return is_sound;
}

bool pcl_member_is_sound(const pc_member *member) {
    for (uint32_t i = 0; member->kind == PC_MEMBER_STRUCT && i < member->part_count; i++)
        if ((uint64_t)member->parts[i].offset + member->parts[i].size > member->size)
            return false;
    return (uint32_t)member->kind <= PC_MEMBER_STRUCT;
}

bool pcl_numbers_are_sound(const pc_type *type, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if ((uint64_t)type->numbers[i].offset + type->numbers[i].size > type->layout->size)
            return false;
    return count == 0 || count == (strcmp(type->name, "Shear") == 0 ? PCI_SHEAR_NUMBERS : PCI_TRANSFORM_NUMBERS);
}
