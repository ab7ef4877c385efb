#include "import/formats.h"

#include "base/text.h"
#include "import/aerscene/read.h"
#include "import/assimp/read.h"
#include "import/exchange.h"
#include "import/fbx/read.h"
#include "import/gltf/read.h"
#include "import/ifc/read.h"
#include "import/o3de/read.h"
#include "import/shapes/shapes.h"
#include "import/step/read.h"
#include "import/unity/read.h"

typedef struct Format {
    const char *extension;
    const char *name;
    bool (*recognises)(Str bytes);
    void (*read)(Import *import); // Null for an engine's file that holds no meshes.
    const char *library;          // That reads it, if that is not Precast itself.
    Str (*translate)(Translation *translation);
    Str (*type_of)(Translation *translation); // If what it is translated to is a data asset.
} Format;

// Rows that share an extension follow each other, and are of one kind.
static const Format formats[] = {
    {".fbx", "FBX", fbx_recognises, fbx_read, .library = NULL},
    {".gltf", "glTF", gltf_recognises, gltf_read, .library = NULL},
    {".glb", "GLB", gltf_recognises, gltf_read, .library = NULL},
    {".dae", "COLLADA", collada_recognises, assimp_read, .library = "assimp"},
    {".obj", "OBJ", obj_recognises, assimp_read, .library = "assimp"},
    {".ply", "PLY", ply_recognises, assimp_read, .library = "assimp"},
    {".stl", "STL", stl_recognises, assimp_read, .library = "assimp"},
    {".ifc", "IFC", ifc_recognises, ifc_read, .library = NULL},
    {".ifczip", "zipped IFC", ifc_recognises, ifc_read, .library = NULL},
    {".step", "STEP", exchange_recognises, step_read, .library = "occt"},
    {".stp", "STEP", exchange_recognises, step_read, .library = "occt"},
    {".procprefab", "an O3DE prefab", o3de_prefab_recognises, .translate = o3de_prefab_translate},
    {".aerscene", "aerscene", aerscene_recognises, .translate = aerscene_translate},
    {".prefab", "a Unity or O3DE prefab", unity_recognises, unity_read, .translate = unity_translate_prefab},
    {".prefab", "an O3DE prefab", o3de_prefab_recognises, .translate = o3de_prefab_translate},
    {".unity", "a Unity scene", unity_recognises, unity_read, .translate = unity_translate_prefab},
    {".mat", "a Unity material", unity_recognises, unity_read, NULL, unity_translate_data, unity_data_type},
    {".asset", "a Unity asset", unity_recognises, unity_read, NULL, unity_translate_data, unity_data_type},
    {".mesh", "a Unity mesh", unity_recognises, unity_read, NULL, unity_translate_data, unity_data_type},
};

static const Format *format_of(Str file) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (str_ends_with_folded(file, formats[i].extension))
            return &formats[i];
    return NULL;
}

// Null if the bytes are of no format that has the first one's extension.
static const Format *format_by_content(const Format *first, Str bytes) {
    for (const Format *format = first;
         format < formats + COUNT_OF(formats) && strcmp(format->extension, first->extension) == 0; format++)
        if (format->recognises(bytes))
            return format;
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
        if (!formats[i].translate)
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

static void read_nothing(Import *import) {
    (void)import;
}

bool import_scene(Arena *arena, const ImportRequest *request, Scene *scene) {
    const Format *format = format_of(request->converted_to.size ? request->converted_to : request->file);
    *scene = (Scene){0};
    if (str_is(request->file, SHAPES_SCENE))
        return import_run(arena, request, scene, shapes_read);
    const Format *found = format ? format_by_content(format, request->bytes) : NULL;
    if (!format)
        report_unknown_extension(request);
    else if (diag_lfs_pointer(request->diags, request->file, request->bytes))
        return false;
    else if (!found)
        report_mislabelled(request, format);
    else
        return import_run(arena, request, scene, found->read ? found->read : read_nothing);
    return false;
}

bool import_translates(Str file) {
    return format_of(file) && format_of(file)->translate;
}

bool import_gives_data(Str file) {
    return format_of(file) && format_of(file)->type_of;
}

Str import_translate(Translation *translation) {
    const Format *format = format_by_content(format_of(translation->file), translation->bytes);
    return format ? format->translate(translation) : (Str){0};
}

Str import_translated_type(Translation *translation) {
    const Format *format = format_by_content(format_of(translation->file), translation->bytes);
    return format ? format->type_of(translation) : (Str){0};
}
