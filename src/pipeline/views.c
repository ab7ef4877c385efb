#include "pipeline/views.h"

#include "generate/assetinfo.h"
#include "pipeline/identities.h"
#include "pipeline/image_search.h"
#include "pipeline/o3de_project.h"

typedef struct JobViews {
    Views views;
    JobReader *reader;
    VEC(SceneView *) opened; // Null for one that has errors.
    StrMap by_name;
    Json settings; // A document is for one thread, so each job parses its own.
} JobViews;

Str product_of_section(SceneSection section) {
    static const char *const names[SECTION_COUNT] = {"outline", "geometry", "motion"};
    return str_from(names[section]);
}

bool job_read_or_block(Run *run, JobKindId kind, Str scene_name, Str product, Str *bytes) {
    bool is_found = run_read_product(run, (JobName){kind, scene_name}, product, bytes) == PRODUCT_FOUND;
    if (!is_found)
        run_block(run);
    return is_found;
}

bool job_load_section(Run *run, Str scene_name, SceneSection section, Scene *scene) {
    Str bytes;
    if (!job_read_or_block(run, JOB_IMPORT, scene_name, product_of_section(section), &bytes))
        return false;
    scene_load(run->arena, bytes, section, scene);
    return true;
}

static void add_layer(SceneView *view, Json json, LayerSource source) {
    ManifestLayer layer = {json, source, view->views->diags};
    if (json_exists(json) && manifest_check(&layer))
        VEC_PUSH(view->views->arena, &view->manifest, layer);
}

static void add_file(SceneView *view, Str path, Place place, LayerSource source) {
    Views *views = view->views;
    Found file = views->reader->read_file(views->reader, path);
    if (found_file_or_report(&file, path, place, views->diags))
        add_layer(view, json_parse(views->arena, path, file.bytes, (JsonOptions){0}, views->diags), source);
}

static void add_rules(JobViews *job, SceneView *view) {
    Run *run = job->reader->run;
    const Settings *settings = &pipeline_of(run)->project->settings;
    run_depend_on_fact(run, FACT_SCENE_RULES, view->name);
    for (size_t i = 0; i < settings->rules.count; i++) {
        const Rule *rule = &settings->rules.items[i];
        if (!rule->manifest_digest.low || !patterns_match(&rule->match, view->name))
            continue;
        if (!json_exists(job->settings))
            job->settings = json_parse(run->arena, STR(SETTINGS_FILE), settings->text, (JsonOptions){0}, NULL);
        Json written = json_first(json_get(job->settings, "rules"));
        for (size_t k = 0; k < i; k++)
            written = json_next(written);
        // The rule itself serves as a layer for the sake of its "import", which has been checked.
        VEC_PUSH(run->arena, &view->manifest, (ManifestLayer){written, LAYER_IN_RULE, view->views->diags});
        if (rule->manifest_file.size)
            add_file(view, rule->manifest_file, json_place(json_get(written, "manifest")), LAYER_SHARED);
        else
            add_layer(view, json_get(written, "manifest"), LAYER_IN_RULE);
    }
}

static void add_side_file(SceneView *view) {
    Views *views = view->views;
    Str name = str_format(views->arena, "%.*s" MANIFEST_SUFFIX, STR_ARG(view->name));
    Found found = views->reader->find_owner(views->reader, name);
    if (found.outcome != OUTCOME_MISSING && !found.is_part &&
        found_asset_or_report(views->reader, &found, name, place_of_file(found.file), views->diags))
        add_file(view, found.file, place_of_file(found.file), LAYER_BESIDE);
}

static SceneView *open_new(JobViews *job, const Found *found) {
    Run *run = job->reader->run;
    SceneView *view = ARENA_NEW(run->arena, SceneView);
    size_t errors = run->diags->error_count;
    *view = (SceneView){&job->views, found->owner, .file = found->file};
    Str keys;
    if (!job_read_or_block(run, JOB_IDENTIFY, view->name, PRODUCT_KEYS, &keys) ||
        !job_load_section(run, view->name, SECTION_OUTLINE, &view->scene))
        return NULL;
    view->keys = scene_keys_load(run->arena, keys);
    add_rules(job, view);
    add_side_file(view);
    o3de_read_assetinfo(job->reader, view);
    return run->diags->error_count == errors && view_prepare(view) && assetinfo_open(view) ? view : NULL;
}

