#include "import/formats.h"

#include "base/text.h"
#include "import/assimp/read.h"
#include "import/fbx/read.h"
#include "import/gltf/read.h"

typedef struct Format {
    const char *extension;
    const char *name;
    bool (*recognises)(Str bytes);
    void (*read)(Import *import);
    const char *library; // That reads it, if that is not Precast itself.
} Format;

static const Format formats[] = {
    {".fbx", "FBX", fbx_recognises, fbx_read, NULL},
    {".gltf", "glTF", gltf_recognises, gltf_read, NULL},
    {".glb", "GLB", gltf_recognises, gltf_read, NULL},
    {".dae", "COLLADA", collada_recognises, assimp_read, "assimp"},
    {".obj", "OBJ", obj_recognises, assimp_read, "assimp"},
    {".ply", "PLY", ply_recognises, assimp_read, "assimp"},
    {".stl", "STL", stl_recognises, assimp_read, "assimp"},
};

static const Format *format_of(Str file) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (str_ends_with_folded(file, formats[i].extension))
            return &formats[i];
    return NULL;
}

bool import_knows(Str file) {
    return format_of(file) != NULL;
}

Str import_library(Str file) {
    const Format *format = format_of(file);
    return format ? str_from(format->library) : (Str){0};
}

static void report_unknown_extension(const ImportRequest *request) {
    Buffer known = {.arena = request->diags->arena};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        buffer_format(&known, "%s%s", i ? ", " : "", formats[i].extension);
    diag_report(request->diags, DIAG_WRONG_FORMAT, place_of_file(request->file),
                "this is no scene file; their names end in %s or .blend, or a rule converts them",
                buffer_text(&known).data);
}

static void report_mislabelled(const ImportRequest *request, const Format *format) {
    const char *content = text_describe_content(request->bytes);
    if (request->converted_to.size) {
        diag_report(request->diags, DIAG_WRONG_FORMAT, place_of_file(request->file),
                    "the converter should write %s, but what it wrote is %s", format->name,
                    content ? content : "something else");
        diag_note(request->diags, "fix: set \"writes\" in the rule's \"convert\" to \"fbx\" or \"glb\"");
        return;
    }
    diag_report(request->diags, DIAG_WRONG_FORMAT, place_of_file(request->file), "the name says %s, but the file %s%s",
                format->name, content ? "is " : "does not start like one", content ? content : "");
    diag_note(request->diags, "fix: export it again, or give it the extension of what it is");
}

bool import_scene(Arena *arena, const ImportRequest *request, Scene *scene) {
    const Format *format = format_of(request->converted_to.size ? request->converted_to : request->file);
    *scene = (Scene){0};
    if (!format)
        report_unknown_extension(request);
    else if (diag_lfs_pointer(request->diags, request->file, request->bytes))
        return false;
    else if (!format->recognises(request->bytes))
        report_mislabelled(request, format);
    else
        return import_run(arena, request, scene, format->read);
    return false;
}
