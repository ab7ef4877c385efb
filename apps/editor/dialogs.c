// The questions that stop all else. Each is a row: its words, and up to three answers.
#include "editor/app.h"

typedef struct Answer {
    const char *label;
    void (*run)(App *app, const Chore *chore); // Null if it only closes the dialog.
} Answer;

typedef struct Question {
    const char *title;
    const char *words;
    Answer answers[3]; // Enter gives the first, unless that could lose work, and Escape one that does nothing.
    bool needs_click;
} Question;

static void resolve_conflict(App *app, pc_conflict_choice choice) {
    if (session_refresh(app, choice) && app->dialog.saves_afterwards)
        session_save(app);
}

static void keep_mine(App *app, const Chore *chore) {
    (void)chore;
    resolve_conflict(app, PC_CONFLICT_KEEPS_MINE);
}

static void take_theirs(App *app, const Chore *chore) {
    (void)chore;
    resolve_conflict(app, PC_CONFLICT_TAKES_THEIRS);
}

static void recover(App *app, const Chore *chore) {
    StrVec names = editor_find_recovery(app->editor);
    Str first = str_copy(&app->frame, names.count ? names.items[0] : (Str){0});
    if (!editor_recover(app->editor, chore->id == 0))
        return;
    if (chore->id == 0 && !app_prefab(app) && str_ends_with(first, ".prefab.json"))
        session_open(app, first, false);
    session_offer_recovery(app);
}

static void save(App *app, const Chore *chore) {
    (void)chore;
    session_save(app);
}

static void quit(App *app, const Chore *chore) {
    app->is_closing = chore->id != 0 || session_save(app);
}

static bool make_file(App *app, DialogKind kind, Str subject, Str name) {
    switch (kind) {
    case DIALOG_MAKE_PREFAB: return editor_make_prefab(app->editor, name);
    case DIALOG_VARIANT: return editor_make_variant(app->editor, subject, name);
    default: return editor_make_file(app->editor, name, subject);
    }
}

static bool makes_data(const App *app, DialogKind kind) {
    Str subject = app->dialog.subject.text;
    return kind == DIALOG_VARIANT ? !str_is(catalog_describe(app->editor->workspace, subject).kind, "prefab")
                                  : subject.size > 0;
}

static const char *ending_of(const App *app, DialogKind kind) {
    return makes_data(app, kind) ? ".asset.json" : ".prefab.json";
}

// `other` is the dialog's kind. After a refusal it asks again.
static void create(App *app, const Chore *chore) {
    Dialog *dialog = &app->dialog;
    DialogKind kind = (DialogKind)chore->other;
    bool is_data = makes_data(app, kind);
    Str name = str_trim(dialog->name.text);
    name = str_format(&app->frame, "%.*s%s", STR_ARG(name),
                      str_ends_with(name, ending_of(app, kind)) ? "" : ending_of(app, kind));
    if (!make_file(app, kind, dialog->subject.text, name)) {
        dialog_open(app, kind, dialog->subject.text, session_take_said(app));
        return;
    }
    app->catalog.is_current = false;
    if (is_data)
        session_choose_asset(app, name);
    else if (kind != DIALOG_MAKE_PREFAB)
        session_open(app, name, false);
}

static const Question QUESTIONS[] = {
    [DIALOG_CONFLICT] = {"Changed here and on the disk",
                         "These places have been changed both by you and in the file. Every other change, yours and "
                         "theirs, is kept either way.",
                         {{"Keep Mine", keep_mine}, {"Take Theirs", take_theirs}, {.label = "Decide Later"}},
                         true},
    [DIALOG_RECOVERY] = {"Recover unsaved work?", "The editor did not end cleanly, and had unsaved changes in:",
                         .answers = {{"Recover", recover}, {"Discard", recover}, {.label = "Decide Later"}}},
    [DIALOG_FAILED_SAVE] = {"Nothing was saved", "Your changes are still here. Mend the cause, and try again.",
                            .answers = {{"Try Again", save}, {.label = "Close"}}},
    [DIALOG_QUIT] = {"Save before quitting?", "There are unsaved changes in:",
                     .answers = {{"Save and Quit", quit}, {"Discard", quit}, {.label = "Cancel"}}},
    [DIALOG_MESSAGE] = {.answers = {{.label = "Close"}}},
    [DIALOG_NEW_FILE] = {"New asset",
                         "Its name, with any folders:", .answers = {{"Create", create}, {.label = "Cancel"}}},
    [DIALOG_MAKE_PREFAB] = {"Make a prefab", "The selection moves into a new file, and an instance takes its place.",
                            .answers = {{"Create", create}, {.label = "Cancel"}}},
    [DIALOG_VARIANT] = {"Make a variant", "It follows its base, except where you change it.",
                        .answers = {{"Create", create}, {.label = "Cancel"}}},
};