static SceneView *open_view(Views *views, Str name, Place place, Diags *diags) {
    JobViews *job = (JobViews *)views;
    Found found = views->reader->find_owner(views->reader, name);
    if (!found_asset_or_report(views->reader, &found, name, place, diags))
        return NULL;
    if (!found.generated || found.is_part) {
        diag_report(diags, DIAG_ASSET_KIND, place, "this needs a scene, and \"%.*s\" is none", STR_ARG(name));
        return NULL;
    }
    uint32_t index = str_map_add(views->arena, &job->by_name, found.owner, (uint32_t)job->opened.count);
    if (index == job->opened.count) {
        SceneView *view = open_new(job, &found);
        VEC_PUSH(views->arena, &job->opened, view);
    }
    if (!job->opened.items[index] && diags != views->diags) {
        found.outcome = OUTCOME_BROKEN;
        found_file_or_report(&found, name, place, diags);
    }
    return job->opened.items[index];
}

// If a dry build has not kept it, the scene is read once more. Its warnings have been given.
static bool read_geometry(Run *run, SceneView *view) {
    Str bytes;
    Scene whole;
    Availability kept =
        run_read_product(run, (JobName){JOB_IMPORT, view->name}, product_of_section(SECTION_GEOMETRY), &bytes);
    if (kept == PRODUCT_MISSING && job_read_scene(run, asset_of_subject(pipeline_of(run)->project, view->name),
                                                  diags_create(run->arena), &whole)) {
        bytes = scene_save(run->arena, &whole, SECTION_GEOMETRY);
    } else if (kept != PRODUCT_FOUND) {
        run_block(run);
        return false;
    }
    scene_load(run->arena, bytes, SECTION_GEOMETRY, &view->scene);
    return true;
}

static bool load_geometry(Views *views, SceneView *view) {
    if (!view->has_geometry && read_geometry(((JobViews *)views)->reader->run, view)) {
        scene_convert_geometry(views->arena, &view->conversion, &view->scene);
        view->has_geometry = true;
    }
    return view->has_geometry;
}

static const Lineage *load_lineage(Views *views, Str name) {
    return job_reader_lineage(((JobViews *)views)->reader, name);
}

static void find_image(Views *views, const SceneView *view, const Texture *image, FoundImage *found) {
    image_search(((JobViews *)views)->reader, view, image, found);
}

static bool is_cut_out(Views *views, Str image_name) {
    Run *run = ((JobViews *)views)->reader->run;
    const Project *project = pipeline_of(run)->project;
    run_depend_on_fact(run, FACT_TEXTURE_OPTIONS, image_name);
    return texture_options(&project->settings, project->textures, image_name).alpha_cutoff > 0;
}

const TranslateRules *job_translate_rules(Run *run, Str name) {
    TranslateRules rules = settings_translate_rules(run->arena, &pipeline_of(run)->project->settings, name);
    run_depend_on_fact(run, FACT_TRANSLATE_RULES, name);
    VEC_EACH (const Str, path, &rules.manifest_files) {
        Reader *reader = &job_reader(run)->reader;
        Str text = reader->read_file(reader, *path).bytes;
        translate_rules_add_manifest(run->arena, &rules, json_parse(run->arena, *path, text, (JsonOptions){0}, NULL));
    }
    return arena_copy(run->arena, &rules, 1, sizeof rules);
}

static const TranslateRules *translate_rules(Views *views, Str name) {
    return job_translate_rules(((JobViews *)views)->reader->run, name);
}

static ScriptSetting script_setting(Views *views) {
    Run *run = ((JobViews *)views)->reader->run;
    run_depend_on_fact(run, FACT_SCRIPTS, (Str){0});
    return o3de_script_setting(run->arena, pipeline_of(run)->project);
}

Views *job_views(JobReader *reader) {
    Run *run = reader->run;
    JobViews *job = ARENA_NEW(run->arena, JobViews);
    job->views = (Views){run->arena, &reader->reader, run->diags,    &pipeline_of(run)->project->settings.prefab_rules,
                         open_view,  load_geometry,   load_lineage,  find_image,
                         is_cut_out, translate_rules, script_setting};
    job->reader = reader;
    run_depend_on_fact(run, FACT_PREFAB_RULES, (Str){0});
    return &job->views;
}

bool query_generate(Reader *reader, Str scene_name, ScriptRequest request, Generated *generated) {
    Views *views = job_views((JobReader *)reader);
    const Pipeline *pipeline = pipeline_of(((JobReader *)reader)->run);
    SceneView *view = views->open(views, scene_name, (Place){0}, views->diags);
    if (view && request.scripts.count == 0) {
        request.scripts = settings_scripts(&pipeline->project->settings, view->name).scripts;
        o3de_add_scripts((JobReader *)reader, view, &request);
    }
    return view && script_generate(pipeline->scripts, &request, view, generated);
}

void query_serve(Reader *reader, Str scene_name) {
    script_serve(job_views((JobReader *)reader), pipeline_of(((JobReader *)reader)->run)->project->root, scene_name);
}
