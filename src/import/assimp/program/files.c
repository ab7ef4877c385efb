// Assimp gets every file from Precast, and none from the disk.
#include "base/path.h"
#include "base/text.h"
#include "import/assimp/program/reading.h"
#include "import/assimp/read.h"
#include "import/child.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>

struct Files {
    struct aiFileIO calls;
    Import *import;
    Str name; // Of the scene, for Assimp.
    Str bytes;
    Str library; // Of an OBJ file.
};

typedef struct OpenFile {
    struct aiFile calls;
    Str bytes;
    size_t at;
} OpenFile;

static size_t read_items(struct aiFile *calls, char *items, size_t size, size_t count) {
    OpenFile *file = (OpenFile *)calls;
    count = size ? MIN(count, (file->bytes.size - file->at) / size) : 0;
    if (count)
        memcpy(items, file->bytes.data + file->at, count * size);
    file->at += count * size;
    return count;
}

static size_t tell(struct aiFile *calls) {
    return ((OpenFile *)calls)->at;
}

static size_t size_of(struct aiFile *calls) {
    return ((OpenFile *)calls)->bytes.size;
}

static enum aiReturn seek(struct aiFile *calls, size_t offset, enum aiOrigin origin) {
    OpenFile *file = (OpenFile *)calls;
    size_t at = offset + (origin == aiOrigin_CUR ? file->at : origin == aiOrigin_END ? file->bytes.size : 0);
    file->at = MIN(at, file->bytes.size);
    return at == file->at ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static Str as_assimp_reads(Files *files, Str bytes) {
    Import *import = files->import;
    Arena *arena = &import->working;
    if (str_ends_with_folded(files->name, ".stl") && stl_binary_size(bytes))
        return str_prefix(bytes, stl_binary_size(bytes));
    // Assimp stumbles over a BOM or UTF-16. A binary PLY file starts in ASCII, so it stays as it is.
    bytes = text_decode(arena, bytes);
    if (str_ends_with_folded(files->name, ".dae"))
        return tidy_dae(import, bytes);
    if (str_ends_with_folded(files->name, ".obj"))
        return tidy_obj(import, bytes, &files->library);
    if (str_ends_with_folded(files->name, ".ply"))
        return check_ply_is_whole(import, bytes) ? tidy_ply(arena, bytes) : bytes;
    if (!str_ends_with_folded(files->name, ".stl"))
        return bytes;
    check_stl_is_whole(import, bytes);
    return tidy_stl(arena, bytes);
}

static struct aiFile *open_file(struct aiFileIO *calls, const char *path, const char *mode) {
    Files *files = (Files *)calls;
    Arena *arena = &files->import->working;
    Str name = path_normalize(arena, str_from(path));
    bool is_scene = str_equal(name, files->name);
    if (mode[0] != 'r' || !(is_scene || str_is(name, JOINED_LIBRARY)))
        return NULL;
    OpenFile *file = ARENA_NEW(arena, OpenFile);
    file->calls = (struct aiFile){.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek};
    file->bytes = is_scene ? files->bytes : files->library;
    return &file->calls;
}

static void close_file(struct aiFileIO *calls, struct aiFile *file) {
    (void)calls, (void)file;
}

Files *assimp_files(Import *import) {
    Files *files = ARENA_NEW(&import->working, Files);
    *files = (Files){{open_file, close_file, NULL},
                     import,
                     .name = str_copy(&import->working, path_file_name(import->request->file))};
    files->bytes = as_assimp_reads(files, import->request->bytes);
    return files;
}

const struct aiScene *assimp_load(Files *files, bool names_by_id) {
    Import *import = files->import;
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, !names_by_id);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const struct aiScene *scene = aiImportFileExWithProperties(files->name.data, 0, &files->calls, options);
    aiReleasePropertyStore(options);
    if (scene && scene->mRootNode)
        return scene;
    Str reason = text_repair(&import->working, str_trim(str_prefix(str_from(aiGetErrorString()), 400)));
    child_end_if_out_of_memory(reason);
    import_fail(import, DIAG_SCENE_DAMAGED, (Place){0}, "Assimp cannot read this: %.*s", STR_ARG(reason));
}
