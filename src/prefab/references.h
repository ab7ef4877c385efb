// Authored references, and what is said when their target is not there.
//
// Such a reference is an orphan. It stays in its file, and the build fails unless the settings ask for a warning.
#pragma once

#include "prefab/document.h"

// Such as "Health.max = 20, active = false".
Str values_text(Arena *arena, Json json);

// Reports the address as written at `place`, and what is not applied because of it. `kept` may be missing.
Diagnostic *report_orphan(Library *library, Place place, Str address, Json kept, const char *format, ...)
    PRINTF_LIKE(5);

// Looks up what a file wrote, and reports it if it is lost or misleading. `past` may be null.
Lookup follow_address(Library *library, const Document *document, Json written, MentionRole role, Str address,
                      const KnownPath **past);

// The key of the mesh's slot that a file calls `slot`. Reports it if it is lost, unless `is_quiet`.
Str follow_slot(Library *library, const Found *mesh, Json written, Str slot, bool is_quiet);

// Tells the listener, if there is one.
void mention_asset(Library *library, Json written, bool is_key, Str name);

// Empty if the document has no entities.
Str document_closest_key(const Document *document, Str wrong);

// In what is generated from a scene, "#mesh/tire" is a part of that scene, and "#" is its default prefab.
Str asset_name_in_scene(Arena *arena, Str scene, Str name);

// Reports an asset of another kind. An empty kind is any that can be cooked.
bool asset_has_kind(Diags *diags, const Found *found, Str kind, Place place);

// The same for a field's @kind, which may be a type's former name, "material" or such as "texture/normal".
bool asset_fits_field(Reader *reader, Diags *diags, const Found *found, Str kind, Place place);
// What follows "texture/". Empty for any other kind.
Str kind_texture_usage(Str kind);

// A ValueReader's find_asset, with a Library as its user. A missing asset that is excused keeps its name.
Str library_find_asset(ValueReader *reader, Json written, Str name, const Field *field);
// And its note_former_name.
void library_note_former_name(ValueReader *reader, Json written, bool is_key, Str former, Str present);
