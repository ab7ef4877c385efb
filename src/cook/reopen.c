#include "cook/reopen.h"

#include "types/unpack.h"

static void *arena_memory(void *arena, size_t size, size_t align) {
    char *memory = arena_alloc(arena, size + align, 1);
    return memory + (0 - (uintptr_t)memory) % align;
}

static void leave_to_arena(void *arena, void *memory, size_t size) {
    (void)arena, (void)memory, (void)size;
}

const pci_load *cook_reopen(const CookRequest *request, const TypeSet *types, Str bytes, pcf_kind kind) {
    Arena *arena = request->arena;
    pc_context *context = pc_context_create(&(pc_context_desc){types ? types_runtime_table(arena, types) : NULL,
                                                               types ? (uint32_t)types->table.count : 0,
                                                               .allocator = {arena_memory, leave_to_arena, arena}});
    pci_load *load = ARENA_NEW(arena, pci_load);
    *load =
        (pci_load){hash_fnv(request->name), arena_memory(arena, bytes.size, PCF_MAX_ALIGN), .file_size = bytes.size};
    memcpy(load->file, str_chars(bytes), bytes.size);
    bool is_open = pci_open(context, load, str_copy(arena, request->name).data) == PC_OK;
    if (is_open && pci_header(load)->kind == kind)
        return load;
    diag_report(request->diags, DIAG_RUNTIME, place_of_file(request->file), "%s",
                is_open ? "this is another kind of cooked asset" : pc_error_message(context));
    return NULL;
}
