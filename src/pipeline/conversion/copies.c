// Models and images with the files that they are read with, and what engines' files embed.
#include "pipeline/conversion/converter.h"

#include "base/path.h"
#include "build/history.h"
#include "generate/textures.h"
#include "import/unity/extract.h"
#include "pipeline/material_jobs.h"
#include "pipeline/views.h"
#include "texture/export.h"
#include "json/syntax.h"

static Str full_path(const Converter *converter, Str file) {
    return path_join(converter->arena, converter->project.root, file);
}

// A file outside the asset folders, such as a script, keeps its path from the project's folder.
static void copy_file(Converter *converter, Arena *scratch, Str file, Str user) {
    const Asset *asset = project_asset_of_file(scratch, &converter->project, file);
    if (path_is_absolute(file) || str_is(file, SETTINGS_FILE))
        return;
    if (!asset && str_starts_with(file, "../")) {
        diag_report(converter->diags, DIAG_EDIT_PARTIAL, place_of_file(user),
                    "this is read with \"%.*s\", which is outside the project and is not copied", STR_ARG(file));
        return;
    }
    Str place = asset ? converter_place(converter, asset->name) : file;
    Output output = {.source = asset ? asset->name : file, .original = full_path(converter, file)};
    if (str_ends_with(file, ".meta") && !str_equal(output.original, path_join(scratch, converter->folder, place)))
        output.bytes =
            unity_meta_for_copy(scratch, converter->reader->reader.read_file(&converter->reader->reader, file).bytes,
                                path_join(scratch, converter->prefix, place));
    converter_add_output(converter, place, output);
}

// The records of the scene's jobs say what it is read with, whatever its format.
static void copy_inputs(Converter *converter, Arena *scratch, const Asset *scene) {
    for (JobKindId kind = JOB_CONVERT; kind <= JOB_GENERATE; kind++) {
        const Job *job = build_visited(pipeline_of(converter->reader->run)->build, (JobName){kind, scene->name});
        const Record *record = job ? build_history(job)->record : &(Record){0};
        VEC_EACH (const Input, input, &record->inputs) {
            if (input->source == INPUT_FILE && !digest_equal(input->digest, (Digest){0}))
                copy_file(converter, scratch, input->subject, scene->file);
            else if (input->source == INPUT_PRODUCT && input->topic == JOB_IMPORT)
                converter_name(converter, input->subject);
        }
    }
}

static void copy_images(Converter *converter, Arena *scratch, const Asset *scene) {
    Str files = {0};
    run_read_product(converter->reader->run, (JobName){JOB_GENERATE, scene->name}, PRODUCT_IMAGE_FILES, &files);
    while (files.size) {
        Str file = str_cut(&files, 0);
        const Asset *image = project_asset_of_file(scratch, &converter->project, file);
        if (image)
            converter_name(converter, image->name);
        else
            copy_file(converter, scratch, file, scene->file);
        // It may have been found in an image folder, or by a path that leads elsewhere now.
        Str folder = path_folder(image ? converter_place(converter, image->name) : file);
        if ((!image || converter->project.settings.image_folders.count) && !str_starts_with(file, "../") &&
            str_index(&converter->image_folders, folder) == NOT_FOUND)
            VEC_PUSH(converter->arena, &converter->image_folders, str_copy(converter->arena, folder));
    }
}

typedef struct Remapping {
    Syntax *manifest;
    StrMap settled; // The assets that it names anew.
} Remapping;

static void remap_material(Converter *converter, Arena *scratch, const Material *material, Remapping *remapping) {
    for (size_t i = 0; i < material->properties.count; i++) {
        const Property *property = &material->properties.items[i];
        Str name =
            str_is(property->name, "precast.material") ? converter_name(converter, property->text) : property->text;
        if (str_equal(name, property->text))
            continue;
        Syntax *materials = syntax_ensure(remapping->manifest, STR("materials"), true);
        if (!syntax_find(materials, material->name))
            syntax_add(materials, material->name, json_quoted(scratch, name), true);
        str_map_add(scratch, &remapping->settled, property->text, 0);
    }
}

// The model names materials by their old names, or in Unity by their guids, so its manifest gives the new ones.
static StrMap remap_materials(Converter *converter, Arena *scratch, const Brought *brought, const Asset *scene) {
    Reader *reader = &converter->reader->reader;
    Str file = str_format(scratch, "%.*s" MANIFEST_SUFFIX, STR_ARG(scene->file));
    Found own = reader->read_file(reader, file);
    Remapping remapping = {.manifest =
                               syntax_parse(scratch, file,
                                            own.outcome == OUTCOME_FOUND ? own.bytes : STR("{\n  \"precast\": 1\n}\n"),
                                            diags_create(scratch))};
    Views *views = job_views(converter->reader);
    views->diags = diags_create(views->arena);
    const SceneView *view = remapping.manifest ? views->open(views, scene->name, (Place){0}, views->diags) : NULL;
    SYNTAX_EACH (entry, syntax_find(remapping.manifest, STR("materials"))) {
        Str name = json_string(entry->source);
        if (!name.size || str_starts_with(name, "#") || str_equal(converter_name(converter, name), name))
            continue;
        syntax_set_string(entry, converter_name(converter, name));
        str_map_add(scratch, &remapping.settled, name, 0);
    }
    for (size_t i = 0; view && i < view->scene.materials.count; i++)
        remap_material(converter, scratch, &view->scene.materials.items[i], &remapping);
    if (remapping.settled.count)
        converter_add_output(converter, str_format(scratch, "%.*s" MANIFEST_SUFFIX, STR_ARG(brought->place)),
                             (Output){.source = scene->name, .bytes = syntax_text(remapping.manifest)});
    return remapping.settled;
}

