#include "base/reader.h"

bool found_file_or_report(const Found *found, Str path, Place place, Diags *diags) {
    switch (found->outcome) {
    case OUTCOME_FOUND: return !diag_lfs_pointer(diags, found->file, found->bytes);
    case OUTCOME_MISSING:
        diag_report(diags, DIAG_FILE_MISSING, place, "there is no file \"%.*s\"", STR_ARG(path));
        break;
    case OUTCOME_WRONG_CASE:
        diag_report(diags, DIAG_WRONG_CASE, place, "\"%.*s\" is spelt \"%.*s\" on disk", STR_ARG(path),
                    STR_ARG(found->name));
        diag_note(diags, "fix: write it that way; case must match, so that the project builds on every system");
        break;
    case OUTCOME_UNREADABLE:
        diag_report(diags, DIAG_FILE_UNREADABLE, place, "cannot read \"%.*s\": %.*s", STR_ARG(path),
                    STR_ARG(found->reason));
        break;
    case OUTCOME_BROKEN:
        diag_report(diags, DIAG_DEPENDENCY_FAILED, place, "\"%.*s\" cannot be used until its errors are fixed",
                    STR_ARG(path));
        break;
    }
    return false;
}

static bool is_unknown_guid(Str name) {
    Str owner = str_cut(&name, '#');
    return str_starts_with(owner, UNKNOWN_GUID_PREFIX) && str_find(owner, '.') == NOT_FOUND;
}

Diagnostic *report_missing_asset(Diags *diags, Str name, Place place, const Suggestions *nearest) {
    Str hint = is_unknown_guid(name) ? STR(", since no .meta file has that guid") : suggest_text(diags->arena, nearest);
    Diagnostic *diagnostic =
        diag_report(diags, DIAG_ASSET_MISSING, place, "there is no asset \"%.*s\"%.*s", STR_ARG(name), STR_ARG(hint));
    if (is_unknown_guid(name))
        diag_note(diags, "fix: restore the file with its .meta, or embed the Unity package that has it");
    return diagnostic;
}

bool found_asset_or_report(Reader *reader, const Found *found, Str name, Place place, Diags *diags) {
    if (found->outcome != OUTCOME_MISSING)
        return found_file_or_report(found, name, place, diags);
    Suggestions suggestions = {.wrong = name};
    if (diag_wants_suggestions(diags))
        reader->offer_assets(reader, &suggestions);
    suggestions.count = MIN(suggestions.count, 1);
    report_missing_asset(diags, name, place, &suggestions);
    return false;
}
