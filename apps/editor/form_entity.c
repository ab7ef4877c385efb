#include "editor/actions.h"
#include "editor/form.h"
#include "editor/panes.h"
#include "editor/picker.h"

static EntityFacts active_facts(const App *app) {
    return prefab_entity_facts(app_prefab(app), app->inspector->entity);
}

static void draw_name(App *app) {
    const Inspector *inspector = app->inspector;
    EntityFacts facts = active_facts(app);
    Rect row = inset(ui_row(38), 10, 6);
    Rect box = cut_left(&row, 22);
    landmark("field", STR("active"), box);
    if (check_box("active", box, facts.active, inspector->actives_differ))
        form_set(app, STR("active"), facts.active && !inspector->actives_differ ? STR("false") : STR("true"));
    draw_icon(cut_left(&row, 24), entity_icon(app, inspector->entity),
              inspector->has_base ? COLOUR_PREFAB : COLOUR_LABEL);
    static const char *const paths[] = {"name", "active"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        // An instance's own name is no override worth the mark.
        if ((i > 0 || !inspector->marks.instance_of) && form_is_override(app, str_from(paths[i]))) {
            ui_push_number(i);
            Rect gutter = cut_right(&row, 22);
            form_menu(app, i == 0 ? row : box, gutter, str_from(paths[i]), true);
            ui_pop_id();
        }
    }
    landmark("field", STR("name"), row);
    Typing typing = ui_text_field("name", row, ui_str(inspector->names_differ ? (Str){0} : facts.name), MIXED, false);
    if (typing.is_done)
        form_set(app, STR("name"), json_quoted(&app->frame, str_of_ui(typing.text)));
}

static bool has_tag(Json tags, Str name) {
    JSON_EACH (tag, tags) {
        if (str_equal(json_string(tag), name))
            return true;
    }
    return false;
}

static void offer_label(App *app, StrMap *seen, Str name, bool is_tag) {
    if (!name.size || str_map_get(seen, name) != NO_INDEX)
        return;
    str_map_add(&app->frame, seen, name, 0);
    EntityFacts facts = active_facts(app);
    bool is_chosen = is_tag ? has_tag(facts.tags, name) : str_equal(facts.layer, name);
    picker_offer(app, (Choice){name, .icon = is_chosen ? ICON_CHECK : ICON_NONE, .value = name});
}

// The project's list, or without one, those that the prefab uses.
static void offer_labels(App *app, const void *subject) {
    bool is_tag = *(const bool *)subject;
    const Prefab *prefab = app_prefab(app);
    const StrVec *listed = is_tag ? app->editor->workspace->rules.tags : app->editor->workspace->rules.layers;
    StrMap seen = {0};
    if (!is_tag)
        picker_offer(app, (Choice){STR("None"), .icon = ICON_CLOSE});
    for (size_t i = 0; listed && i < listed->count; i++)
        offer_label(app, &seen, listed->items[i], is_tag);
    for (size_t i = 0; !listed && i < prefab->rows.count; i++) {
        EntityFacts facts = prefab_entity_facts(prefab, prefab->rows.items[i]);
        offer_label(app, &seen, is_tag ? (Str){0} : facts.layer, false);
        JSON_EACH (tag, is_tag ? facts.tags : (Json){0})
            offer_label(app, &seen, json_string(tag), true);
    }
}

// Each selected entity keeps its other tags. `other` says whether they get it.
static void set_tag(App *app, const Chore *chore) {
    const Ids *ids = &app->editor->selection.ids;
    Assignments assignments = {0};
    for (size_t i = 0; i < ids->count; i++) {
        Json tags = prefab_entity_facts(app_prefab(app), editor_number(app->editor, ids->items[i])).tags;
        if (has_tag(tags, chore->text) == (chore->other != 0))
            continue;
        StrVec names = {0};
        JSON_EACH (tag, tags) {
            if (!str_equal(json_string(tag), chore->text))
                VEC_PUSH(&app->frame, &names, json_string(tag));
        }
        if (chore->other)
            VEC_PUSH(&app->frame, &names, chore->text);
        Buffer json = {.arena = &app->frame};
        json_write_strings(&(JsonWriter){.out = &json}, &names);
        VEC_PUSH(&app->frame, &assignments, (Assignment){ids->items[i], STR("tags"), buffer_text(&json)});
    }
    editor_assign(app->editor, "Set tags", &assignments, false);
}