// Its properties, manifests and scripts may name any asset, and those cannot be rewritten.
static void follow_references(Converter *converter, Arena *scratch, const Asset *scene, Str document, StrMap *settled) {
    Reader *reader = &converter->reader->reader;
    StrVec names = converter_references(converter, scratch, document);
    for (size_t i = 0; i < names.count; i++) {
        Str name = names.items[i];
        Found found = reader->find_owner(reader, name);
        uint32_t count = (uint32_t)settled->count + 1;
        if (!found.owner.size || str_equal(found.owner, scene->name) ||
            str_map_add(scratch, settled, name, count) != count)
            continue;
        Str renamed = converter_name(converter, name);
        if (!str_equal(renamed, name) && assets_find(&converter->project.assets, found.owner)->kind != ASSET_IMAGE)
            diag_report(converter->diags, DIAG_EDIT_PARTIAL, place_of_file(scene->file),
                        "the copy of this scene still names \"%.*s\", which is now \"%.*s\"", STR_ARG(name),
                        STR_ARG(renamed));
    }
}

void convert_copy(Converter *converter, Arena *scratch, const Brought *brought) {
    const Asset *asset = assets_find(&converter->project.assets, brought->name);
    Str original = full_path(converter, asset->file);
    converter_add_output(converter, brought->place, (Output){.source = asset->name, .original = original});
    if (asset->kind != ASSET_SCENE || str_equal(original, path_join(scratch, converter->folder, brought->place)))
        return;
    const SceneParts *scene = job_reader_parts(converter->reader, asset->name);
    StrMap settled = remap_materials(converter, scratch, brought, asset);
    copy_inputs(converter, scratch, asset);
    copy_images(converter, scratch, asset);
    follow_references(converter, scratch, asset, asset->name, &settled);
    for (size_t i = 0; i < scene->parts.list.count; i++) {
        Str part = scene->parts.list.items[i].name;
        if (part_kind(part) == PART_PREFAB || part_kind(part) == PART_MATERIAL)
            follow_references(converter, scratch, asset,
                              str_format(scratch, "%.*s#%.*s", STR_ARG(asset->name), STR_ARG(part)), &settled);
    }
}

// False if one of its images is missing.
static bool read_recipe(Converter *converter, Arena *arena, const Found *part, TextureRecipe *recipe) {
    Str saved;
    JobName generate = {JOB_GENERATE, part->owner};
    if (run_read_product(converter->reader->run, generate, str_skip(part->name, part->owner.size + 1), &saved) !=
        PRODUCT_FOUND)
        return false;
    *recipe = scene_texture_load(arena, saved).recipe;
    return true;
}

Str converter_plain_image(Converter *converter, const Found *part) {
    TextureRecipe recipe;
    bool is_plain = read_recipe(converter, converter->arena, part, &recipe);
    for (size_t i = 0; is_plain && i < COUNT_OF(recipe.channels); i++)
        is_plain =
            recipe.channels[i].kind == PICK_SAME && recipe.channels[i].source == 0 && !recipe.channels[i].is_inverted;
    const Asset *image =
        is_plain ? project_asset_of_file(converter->arena, &converter->project, recipe.sources[0].file) : NULL;
    return image ? image->name : (Str){0};
}

void convert_texture(Converter *converter, Arena *scratch, const Brought *brought) {
    Reader *reader = &converter->reader->reader;
    Found part = reader->find_owner(reader, brought->name);
    TextureRecipe recipe;
    if (!read_recipe(converter, scratch, &part, &recipe)) {
        diag_report(converter->diags, DIAG_EDIT_PARTIAL, place_of_file(part.file),
                    "an image that this uses is missing or cannot be read, so the result names \"%.*s\" but lacks it",
                    STR_ARG(brought->place));
        diag_note(converter->diags, "fix: mend the image that precast check names, and convert again");
        return;
    }
    for (ImageSource *source = recipe.sources; source < recipe.sources + MAP_MAX_IMAGES && source->file.size;
         source++) {
        Found file = reader->read_file(reader, source->file);
        source->bytes = file.bytes;
        if (!found_file_or_report(&file, source->file, place_of_file(source->file), converter->diags))
            return;
    }
    Str png = recipe_as_png(scratch, converter->diags, part.file, &recipe);
    if (png.size)
        converter_add_output(converter, brought->place, (Output){.source = brought->name, .bytes = png});
}

void convert_meshes(Converter *converter, Arena *scratch, const Brought *brought) {
    Reader *reader = &converter->reader->reader;
    Found file = reader->read_file(reader, reader->find_owner(reader, brought->name).file);
    if (found_file_or_report(&file, brought->name, place_of_file(file.file), converter->diags))
        converter_add_output(converter, brought->place,
                             (Output){.source = brought->name, .bytes = unity_meshes_alone(scratch, file.bytes)});
}
