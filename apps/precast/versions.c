#include "precast/versions.h"

#include "base/text.h"
#include "pipeline/plain_files.h"
#include "json/expect.h"

bool versions_read(Call *call, Version *versions) {
    PlainReader plain = plain_reader(call->arena, os_disk(), (Str){0});
    for (size_t i = 0; i < call->operands.count; i++) {
        Str file = call->operands.items[i];
        Found found = str_is(file, "/dev/null") || str_equal_folded(file, STR(NULL_DEVICE))
                          ? (Found){OUTCOME_FOUND, .file = file}
                          : plain.reader.read_file(&plain.reader, file);
        found_file_or_report(&found, file, place_of_file(file), call->diags);
        versions[i] = (Version){file, found.bytes, text_decode(call->arena, found.bytes)};
    }
    return call->diags->error_count == 0;
}

bool versions_are_identities(const Call *call, const Version *versions) {
    for (size_t i = 0; i < call->operands.count; i++)
        if (identities_recognised(versions[i].text) || str_ends_with(versions[i].file, IDENTITY_SUFFIX))
            return true;
    return false;
}

Syntax *version_document(Call *call, const Version *version) {
    Syntax *root =
        syntax_parse(call->arena, version->file, str_trim(version->text).size ? version->text : STR("{}"), call->diags);
    return root && json_expect(root->source, JSON_OBJECT, call->diags) ? root : NULL;
}

bool version_identities(Call *call, const Version *version, Identities *identities) {
    *identities = (Identities){0};
    return !str_trim(version->text).size ||
           identities_read(call->arena, version->file, version->text, call->diags, identities);
}
