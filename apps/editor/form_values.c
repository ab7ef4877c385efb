#include "editor/form.h"
#include "editor/picker.h"

#include "base/text.h"

// Without what all of the type's names start with: "PC_LIGHT_SPOT" gives "Spot".
static Str enumerator_title(Arena *arena, const Type *type, size_t index) {
    Str name = type->enumerators.items[index].name;
    size_t shared = type->enumerators.count > 1 ? name.size : 0;
    for (size_t i = 0; i < type->enumerators.count; i++) {
        Str other = type->enumerators.items[i].name;
        while (shared &&
               (shared >= other.size || name.data[shared - 1] != '_' || memcmp(name.data, other.data, shared) != 0))
            shared--;
    }
    name = str_skip(name, shared);
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] >= 'a' && name.data[i] <= 'z')
            return title_of(arena, name);
    }
    return title_of(arena, folded_copy(arena, name));
}

static bool is_chosen(const Slot *slot, uint64_t bits) {
    if (slot->type->kind == TYPE_FLAGS && bits)
        return (slot->value->bits & ~slot->mix->bits & bits) == bits;
    return !slot->mix->differs && slot->value->bits == bits;
}

static void offer_enumerators(App *app, const void *subject) {
    const Slot *slot = subject;
    for (size_t i = 0; i < slot->type->enumerators.count; i++) {
        const Enumerator *each = &slot->type->enumerators.items[i];
        picker_offer(app, (Choice){enumerator_title(&app->frame, slot->type, i), each->doc,
                                   is_chosen(slot, each->bits) ? ICON_CHECK : ICON_NONE, .number = each->bits});
    }
}

static void form_enum(App *app, const Slot *slot, Rect rect) {
    const Type *type = slot->type;
    bool is_flags = type->kind == TYPE_FLAGS;
    Buffer text = {.arena = &app->frame};
    for (size_t i = 0; i < type->enumerators.count && (is_flags || !text.size); i++) {
        if (is_chosen(slot, type->enumerators.items[i].bits))
            buffer_format(&text, "%s%.*s", text.size ? ", " : "", STR_ARG(enumerator_title(&app->frame, type, i)));
    }
    Str shown = slot->mix->differs ? STR(MIXED)
                : text.size        ? buffer_text(&text)
                : is_flags         ? STR("None")
                                   : editor_value_text(app->editor, type, slot->value, &app->frame);
    Touch touch = choice_box("enum", rect, ICON_NONE, shown, COLOUR_TEXT);
    const Choice *choice = picker(
        app, touch.is_clicked, rect,
        (PickerDesc){offer_enumerators, slot, .is_short = type->enumerators.count <= 12, .stays_open = is_flags});
    if (!choice)
        return;
    uint64_t bits = slot->value->bits;
    bool toggles = is_flags && choice->number;
    slot->value->bits = !toggles                          ? choice->number
                        : is_chosen(slot, choice->number) ? bits & ~choice->number
                                                          : bits | choice->number;
    slot_commit_bits(app, slot, toggles ? choice->number : UINT64_MAX);
}

// A pc_value is typed as JSON, and anything else is taken for a string.
static void form_text(App *app, const Slot *slot, Rect rect) {
    Arena *arena = &app->inspector->arena;
    bool is_any = slot->type->kind == TYPE_ANY;
    Str text = slot->mix->differs ? (Str){0} : is_any ? json_compact(&app->frame, slot->value->any) : slot->value->text;
    Typing typing = ui_text_field("text", rect, ui_str(text), slot->mix->differs ? MIXED : "", false);
    if (!typing.is_done)
        return;
    text = str_copy(arena, str_of_ui(typing.text));
    Json json = is_any ? json_parse(arena, slot->path, text, (JsonOptions){0}, NULL) : (Json){0};
    if (is_any)
        slot->value->any =
            json_exists(json) ? json : json_parse(arena, slot->path, json_quoted(arena, text), (JsonOptions){0}, NULL);
    else
        slot->value->text = text;
    slot_commit(app, slot);
}

// Returns whether it is dropped there.
static bool accepts_cargo(const App *app, Rect rect, bool wants_entity) {
    if (!app->cargo.is_carried || (app->cargo.entity != 0) != wants_entity || !ui_is_over(rect))
        return false;
    ui_outline(rect, COLOUR_OVERRIDE, ROUNDING, 2);
    return app_drops(app);
}

static void choose_asset(App *app, const Chore *chore) {
    session_choose_asset(app, chore->text);
}

static void form_asset(App *app, const Slot *slot, Rect rect) {
    Str name = slot->mix->differs ? (Str){0} : slot->value->text;
    Str kind = slot->field ? slot->field->asset_kind : (Str){0};
    Icon icon = catalog_describe(app->editor->workspace, name).icon;
    Str shown = slot->mix->differs ? STR(MIXED) : name.size ? asset_title(name) : STR("None");
    if (name.size && button(cut_right(&rect, 22), (Button){"Inspect", ICON_TARGET, .tip = "Inspect this asset",
                                                           .is_flat = true, .only_looks = true}))
        app_later(app, (Chore){choose_asset, .text = name});
    Touch touch = choice_box("asset", rect, icon, shown, name.size ? COLOUR_TEXT : COLOUR_FAINT);
    if (touch.wants_tip)
        ui_tip(ui_str(name));
    const Choice *choice = picker(app, touch.is_clicked, rect, (PickerDesc){offer_assets, .subject = &kind});
    if (!accepts_cargo(app, rect, false) && !choice)
        return;
    slot->value->text = str_copy(&app->inspector->arena, choice ? choice->value : app->cargo.name.text);
    slot_commit(app, slot);
}

