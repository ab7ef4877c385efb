#include "edit/stage.h"

#include "cook/delta.h"
#include "prefab/data.h"
#include "prefab/placeholders.h"
#include "prefab/references.h"

// The memory of one revision. It goes when later ones have replaced all its pieces, so a long drag takes no more.
struct Batch {
    Arena arena;
    size_t piece_count;
};

static Batch *batch_create(void) {
    Arena first = {0};
    Batch *batch = ARENA_NEW(&first, Batch);
    *batch = (Batch){first, 1};
    return batch;
}

static void batch_release(Batch *batch) {
    if (!batch || --batch->piece_count)
        return;
    Arena last = batch->arena;
    arena_free(&last);
}

static void ignore_mention(Listener *listener, const Mention *mention) {
    (void)listener, (void)mention;
}

static void add_orphan(Listener *listener, const Mention *mention, const StrVec *closest, bool is_gone) {
    Stage *stage = (Stage *)listener;
    const Diagnostics *said = &stage->diags->list;
    // Past the limit of diagnostics it is not among the stage's.
    if (!said->count || VEC_LAST(said)->code != DIAG_ORPHAN ||
        (stage->orphans.count && VEC_LAST(&stage->orphans)->diagnostic == said->count - 1))
        return;
    Orphan orphan = {said->count - 1, *mention, .is_gone = is_gone};
    for (size_t i = 0; i + 1 < closest->count; i += 2) {
        VEC_PUSH(&stage->arena, &orphan.candidates, closest->items[i]);
        VEC_PUSH(&stage->arena, &orphan.reasons, closest->items[i + 1]);
    }
    VEC_PUSH(&stage->arena, &stage->orphans, orphan);
}

static CookRequest cook_request(const Stage *stage, Arena *arena, Diags *diags) {
    return (CookRequest){arena, stage->workspace->reader, diags, stage->document.name, .file = stage->document.file};
}

static Cooked cook_data_asset(Stage *stage) {
    Library library = {&stage->arena, stage->workspace->reader, stage->diags, stage->rules,
                       .absences = absences_create(&stage->arena)};
    Found draft = library_read(&library, stage->document.name);
    CookRequest request = cook_request(stage, &stage->arena, stage->diags);
    request.absences = library.absences;
    stage->data = data_resolve(&library, &draft);
    return stage->diags->error_count || !stage->data.type ? (Cooked){0} : cook_data(&request, &stage->data);
}

static Cooked cook_whole(Stage *stage) {
    const Workspace *workspace = stage->workspace;
    const Found *found = &stage->document;
    CookRequest request = cook_request(stage, &stage->arena, stage->diags);
    stage->is_prefab = str_is(found->kind, "prefab");
    if (stage->is_prefab)
        return prefab_resolve(&stage->arena, workspace->reader, stage->rules, stage->diags, found->name, &stage->prefab)
                   ? cook_prefab(&request, &stage->prefab)
                   : (Cooked){0};
    if (found->bytes.data)
        return cook_data_asset(stage);
    diag_report(stage->diags, DIAG_ASSET_KIND, place_of_file(found->file), "\"%.*s\" is no prefab and no data asset",
                STR_ARG(found->name));
    return (Cooked){0};
}

Stage *stage_open(Workspace *workspace, Str name, Diags *diags) {
    Arena first = {0};
    Stage *stage = ARENA_NEW(&first, Stage);
    *stage = (Stage){{ignore_mention, add_orphan},
                     first,
                     workspace,
                     workspace->reader->read_document(workspace->reader, name),
                     .rules = workspace->rules};
    stage->rules.listener = &stage->listener;
    stage->diags = diags_create(&stage->arena);
    bool is_found = found_asset_or_report(workspace->reader, &stage->document, name, (Place){0}, stage->diags);
    Cooked cooked = is_found ? cook_whole(stage) : (Cooked){0};
    stage->prefab.library.rules.listener = NULL;
    stage->cooked = cooked.bytes;
    stage->needs = cooked.needs;
    if (cooked.bytes.size && !stage->diags->error_count)
        return stage;
    if (!stage->diags->error_count)
        diag_report(stage->diags, DIAG_DEPENDENCY_FAILED, place_of_file(stage->document.file),
                    "\"%.*s\" cannot be opened, since it or something in it has errors", STR_ARG(name));
    for (size_t i = 0; i < stage->diags->list.count; i++)
        if (stage->diags->list.items[i].severity == SEVERITY_ERROR)
            diag_add_copy(diags, &stage->diags->list.items[i]);
    stage_close(stage);
    return NULL;
}

