#include "export/export.h"

#include "export/aerscene.h"
#include "export/exporter.h"
#include "texture/export.h"

static const char *const ENDINGS[EXPORT_FORMAT_COUNT] = {".glb", ".ktx2", ".png", AERSCENE_SUFFIX};

ExportFormat export_format_of(Str file) {
    ExportFormat format = 0;
    while (format < EXPORT_FORMAT_COUNT && !str_ends_with_folded(file, ENDINGS[format]))
        format++;
    return format;
}

pc_asset exporter_acquire(Exporter *exporter, Str name) {
    if (!name.size)
        return 0;
    if (pc_acquire(exporter->loaded->context, hash_fnv(name)) == PC_OK)
        return hash_fnv(name);
    loaded_report_failure(exporter->loaded, exporter->diags);
    return 0;
}

static void add_lone_node(Exporter *exporter, uint32_t mesh) {
    JsonWriter *node = glb_begin(exporter->glb, GLB_NODES);
    json_write_string(json_member(node, "name"), exporter->loaded->name);
    if (mesh != NO_INDEX)
        json_write_uint(json_member(node, "mesh"), mesh);
    glb_end(exporter->glb, GLB_NODES);
}

static void fill(Exporter *exporter) {
    LoadedAsset *loaded = exporter->loaded;
    const pc_shape_view *shape = pc_get_shape(loaded->context, loaded->asset);
    if (pc_get_mesh(loaded->context, loaded->asset)) {
        add_lone_node(exporter, export_mesh(exporter, loaded->name, (Fields){0}));
    } else if (shape) {
        add_lone_node(exporter, export_shape(exporter, shape));
    } else if (loaded_data(loaded, loaded->asset, "Material").type) {
        add_lone_node(exporter, export_swatch(exporter, loaded->name));
    } else if (!pc_get_prefab(loaded->context, loaded->asset)) {
        diag_report(exporter->diags, DIAG_ASSET_KIND, (Place){0},
                    "\"%.*s\" is no prefab, mesh, collision shape or Material, so a GLB cannot show it",
                    STR_ARG(loaded->name));
        diag_note(exporter->diags, "fix: %s",
                  pc_get_texture(loaded->context, loaded->asset) ? "export a texture as .png or .ktx2"
                                                                 : "precast dump prints it");
    } else if (loaded_spawn(loaded)) {
        export_nodes(exporter);
    } else {
        loaded_report_failure(loaded, exporter->diags);
    }
}

static Str export_glb(LoadedAsset *loaded, Diags *diags) {
    Exporter exporter = {loaded->arena, diags, loaded, glb_create(loaded->arena), .back = space_inverse(loaded->space)};
    size_t errors = diags->error_count;
    fill(&exporter);
    if (diags->error_count > errors)
        return (Str){0};
    Str bytes = glb_finish(exporter.glb);
    if (!bytes.size)
        diag_report(diags, DIAG_LIMIT, (Place){0}, "\"%.*s\" is past a GLB's limit of 4 GiB; export a part of it",
                    STR_ARG(loaded->name));
    return bytes;
}

static bool spawn_as_scene(LoadedAsset *loaded, Diags *diags) {
    if (!pc_get_prefab(loaded->context, loaded->asset))
        diag_report(diags, DIAG_ASSET_KIND, (Place){0},
                    "only a prefab can be written as " AERSCENE_SUFFIX ", and \"%.*s\" is none", STR_ARG(loaded->name));
    else if (loaded_spawn(loaded))
        return true;
    else
        loaded_report_failure(loaded, diags);
    return false;
}

Str export_asset(LoadedAsset *loaded, ExportFormat format, TransformSpace transforms, Diags *diags) {
    const pc_texture_view *texture = pc_get_texture(loaded->context, loaded->asset);
    if (format == EXPORT_GLB)
        return export_glb(loaded, diags);
    if (format == EXPORT_AERSCENE)
        return spawn_as_scene(loaded, diags) ? export_aerscene(loaded, transforms, diags) : (Str){0};
    if (texture)
        return format == EXPORT_PNG ? texture_as_png(loaded->arena, diags, loaded->name, texture)
                                    : str_copy(loaded->arena, texture_as_ktx2(texture));
    diag_report(diags, DIAG_ASSET_KIND, (Place){0}, "only a texture can be written as %s, and \"%.*s\" is none",
                ENDINGS[format], STR_ARG(loaded->name));
    diag_note(diags, "fix: export it as .glb");
    return (Str){0};
}
