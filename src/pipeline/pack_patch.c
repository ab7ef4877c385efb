// A patch's bases are mounted with the runtime, so they are checked and layered just as they will be in the game.
#include "pipeline/pack.h"

#include "os/runtime_files.h"
#include "runtime/internal.h"

static bool mount_base(Pack *pack, pc_context *context, Str path) {
    FileInfo info;
    int error = os_disk()->stat(os_disk(), path, &info);
    if (error || info.is_folder) {
        diag_report(pack->diags, os_error_is_missing(error) ? DIAG_FILE_MISSING : DIAG_FILE_UNREADABLE,
                    place_of_file(path), "this base cannot be read: %s",
                    error ? os_error_text(error) : "it is a folder, not a pack");
        return false;
    }
    const pci_mount *earlier = context->mounts;
    if (pc_mount(context, str_copy(pack->arena, path).data) != PC_OK)
        diag_report(pack->diags, DIAG_PACK_DAMAGED, place_of_file(path), "%s", pc_error_message(context));
    else if (!pci_is_pack(context->mounts))
        diag_report(pack->diags, DIAG_PACK_DAMAGED, place_of_file(path), "this base is empty or unreadable");
    else if (context->mounts->base != earlier)
        diag_report(pack->diags, DIAG_PACK_DAMAGED, place_of_file(path), "this is no patch of the base before it");
    else
        return true;
    diag_note(pack->diags, "fix: give --base the whole pack that players have, then once more for each patch of it");
    return false;
}

static void compare_with(Pack *pack, const pci_mount *top) {
    IdMap decided = {0};
    IdMap shipped = {0};
    for (uint32_t i = 0; i < pack->assets.count; i++)
        id_map_add(pack->arena, &shipped, pack->assets.items[i].entry.asset, i);
    for (const pci_mount *mount = top; mount; mount = mount->base) {
        for (uint32_t i = 0; i < mount->pack.entry_count; i++) {
            const pcp_entry *old = &mount->entries[i];
            uint32_t next = (uint32_t)decided.count;
            if (id_map_add(pack->arena, &decided, old->asset, next) != next || old->size == 0)
                continue;
            uint32_t index = id_map_get(&shipped, old->asset);
            Shipped *asset = index == NO_INDEX ? NULL : &pack->assets.items[index];
            if (asset)
                asset->is_in_base = asset->entry.digest == old->digest && asset->entry.seal == old->seal;
            else
                VEC_PUSH(pack->arena, &pack->removed, old->asset);
        }
    }
    pack->header.base = top->pack.content;
}

bool pack_compare(Pack *pack, const StrVec *bases) {
    pc_context *context = pc_context_create(&(pc_context_desc){.files = os_runtime_files()});
    bool sound = context != NULL;
    if (!context)
        diag_report(pack->diags, DIAG_RUNTIME, (Place){0}, "out of memory");
    for (size_t i = 0; i < bases->count && sound; i++)
        sound = mount_base(pack, context, bases->items[i]);
    if (sound && bases->count)
        compare_with(pack, context->mounts);
    pc_context_destroy(context);
    return sound;
}
