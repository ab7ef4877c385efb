#include "build/record.h"

#include <stdlib.h>

static void transfer_input(Wire *wire, Input *input) {
    WIRE_PLAIN(wire, input->source);
    WIRE_PLAIN(wire, input->topic);
    wire_str(wire, &input->subject);
    if (input->source == INPUT_PRODUCT)
        wire_str(wire, &input->product);
    WIRE_PLAIN(wire, input->digest);
}

static void transfer_product(Wire *wire, Product *product) {
    wire_str(wire, &product->name);
    WIRE_PLAIN(wire, product->digest);
    wire_str(wire, &product->bytes);
    WIRE_PLAIN(wire, product->is_stored);
}

static void transfer(Wire *wire, Record *record) {
    WIRE_VEC(wire, record->inputs);
    for (size_t i = 0; i < record->inputs.count; i++)
        transfer_input(wire, &record->inputs.items[i]);
    WIRE_VEC(wire, record->products);
    for (size_t i = 0; i < record->products.count; i++)
        transfer_product(wire, &record->products.items[i]);
    WIRE_VEC(wire, record->outputs);
    for (size_t i = 0; i < record->outputs.count; i++) {
        wire_str(wire, &record->outputs.items[i].name);
        WIRE_PLAIN(wire, record->outputs.items[i].digest);
        WIRE_PLAIN(wire, record->outputs.items[i].size);
    }
    transfer_product(wire, &record->bundle);
    WIRE_VEC(wire, record->follow_ups);
    for (size_t i = 0; i < record->follow_ups.count; i++) {
        WIRE_PLAIN(wire, record->follow_ups.items[i].kind);
        wire_str(wire, &record->follow_ups.items[i].subject);
    }
    WIRE_VEC(wire, record->diagnostics);
    for (size_t i = 0; i < record->diagnostics.count; i++)
        diag_transfer(wire, &record->diagnostics.items[i]);
}

Str record_save(Arena *arena, const Record *record) {
    Wire wire = wire_saver(arena);
    Record copy = *record;
    transfer(&wire, &copy);
    return buffer_text(&wire.output);
}

Record record_load(Arena *arena, Str bytes) {
    Wire wire = wire_loader(arena, bytes);
    Record record = {0};
    transfer(&wire, &record);
    return record;
}

static const void *find_named(Str name, const void *items, size_t count, size_t item_size) {
    return count ? bsearch(&name, items, count, item_size, str_compare_items) : NULL;
}

const Product *record_product(const Record *record, Str name) {
    return find_named(name, record->products.items, record->products.count, sizeof(Product));
}

const Output *record_output(const Record *record, Str name) {
    return find_named(name, record->outputs.items, record->outputs.count, sizeof(Output));
}