static void draw_labels(App *app, bool is_tag) {
    const PrefabRules *rules = &app->editor->workspace->rules;
    EntityFacts facts = active_facts(app);
    Str path = is_tag ? STR("tags") : STR("layer");
    Buffer text = {.arena = &app->frame};
    buffer_add(&text, is_tag ? (Str){0} : facts.layer);
    JSON_EACH (tag, is_tag ? facts.tags : (Json){0})
        buffer_format(&text, "%s%.*s", text.size ? ", " : "", STR_ARG(json_string(tag)));
    bool is_mixed = is_tag ? app->inspector->tags_differ : app->inspector->layers_differ;
    ui_push_id(ui_str(path));
    FormRow row = form_row(app, title_of(&app->frame, path), (Str){0}, path, 0, LABEL_PLAIN);
    landmark("field", path, row.control);
    bool opens = row.is_seen && choice_box("labels", row.control, ICON_NONE,
                                           is_mixed    ? STR(MIXED)
                                           : text.size ? buffer_text(&text)
                                                       : STR("None"),
                                           text.size ? COLOUR_TEXT : COLOUR_FAINT)
                                    .is_clicked;
    const Choice *choice = picker(
        app, opens, row.control,
        (PickerDesc){offer_labels, &is_tag, .new_words = (is_tag ? rules->tags : rules->layers) ? NULL : "a new one"});
    if (choice && is_tag)
        app_later(app, (Chore){set_tag, choice->value, .other = !has_tag(facts.tags, choice->value)});
    else if (choice)
        form_set(app, path,
                 choice->value.size || app->inspector->has_base ? json_quoted(&app->frame, choice->value) : (Str){0});
    ui_pop_id();
}

static void draw_prefab(App *app) {
    const EntityMarks *marks = &app->inspector->marks;
    const Document *shown = marks->instance_of ? marks->instance_of : marks->source;
    bool can_swap = marks->instance_of && marks->is_own;
    ui_push_id(ui_str(STR("prefab")));
    FormRow row = form_row(app, marks->instance_of ? STR("Prefab") : STR("Part of"),
                           can_swap ? STR("Choose another to swap it, and keep the overrides.") : (Str){0}, (Str){0}, 0,
                           LABEL_PLAIN);
    if (row.is_seen) {
        action_button(app, cut_right(&row.control, 56), ACTION_OPEN_PREFAB,
                      (Button){.text = STR("Open"), .only_looks = true});
        cut_right(&row.control, 4);
        landmark("field", STR("prefab"), row.control);
        Touch touch = choice_box("prefab", row.control, shown->generated ? ICON_LOCK : ICON_PREFAB,
                                 asset_title(shown->name), shown->generated ? COLOUR_GENERATED : COLOUR_PREFAB);
        if (touch.wants_tip)
            ui_tip(ui_str(shown->name));
        const Choice *choice =
            picker(app, touch.is_clicked && can_swap, row.control, (PickerDesc){.offer = offer_prefabs});
        bool is_dropped = can_swap && app_drops(app) && !app->cargo.entity && ui_is_over(row.control);
        if (choice || is_dropped)
            form_set(app, STR("prefab"), json_quoted(&app->frame, choice ? choice->value : app->cargo.name.text));
    }
    ui_pop_id();
}

void form_entity(App *app) {
    draw_name(app);
    draw_labels(app, true);
    draw_labels(app, false);
    if (app->inspector->marks.source)
        draw_prefab(app);
    ui_row(MARGIN);
}
