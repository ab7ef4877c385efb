// The jobs that turn other engines' files into documents.
#include "pipeline/views.h"

typedef struct JobTranslation {
    Translation translation;
    JobReader *reader;
    Views *views; // Null until a scene is opened.
} JobTranslation;

static const TranslateRules *rules_for(Translation *translation, Str name) {
    return job_translate_rules(((JobTranslation *)translation)->reader->run, name);
}

// Its own job gives its diagnostics, so it is not opened unless that has gone well.
static bool open_scene(Translation *translation, Str name, const Scene **scene, const SceneKeys **keys) {
    JobTranslation *job = (JobTranslation *)translation;
    if (job_reader_parts(job->reader, name)->availability != PRODUCT_FOUND) {
        run_block(job->reader->run);
        return false;
    }
    if (!job->views) {
        job->views = job_views(job->reader);
        job->views->diags = diags_create(translation->arena);
    }
    SceneView *view = job->views->open(job->views, name, (Place){0}, job->views->diags);
    if (!view)
        return false;
    *scene = &view->scene;
    *keys = &view->keys;
    return true;
}

static Str read_groups(Translation *translation, Str name) {
    Str text = {0};
    run_read_product(((JobTranslation *)translation)->reader->run, (JobName){JOB_GENERATE, name}, PRODUCT_GROUPS,
                     &text);
    return text;
}

static Str translate_subject(Run *run, Str (*translate)(Translation *translation)) {
    const Asset *asset = job_subject(run);
    if (!asset || !job_has_types(run))
        return (Str){0};
    JobReader *reader = job_reader(run);
    Found file = reader->reader.read_file(&reader->reader, asset->file);
    JobTranslation job = {{run->arena, &reader->reader, run->diags, asset->name, asset->file, file.bytes, rules_for,
                           open_scene, read_groups},
                          .reader = reader};
    return found_file_or_report(&file, asset->file, place_of_file(asset->file), run->diags)
               ? translate(&job.translation)
               : (Str){0};
}

void job_translate(Run *run) {
    // What is wrong with the file as a scene is said once, by the job that imports it.
    Digest digest;
    bool is_sound =
        run_depend_on_product(run, (JobName){JOB_GENERATE, run->subject}, PRODUCT_PARTS, &digest) == PRODUCT_FOUND;
    Str document = is_sound ? translate_subject(run, import_translate) : (Str){0};
    if (document.size)
        run_put_product(run, PRODUCT_PREFAB, document);
    else if (run->diags->error_count == 0)
        run_block(run);
}

Str job_translated_type(Run *run) {
    return translate_subject(run, import_translated_type);
}
