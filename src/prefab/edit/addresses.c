#include "prefab/edit/addresses.h"

typedef struct Finder {
    Arena *arena;
    const bool *is_marked;
    const Layer *layer;
    Addresses found;
} Finder;

static void add(Finder *finder, AddressRole role, const JsonNode *node, uint32_t target) {
    if (node && target != NO_INDEX && (finder->is_marked[target] || finder->is_marked[finder->layer->target]))
        VEC_PUSH(finder->arena, &finder->found, (Address){node->value, role, finder->layer->target, target, NULL});
}

static void add_value(Value *reference, void *finder) {
    add(finder, ADDRESS_VALUE, reference->source, reference->entity.number - 1);
}

static int compare_offsets(const void *a, const void *b) {
    return COMPARE(((const Address *)a)->offset, ((const Address *)b)->offset);
}

Addresses addresses_find(Transaction *transaction, const bool *is_marked) {
    const Document *document = transaction->resolved.document;
    Finder finder = {transaction->arena, .is_marked = is_marked};
    for (size_t i = 0; i < document->layers.count; i++) {
        const Layer *layer = finder.layer = &document->layers.items[i];
        Str parent = json_string(layer_value(layer, layer->parent_address));
        if (parent.size && (is_marked[layer->parent] || is_marked[layer->target]))
            add(&finder, ADDRESS_PARENT, layer->parent_address, document_find(document, parent).number);
        if (layer->before)
            add(&finder, ADDRESS_BEFORE, json_get(layer->json, "before").node, layer->before);
        for (size_t k = 0; k < layer->components.count; k++)
            value_each_entity(layer->components.items[k].type, &layer->components.items[k].value, add_value, &finder);
    }
    VEC_SORT(&finder.found, compare_offsets);
    Syntax *near = NULL;
    for (size_t i = 0; i < finder.found.count; i++)
        near = finder.found.items[i].item = syntax_at(transaction->draft, near, finder.found.items[i].offset);
    return finder.found;
}

void address_rewrite(const Address *address, Str written) {
    if (!written.data && address->role == ADDRESS_VALUE)
        syntax_set_value(address->item, STR("null"));
    else if (!written.data || (address->role == ADDRESS_PARENT && str_is(written, ".") &&
                               str_is(address->item->parent->parent->key, "entities")))
        syntax_remove(address->item);
    else if (!str_equal(written, json_string(address->item->source)))
        syntax_set_string(address->item, written);
}

bool transaction_drop_references(Transaction *transaction) {
    Spots spots = {0};
    if (!spots_of_selection(transaction, &spots))
        return false;
    const Document *document = transaction->resolved.document;
    bool *is_doomed = spots_with_subtrees(transaction, &spots);
    // An instance takes all its entities along, wherever their parents are.
    for (uint32_t number = 1; number < document->entity_count; number++)
        is_doomed[number] |= is_doomed[document_holder_of(document, number)->number];
    Addresses addresses = addresses_find(transaction, is_doomed);
    for (const Address *address = addresses.items; address && address < addresses.items + addresses.count; address++)
        if (!is_doomed[address->owner] && address->role != ADDRESS_PARENT)
            address_rewrite(address, (Str){0});
    return true;
}
