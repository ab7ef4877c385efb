#include "prefab/edit/addresses.h"

typedef struct Finder {
    Arena *arena;
    const bool *is_marked;
    const Layer *layer;
    Addresses found;
} Finder;

void value_each_written_reference(const Type *type, const Value *value, ReferenceVisitor *visit, void *user) {
    if (value->state == VALUE_UNSET || value->state == VALUE_REMOVED)
        return;
    if ((type->kind == TYPE_ENTITY || type->kind == TYPE_ASSET) && value->source)
        visit(type, value, user);
    for (size_t i = 0; type->kind >= TYPE_ARRAY && i < value->count; i++)
        value_each_written_reference(type_of_part(type, i), &value->items[i], visit, user);
}

// `target` is NO_INDEX if the address leads nowhere.
static void add(Finder *finder, AddressRole role, const JsonNode *node, uint32_t target) {
    const Layer *layer = finder->layer;
    Str written = json_string(layer_value(layer, node));
    Address address = {node->value, role, layer->target, .target = target};
    if (target == NO_INDEX) {
        Str key = str_prefix(written, str_find(written, '/'));
        uint32_t index = key.size < written.size ? str_map_get(&layer->document->keys, key) : NO_INDEX;
        address.target = index == NO_INDEX ? 0 : layer->document->members.items[index].number;
        address.beyond = index == NO_INDEX ? written : str_skip(written, key.size + 1);
    }
    if ((target != NO_INDEX || address.beyond.size) &&
        (finder->is_marked[address.target] || finder->is_marked[address.owner]))
        VEC_PUSH(finder->arena, &finder->found, address);
}

static void add_value(const Type *type, const Value *reference, void *finder) {
    if (type->kind == TYPE_ENTITY)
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
        if (parent.size)
            add(&finder, ADDRESS_PARENT, layer->parent_address, document_find(document, parent).number);
        if (layer->before)
            add(&finder, ADDRESS_BEFORE, json_get(layer->json, "before").node, layer->before);
        for (size_t k = 0; k < layer->components.count; k++)
            value_each_written_reference(layer->components.items[k].type, &layer->components.items[k].value, add_value,
                                         &finder);
    }
    VEC_SORT(&finder.found, compare_offsets);
    Syntax *near = NULL;
    for (size_t i = 0; i < finder.found.count; i++)
        near = finder.found.items[i].item = syntax_at(transaction->draft, near, finder.found.items[i].offset);
    return finder.found;
}

bool transaction_refuse_orphan(const Transaction *transaction, Str written) {
    return transaction_refuse(
        transaction,
        str_format(
            transaction->arena,
            "\"%.*s\" leads nowhere for now, and this edit would lose it; settle it first, or bring its prefab back",
            STR_ARG(written))
            .data);
}

void address_rewrite(const Address *address, Str written) {
    if (written.data && address->beyond.size)
        written = str_is(written, ".")
                      ? address->beyond
                      : str_format(address->item->arena, "%.*s/%.*s", STR_ARG(written), STR_ARG(address->beyond));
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
    VEC_EACH (const Address, address, &addresses)
        if (!is_doomed[address->owner] && address->role != ADDRESS_PARENT)
            address_rewrite(address, (Str){0});
    return true;
}
