// The sheet job parses. The table job cooks all rows into one file, and a row that something refers to is also cooked
// as a data asset of its own, so that using one weapon neither loads nor ships what the others need.
#include "pipeline/job_reader.h"
#include "prefab/placeholders.h"
#include "prefab/references.h"

static const Type *find_row_type(JobReader *reader, const Asset *asset, Str name) {
    Diags *diags = reader->run->diags;
    const Type *type = name.size ? reader->reader.find_type(&reader->reader, name) : NULL;
    if (type)
        return type;
    Suggestions suggestions = {.wrong = name};
    for (size_t i = 0; (type = reader->reader.list_type(&reader->reader, i)); i++)
        if (type->origin != ORIGIN_BUILTIN)
            suggest_offer(&suggestions, type->name);
    if (name.size)
        diag_report(diags, DIAG_UNKNOWN_NAME, place_of_file(asset->file),
                    "the rule's \"row\" is \"%.*s\", and the types have no such struct%.*s", STR_ARG(name),
                    STR_ARG(suggest_text(reader->run->arena, &suggestions)));
    else
        diag_report(diags, DIAG_MISSING_KEY, place_of_file(asset->file),
                    "no rule's \"table\" names the struct of a \"row\" of this file");
    diag_note(diags, "fix: in " SETTINGS_FILE ", name a struct that a file under \"types\" declares");
    return NULL;
}

void job_sheet(Run *run) {
    JobReader *reader = job_reader(run);
    const Asset *asset = job_subject(run);
    run_depend_on_fact(run, FACT_TABLE_RULES, run->subject);
    if (!asset || !job_has_types(run))
        return;
    if (asset->kind != ASSET_TABLE) {
        run_block(run);
        return;
    }
    Str row;
    TableOptions options = table_options(&pipeline_of(run)->project->settings, asset->name, &row);
    const Type *type = find_row_type(reader, asset, row);
    if (!workbook_size_fits(looks_at(pipeline_of(run)->project->looks, asset->file).info.stamp.size, asset->file,
                            run->diags)) {
        run_depend_on_fact(run, FACT_PATH_KIND, asset->file);
        return;
    }
    Found file = reader->reader.read_file(&reader->reader, asset->file);
    Table table;
    if (type && found_file_or_report(&file, asset->file, place_of_file(asset->file), run->diags) &&
        table_read(run->arena, &(TableRequest){asset->name, asset->file, file.bytes, type, options, run->diags},
                   &table))
        table_put_products(run, type, &table);
}

typedef struct RowReader {
    RowSource source;
    JobReader *reader;
    const Type *type;
    Table table;
    Absences *absences; // Of all rows, so that one missing asset is one warning.
} RowReader;

static bool read_row(RowSource *source, size_t index, Arena *scratch, Value *value) {
    RowReader *rows = (RowReader *)source;
    Run *run = rows->reader->run;
    Library library = {scratch, &rows->reader->reader, diags_create(scratch),
                       .rules = pipeline_of(run)->project->settings.prefab_rules, .absences = rows->absences};
    ValueReader values = {scratch, library.diags, .find_asset = library_find_asset, .user = &library};
    if (table_has_too_many_errors(run->diags, rows->table.source.file))
        return false;
    *value = table_row_value(&values, rows->type, &rows->table.rows.items[index], &rows->table.source, run->diags);
    return true;
}

// Null if the job is blocked.
static StoredTable *open_rows(JobReader *reader, Str table_name, RowReader *rows) {
    Run *run = reader->run;
    run_depend_on_fact(run, FACT_PREFAB_RULES, (Str){0});
    StoredTable *stored = job_reader_table(reader, table_name);
    *rows =
        (RowReader){{read_row}, reader, .table = {.source = stored->source}, .absences = absences_create(run->arena)};
    if (stored->availability == PRODUCT_FOUND)
        rows->type = reader->reader.find_type(&reader->reader, stored->type_name);
    if (!rows->type)
        run_block(run);
    return rows->type ? stored : NULL;
}

void job_table(Run *run) {
    JobReader *reader = job_reader(run);
    RowReader rows;
    StrVec keys = {0};
    run_claim_output(run, cooked_file_name(run->arena, run->subject));
    StoredTable *stored = open_rows(reader, run->subject, &rows);
    if (!stored)
        return;
    rows.table = stored_table_whole(stored);
    for (size_t i = 0; i < rows.table.rows.count; i++)
        VEC_PUSH(run->arena, &keys, rows.table.rows.items[i].key);
    CookRequest request = {run->arena,   &reader->reader,     run->diags,
                           run->subject, stored->source.file, .absences = rows.absences};
    job_put_cooked(reader, run->subject, cook_table(&request, rows.type, &keys, &rows.source));
}

void job_cook_row(JobReader *reader, const Named *named) {
    Run *run = reader->run;
    RowReader rows;
    run_claim_output(run, cooked_file_name(run->arena, run->subject));
    StoredTable *stored = open_rows(reader, named->asset->name, &rows);
    const TableRow *row = stored ? stored_table_row(stored, part_row_key(named->part)) : NULL;
    Component data = {.type = rows.type};
    if (!row) {
        run_block(run);
        return;
    }
    VEC_PUSH(run->arena, &rows.table.rows, *row);
    CookRequest request = {run->arena,   &reader->reader,     run->diags,
                           run->subject, stored->source.file, .absences = rows.absences};
    if (read_row(&rows.source, 0, run->arena, &data.value))
        job_put_cooked(reader, run->subject, cook_data(&request, &data));
}
