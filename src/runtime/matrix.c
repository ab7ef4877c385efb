// World transforms, from the components that a host has now: parent's world x T x R x shear x S.
#include "runtime/affine.h"
#include "runtime/instances.h"

#include <string.h>

// A Transform is ten numbers. A game's own may hold more, but is not expected to be huge.
enum { LARGEST_PLACING_TYPE = 1024 };

static void read_numbers(const pc_context *context, const pc_host *host, pc_entity entity, uint32_t type,
                         double *numbers, size_t count) {
    _Alignas(PCF_MAX_ALIGN) unsigned char value[LARGEST_PLACING_TYPE];
    if (type == PCI_NONE || pci_layout(context, type)->size > sizeof value ||
        !host->read(host->user, type, entity, value))
        return;
    for (size_t i = 0; i < count; i++) {
        const pc_field *field = &context->desc.types[type].numbers[i];
        float single;
        if (field->size == sizeof single)
            numbers[i] = *(float *)memcpy(&single, value + field->offset, sizeof single);
        else if (field->size == sizeof(double))
            memcpy(&numbers[i], value + field->offset, sizeof(double));
    }
}

static pci_affine local_of(const pc_context *context, const pc_host *host, pc_entity entity) {
    double n[PCI_TRANSFORM_NUMBERS] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
    double shear[PCI_SHEAR_NUMBERS] = {0, 0, 0};
    read_numbers(context, host, entity, context->transform_type, n, PCI_TRANSFORM_NUMBERS);
    read_numbers(context, host, entity, context->shear_type, shear, PCI_SHEAR_NUMBERS);
    return pci_affine_of(n, shear);
}

bool pc_matrix(const pc_context *context, const pc_host *host, pc_entity entity, float matrix[16]) {
    pci_affine world = PCI_IDENTITY;
    bool can_read = host->read && host->parent_of;
    for (; entity && can_read; entity = host->parent_of(host->user, entity)) {
        pci_affine local = local_of(context, host, entity);
        world = pci_affine_multiply(&local, &world);
    }
    pci_affine_store(&world, matrix);
    return can_read;
}
