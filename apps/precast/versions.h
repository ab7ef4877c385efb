// Versions of a prefab, a data asset or an identity file, as git hands them over.
#pragma once

#include "precast/command.h"
#include "prefab/identity/record.h"
#include "json/syntax.h"

typedef struct Version {
    Str file;
    Str bytes;
    Str text; // Decoded. Blank for a side that has no such file.
} Version;

// One for each operand.
bool versions_read(Call *call, Version *versions);
bool versions_are_identities(const Call *call, const Version *versions);

// A blank version is an empty document, or an empty record. Both report what is wrong.
Syntax *version_document(Call *call, const Version *version);
bool version_identities(Call *call, const Version *version, Identities *identities);
