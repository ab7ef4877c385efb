#include "base/wire.h"

#include "base/hash.h"

Wire wire_saver(Arena *arena) {
    return (Wire){.arena = arena, .output = {.arena = arena}};
}

Wire wire_loader(Arena *arena, Str input) {
    return (Wire){.arena = arena, .loading = true, .input = input};
}

static const char *take(Wire *wire, size_t size) {
    wire->failed |= size > wire->input.size - wire->at;
    if (wire->failed)
        return NULL;
    wire->at += size;
    return str_chars(wire->input) + wire->at - size;
}

void wire_bytes(Wire *wire, void *bytes, size_t size) {
    if (!wire->loading) {
        buffer_add_bytes(&wire->output, bytes, size);
        return;
    }
    const char *stored = take(wire, size);
    if (stored)
        memcpy(bytes, stored, size);
    else
        memset(bytes, 0, size);
}

void wire_str(Wire *wire, Str *text) {
    uint32_t size = (uint32_t)text->size;
    WIRE_PLAIN(wire, size);
    if (wire->loading) {
        text->data = take(wire, size);
        text->size = text->data ? size : 0;
    } else {
        buffer_add(&wire->output, *text);
    }
}

void wire_strs(Wire *wire, StrVec *list) {
    WIRE_VEC(wire, *list);
    for (size_t i = 0; i < list->count; i++)
        wire_str(wire, &list->items[i]);
}

void *wire_array(Wire *wire, const void *items, size_t count, size_t item_size) {
    bool present = items != NULL;
    WIRE_PLAIN(wire, present);
    if (!present)
        return NULL;
    if (wire->loading) {
        take(wire, (0 - wire->at) % 8);
        return (void *)take(wire, count * item_size);
    }
    buffer_fill(&wire->output, 0, (0 - wire->output.size) % 8);
    buffer_add_bytes(&wire->output, items, count * item_size);
    return (void *)items;
}

void *wire_list(Wire *wire, void *items, size_t *count, size_t item_size) {
    uint32_t stored = (uint32_t)*count;
    WIRE_PLAIN(wire, stored);
    if (!wire->loading)
        return items;
    wire->failed |= stored > wire->input.size - wire->at;
    *count = wire->failed ? 0 : stored;
    return arena_zeroed(wire->arena, *count, item_size);
}

static Digest seal_of(Str bytes, Str context) {
    return digest_join(digest_of(context), digest_of(bytes));
}

Str wire_seal(Wire *wire, Str context) {
    Digest seal = seal_of(buffer_text(&wire->output), context);
    Buffer sealed = {.arena = wire->arena};
    buffer_add_bytes(&sealed, &seal, sizeof seal);
    buffer_add(&sealed, buffer_text(&wire->output));
    return buffer_text(&sealed);
}

Str wire_unseal(Str sealed, Str context) {
    Str bytes = str_skip(sealed, sizeof(Digest));
    Digest seal = seal_of(bytes, context);
    return bytes.size && memcmp(sealed.data, &seal, sizeof seal) == 0 ? bytes : (Str){0};
}