static void select_entity(App *app, const Chore *chore) {
    editor_select(app->editor, &chore->id, 1, SELECT_ONLY);
}

static void form_reference(App *app, const Slot *slot, Rect rect) {
    const Prefab *prefab = app_prefab(app);
    uint32_t number = slot->mix->differs || app->inspector->is_data ? 0 : slot->value->entity.number;
    Str shown = slot->mix->differs ? STR(MIXED) : number ? prefab_entity_facts(prefab, number - 1).name : STR("None");
    if (number && button(cut_right(&rect, 22), (Button){"Follow", ICON_TARGET, .tip = "Select this entity",
                                                        .is_flat = true, .only_looks = true}))
        app_later(app, (Chore){select_entity, .id = prefab_entity_id(prefab, number - 1)});
    Touch touch = choice_box("entity", rect, ICON_ENTITY, shown, number ? COLOUR_TEXT : COLOUR_FAINT);
    if (app->inspector->is_data)
        return;
    const Choice *choice = picker(app, touch.is_clicked, rect, (PickerDesc){.offer = offer_entities});
    if (!accepts_cargo(app, rect, true) && !choice)
        return;
    slot->value->entity.number = choice ? (uint32_t)choice->number : editor_number(app->editor, app->cargo.entity) + 1;
    slot_commit(app, slot);
}

static void form_bool(App *app, const Slot *slot, Rect rect) {
    if (!check_box("bool", rect, slot->value->bits, slot->mix->differs))
        return;
    slot->value->bits = slot->mix->differs || !slot->value->bits;
    slot_commit(app, slot);
}

static bool fits_a_row(const Type *type) {
    return type->kind < TYPE_ARRAY || type_is_vector(type) || type->is_rotation;
}

static void draw_control(App *app, const Slot *slot, const FormRow *row) {
    if (slot->type->kind < TYPE_ARRAY && !type_is_number(slot->type))
        landmark("field", slot->path, row->control);
    switch (slot->type->kind) {
    case TYPE_BOOL: form_bool(app, slot, row->control); break;
    case TYPE_INTEGER:
    case TYPE_FLOAT: form_number(app, slot, row->control, row->touch); break;
    case TYPE_ENUM:
    case TYPE_FLAGS: form_enum(app, slot, row->control); break;
    case TYPE_CHARS:
    case TYPE_STRING:
    case TYPE_ANY: form_text(app, slot, row->control); break;
    case TYPE_ENTITY: form_reference(app, slot, row->control); break;
    case TYPE_ASSET: form_asset(app, slot, row->control); break;
    default:
        (slot->type->is_rotation ? form_rotation
         : slot_is_colour(slot)  ? form_colour
                                 : form_vector)(app, slot, row->control);
    }
}

void form_fields(App *app, const Slot *slot) {
    for (size_t i = 0; i < slot->value->count; i++) {
        Slot part = slot_part(slot, i);
        if (part.field == slot->key)
            continue;
        part.label = title_of(&app->frame, part.field->name);
        part.doc = part.field->doc.size ? part.field->doc : part.type->doc;
        part.path = str_format(&app->frame, "%.*s%s%.*s", STR_ARG(slot->path), slot->path.size ? "." : "",
                               STR_ARG(part.field->name));
        form_slot(app, &part);
    }
}

FormRow slot_row(App *app, const Slot *slot, bool *is_unfolded) {
    LabelKind kind = !is_unfolded ? LABEL_PLAIN : slot->type->kind == TYPE_STRUCT ? LABEL_OF_STRUCT : LABEL_OF_LIST;
    FormRow row = form_row(app, slot->label, slot->doc, slot->whole ? (Str){0} : slot->path, slot->depth, kind);
    if (is_unfolded)
        *is_unfolded = form_is_unfolded(app, slot->path, *is_unfolded);
    if (!row.is_seen)
        return row;
    landmark("label", slot->path, row.label);
    if (slot->is_removed) {
        Rect end = cut_right(&row.control, 22);
        landmark("remove", slot->path, end);
        *slot->is_removed = button(end, (Button){"Remove", ICON_MINUS, .tip = "Remove this item", .is_flat = true});
    }
    if (is_unfolded)
        draw_icon((Rect){row.label.x - 2, row.label.y, 12, row.label.height},
                  *is_unfolded ? ICON_UNFOLDED : ICON_FOLDED, COLOUR_FAINT);
    if (is_unfolded && row.touch.is_clicked)
        form_flip(app, slot->path);
    return row;
}

void form_slot(App *app, const Slot *slot) {
    ui_push_id(ui_str(slot->path));
    if (fits_a_row(slot->type) || slot_is_colour(slot)) {
        FormRow row = slot_row(app, slot, NULL);
        if (row.is_seen)
            draw_control(app, slot, &row);
    } else if (slot->type->kind == TYPE_STRUCT) {
        bool is_unfolded = slot->type->fields.count <= 4;
        slot_row(app, slot, &is_unfolded);
        if (is_unfolded)
            form_fields(app, slot);
    } else {
        form_list(app, slot);
    }
    ui_pop_id();
}
