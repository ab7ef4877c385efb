#include "editor/form.h"

#include "prefab/components.h"

#include <float.h>
#include <math.h>

typedef struct Limits {
    double least;
    double most;
    bool has_both; // The field names them.
} Limits;

static Limits limits_of(const Slot *slot) {
    const Type *type = slot->type;
    double widest = type->kind == TYPE_FLOAT ? FLT_MAX : ldexp(1, (int)MIN(type->size * 8 - type->is_signed, 53)) - 1;
    Json least = slot->field ? slot->field->min : (Json){0};
    Json most = slot->field ? slot->field->max : (Json){0};
    return (Limits){json_exists(least)         ? json_number(least).real
                    : type->kind == TYPE_FLOAT ? -widest
                    : type->is_signed          ? -widest - 1
                                               : 0,
                    json_exists(most) ? json_number(most).real : widest, json_exists(least) && json_exists(most)};
}

static double number_of(const Type *type, const Value *value) {
    return type->kind == TYPE_FLOAT ? value->real
           : type->is_signed        ? (double)(int64_t)value->bits
                                    : (double)value->bits;
}

static void store(const Slot *slot, double number) {
    Limits limits = limits_of(slot);
    number = MAX(MIN(number, limits.most), limits.least);
    if (slot->type->kind == TYPE_FLOAT)
        slot->value->real = number + 0.0;
    else
        slot->value->bits = number < 0 ? (uint64_t)llround(number) : (uint64_t)round(MIN(number, 0x1p63));
}

static double rounded(double number, double per_unit) {
    return round(number * per_unit) / per_unit + 0.0;
}

// As people type it: with a decimal comma, a plus sign, or nothing before the point.
static bool parse_typed(Arena *arena, Str text, Number *number) {
    text = str_replace(arena, str_trim(text), ',', '.');
    bool is_negative = str_starts_with(text, "-");
    text = str_skip(text, is_negative || str_starts_with(text, "+"));
    return text.size &&
           number_parse(str_format(arena, "%s%s%.*s%s", is_negative ? "-" : "", text.data[0] == '.' ? "0" : "",
                                   STR_ARG(text), str_ends_with(text, ".") ? "0" : ""),
                        number);
}

// Returns whether a number was entered.
static bool number_field(App *app, Rect rect, Str path, Str text, bool is_mixed, Number *number) {
    Typing typing = ui_text_field("number", rect, ui_str(is_mixed ? (Str){0} : text), MIXED, false);
    landmark("field", path, rect);
    landmark("value", str_format(&app->frame, "%.*s=%.*s", STR_ARG(path), STR_ARG(is_mixed ? STR("mixed") : text)),
             rect);
    if (!typing.is_done || !typing.text.size)
        return false;
    if (parse_typed(&app->frame, str_of_ui(typing.text), number) && isfinite(number->real))
        return true;
    diag_report(app->editor->said, DIAG_EDIT_REFUSED, (Place){0}, "\"%.*s\" is no number",
                STR_ARG(str_of_ui(typing.text)));
    return false;
}

// How far the pointer has dragged it in this frame.
static double dragged(const App *app, Touch handle) {
    if (handle.is_hovered || handle.is_held)
        ui_set_cursor(CURSOR_ACROSS);
    double speed = app->input.modifiers & WITH_SHIFT ? 10 : 1;
    return handle.is_held && !handle.is_pressed ? roundf(app->input.motion.x) * speed : 0;
}

static void draw_slider(App *app, const Slot *slot, Rect rect, Limits limits) {
    Touch touch = ui_touch("slider", rect);
    Rect track = inset(rect, 6, rect.height / 2 - 2);
    double span = limits.most - limits.least;
    double before = number_of(slot->type, slot->value);
    landmark("slider", slot->path, track);
    if (touch.is_held) {
        double number = limits.least + span * (app->input.pointer.x - track.x) / MAX(track.width, 1);
        store(slot, rounded(number, pow(10, 2 - floor(log10(span)))));
        if (touch.is_pressed || fabs(number_of(slot->type, slot->value) - before) > span * 1e-6)
            slot_commit(app, slot);
    }
    float done = track.width * (float)MIN(MAX((number_of(slot->type, slot->value) - limits.least) / span, 0), 1);
    ui_fill(track, COLOUR_BORDER, 2);
    if (slot->mix->differs)
        return;
    ui_fill((Rect){track.x, track.y, done, track.height}, COLOUR_ACCENT, 2);
    ui_fill((Rect){track.x + done - 6, track.y - 4, 12, 12},
            touch.is_hovered || touch.is_held ? COLOUR_BRIGHT : COLOUR_TEXT, 6);
}

