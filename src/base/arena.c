#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct ArenaBlock {
    ArenaBlock *previous;
    ArenaBlock *next;
};

enum { FIRST_CHUNK = 8 << 10, LARGEST_CHUNK = 1 << 20 };

// From this size up an allocation is a block of its own. Under the sanitizer all are, so that it sees overruns.
#ifdef PRECAST_SANITIZED
enum { LARGE = 1 };
#else
enum { LARGE = 64 << 10 };
#endif

_Noreturn static void out_of_memory(void) {
    fputs("precast: error: out of memory\n", stderr);
    _Exit(1);
}

static size_t total_size(size_t count, size_t item_size) {
    if ((count | item_size) >> (sizeof(size_t) * 4 - 1) && item_size && count > SIZE_MAX / 2 / item_size)
        out_of_memory();
    return count * item_size;
}

static size_t padded(size_t size) {
    return (size + 7) & ~(size_t)7;
}

static void *link_block(Arena *arena, ArenaBlock *block) {
    if (!block)
        out_of_memory();
    *block = (ArenaBlock){.next = arena->blocks};
    if (block->next)
        block->next->previous = block;
    arena->blocks = block;
    return block + 1;
}

static void unlink_block(Arena *arena, const ArenaBlock *block) {
    *(block->previous ? &block->previous->next : &arena->blocks) = block->next;
    if (block->next)
        block->next->previous = block->previous;
}

static void add_chunk(Arena *arena, size_t needed) {
    size_t last = arena->chunk ? (size_t)(arena->end - (char *)(arena->chunk + 1)) : 0;
    size_t size = MAX(MIN(MAX(last * 2, FIRST_CHUNK), LARGEST_CHUNK), needed);
    arena->cursor = link_block(arena, malloc(sizeof(ArenaBlock) + size));
    arena->chunk = arena->blocks;
    arena->end = arena->cursor + size;
}

void *arena_alloc(Arena *arena, size_t count, size_t item_size) {
    size_t size = total_size(count, item_size);
    if (size >= LARGE)
        return link_block(arena, malloc(sizeof(ArenaBlock) + size));
    size = padded(size);
    if (!arena->chunk || size > (size_t)(arena->end - arena->cursor))
        add_chunk(arena, size);
    void *memory = arena->cursor;
    arena->cursor += size;
    return memory;
}

void *arena_zeroed(Arena *arena, size_t count, size_t item_size) {
    size_t size = total_size(count, item_size);
    if (size >= LARGE)
        return link_block(arena, calloc(1, sizeof(ArenaBlock) + size));
    return memset(arena_alloc(arena, size, 1), 0, size);
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t item_size) {
    void *copy = arena_alloc(arena, count, item_size);
    return count && item_size ? memcpy(copy, items, count * item_size) : copy;
}

// The newest small allocation can grow or shrink where it is.
static bool resize_newest(Arena *arena, char *memory, size_t old_size, size_t new_size) {
    if (!memory || !old_size || MAX(old_size, new_size) >= LARGE || memory + padded(old_size) != arena->cursor ||
        padded(new_size) > (size_t)(arena->end - memory))
        return false;
    arena->cursor = memory + padded(new_size);
    return true;
}

void *arena_resize(Arena *arena, void *memory, size_t old_size, size_t new_size) {
    if (resize_newest(arena, memory, old_size, new_size))
        return memory;
    if (old_size < LARGE && new_size <= old_size && memory)
        return memory;
    ArenaBlock *block = old_size >= LARGE ? (ArenaBlock *)memory - 1 : NULL;
    if (block)
        unlink_block(arena, block);
    if (block && new_size >= LARGE)
        return link_block(arena, realloc(block, sizeof(ArenaBlock) + total_size(new_size, 1)));
    void *moved = arena_alloc(arena, new_size, 1);
    if (memory)
        memcpy(moved, memory, MIN(old_size, new_size));
    free(block);
    return moved;
}

Arena *arena_child(Arena *parent) {
    Arena *child = ARENA_NEW(parent, Arena);
    child->sibling = parent->children;
    return parent->children = child;
}

void arena_reset(Arena *arena) {
    Arena kept = {.chunk = arena->chunk, .end = arena->end};
    if (kept.chunk) {
        unlink_block(arena, kept.chunk);
        kept.cursor = link_block(&kept, kept.chunk);
    }
    arena_free(arena);
    *arena = kept;
}

void arena_free(Arena *arena) {
    for (Arena *child = arena->children, *next; child; child = next) {
        next = child->sibling;
        arena_free(child);
    }
    for (ArenaBlock *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (Arena){0};
}
