// What ships is read from the cooked files' own lists of needs, so it is exactly what the runtime can ask for.
#include "pipeline/pack.h"

#include "base/path.h"
#include "pipeline/job_reader.h"

static void ship(Pack *pack, Str name, ShipReason reason, Str cause) {
    uint32_t next = (uint32_t)pack->assets.count;
    uint64_t id = hash_fnv(name);
    if (id_map_add(pack->arena, &pack->seen, id, next) == next)
        VEC_PUSH(pack->arena, &pack->assets,
                 (Shipped){str_copy(pack->arena, name), reason, cause, .entry = {.asset = id}});
}

// A game asks for prefabs and emitted files by name, so nothing need refer to them.
static void ship_parts(Pack *pack, Arena *scratch, Reader *reader, Shipped scene) {
    const Parts *parts = &job_reader_parts((JobReader *)reader, scene.name)->parts;
    for (size_t i = 0; i < parts->list.count; i++) {
        Str part = parts->list.items[i].name;
        if ((scene.reason == SHIP_EVERYTHING && !parts->list.items[i].is_on_demand) || part_kind(part) == PART_PREFAB ||
            part_kind(part) == PART_FILE)
            ship(pack, str_format(scratch, "%.*s#%.*s", STR_ARG(scene.name), STR_ARG(part)), SHIP_PART, scene.name);
    }
}

static void ship_named_roots(Pack *pack, Reader *reader) {
    for (size_t i = 0; i < pack->named.count; i++) {
        Found found = reader->find_asset(reader, pack->named.items[i]);
        if (found.outcome == OUTCOME_FOUND)
            ship(pack, found.name, SHIP_NAMED, (Str){0});
    }
}

static void ship_settings_roots(Pack *pack) {
    const Settings *settings = &pack->project->settings;
    const Assets *assets = assets_all(&pack->project->assets);
    for (size_t i = 0; i < assets->count; i++) {
        const Asset *asset = &assets->items[i];
        if (settings->lists_roots ? asset_is_cooked(asset) && patterns_match(&settings->roots, asset->name)
                                  : asset_is_made_unasked(asset))
            ship(pack, asset->name, settings->lists_roots ? SHIP_ROOT : SHIP_EVERYTHING, (Str){0});
    }
}

static void find_roots(Query *query, Arena *arena, Reader *reader, Diags *diags) {
    (void)diags;
    Pack *pack = (Pack *)query;
    ship_named_roots(pack, reader);
    for (size_t i = 0, roots = pack->assets.count; i < roots; i++) {
        const Asset *asset = assets_find(&pack->project->assets, pack->assets.items[i].name);
        if (asset && asset->kind == ASSET_SCENE)
            ship_parts(pack, arena, reader, pack->assets.items[i]);
    }
}

Pack *pack_request(Arena *arena, Pipeline *pipeline, const Project *project, StrVec names, Diags *diags) {
    Pack *pack = ARENA_NEW(arena, Pack);
    *pack = (Pack){{find_roots}, arena, project, diags, .named = names};
    for (size_t i = 0; i < names.count; i++)
        pipeline_request(pipeline, names.items[i]);
    if (names.count == 0) {
        pipeline_request_everything(pipeline);
        ship_settings_roots(pack);
    }
    pipeline_ask(pipeline, &pack->query);
    return pack;
}

static bool is_whole(Str file) {
    const pcf_header *header = (const void *)file.data;
    return file.size > sizeof *header && header->size == file.size &&
           header->checksum == pcf_checksum(file.data, file.size) &&
           (uint64_t)header->strings.offset + header->strings.count == file.size &&
           header->needs.offset % _Alignof(pcf_need) == 0 &&
           header->needs.offset + (uint64_t)header->needs.count * sizeof(pcf_need) <= header->strings.offset;
}

bool pack_read_cooked(const Pack *pack, Arena *arena, Str name, Str *bytes) {
    const Project *project = pack->project;
    Str file = path_join(arena, project->output_folder, cooked_file_name(arena, name));
    int error = project->fs->read(project->fs, arena, path_join(arena, project->root, file), bytes);
    if (!error && is_whole(*bytes))
        return true;
    diag_report(pack->diags, DIAG_FILE_UNREADABLE, place_of_file(file),
                "the cooked file of \"%.*s\" cannot be read: %s", STR_ARG(name),
                error ? os_error_text(error) : "it is damaged");
    diag_note(pack->diags, "fix: delete " OUTPUT_FOLDER "/ and pack again");
    return false;
}

static void take_cooked(Pack *pack, size_t index, Str file) {
    const pcf_header *header = (const void *)file.data;
    const pcf_need *needs = (const void *)(file.data + header->needs.offset);
    pcp_entry *entry = &pack->assets.items[index].entry;
    entry->seal = pcp_seal(file.data);
    entry->digest = digest_of(file).low;
    entry->size = header->size;
    for (uint32_t i = 0; i < header->needs.count; i++)
        ship(pack, str_from(str_skip(file, (size_t)header->strings.offset + needs[i].name).data),
             needs[i].lazy ? SHIP_NEEDED_LAZILY : SHIP_NEEDED, pack->assets.items[index].name);
}

static uint64_t name_content(const Pack *pack) {
    Digest digest = {0};
    for (size_t i = 0; i < pack->assets.count; i++)
        digest = digest_join(digest, (Digest){pack->assets.items[i].entry.asset, pack->assets.items[i].entry.digest});
    return digest.low ? digest.low : 1;
}

bool pack_gather(Pack *pack) {
    if (pack->assets.count == 0) {
        diag_report(pack->diags, DIAG_ASSET_MISSING, (Place){0}, "there is nothing to pack");
        diag_note(pack->diags, "fix: name the roots, here or under \"roots\" in " SETTINGS_FILE);
        return false;
    }
    Arena scratch = {0};
    bool sound = true;
    for (size_t i = 0; i < pack->assets.count && sound; i++) {
        Str file;
        sound = pack_read_cooked(pack, &scratch, pack->assets.items[i].name, &file);
        if (sound)
            take_cooked(pack, i, file);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    VEC_SORT(&pack->assets, str_compare_items);
    pack->header = (pcp_header){PCP_MAGIC, PCP_VERSION, .content = name_content(pack)};
    return sound;
}
