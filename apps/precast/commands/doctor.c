#include "geometry/libraries.h"
#include "import/assimp/read.h"
#include "import/gltf/modules.h"
#include "import/sheet/workbook.h"
#include "import/step/read.h"
#include "os/web.h"
#include "pipeline/cluster_link.h"
#include "pipeline/tool_blender.h"
#include "precast/output.h"
#include "precast/window_programs.h"
#include "script/script.h"
#include "texture/astc_codec.h"
#include "texture/decode.h"
#include "types/clang/read.h"
#include "json/schema.h"

typedef struct OptionalPart {
    const char *name;
    const char *purpose;
    const char *fix;
    bool (*is_usable)(Arena *arena, Str *detail);
} OptionalPart;

static bool has_draco(Arena *arena, Str *detail) {
    return gltf_draco_decoder(arena, detail) != NULL;
}

static bool has_meshopt(Arena *arena, Str *detail) {
    return meshopt_load(arena, &(Meshopt){0}, detail);
}

static bool has_qhull(Arena *arena, Str *detail) {
    return qhull_load(arena, detail) != NULL;
}

static bool has_curl(Arena *arena, Str *detail) {
    WebClient *client = web_open(arena, detail);
    if (client)
        web_close(client);
    return client != NULL;
}

static bool has_editor(Arena *arena, Str *detail) {
    return window_program_works(arena, "editor", detail);
}

static bool has_player(Arena *arena, Str *detail) {
    return window_program_works(arena, "player", detail);
}

static const OptionalPart parts[] = {
    {"libclang", "types from C and C++ headers",
     "install libclang (Debian: libclang-dev; Windows: LLVM) or set PRECAST_LIBCLANG to its path; *.types.json files "
     "need neither",
     headers_available},
    {"workbook", ".xlsx, .ods and XML spreadsheets",
     "install libzip and Expat (Debian: libzip-dev, libexpat1-dev), and build Precast again", workbook_modules_work},
    {"draco", "Draco-compressed glTF", "install Draco (Debian: libdraco-dev), and build Precast again", has_draco},
    {"assimp", ".dae, .obj, .ply and .stl files", ASSIMP_FIX, assimp_works},
    {"step", ".step and .stp files", STEP_FIX, step_works},
    {"meshopt", "meshes", "install meshoptimizer (Debian: libmeshoptimizer-dev), and build Precast again", has_meshopt},
    {"qhull", "convex hulls", "install Qhull (Debian: libqhull-dev), and build Precast again", has_qhull},
    {"images", "textures", DECODER_FIX, image_decoder_works},
    {"astc", "ASTC textures", ASTC_FIX, astc_works},
    {"regex", "patterns in JSON schemas", SCHEMA_PATTERNS_FIX, schema_patterns_work},
    {"python", "scripts", "install Python 3.10 or later (Debian: python3), or set PRECAST_PYTHON to its path",
     script_python_works},
    {"blender", ".blend files", BLENDER_FIX, blender_works},
    {"curl", "caches on servers, mail and webhooks", "install libcurl (Debian: libcurl4; Windows: Git brings it)",
     has_curl},
    {"dask", "--cluster", "install Dask (Debian: python3-distributed), or set PRECAST_PYTHON to a Python that has it",
     dask_works},
    {"editor", "precast edit", WINDOW_PROGRAMS_FIX, has_editor},
    {"player", "precast play", WINDOW_PROGRAMS_FIX, has_player},
};

static void write_part(JsonWriter *writer, const OptionalPart *part, bool is_usable, Str detail) {
    json_begin_object(writer);
    json_write_text(json_member(writer, "name"), part->name);
    json_write_bool(json_member(writer, "usable"), is_usable);
    json_write_text(json_member(writer, "purpose"), part->purpose);
    json_write_string(json_member(writer, "detail"), detail);
    if (!is_usable)
        json_write_text(json_member(writer, "fix"), part->fix);
    json_end_object(writer);
}

static void print_part(Call *call, const OptionalPart *part, bool is_usable, Str detail) {
    output_line(call, 0, "%-8s %-9s for %s", is_usable ? "ok" : "missing", part->name, part->purpose);
    if (detail.size)
        output_line(call, 1, "%.*s", STR_ARG(detail));
    if (!is_usable)
        output_line(call, 1, "fix: %s", part->fix);
}

static void run(Call *call) {
    if (call->json)
        json_begin_array(json_member(call->json, "parts"));
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        Str detail = {0};
        bool is_usable = parts[i].is_usable(call->arena, &detail);
        if (call->json)
            write_part(call->json, &parts[i], is_usable, detail);
        else
            print_part(call, &parts[i], is_usable, detail);
    }
    if (call->json)
        json_end_array(call->json);
}

const Command doctor_command = {
    .name = "doctor",
    .operands = "",
    .summary = "Says which optional parts are usable, and how to get the rest.",
    .details = "A missing part is no error until an asset needs it.",
    .example = "precast doctor",
    .run = run,
};