static void take_typed(App *app, const Slot *slot, Number number) {
    // A double would lose the last digits, so the session checks the limits of these.
    if (slot->type->kind == TYPE_INTEGER && number.is_integer && slot->type->size == 8 && fabs(number.real) >= 0x1p53 &&
        (slot->type->is_signed ? number.magnitude - number.negative <= INT64_MAX : !number.negative))
        slot->value->bits = number.negative ? 0 - number.magnitude : number.magnitude;
    else
        store(slot, number.real);
    slot_commit(app, slot);
}

void form_number(App *app, const Slot *slot, Rect rect, Touch handle) {
    Limits limits = limits_of(slot);
    double before = number_of(slot->type, slot->value);
    bool has_slider = limits.has_both && limits.most > limits.least && rect.width > 130;
    if (has_slider)
        draw_slider(app, slot, cut_left(&rect, rect.width - 62), limits);
    cut_left(&rect, has_slider ? 4 : 0);
    double way = fabs(before) < 0x1p53 ? dragged(app, handle) : 0;
    if (way != 0) {
        double step = limits.has_both ? (limits.most - limits.least) / 200 : MAX(fabs(before) / 500, 0.02);
        store(slot,
              slot->type->kind == TYPE_FLOAT ? rounded(before + way * step, step < 0.01 ? 1e4 : 100) : before + way);
        slot_commit(app, slot);
    }
    Number number;
    Str text = editor_value_text(app->editor, slot->type, slot->value, &app->frame);
    if (number_field(app, rect, slot->path, text, slot->mix->differs, &number))
        take_typed(app, slot, number);
}

// Cuts one axis's field from the row, and draws its letter.
static Rect cut_axis(Rect *rect, size_t axis, const char *letters, Touch *handle) {
    size_t count = strlen(letters);
    static const Colour colours[] = {COLOUR_X, COLOUR_Y, COLOUR_Z, COLOUR_LABEL};
    Rect field = cut_left(rect, floorf((rect->width + 3) / (float)(count - axis)) - 3);
    cut_left(rect, 3);
    ui_fill(field, COLOUR_FIELD, ROUNDING);
    Rect letter = cut_left(&field, 14);
    *handle = ui_touch("axis", letter);
    letter.x += 2;
    draw_centred(letter, (Str){&letters[axis], 1}, FACE_SMALL, colours[axis]);
    return field;
}

void form_vector(App *app, const Slot *slot, Rect rect) {
    Str letters = str_format(&app->frame, "%.*s", (int)slot->value->count, slot_is_colour(slot) ? "RGBA" : "XYZW");
    for (size_t axis = 0; axis < slot->value->count; axis++) {
        Slot part = slot_part(slot, axis);
        Str step = slot->type->kind == TYPE_STRUCT ? part.field->name : (Str){&"xyzw"[axis], 1};
        part.path = str_format(&app->frame, "%.*s.%.*s", STR_ARG(slot->path), STR_ARG(step));
        Touch handle;
        ui_push_number(axis);
        Rect field = cut_axis(&rect, axis, letters.data, &handle);
        form_number(app, &part, field, handle);
        ui_pop_id();
    }
}

static Quat quat_of(const Value *value) {
    Quat rotation = QUAT_IDENTITY;
    for (size_t i = 0; i < MIN(value->count, 4); i++)
        rotation.v[i] = value->items[i].real;
    return quat_normalize(rotation);
}

static Vec3 angles_of(const Inspector *inspector, Quat rotation) {
    if (fabs(quat_dot(rotation, inspector->rotation)) > 1 - 1e-12)
        return inspector->angles;
    Vec3 angles = quat_to_euler(rotation, "xyz");
    // The same turn, but a heading beyond a quarter turn stays in Y.
    if (fabs(angles.v[0]) > 90.001 && fabs(angles.v[2]) > 90.001)
        angles = VEC3(angles.v[0] - copysign(180, angles.v[0]), copysign(180, angles.v[1]) - angles.v[1],
                      angles.v[2] - copysign(180, angles.v[2]));
    for (size_t axis = 0; axis < 3; axis++)
        angles.v[axis] = angles.v[axis] < -179.9995 ? 180 : rounded(angles.v[axis], 1000);
    return angles;
}

static Str euler_text(Arena *arena, Vec3 angles) {
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    json_begin_object(&writer);
    json_write_vector(json_member(&writer, "euler"), angles.v, 3);
    json_end_object(&writer);
    return buffer_text(&text);
}

