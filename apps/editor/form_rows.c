#include "editor/form.h"

#include "base/hash.h"

static bool file_sets(App *app, Str path) {
    if (app->inspector->is_data)
        return editor_data_file_sets(app->editor, path, &app->frame);
    return editor_file_sets(app->editor, app->inspector->entity, path, &app->frame);
}

bool form_is_read_only(const App *app) {
    return (app->inspector->is_data ? app->editor->asset : app->editor->stage)->document.generated;
}

bool form_is_override(App *app, Str path) {
    return path.size && app->inspector->has_base && file_sets(app, path);
}

bool form_is_unfolded(App *app, Str path, bool at_first) {
    return toggles_has(&app->inspector->flipped, hash_fnv(path)) != at_first;
}

void form_flip(App *app, Str path) {
    toggles_set(&app->inspector->flipped, hash_fnv(path), form_is_unfolded(app, path, true));
}

static void apply(App *app, const Chore *chore) {
    editor_apply_override(app->editor, chore->id, chore->text);
}

static void explain(App *app, const Chore *chore) {
    Explanation explanation = {0};
    if (!editor_explain(app->editor, chore->id, chore->text, &explanation))
        return;
    Buffer text = {.arena = &app->frame};
    for (size_t i = 0; i < explanation.layers.count; i++) {
        const Contribution *layer = &explanation.layers.items[i];
        buffer_format(&text, "%.*s\n    %s", STR_ARG(layer->value), layer->kind);
        if (layer->file.size)
            buffer_format(&text, ", in %.*s", STR_ARG(layer->file));
        if (layer->line)
            buffer_format(&text, ":%u", layer->line);
        buffer_add_char(&text, '\n');
    }
    buffer_format(&text, "\nThe outermost wins, so it is %.*s.",
                  STR_ARG(explanation.is_removed ? STR("removed") : explanation.value));
    dialog_open(app, DIALOG_MESSAGE, str_format(&app->frame, "Where %.*s comes from", STR_ARG(chore->text)),
                buffer_text(&text));
}

void form_menu_items(App *app, Str path) {
    const Inspector *inspector = app->inspector;
    bool is_open = !form_is_read_only(app);
    bool is_set = is_open && file_sets(app, path);
    bool is_alone = app->editor->selection.ids.count == 1;
    bool is_component = !inspector->is_data && types_find(app->editor->workspace->types, path);
    // Taking the file's own component out of it would remove it.
    bool empties = is_component && !inspector->has_base;
    if (ui_menu_item(inspector->has_base ? "Revert" : "Reset", NULL, false,
                     is_set || (is_open && !inspector->is_data && !is_alone)))
        form_set(app, path, empties ? STR("{}") : (Str){0});
    if (inspector->is_data)
        return;
    bool is_generated = inspector->has_base && inspector->marks.source->generated;
    Str target = inspector->has_base ? asset_title(inspector->marks.source->name) : (Str){0};
    target = str_format(&app->frame, "%.*s%s", STR_ARG(target), is_generated ? " is generated" : "");
    if (inspector->has_base && ui_menu_item("Apply to Prefab", target.data, false, is_set && is_alone && !is_generated))
        app_later(app, (Chore){apply, path, .id = app_active(app)});
    if (ui_menu_item("Why This Value?", NULL, false, true))
        app_later(app, (Chore){explain, path, .id = app_active(app)});
}

void form_menu(App *app, Rect row, Rect gutter, Str path, bool is_override) {
    bool is_over = ui_is_over(row);
    ui_begin_looking();
    Touch touch = ui_touch("more", gutter);
    landmark(is_override ? "override" : "more", path, gutter);
    if (is_override || is_over)
        draw_icon(gutter, is_override ? ICON_UNDO : ICON_MORE,
                  touch.is_hovered ? COLOUR_BRIGHT
                  : is_override    ? COLOUR_OVERRIDE
                                   : COLOUR_FAINT);
    if (touch.wants_tip && is_override)
        ui_tip(ui_str(STR("This file overrides it. Click to revert it, apply it, or see why.")));
    if (touch.is_clicked || (is_over && app->input.is_released[BUTTON_RIGHT]))
        ui_open_popup("menu");
    if (ui_begin_popup("menu", NULL, 0)) {
        form_menu_items(app, path);
        ui_end_popup();
    }
    ui_end_looking();
}

// A field that is scrolled away while it is typed in has to live on.
bool form_can_see(Rect row) {
    return ui_can_see(inset(row, 0, -ROW_HEIGHT)) || ui_is_typing();
}

FormRow form_row(App *app, Str label, Str doc, Str path, int depth, LabelKind kind) {
    Rect whole = ui_row(FORM_ROW_HEIGHT);
    FormRow row = {.control = inset(whole, 0, 1.5F), .is_seen = form_can_see(whole)};
    if (!row.is_seen)
        return row;
    row.control.y -= 0.5F;
    bool is_override = form_is_override(app, path);
    Rect gutter = cut_right(&row.control, 22);
    row.label = cut_left(&row.control, (float)(int)MIN(whole.width * 0.36F, 190));
    if (is_override)
        ui_fill((Rect){whole.x, row.label.y + 2, 3, row.label.height - 4}, COLOUR_OVERRIDE, 1);
    cut_left(&row.label, 12 + (float)depth * 12 + (depth > 0 && kind == LABEL_PLAIN ? 10.0F : 0));
    bool is_read_only = ui_begin_looking();
    row.touch = ui_touch("label", row.label);
    row.touch.is_held &= !is_read_only;
    Rect words = row.label;
    cut_left(&words, kind == LABEL_PLAIN ? 0 : 14);
    words.width += kind == LABEL_OF_STRUCT ? row.control.width - 22 : -4;
    draw_text(words, label, is_override ? FACE_STRONG : FACE_TEXT, is_override ? COLOUR_BRIGHT : COLOUR_LABEL);
    if (row.touch.wants_tip)
        ui_tip(ui_str(str_format(&app->frame, "%.*s%s%.*s", STR_ARG(label), doc.size ? "\n" : "", STR_ARG(doc))));
    ui_end_looking();
    if (path.size)
        form_menu(app, whole, gutter, path, is_override);
    return row;
}
