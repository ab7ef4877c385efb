// Copies are prefabs' texts, so they can pass through the system's clipboard.
#include "prefab/edit/units.h"
#include "json/expect.h"

Str transaction_copy(Transaction *transaction) {
    if (!transaction_current(transaction))
        return (Str){0};
    Units units = units_begin(transaction);
    if (!units_add_selection(&units, false) || !units_expect_no_orphan(&units))
        return (Str){0};
    Addresses addresses = addresses_find(transaction, units.is_inside);
    return syntax_text(units_gather(&units, &addresses, NULL));
}

typedef struct Paster {
    Transaction *transaction;
    StrMap by_old_key;
    StrVec new_keys;
} Paster;

// Without its type, nothing says that a string is an address. But a copy's keys are random, so no other can be one.
static void give_new_keys(const Paster *paster, Syntax *item) {
    Str rest = syntax_kind(item) == JSON_STRING ? json_string(item->source) : (Str){0};
    Str key = str_prefix(rest, str_find(rest, '/'));
    uint32_t index = key.size && !str_is(item->key, "name") ? str_map_get(&paster->by_old_key, key) : NO_INDEX;
    if (index != NO_INDEX)
        syntax_set_string(item, str_format(item->arena, "%.*s%.*s", STR_ARG(paster->new_keys.items[index]),
                                           STR_ARG(str_skip(rest, key.size))));
    SYNTAX_EACH (child, item)
        give_new_keys(paster, child);
}

static bool is_random_key(Str key) {
    Str suffix = str_skip(key, str_find_last(key, '_') + 1);
    bool is_so = suffix.size == strlen("0123abcd") && suffix.size < key.size;
    for (size_t i = 0; i < suffix.size; i++)
        is_so &= char_hex_digit(suffix.data[i]) >= 0;
    return is_so;
}

static bool is_living(const Prefab *prefab, Str address) {
    uint32_t number = document_find(prefab->document, address).number;
    return number != NO_INDEX && prefab->entities[number].row != NO_INDEX;
}

// Returns whether it is one of the copy's tops.
static bool settle_parent(const Paster *paster, Syntax *entity, Str parent) {
    Syntax *written = syntax_find(entity, STR("parent"));
    Str former = written ? json_string(written->source) : (Str){0};
    if (str_map_get(&paster->by_old_key, str_prefix(former, str_find(former, '/'))) != NO_INDEX)
        return false;
    if (written && !parent.size && is_living(&paster->transaction->resolved, former))
        return true;
    if (written)
        syntax_remove(written);
    if (parent.size && !str_is(parent, "."))
        syntax_add(entity, STR("parent"), json_quoted(entity->arena, parent), false);
    return true;
}

bool transaction_paste(Transaction *transaction, Str text, Str parent) {
    Arena *arena = transaction->arena;
    Syntax *copy = syntax_parse(arena, (Str){0}, str_copy(arena, text), diags_create(arena));
    Syntax *entities = syntax_find(copy, STR("entities"));
    Paster paster = {.transaction = transaction};
    bool is_copy = syntax_kind(entities) == JSON_OBJECT && syntax_first(entities);
    SYNTAX_EACH (entity, is_copy ? entities : NULL) {
        Syntax *name = syntax_find(entity, STR("name"));
        is_copy &= syntax_kind(entity) == JSON_OBJECT && is_random_key(entity->key);
        str_map_add(arena, &paster.by_old_key, entity->key, (uint32_t)paster.new_keys.count);
        VEC_PUSH(arena, &paster.new_keys,
                 transaction_new_key(transaction, name ? json_string(name->source) : entity->key));
    }
    if (!is_copy)
        return transaction_refuse(transaction, "what was to be pasted is no copy of entities");
    if (!transaction_current(transaction))
        return false;
    transaction->selection = (StrVec){0};
    const Str *key = paster.new_keys.items;
    SYNTAX_EACH (entity, entities) {
        if (settle_parent(&paster, entity, parent))
            VEC_PUSH(arena, &transaction->selection, *key);
        give_new_keys(&paster, entity);
        units_put(syntax_ensure(transaction->draft, STR("entities"), true), *key++, entity, syntax_value_text(entity));
    }
    transaction->is_resolved = false;
    return true;
}
