#include "pipeline/guids.h"

#include "base/text.h"
#include "import/unity/files.h"

// A list is guids, each followed by an asset's name, a zero, its .meta's file and a zero. For an asset that is
// missing, the file is empty.
#define PRODUCT_GUIDS STR("guids")

enum { LIST_NAME_SIZE = 3 };

void job_folder_guids(Run *run) {
    const NameFolder *folder = assets_folder(&pipeline_of(run)->project->assets, run->subject);
    Buffer list = {.arena = run->arena};
    run_depend_on_fact(run, FACT_FOLDER, run->subject);
    for (size_t i = 0; i < folder->assets.count; i++) {
        const Asset *meta = &folder->assets.items[i];
        Str bytes;
        Str guid = str_ends_with(meta->name, META_SUFFIX) && run_read_file(run, meta->file, &bytes) == 0
                       ? unity_meta_guid(text_decode(run->arena, bytes))
                       : (Str){0};
        if (!guid.size)
            continue;
        Str name = str_prefix(meta->name, meta->name.size - strlen(META_SUFFIX));
        Str file = assets_find(&pipeline_of(run)->project->assets, name) ? meta->file : (Str){0};
        buffer_format(&list, "%.*s%.*s%c%.*s%c", STR_ARG(folded_copy(run->arena, guid)), STR_ARG(name), 0,
                      STR_ARG(file), 0);
    }
    run_put_product(run, PRODUCT_GUIDS, buffer_text(&list));
}

// Unity does not look in a folder whose name ends with a tilde.
static StrVec all_folders(Run *run) {
    StrVec keys = {0};
    VEC_PUSH(run->arena, &keys, (Str){0});
    for (size_t i = 0; i < keys.count; i++) {
        const NameFolder *folder = assets_folder(&pipeline_of(run)->project->assets, keys.items[i]);
        run_depend_on_fact(run, FACT_FOLDER, keys.items[i]);
        run_expect(run, (JobName){JOB_FOLDER_GUIDS, keys.items[i]});
        for (size_t k = 0; k < folder->inner.count; k++)
            if (!str_ends_with(folder->inner.items[k], "~"))
                VEC_PUSH(run->arena, &keys, folder->inner.items[k]);
    }
    return keys;
}

void job_guids(Run *run) {
    StrVec folders = all_folders(run);
    VEC(Buffer) lists = {0};
    StrMap by_name = {0};
    for (size_t i = 0; i < folders.count; i++) {
        Str rest = {0};
        run_read_product(run, (JobName){JOB_FOLDER_GUIDS, folders.items[i]}, PRODUCT_GUIDS, &rest);
        while (rest.size) {
            Str entry = rest;
            str_cut(&rest, 0);
            str_cut(&rest, 0);
            uint32_t index =
                str_map_add(run->arena, &by_name, str_prefix(entry, LIST_NAME_SIZE), (uint32_t)lists.count);
            if (index == lists.count)
                VEC_PUSH(run->arena, &lists, (Buffer){.arena = run->arena});
            buffer_add(&lists.items[index], str_prefix(entry, entry.size - rest.size));
        }
    }
    for (size_t i = 0; i < lists.count; i++)
        run_put_product(run, str_prefix(buffer_text(&lists.items[i]), LIST_NAME_SIZE), buffer_text(&lists.items[i]));
}

Str job_find_guid(Run *run, Str guid, Str asking_file) {
    Str rest = {0};
    Str best = {0};
    size_t best_shared = 0;
    guid = folded_copy(run->arena, guid);
    if (guid.size == GUID_SIZE)
        run_read_product(run, (JobName){.kind = JOB_GUIDS}, str_prefix(guid, LIST_NAME_SIZE), &rest);
    while (rest.size) {
        Str entry = str_cut(&rest, 0);
        Str file = str_cut(&rest, 0);
        size_t shared = 0;
        while (shared < MIN(file.size, asking_file.size) && file.data[shared] == asking_file.data[shared])
            shared++;
        // A .meta that a move left behind loses to any whose asset is there.
        shared += file.size > 0;
        if (str_equal(str_prefix(entry, GUID_SIZE), guid) && (!best.size || shared > best_shared)) {
            best = str_skip(entry, GUID_SIZE);
            best_shared = shared;
        }
    }
    return best;
}
