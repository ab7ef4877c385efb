#include "pipeline/conversion/converter.h"

#include "base/path.h"
#include "prefab/resolve.h"

// It also warns of what is missing. A nested file's own job reports its errors.
static bool is_sound(Converter *converter, Arena *scratch, Str name, Diags *diags) {
    Reader *reader = &converter->reader->reader;
    size_t errors = diags->error_count;
    Prefab prefab;
    if (asset_is_data(assets_find(&converter->project.assets, name)))
        return true;
    return prefab_resolve(scratch, reader, converter->project.settings.prefab_rules, diags, name, &prefab) &&
           diags->error_count == errors;
}

static void plan_outputs(Query *query, Arena *arena, Reader *reader, Diags *diags) {
    static void (*const treat[])(Converter *, Arena *, const Brought *) = {[TREAT_COPY] = convert_copy,
                                                                           [TREAT_DOCUMENT] = convert_document,
                                                                           [TREAT_TEXTURE] = convert_texture,
                                                                           [TREAT_MESHES] = convert_meshes};
    Converter *converter = (Converter *)query;
    Diags *outer = converter->diags;
    Arena scratch = {0};
    (void)arena;
    converter->reader = (JobReader *)reader;
    converter->diags = diags;
    for (size_t i = 0; i < converter->subjects.count; i++)
        reader->expect_document(reader, converter->subjects.items[i]);
    for (size_t i = 0; i < converter->subjects.count; i++, arena_reset(&scratch))
        if (is_sound(converter, &scratch, converter->subjects.items[i], diags))
            converter_bring(converter, TREAT_DOCUMENT, converter->subjects.items[i], converter->out_name);
    for (size_t i = 0; i < converter->brought.count; i++, arena_reset(&scratch)) {
        Brought brought = converter->brought.items[i];
        treat[brought.treatment](converter, &scratch, &brought);
    }
    converter->diags = outer;
    arena_free(&scratch);
}

static Str shown(const Converter *converter, const Output *output) {
    return path_relative(converter->arena, os_real_path(converter->arena, STR(".")), output->path);
}

// Null after an error.
static Str bytes_of(Converter *converter, Arena *scratch, const Output *output) {
    FileSystem *fs = converter->project.fs;
    Str bytes = output->bytes;
    int error = bytes.data ? 0 : fs->read(fs, scratch, output->original, &bytes);
    if (error)
        diag_report(converter->diags, DIAG_FILE_UNREADABLE, place_of_file(output->source), "cannot copy this: %s",
                    os_error_text(error));
    return bytes;
}

// A file that is its own original stays as it is.
static bool has_room(Converter *converter, Arena *scratch, Output *output) {
    Str present;
    int error = os_disk()->read(os_disk(), scratch, output->path, &present);
    output->is_there = str_equal(output->path, output->original) ||
                       (!error && str_equal(present, bytes_of(converter, scratch, output)));
    if (output->is_there || os_error_is_missing(error))
        return true;
    diag_report(converter->diags, DIAG_EDIT_REFUSED, place_of_file(shown(converter, output)),
                "nothing was written, because this file is in the way, and differs from what would take its place");
    diag_note(converter->diags, "fix: delete it if nobody has edited it, or give -o another place");
    return false;
}

static bool write_output(Converter *converter, Arena *scratch, const Output *output) {
    Str bytes = output->is_there ? STR("") : bytes_of(converter, scratch, output);
    int error = bytes.data && !output->is_there ? os_disk()->write(os_disk(), output->path, bytes, WRITE_DURABLY) : 0;
    if (error)
        diag_unwritable(converter->diags, shown(converter, output), os_error_text(error));
    return bytes.data && !error;
}

// From the last, so that what was asked for appears only once all that it uses is there.
static bool write_outputs(Converter *converter) {
    Arena scratch = {0};
    bool is_well = true;
    for (size_t i = 0; i < converter->outputs.count; i++, arena_reset(&scratch))
        is_well &= has_room(converter, &scratch, &converter->outputs.items[i]);
    for (size_t i = converter->outputs.count; is_well && i-- > 0; arena_reset(&scratch))
        is_well = write_output(converter, &scratch, &converter->outputs.items[i]);
    arena_free(&scratch);
    return is_well;
}

Outputs conversion_run(Arena *arena, const ConversionRequest *request, Diags *diags) {
    Converter converter = {{plan_outputs}, arena_child(arena), diags, .request = request};
    if (!converter_find_source(&converter))
        return (Outputs){0};
    converter_find_destination(&converter);
    Pipeline *pipeline = pipeline_open(arena, &converter.project, &request->pipeline, diags);
    if (!pipeline)
        return (Outputs){0};
    pipeline_ask(pipeline, &converter.query);
    pipeline_finish(pipeline);
    pipeline_close(pipeline);
    if (!converter.outputs.count || (diags->error_count && converter.subjects.count == 1))
        return (Outputs){0};
    if (request->with_dependencies)
        convert_settings(&converter, pipeline_types(pipeline));
    return write_outputs(&converter) ? converter.outputs : (Outputs){0};
}