void dialog_open(App *app, DialogKind kind, Str subject, Str details) {
    app->dialog.kind = kind;
    app->dialog.saves_afterwards = false;
    keep(&app->dialog.subject, subject);
    keep(&app->dialog.details, str_trim(details));
    app_wake_in(app, 0);
}

void dialog_ask_name(App *app, DialogKind kind, Str subject, Str suggestion) {
    dialog_open(app, kind, subject, (Str){0});
    keep(&app->dialog.name, suggestion);
}

static void draw_name(App *app) {
    Rect row = inset(ui_row(36), 0, 5);
    Str ending = str_from(ending_of(app, app->dialog.kind));
    ui_text(cut_right(&row, text_width(ending, FACE_TEXT) + 6), ui_str(ending), FACE_TEXT, COLOUR_FAINT, 1);
    bool takes_focus = !ui_is_typing() && !ui_is_busy() && !app->input.is_down[BUTTON_LEFT];
    Typing typing = ui_text_field("name", row, ui_str(app->dialog.name.text), "", takes_focus);
    if (typing.has_changed)
        keep(&app->dialog.name, str_of_ui(typing.text));
}

static void draw_details(const Dialog *dialog) {
    Str text = dialog->details.text;
    float height = ui_measure(ui_str(text), FACE_TEXT, ui_row(4).width - 20).y + 24;
    Rect box = ui_row(MIN(height, 260));
    ui_fill(box, COLOUR_FIELD, ROUNDING);
    landmark("details", text, box);
    ui_begin_scroll("details", box, 10);
    add_paragraph(text, FACE_TEXT, dialog->kind >= DIALOG_NEW_FILE ? COLOUR_ERROR : COLOUR_TEXT);
    ui_end_scroll();
}

static void draw_answers(App *app, const Question *question) {
    Rect row = ui_row(44);
    cut_top(&row, 16);
    for (size_t i = 0; i < COUNT_OF(question->answers) && question->answers[i].label; i++) {
        const Answer *answer = &question->answers[i];
        Button look = {answer->label, .text = str_from(answer->label), .is_on = i == 0 && !question->needs_click};
        bool is_keyed = !ui_is_appearing() &&
                        (app->input.key == KEY_ENTER ? look.is_on : app->input.key == KEY_ESCAPE && !answer->run);
        if ((button(cut_right(&row, MAX(button_width(look), 84)), look) || is_keyed) &&
            app->dialog.kind != DIALOG_NONE) {
            if (answer->run)
                app_later(app, (Chore){answer->run, .id = i, .other = app->dialog.kind});
            app->dialog.kind = DIALOG_NONE;
            ui_close_popup();
        }
        cut_right(&row, MARGIN);
    }
}

void dialog_draw(App *app) {
    const Dialog *dialog = &app->dialog;
    const Question *question = &QUESTIONS[dialog->kind];
    if (dialog->kind == DIALOG_NONE || !ui_begin_dialog("dialog", 560))
        return;
    Str title = question->title ? str_from(question->title) : dialog->subject.text;
    landmark("dialog", title, ui_row(1));
    add_paragraph(title, FACE_STRONG, COLOUR_BRIGHT);
    ui_row(4);
    if (question->words)
        add_paragraph(str_from(question->words), FACE_TEXT, COLOUR_LABEL);
    if (dialog->kind >= DIALOG_NEW_FILE)
        draw_name(app);
    if (dialog->details.text.size)
        draw_details(dialog);
    draw_answers(app, question);
    ui_end_popup();
}