// Each selected entity keeps its other two angles. `other` is the axis.
static void turn_each(App *app, const Chore *chore) {
    Editor *editor = app->editor;
    Number angle;
    Assignments assignments = {0};
    for (size_t i = 0; number_parse(chore->json, &angle) && i < editor->selection.ids.count; i++) {
        uint64_t id = editor->selection.ids.items[i];
        Value rotation = form_value_of(app, id, chore->text);
        Vec3 angles = angles_of(app->inspector, quat_of(&rotation));
        angles.v[chore->other] = angle.real;
        VEC_PUSH(&app->frame, &assignments, (Assignment){id, chore->text, euler_text(&app->frame, angles)});
    }
    editor_assign(editor, "Rotate", &assignments, false);
}

static void turn(App *app, const Slot *slot, Vec3 angles, size_t axis) {
    Inspector *inspector = app->inspector;
    inspector->angles = angles;
    inspector->rotation = quat_from_euler(angles, "xyz");
    for (size_t i = 0; i < 4; i++)
        slot->value->items[i].real = inspector->rotation.v[i];
    if (slot->whole)
        slot_commit(app, slot);
    else if (slot->mix->differs)
        app_later(app, (Chore){turn_each, slot->path, str_format(&app->frame, "%.9g", angles.v[axis]), .other = axis});
    else
        form_set(app, slot->path, euler_text(&app->frame, angles));
}

void form_rotation(App *app, const Slot *slot, Rect rect) {
    Vec3 angles = angles_of(app->inspector, quat_of(slot->value));
    for (size_t axis = 0; axis < 3; axis++) {
        Touch handle;
        Number number;
        ui_push_number(axis);
        Rect field = cut_axis(&rect, axis, "XYZ", &handle);
        Str path = str_format(&app->frame, "%.*s.%c", STR_ARG(slot->path), "xyz"[axis]);
        double way = dragged(app, handle);
        bool is_typed =
            number_field(app, field, path, str_format(&app->frame, "%g", angles.v[axis]), slot->mix->differs, &number);
        if (is_typed || way != 0) {
            angles.v[axis] = is_typed ? fmod(number.real, 3600) : rounded(angles.v[axis] + way / 2, 10);
            turn(app, slot, angles, axis);
        }
        ui_pop_id();
    }
}

bool slot_is_colour(const Slot *slot) {
    const Type *type = slot->type;
    if (!slot->field || !type_has_axes(type) || type_of_part(type, 0)->kind != TYPE_FLOAT)
        return false;
    return search_matches(&(Search){"colo"}, slot->field->name) ||
           search_matches(&(Search){"tint"}, slot->field->name) || search_matches(&(Search){"colo"}, type->name) ||
           str_find_text(slot->field->doc, STR("RGB")) != NOT_FOUND;
}

static float srgb_of(double linear) {
    linear = MAX(MIN(linear, 1), 0);
    return (float)(linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055);
}

// Values are linear, unless the field's doc says sRGB. The popup also has the numbers, which may pass one.
void form_colour(App *app, const Slot *slot, Rect rect) {
    bool is_linear = str_find_text(slot->field->doc, STR("sRGB")) == NOT_FOUND;
    Value *items = slot->value->items;
    size_t count = slot->value->count;
    float shown[4] = {0, 0, 0, 1};
    Colour colour = 0xff;
    for (size_t i = 0; i < count; i++) {
        shown[i] = is_linear && i < 3 ? srgb_of(items[i].real) : (float)MAX(MIN(items[i].real, 1), 0);
        colour |= i < 3 ? (Colour)lroundf(shown[i] * 255) << (24 - 8 * i) : 0;
    }
    Touch touch = ui_touch("colour", rect);
    landmark("field", slot->path, rect);
    ui_fill(rect, slot->mix->differs ? COLOUR_FIELD : colour, ROUNDING);
    if (slot->mix->differs)
        draw_text(inset(rect, 5, 0), STR(MIXED), FACE_TEXT, COLOUR_FAINT);
    else if (count == 4)
        ui_fill((Rect){rect.x + 3, rect.y + rect.height - 4, (rect.width - 6) * shown[3], 2}, COLOUR_BRIGHT, 1);
    ui_outline(rect, touch.is_hovered ? COLOUR_LABEL : COLOUR_BORDER, ROUNDING, 1);
    if (touch.is_clicked)
        ui_open_popup("colour");
    if (!ui_begin_popup("colour", &rect, 300))
        return;
    form_vector(app, slot, ui_row(ROW_HEIGHT));
    landmark("colour", slot->path, (Rect){ui_row(6).x, ui_row(0).y, 220, 220});
    if (ui_colour_picker(shown, (int)count)) {
        for (size_t i = 0; i < count; i++)
            items[i].real = rounded(is_linear && i < 3 ? linear_from_srgb(shown[i]) : shown[i], 1e5);
        slot_commit(app, slot);
    }
    ui_end_popup();
}