void stage_close(Stage *stage) {
    if (!stage)
        return;
    for (size_t i = 0; i < stage->revised.count; i++)
        for (size_t k = 0; k < stage->revised.items[i].batches.count; k++)
            batch_release(stage->revised.items[i].batches.items[k]);
    arena_free(&stage->cooked_arena);
    Arena last = stage->arena;
    arena_free(&last);
}

Str stage_cooked(Stage *stage) {
    if (!stage->cooked.data) {
        arena_reset(&stage->cooked_arena);
        CookRequest request = cook_request(stage, &stage->cooked_arena, diags_create(&stage->cooked_arena));
        stage->cooked = cook_prefab(&request, &stage->prefab).bytes;
    }
    return stage->cooked;
}

bool stage_reads(const Stage *stage, Str document) {
    if (stage->is_prefab)
        return str_map_get(&stage->prefab.library.by_name, document) != NO_INDEX;
    Reader *reader = stage->workspace->reader;
    return str_equal(reader->find_asset(reader, document).kind, stage->document.kind);
}

static Revised *revised_called(Stage *stage, Str name) {
    const Library *library = &stage->prefab.library;
    Document *document = library->documents.items[str_map_get(&library->by_name, name)];
    for (size_t i = 0; i < stage->revised.count; i++)
        if (stage->revised.items[i].document == document)
            return &stage->revised.items[i];
    VEC_PUSH(&stage->arena, &stage->revised,
             (Revised){document, .occurrences = prefab_find_occurrences(&stage->arena, &stage->prefab, document)});
    return VEC_LAST(&stage->revised);
}

static void hand_over(Stage *stage, Revised *revised, Str key, Batch *batch) {
    if (str_map_get(&revised->by_key, key) == NO_INDEX) {
        str_map_add(&stage->arena, &revised->by_key, str_copy(&stage->arena, key), (uint32_t)revised->batches.count);
        VEC_PUSH(&stage->arena, &revised->batches, NULL);
    }
    Batch **holder = &revised->batches.items[str_map_get(&revised->by_key, key)];
    batch->piece_count++;
    batch_release(*holder);
    *holder = batch;
}

Revising stage_revise(Stage *stage, Str document, const Pieces *pieces, Arena *arena, Diags *diags,
                      StageChange *change) {
    *change = (StageChange){0};
    Revised *revised = stage->is_prefab ? revised_called(stage, document) : NULL;
    if (!revised || revised->document->generated || !revised->occurrences.count)
        return REVISING_REOPEN;
    size_t errors = diags->error_count;
    Batch *batch = batch_create();
    Revision revision = {&batch->arena, diags, &stage->prefab, revised->document, .occurrences = revised->occurrences};
    CookRequest request = cook_request(stage, arena, diags);
    StrMap seen = {0};
    bool fits = true;
    for (uint32_t i = 0; fits && i < pieces->count; i++)
        fits = str_map_add(arena, &seen, pieces->items[i].key, i) == i && revision_add(&revision, pieces->items[i]);
    // Even one that is given up may leave a blank layer.
    stage->is_revised |= revision.layers.count > 0;
    fits = fits && cook_delta(&request, &revision, &change->delta);
    for (size_t i = 0; fits && i < pieces->count; i++)
        hand_over(stage, revised, pieces->items[i].key, batch);
    for (size_t i = 0; fits && i < revision.touched.count; i++)
        VEC_PUSH(arena, &change->touched, revision.touched.items[i]);
    stage->cooked = change->delta.size ? (Str){0} : stage->cooked;
    batch_release(batch);
    return fits ? REVISED : diags->error_count > errors ? REVISING_REFUSED : REVISING_REOPEN;
}
