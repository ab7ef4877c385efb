// Settling an orphan. One whose target a scene has lost is relinked, which settles it in every file. Any other is
// spelt anew.
#include "edit/session.h"
#include "pipeline/plan.h"

static const Orphan *find_orphan(Editor *editor, size_t index) {
    if (!editor_settle_stage(editor))
        return NULL;
    if (index < editor->stage->orphans.count)
        return &editor->stage->orphans.items[index];
    editor_refuse(editor, "there is no such orphan");
    return NULL;
}

bool editor_expect_no_orphan(Editor *editor, Json part) {
    const Diagnostics *said = &editor->stage->diags->list;
    Str text = part.document->text;
    VEC_EACH (const Diagnostic, orphan, said) {
        if (orphan->code == DIAG_TOO_MANY)
            return editor_refuse(editor, "this edit might lose an orphan, since there are more problems than are "
                                         "listed; settle some first");
        if (orphan->code != DIAG_ORPHAN || !orphan->line || !str_equal(orphan->file, part.document->file))
            continue;
        size_t at = place_at_line(orphan->file, text, orphan->line, 1).offset;
        // A diagnostic's column counts characters.
        for (uint32_t column = 1; column < orphan->column && at < text.size;)
            column += ++at == text.size || (text.data[at] & 0xc0) != 0x80;
        if (part.node->value <= at && at < part.node->value + json_source(part).size)
            return editor_refuse(editor, "this edit would lose an orphan, so settle it first: %.*s",
                                 STR_ARG(orphan->message));
    }
    return true;
}

// A null `written` deletes it.
static bool respell(Editor *editor, Arena *arena, const Mention *mention, Str written) {
    const JsonDocument *source = mention->json.document;
    const Asset *asset = project_asset_of_file(arena, &editor->workspace->project, source->file);
    Transaction transaction;
    if (!asset || asset->kind != ASSET_PREFAB)
        return editor_refuse(editor, "this orphan is in %.*s, which has to be changed by hand", STR_ARG(source->file));
    if (!transaction_open(&transaction, arena, source->file, str_copy(arena, source->text), editor->said))
        return false;
    Syntax *item = syntax_at(transaction.draft, NULL, mention->json.node->value);
    if (!written.data)
        mention_delete(item, mention);
    else if (!mention_respell(item, mention, written))
        return editor_refuse(editor, "\"%.*s\" is set here too; remove one of the two", STR_ARG(written));
    return editor_put_text(editor, written.data ? "Settle orphan" : "Drop orphan", asset->name,
                           syntax_text(transaction.draft));
}

static bool relink(Editor *editor, Arena *arena, const Mention *mention, Str candidate) {
    const Workspace *workspace = editor->workspace;
    Plan plan = {arena, diags_create(arena), &workspace->project, .reader = workspace->reader};
    plan_relink(&plan, mention->asset, thing_label(arena, mention->thing, mention->path),
                thing_label(arena, mention->thing, candidate));
    for (size_t i = 0; i < plan.diags->list.count; i++)
        if (plan.diags->list.items[i].severity == SEVERITY_ERROR)
            diag_add_copy(editor->said, &plan.diags->list.items[i]);
    if (plan.diags->error_count || !plan.steps.count)
        return !plan.diags->error_count;
    Str path = str_copy(arena, plan.steps.items[0].path);
    Str bytes = str_copy(arena, plan.steps.items[0].bytes);
    Str former = editor_read_source(editor, arena, path);
    if (former.data && !digest_equal(digest_of(former), plan.steps.items[0].former))
        return editor_refuse(editor, "%.*s has just changed; try again", STR_ARG(path));
    editor_end_step(editor);
    if (!editor_write_source(editor, path, bytes, former))
        return false;
    if (former.data) {
        history_open_step(editor, "Relink");
        history_add_file(editor, path, former, bytes);
    }
    return true;
}

bool editor_settle_orphan(Editor *editor, size_t index, size_t candidate) {
    const Orphan *orphan = find_orphan(editor, index);
    if (!orphan || candidate >= orphan->candidates.count)
        return orphan && editor_refuse(editor, "there is no such candidate");
    Arena arena = {0};
    Str chosen = str_copy(&arena, orphan->candidates.items[candidate]);
    bool is_done = (orphan->is_gone ? relink : respell)(editor, &arena, &orphan->mention, chosen);
    arena_free(&arena);
    return is_done;
}

bool editor_settle_orphan_with(Editor *editor, size_t index, uint64_t id) {
    const Orphan *orphan = find_orphan(editor, index);
    uint32_t number = orphan ? editor_expect_entity(editor, id) : NO_INDEX;
    if (number == NO_INDEX)
        return false;
    const Prefab *prefab = &editor->stage->prefab;
    const Layer *first = prefab->applied.items[prefab->entities[number].first_applied].layer;
    if (!orphan->is_gone || orphan->mention.thing != THING_NODE)
        return editor_refuse(editor, "this orphan has not lost a scene's node");
    if (!first->target || !str_equal(first->document->scene, orphan->mention.asset))
        return editor_refuse(editor, "this entity is no node of %.*s", STR_ARG(orphan->mention.asset));
    Arena arena = {0};
    Str path = document_address_today(&arena, first->document, prefab->entities[number].member->key);
    bool is_done = relink(editor, &arena, &orphan->mention, path);
    arena_free(&arena);
    return is_done;
}

bool editor_drop_orphan(Editor *editor, size_t index) {
    const Orphan *orphan = find_orphan(editor, index);
    Arena arena = {0};
    bool is_done = orphan && respell(editor, &arena, &orphan->mention, (Str){0});
    arena_free(&arena);
    return is_done;
}
