#include "base/text.h"
#include "os/files.h"
#include "precast/result_files.h"
#include "precast/versions.h"
#include "prefab/edit/compare.h"

enum { BASE, OURS, THEIRS };

// Each returns the merged file, or null if a version cannot be read.
static Str merge_documents(Call *call, Version *versions) {
    const Version *ours = &versions[OURS];
    Transaction transaction;
    Diff diff;
    Str merged = {0};
    if (!transaction_open(&transaction, call->arena, ours->file, ours->bytes, call->diags))
        return merged;
    versions[BASE].text = text_with_newlines(call->arena, versions[BASE].text, syntax_newline(transaction.draft));
    versions[THEIRS].text = text_with_newlines(call->arena, versions[THEIRS].text, syntax_newline(transaction.draft));
    Syntax *base = version_document(call, &versions[BASE]);
    Syntax *theirs = syntax_parse(call->arena, versions[THEIRS].file, versions[THEIRS].text, call->diags);
    if (!base || !theirs || !version_document(call, &versions[THEIRS]))
        return merged;
    if (prefabs_merge(&transaction, base, theirs) > 0)
        return text_encode_like(call->arena, syntax_text(transaction.draft), ours->bytes);
    return transaction_commit(&transaction, &diff, NULL) &&
                   diff_apply(call->arena, &diff.document, ours->file, ours->bytes, call->diags, &merged)
               ? merged
               : (Str){0};
}

static Str merge_identities(Call *call, Version *versions) {
    Identities records[3];
    bool has_conflict;
    for (size_t i = 0; i < COUNT_OF(records); i++)
        if (!version_identities(call, &versions[i], &records[i]))
            return (Str){0};
    Str merged = identities_unite(call->arena, &records[BASE], &records[OURS], &records[THEIRS], &has_conflict);
    if (has_conflict) {
        diag_report(call->diags, DIAG_MERGE_CONFLICT, place_of_file(versions[OURS].file),
                    "the two sides gave one path to different things; both are at the end of the file");
        diag_note(call->diags, "fix: take the record of the side whose scene file you keep, and check what the other "
                               "side's prefabs meant by that path; if it had relinked that, relink again");
    }
    return merged;
}

// So that the file cannot pass for a finished merge.
static Str both_whole(Call *call, const Version *versions) {
    Str text = str_format(call->arena, "<<<<<<< ours\n%.*s\n=======\n%.*s\n>>>>>>> theirs\n",
                          STR_ARG(str_trim(versions[OURS].text)), STR_ARG(str_trim(versions[THEIRS].text)));
    return text_encode_like(call->arena, text, versions[OURS].bytes);
}

static void run(Call *call) {
    Version versions[3];
    if (!versions_read(call, versions))
        return;
    Str merged = (versions_are_identities(call, versions) ? merge_identities : merge_documents)(call, versions);
    // Markers would only ruin a binary file, such as a scene that was given by mistake.
    if (merged.data || str_find(versions[OURS].text, '\0') == NOT_FOUND)
        result_file_write(call, versions[OURS].file, merged.data ? merged : both_whole(call, versions));
    for (size_t i = 0; call_has(call, OPTION_NAME) && i < call->diags->list.count; i++)
        call->diags->list.items[i].file = call_option(call, OPTION_NAME);
}

const Command merge_command = {
    .name = "merge",
    .operands = "BASE OURS THEIRS",
    .least_operands = 3,
    .most_operands = 3,
    .options = OPTION_BIT(OPTION_NAME),
    .summary = "Merges two versions of a prefab or identity file, as a git merge driver.",
    .details = "The result replaces OURS. A conflict leaves both values there, between git's markers, and fails.",
    .example = "precast merge base.prefab.json ours.prefab.json theirs.prefab.json",
    .run = run,
};
