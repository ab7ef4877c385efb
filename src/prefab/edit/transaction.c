#include "prefab/edit/transaction.h"

#include "os/program.h"
#include "prefab/placeholders.h"
#include "prefab/references.h"
#include "json/expect.h"

bool transaction_open(Transaction *transaction, Arena *arena, Str file, Str bytes, Diags *diags) {
    *transaction =
        (Transaction){arena, diags, {.file = file, .bytes = bytes}, .draft = syntax_parse(arena, file, bytes, diags)};
    return transaction->draft && json_expect(transaction->draft->source, JSON_OBJECT, diags);
}

Prefab *transaction_resolve(Transaction *transaction, Str bytes, Diags *diags) {
    Found *draft = arena_copy(transaction->arena, &transaction->document, 1, sizeof *draft);
    PrefabRules rules = transaction->rules;
    draft->bytes = bytes.data ? bytes : syntax_text(transaction->draft);
    rules.draft = draft;
    rules.orphans_warn = true;
    bool is_whole =
        prefab_resolve(transaction->arena, transaction->reader, rules, diags, draft->name, &transaction->resolved);
    transaction->is_resolved = is_whole && !bytes.data;
    return is_whole ? &transaction->resolved : NULL;
}

bool document_can_be_edited(const Found *found, Diags *diags) {
    if (!found->generated)
        return true;
    if (!str_is(found->kind, "prefab")) {
        diag_report(diags, DIAG_EDIT_REFUSED, place_of_file(found->file), "this asset is generated from that file");
        diag_note(diags, "fix: change it there, or make a data asset with \"base\": \"%.*s\"", STR_ARG(found->name));
        return false;
    }
    diag_report(diags, DIAG_EDIT_REFUSED, place_of_file(found->file),
                "this prefab is generated from the scene, and would lose an edit at the next export");
    diag_note(
        diags,
        "fix: change it in the program that exports the scene, or override it in a prefab with \"prefab\": \"%.*s\"",
        STR_ARG(found->name));
    return false;
}

bool transaction_begin(Transaction *transaction, Arena *arena, Reader *reader, PrefabRules rules, Str name,
                       const StrVec *selection, Diags *diags) {
    Found found = reader->read_document(reader, name);
    if (!found_asset_or_report(reader, &found, name, (Place){0}, diags) ||
        !asset_has_kind(diags, &found, STR("prefab"), (Place){0}))
        return false;
    if (!document_can_be_edited(&found, diags) || !transaction_open(transaction, arena, found.file, found.bytes, diags))
        return false;
    transaction->document = found;
    transaction->reader = reader;
    transaction->rules = rules;
    transaction->selection = *selection;
    transaction->seed = os_random();
    Diags *earlier = diags_create(arena);
    transaction_resolve(transaction, (Str){0}, earlier);
    transaction->earlier_errors = earlier->error_count;
    transaction->earlier_absences = transaction->resolved.library.absences;
    return true;
}

bool transaction_resume(Transaction *transaction, Arena *arena, const Prefab *prefab, Found document, Diags *diags) {
    const Library *library = &prefab->library;
    if (!document_can_be_edited(&document, diags) ||
        !transaction_open(transaction, arena, document.file, document.bytes, diags))
        return false;
    transaction->document = document;
    transaction->reader = library->reader;
    transaction->rules = library->rules;
    transaction->seed = os_random();
    transaction->resolved = prefab_borrow(prefab, arena);
    transaction->is_resolved = true;
    return true;
}

// A placeholder is for a file that has yet to arrive. In an edit, such a name is more likely a slip.
bool prefab_adds_no_missing_asset(const Library *now, const Absences *before, Str file, Diags *diags) {
    const Absence *added = absences_first_new(now->absences, before, file);
    return !added || found_asset_or_report(now->reader, &(Found){.outcome = OUTCOME_MISSING}, added->name,
                                           place_of_file(file), diags);
}

static bool adds_no_errors(Transaction *transaction) {
    Diags *found = diags_create(transaction->arena);
    transaction_resolve(transaction, (Str){0}, found);
    if (found->error_count <= transaction->earlier_errors)
        return prefab_adds_no_missing_asset(&transaction->resolved.library, transaction->earlier_absences,
                                            transaction->document.file, transaction->diags);
    for (size_t i = 0; i < found->list.count; i++)
        if (found->list.items[i].severity == SEVERITY_ERROR)
            diag_add_copy(transaction->diags, &found->list.items[i]);
    return false;
}

bool transaction_commit(Transaction *transaction, Diff *apply, Diff *revert) {
    Arena *arena = transaction->arena;
    const Found *document = &transaction->document;
    Syntax *before = syntax_parse(arena, document->file, document->bytes, transaction->diags);
    Syntax *after = syntax_parse(arena, document->file, syntax_text(transaction->draft), transaction->diags);
    if (!after || (transaction->reader && !adds_no_errors(transaction)))
        return false;
    *apply = (Diff){.document = edits_between(arena, before, after)};
    if (revert)
        *revert = (Diff){.document = edits_between(arena, after, before)};
    return true;
}
