// The inspector's fields, which are made from the types.
//
// They edit a copy of the active entity's values in place, and then send the changed part to the session as JSON.
#pragma once

#include "editor/app.h"

// Where the selected entities disagree. It has the shape of the value.
typedef struct Mix {
    bool differs;
    uint64_t bits;     // Of flags: those that differ.
    struct Mix *parts; // Null if none of them differs, or if they cannot be compared.
} Mix;

typedef struct Section {
    const Type *type;
    Value value;
    Mix mix;
} Section;

typedef struct Inspector {
    Arena arena;
    VEC(Section) sections; // The components that all the selected have, or the data asset.
    uint64_t versions[3];
    bool is_current;
    bool is_data;
    uint32_t entity;
    EntityMarks marks;
    Str base;      // A data asset's.
    bool has_base; // Values that the file sets are overrides.
    bool names_differ, actives_differ, tags_differ, layers_differ;
    bool has_partial_components;
    Toggles flipped; // By the hash of a path.
    Kept new_item;   // The path of a keyed list's item that has no value yet.
    Quat rotation;   // These angles stand for it, since others would give the same.
    Vec3 angles;
} Inspector;

typedef struct Slot {
    const Type *type;
    const Field *field; // Has the limits. May be null.
    Value *value;
    const Mix *mix;
    Str label;
    Str doc;
    Str path;
    const struct Slot *whole; // What a file can only set as a whole, if it is inside that.
    int depth;
    const Field *key; // Of the keyed list that it is an item of. Its label shows that.
    bool *is_removed; // An item that has this gets a button that sets it.
} Slot;

// ---- form_sections.c

void sections_update(App *app);
Value value_clone(Arena *arena, const Type *type, const Value *value);
// Of a struct's field, or of an array's or list's item. It has no label and no path yet.
Slot slot_part(const Slot *slot, size_t index);
// Of any entity, by a path that starts with a component. It is empty if there is none.
Value form_value_of(App *app, uint64_t id, Str path);
// With a null `json`, it takes the value out of the file.
void form_set(App *app, Str path, Str json);
void slot_commit(App *app, const Slot *slot);
// Of flags: each selected entity keeps all its bits but these.
void slot_commit_bits(App *app, const Slot *slot, uint64_t bits);

// ---- form_rows.c

// The last two fold, and a struct's has the whole row.
typedef enum LabelKind { LABEL_PLAIN, LABEL_OF_LIST, LABEL_OF_STRUCT } LabelKind;

typedef struct FormRow {
    Rect label;
    Rect control;
    Touch touch; // Of the label.
    bool is_seen;
} FormRow;

// A label, with an override's mark and the menu that goes with it. `path` is empty if a file cannot set it alone.
FormRow form_row(App *app, Str label, Str doc, Str path, int depth, LabelKind kind);
bool form_can_see(Rect row);
bool form_is_read_only(const App *app);
bool form_is_override(App *app, Str path);
void form_menu_items(App *app, Str path);
// Opens at a click in the gutter, or a right click in the row.
void form_menu(App *app, Rect row, Rect gutter, Str path, bool is_override);
bool form_is_unfolded(App *app, Str path, bool at_first);
void form_flip(App *app, Str path);

// ---- form_values.c

// `is_unfolded` is null if it has nothing to unfold, and otherwise holds the first state and gets the present one.
FormRow slot_row(App *app, const Slot *slot, bool *is_unfolded);
void form_fields(App *app, const Slot *slot);
void form_slot(App *app, const Slot *slot);

// ---- form_numbers.c

// `handle` is what drags it.
void form_number(App *app, const Slot *slot, Rect rect, Touch handle);
void form_vector(App *app, const Slot *slot, Rect rect);
void form_rotation(App *app, const Slot *slot, Rect rect);
bool slot_is_colour(const Slot *slot);
void form_colour(App *app, const Slot *slot, Rect rect);

// ---- form_lists.c

void form_list(App *app, const Slot *slot);

// ---- form_entity.c: name, active, tags, layer and prefab.

void form_entity(App *app);

#define MIXED "\u2014"
#define FORM_ROW_HEIGHT (ROW_HEIGHT + 3)
