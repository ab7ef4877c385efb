// Arrays, lists and maps. A file sets a plain list whole, and a keyed one item by item.
#include "editor/form.h"
#include "editor/picker.h"

enum { MOST_UNFOLDED = 8 };

static Str key_text(App *app, const Type *list, const Value *item) {
    const Value *key = value_key(list, item);
    TypeKind kind = list->key->type->kind;
    if (kind == TYPE_STRING || kind == TYPE_CHARS || kind == TYPE_ASSET)
        return key->text;
    Str text = editor_value_text(app->editor, list->key->type, key, &app->frame);
    return str_starts_with(text, "\"") ? (Str){text.data + 1, text.size - 2} : text;
}

static Str item_path(App *app, const Slot *list, Str step) {
    return str_format(&app->frame, "%.*s.%.*s", STR_ARG(list->path), STR_ARG(step));
}

// Whether a dotted path can name the item.
static bool can_name(const Slot *list, Str key) {
    bool takes_rest = list->type->is_map && type_map_value(list->type)->type->kind < TYPE_ARRAY;
    return !list->whole && list->type->key && key.size && (takes_rest || str_find(key, '.') == NOT_FOUND);
}

// Where the list is set whole, that would give the active entity's items to all the selected.
static bool can_resize(const Slot *list) {
    return list->type->kind == TYPE_LIST && (!list->mix->differs || (list->type->key && !list->whole));
}

static void remove_item(App *app, const Slot *list, size_t index, const Slot *item) {
    if (!item->whole) {
        form_set(app, item->path, STR("null"));
        return;
    }
    Value *items = list->value->items;
    if (list->type->key && !list->whole)
        items[index].state = VALUE_REMOVED;
    else
        memmove(&items[index], &items[index + 1], (--list->value->count - index) * sizeof(Value));
    slot_commit(app, list);
}

// Returns whether it was removed.
static bool draw_item(App *app, const Slot *list, size_t index) {
    const Type *type = list->type;
    Slot item = slot_part(list, index);
    Str label = type->key ? key_text(app, type, item.value) : str_format(&app->frame, "%zu", index);
    if (type->is_map)
        item = slot_part(&item, (size_t)(type_map_value(type) - type->item->fields.items));
    bool is_removed = false;
    item.label = label;
    item.path = item_path(app, list, label);
    item.depth = list->depth + 1;
    item.key = type->is_map ? NULL : type->key;
    if (type->kind == TYPE_LIST && !list->whole && !can_name(list, label))
        item.whole = list;
    item.is_removed = can_resize(list) && !(item.whole && list->mix->differs) ? &is_removed : NULL;
    form_slot(app, &item);
    if (is_removed)
        remove_item(app, list, index, &item);
    return is_removed;
}

static Value *append(App *app, const Slot *list) {
    Arena *arena = &app->inspector->arena;
    Value *value = list->value;
    Value *items = ARENA_RAW(arena, Value, value->count + 1);
    for (size_t i = 0; i < value->count; i++)
        items[i] = value->items[i];
    Value initial = value_initial(arena, list->type->item);
    items[value->count] = value_clone(arena, list->type->item, &initial);
    value->items = items;
    return &items[value->count++];
}

static void offer_keys(App *app, const void *subject) {
    const Type *key = subject;
    for (size_t i = 0; i < key->enumerators.count; i++)
        picker_offer(app, (Choice){key->enumerators.items[i].name, .value = key->enumerators.items[i].name});
}

static void add_keyed(App *app, const Slot *list, Str key) {
    const Type *type = list->type;
    for (size_t i = 0; i < list->value->count; i++) {
        if (str_equal(key_text(app, type, &list->value->items[i]), key))
            return;
    }
    const Field *field = type->is_map ? type_map_value(type) : NULL;
    Str json = field ? editor_value_text(app->editor, field->type, &field->initial, &app->frame) : STR("{}");
    if (!can_name(list, key) && list->mix->differs) {
        diag_report(app->editor->said, DIAG_EDIT_REFUSED, (Place){0},
                    "the selected entities' lists differ, so add \"%.*s\" to one at a time", STR_ARG(key));
    } else if (!can_name(list, key)) {
        Place nowhere = {0};
        ValueReader reader = {&app->inspector->arena, app->editor->said, .lenient = true, .place = &nowhere};
        Value *written = &append(app, list)->items[type->key - type->item->fields.items];
        *written = (Value){0};
        value_read(&reader, (ValueTarget){type->key->type, type->key, .label = list->label},
                   json_parse(reader.arena, list->path, json_quoted(reader.arena, key), (JsonOptions){0}, NULL),
                   written);
        slot_commit(app, list);
    } else if (str_is(json, "null")) { // That would remove it, so it waits for a value.
        keep(&app->inspector->new_item, item_path(app, list, key));
    } else {
        form_set(app, item_path(app, list, key), json);
    }
}

static void draw_new_item(App *app, const Slot *list) {
    Kept *path = &app->inspector->new_item;
    if (!list->type->is_map || !str_starts_with(path->text, item_path(app, list, (Str){0}).data))
        return;
    const Field *field = type_map_value(list->type);
    Value value = field->initial;
    bool is_removed = false;
    size_t chore_count = app->chores.count;
    form_slot(app, &(Slot){field->type, field, &value, &(Mix){0}, str_skip(path->text, list->path.size + 1),
                           .path = path->text, .depth = list->depth + 1, .is_removed = &is_removed});
    if (is_removed || app->chores.count > chore_count)
        keep(path, (Str){0});
}

// Returns whether the list has changed.
static bool draw_head(App *app, const Slot *list, Rect rect, bool is_mixed) {
    const Type *type = list->type;
    size_t count = list->value->count;
    Rect anchor = rect;
    Rect end = cut_right(&rect, 22);
    draw_text(inset(rect, 5, 0),
              is_mixed ? STR(MIXED) : str_format(&app->frame, "%zu item%s", count, count == 1 ? "" : "s"), FACE_SMALL,
              COLOUR_FAINT);
    if (!can_resize(list) || is_mixed)
        return false;
    landmark("add", list->path, end);
    bool adds = button(end, (Button){"Add", ICON_PLUS, .tip = "Add an item", .is_flat = true});
    const Choice *key =
        type->key ? picker(app, adds, anchor, (PickerDesc){offer_keys, type->key->type, .new_words = "add this key"})
                  : NULL;
    if (key) {
        add_keyed(app, list, key->value);
    } else if (adds && !type->key) {
        append(app, list);
        slot_commit(app, list);
    }
    return list->value->count != count;
}

void form_list(App *app, const Slot *slot) {
    bool is_mixed = slot->mix->differs && !slot->mix->parts;
    bool is_unfolded = slot->type->kind == TYPE_LIST || slot->value->count <= MOST_UNFOLDED;
    FormRow row = slot_row(app, slot, &is_unfolded);
    if ((row.is_seen && draw_head(app, slot, row.control, is_mixed)) || !is_unfolded || is_mixed)
        return;
    const Type *item = slot->type->is_map ? type_map_value(slot->type)->type : slot->type->item;
    bool has_even_rows = item->kind < TYPE_ARRAY || type_is_vector(item);
    for (size_t i = 0; i < slot->value->count; i++) {
        Rect next = ui_row(0);
        next.height = FORM_ROW_HEIGHT;
        if (has_even_rows && !form_can_see(next))
            ui_row(FORM_ROW_HEIGHT);
        else if (draw_item(app, slot, i))
            return;
    }
    draw_new_item(app, slot);
}
