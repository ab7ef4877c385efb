#include "generate/assetinfo.h"

#include "import/o3de/manifest.h"

typedef struct ViewTranslation {
    Translation translation;
    SceneView *view;
} ViewTranslation;

// Without a plan of materials, the slots are left empty.
static Str describe_groups(const SceneView *view, const MeshPlan *meshes, MaterialPlan *materials) {
    Buffer text = {.arena = view->views->arena};
    JsonWriter writer = {.out = &text};
    json_begin_object(&writer);
    json_begin_object(json_member(&writer, "meshes"));
    for (size_t i = 0; i < meshes->groups.count; i++) {
        const Drawing *drawing = &meshes->groups.items[i].drawing;
        json_begin_object(json_write_key(&writer, drawing->key));
        for (size_t slot = 0; slot < drawing->slots.count; slot++)
            json_write_string(
                json_write_key(&writer, drawing->slots.items[slot]),
                materials ? material_plan_asset(materials, drawing->nodes.items[slot], drawing->materials.items[slot])
                          : (Str){0});
        json_end_object(&writer);
    }
    json_end_object(&writer);
    if (json_exists(view->assetinfo.json))
        json_write_copy(json_member(&writer, "o3de"), view->assetinfo.json);
    json_end_object(&writer);
    return buffer_text(&text);
}

Str generation_describe_groups(Generation *generation) {
    return generation->meshes.groups.count || json_exists(generation->view->assetinfo.json)
               ? describe_groups(generation->view, &generation->meshes, generation->materials)
               : (Str){0};
}

static SceneView *open_other(Translation *translation, Str name) {
    Views *views = ((ViewTranslation *)translation)->view->views;
    return views->open(views, name, place_of_file(translation->file), translation->diags);
}

static const TranslateRules *rules_for(Translation *translation, Str name) {
    Views *views = ((ViewTranslation *)translation)->view->views;
    return views->translate_rules(views, name);
}

static bool open_scene(Translation *translation, Str name, const Scene **scene, const SceneKeys **keys) {
    const SceneView *view = open_other(translation, name);
    *scene = view ? &view->scene : NULL;
    *keys = view ? &view->keys : NULL;
    return view != NULL;
}

// Generating gives the scene's own meshes their materials, after the later layers have had their say.
static Str read_groups(Translation *translation, Str name) {
    SceneView *view = open_other(translation, name);
    if (!view)
        return (Str){0};
    MeshPlan meshes = mesh_plan_make(view, &view->manifest, &view->steerings);
    return describe_groups(view, &meshes,
                           view == ((ViewTranslation *)translation)->view ? NULL : view_material_plan(view));
}

// The old list stays as it is.
static void set_layers(SceneView *view, const Str *texts, size_t count) {
    Views *views = view->views;
    Manifest old = view->manifest;
    size_t next = 0;
    view->manifest = (Manifest){0};
    while (next < old.count && old.items[next].source < LAYER_TRANSLATED)
        VEC_PUSH(views->arena, &view->manifest, old.items[next++]);
    for (size_t i = 0; i < count; i++) {
        Json json =
            json_parse(views->arena, view->assetinfo.file, texts[i], (JsonOptions){.generated = true}, views->diags);
        VEC_PUSH(views->arena, &view->manifest, (ManifestLayer){json, LAYER_TRANSLATED, views->diags});
    }
    for (; next < old.count; next++)
        if (old.items[next].source > LAYER_TRANSLATED)
            VEC_PUSH(views->arena, &view->manifest, old.items[next]);
}

static Str translate_meshes(SceneView *view, Diags *diags, StrVec *unmapped) {
    ManifestRequest request = {view->assetinfo.json, view->name, &view->scene,
                               &view->keys,          diags,      view->assetinfo.has_defaults};
    Str text = o3de_manifest_meshes(view->views->arena, &request, unmapped);
    set_layers(view, &text, 1);
    return text;
}

static void translate_all(SceneView *view, Diags *diags) {
    Views *views = view->views;
    StrVec unmapped = {0};
    ViewTranslation own = {{views->arena, views->reader, diags, view->name, view->assetinfo.file,
                            .rules_for = rules_for, .open_scene = open_scene, .read_groups = read_groups},
                           view};
    Str texts[2] = {translate_meshes(view, diags, &unmapped)};
    texts[1] = o3de_manifest_prefabs(&own.translation, view->assetinfo.json, &unmapped);
    set_layers(view, texts, COUNT_OF(texts));
    view->assetinfo.is_pending = false;
}

static void copy_diagnostics(Diags *to, const Diags *from, Severity least) {
    for (size_t i = 0; i < from->list.count; i++)
        if (from->list.items[i].severity >= least)
            diag_add_copy(to, &from->list.items[i]);
}

bool assetinfo_open(SceneView *view) {
    Diags *held = diags_create(view->views->arena);
    view->assetinfo.is_pending = view->assetinfo.has_defaults;
    if (view->assetinfo.is_pending)
        translate_meshes(view, held, &(StrVec){0});
    copy_diagnostics(view->views->diags, held, SEVERITY_ERROR);
    return held->error_count == 0;
}

void assetinfo_complete(SceneView *view) {
    if (view->assetinfo.is_pending)
        translate_all(view, view->views->diags);
}

void assetinfo_replace(SceneView *view, Json json, Diags *diags) {
    Diags *held = diags_create(view->views->arena);
    Assetinfo assetinfo = view->assetinfo;
    Manifest manifest = view->manifest;
    view->assetinfo = (Assetinfo){json, .file = view->file};
    translate_all(view, held);
    copy_diagnostics(held->error_count ? diags : view->views->diags, held, SEVERITY_NOTE);
    if (held->error_count) {
        view->assetinfo = assetinfo;
        view->manifest = manifest;
    }
}
