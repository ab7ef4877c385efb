#include "base/path.h"
#include "pipeline/move.h"

typedef struct Link {
    Syntax *uri;
    Str target;
    bool is_buffer;
} Link;

typedef struct Linker {
    Transaction transaction;
    VEC(Link) links;
} Linker;

static bool open_gltf(Plan *plan, Arena *arena, const Asset *asset, Linker *linker) {
    static const char *const lists[] = {"buffers", "images"};
    Str bytes;
    *linker = (Linker){0};
    if (!str_ends_with_folded(asset->name, ".gltf") ||
        plan->project->fs->read(plan->project->fs, arena, path_join(arena, plan->project->root, asset->file), &bytes) !=
            0 ||
        !transaction_open(&linker->transaction, arena, asset->file, bytes, diags_create(arena)))
        return false;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        SYNTAX_EACH (item, syntax_find(linker->transaction.draft, str_from(lists[i]))) {
            Syntax *uri = syntax_find(item, STR("uri"));
            Str text = uri ? json_string(uri->source) : (Str){0};
            if (text.size && str_find(text, ':') == NOT_FOUND && !path_is_absolute(text))
                VEC_PUSH(
                    arena, &linker->links,
                    (Link){uri, path_join(plan->arena, path_folder(asset->file), uri_decode(arena, text)), i == 0});
        }
    }
    return true;
}

static bool can_matter(const Mover *mover) {
    for (size_t i = 0; i < mover->names.count; i++) {
        // A glTF file's buffer or image may be an asset in its own right too.
        AssetKind kind = asset_kind_of(&mover->plan->project->settings, mover->names.items[i].from);
        if ((kind != ASSET_SCENE && kind != ASSET_PREFAB && kind != ASSET_DATA && kind != ASSET_TABLE) ||
            str_ends_with_folded(mover->names.items[i].from, ".gltf"))
            return true;
    }
    return false;
}

void mover_take_buffers(Mover *mover) {
    Plan *plan = mover->plan;
    Arena scratch = {0};
    StrMap staying = {0};
    VEC(Renaming) wanted = {0};
    for (size_t i = 0, count = can_matter(mover) ? assets_all(&plan->project->assets)->count : 0; i < count;
         i++, arena_reset(&scratch)) {
        const Asset *asset = &assets_all(&plan->project->assets)->items[i];
        Str folder = path_folder(mover_destination(mover, asset->file));
        Linker linker;
        open_gltf(plan, &scratch, asset, &linker);
        for (size_t k = 0; k < linker.links.count; k++) {
            const Link *link = &linker.links.items[k];
            Str rest;
            if (link->is_buffer && !str_equal(folder, path_folder(asset->file)) &&
                path_is_below(link->target, path_folder(asset->file), &rest))
                VEC_PUSH(plan->arena, &wanted, (Renaming){link->target, path_join(plan->arena, folder, rest)});
            else
                str_map_add(plan->arena, &staying, link->target, 0);
        }
    }
    arena_free(&scratch);
    for (size_t i = 0; i < wanted.count; i++)
        if (str_map_get(&staying, wanted.items[i].from) == NO_INDEX && plan_file_exists(plan, wanted.items[i].from) &&
            !plan_file_exists(plan, wanted.items[i].to))
            mover_move_file(mover, wanted.items[i].from, wanted.items[i].to);
}

void mover_mend_uris(Mover *mover) {
    Plan *plan = mover->plan;
    Str root = plan->project->root;
    Arena scratch = {0};
    for (size_t i = 0, count = can_matter(mover) ? assets_all(&plan->project->assets)->count : 0; i < count;
         i++, arena_reset(&scratch)) {
        const Asset *asset = &assets_all(&plan->project->assets)->items[i];
        Str folder = path_join(&scratch, root, path_folder(mover_destination(mover, asset->file)));
        Linker linker;
        bool has_changed = false;
        open_gltf(plan, &scratch, asset, &linker);
        for (size_t k = 0; k < linker.links.count; k++) {
            const Link *link = &linker.links.items[k];
            Str target = path_join(&scratch, root, mover_destination(mover, link->target));
            if (str_equal(path_join(&scratch, folder, uri_decode(&scratch, json_string(link->uri->source))), target))
                continue;
            syntax_set_string(link->uri, uri_encode(&scratch, path_relative(&scratch, folder, target)));
            has_changed = true;
        }
        linker.transaction.diags = plan->diags;
        if (has_changed)
            plan_commit(plan, &linker.transaction);
    }
    arena_free(&scratch);
}
