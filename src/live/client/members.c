// Reading a struct by its fields' names.
#include <precast/live.h>

#include <string.h>

const pc_member *pc_member_find(const pc_member *member, const char *name) {
    for (uint32_t i = 0; member && i < member->part_count; i++)
        if (strcmp(member->parts[i].name, name) == 0)
            return &member->parts[i];
    return NULL;
}

// Cooked data is little-endian.
static double number_at(const pc_member *member, const char *place, double fallback) {
    union {
        uint64_t bits;
        float single;
        double real;
    } value = {0};
    if (member->kind > PC_MEMBER_FLAGS || !member->size || member->size > sizeof value)
        return fallback;
    memcpy(&value, place, member->size);
    if (member->kind == PC_MEMBER_FLOAT)
        return member->size == sizeof(float) ? value.single : value.real;
    bool is_signed = member->kind == PC_MEMBER_INT ||
                     (member->kind == PC_MEMBER_ENUM && member->part_count && member->parts[0].kind == PC_MEMBER_INT);
    uint64_t sign = is_signed ? (uint64_t)1 << (8 * member->size - 1) : 0;
    return value.bits & sign ? -(double)(2 * sign - value.bits) : (double)value.bits;
}

double pc_member_number(const pc_member *member, const void *holder, uint32_t index, double fallback) {
    if (!member || !holder)
        return fallback;
    const char *place = (const char *)holder + member->offset;
    const pc_member *parts = member->parts;
    if (member->kind == PC_MEMBER_STRUCT && index < member->part_count)
        return number_at(&parts[index], place + parts[index].offset, fallback);
    if (member->kind == PC_MEMBER_ARRAY && member->part_count && (index + 1ULL) * parts->size <= member->size)
        return number_at(parts, place + (size_t)index * parts->size, fallback);
    return index ? fallback : number_at(member, place, fallback);
}
