// Assimp gets every file from Precast, and none from the disk.
#include "base/path.h"
#include "base/text.h"
#include "import/assimp/program/reading.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>

typedef struct Files {
    struct aiFileIO calls;
    Import *import;
    Str name; // Of the scene, for Assimp.
    Str bytes;
    Str missing;
    bool has_found_other;
} Files;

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

// Assimp stumbles over a BOM or UTF-16, and drops the last line of an OBJ file if it has no end.
static Str as_assimp_reads(Arena *arena, Str name, Str bytes) {
    bool is_lines = str_ends_with_folded(name, ".obj") || str_ends_with_folded(name, ".mtl");
    bool has_mark = str_starts_with(bytes, "\xef\xbb\xbf") || str_starts_with(bytes, "\xff\xfe") ||
                    str_starts_with(bytes, "\xfe\xff");
    if (!is_lines && !has_mark)
        return bytes;
    Str text = text_decode(arena, bytes);
    if (!is_lines || str_ends_with(text, "\n"))
        return text;
    Buffer ended = {.arena = arena};
    buffer_add(&ended, text);
    buffer_add_char(&ended, '\n');
    return buffer_text(&ended);
}

static struct aiFile *open_file(struct aiFileIO *calls, const char *path, const char *mode) {
    Files *files = (Files *)calls;
    Import *import = files->import;
    Str name = path_normalize(&import->working, str_from(path));
    Found found = {OUTCOME_FOUND, .bytes = files->bytes};
    if (mode[0] != 'r' || !name.size)
        return NULL;
    if (!str_equal(name, files->name)) {
        found = import->request->reader->read_file(import->request->reader, name);
        files->missing = files->missing.size || found.outcome == OUTCOME_FOUND ? files->missing : name;
        files->has_found_other |= found.outcome == OUTCOME_FOUND;
        found.bytes = as_assimp_reads(&import->working, name, found.bytes);
    }
    if (found.outcome != OUTCOME_FOUND)
        return NULL;
    OpenFile *file = ARENA_NEW(&import->working, OpenFile);
    file->calls = (struct aiFile){.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek};
    file->bytes = found.bytes;
    return &file->calls;
}

static void close_file(struct aiFileIO *calls, struct aiFile *file) {
    (void)calls, (void)file;
}

const struct aiScene *assimp_load(Import *import, bool names_by_id) {
    Files files = {{open_file, close_file, NULL},
                   import,
                   .name = str_copy(&import->working, path_file_name(import->request->file))};
    files.bytes = as_assimp_reads(&import->working, files.name, import->request->bytes);
    if (str_ends_with_folded(files.name, ".ply"))
        check_ply_is_whole(import, files.bytes);
    if (str_ends_with_folded(files.name, ".stl"))
        check_stl_is_whole(import, files.bytes);
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, !names_by_id);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const struct aiScene *scene = aiImportFileExWithProperties(files.name.data, 0, &files.calls, options);
    aiReleasePropertyStore(options);
    if (!scene || !scene->mRootNode)
        import_fail(import, DIAG_SCENE_DAMAGED, (Place){0}, "Assimp cannot read this: %.*s",
                    STR_ARG(text_repair(&import->working, str_trim(str_prefix(str_from(aiGetErrorString()), 400)))));
    if (files.missing.size && !files.has_found_other && !names_by_id)
        import_warn(import, (Place){0}, "\"%.*s\" is not found from this scene's folder, so its materials are plain",
                    STR_ARG(text_repair(&import->working, files.missing)));
    return scene;
}
