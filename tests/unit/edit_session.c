// An editing session for tests: a JSON list on each line is a command, and one line answers it. Beside the session runs
// a game that gets only what the outlet sends.
#include <precast/world.h>

#include "edit/editor.h"
#include "lines.h"
#include "types/unpack.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Session {
    Unpacker unpacker; // First, so that its callbacks find the rest.
    ValueNames names;
    Editor *editor;
    pc_context *context;
    pc_world *world;
    pc_instance instance;
    pc_spawner marker;
    uint32_t transform_type;
    size_t sent_bytes;
    Arena *arena;
    JsonWriter *out;
    Json arguments[4];
} Session;

static void send_to_game(void *user, Str bytes) {
    Session *session = user;
    session->sent_bytes += bytes.size;
    if (pc_reload_bytes(session->context, bytes.data, bytes.size) != PC_OK)
        abort();
}

// A marker holds where in X its entity was when it was made.
static bool make_markers(void *user, const pc_host *host, const pc_entity *entities, const void *definitions,
                         void *markers, uint32_t count) {
    (void)definitions;
    for (uint32_t i = 0; i < count; i++) {
        float matrix[16];
        pc_matrix(((Session *)user)->context, host, entities[i], matrix);
        ((float *)markers)[i] = matrix[3];
    }
    return true;
}

static bool mark_type(Session *session, Str name) {
    const TypeSet *types = session->editor->workspace->types;
    session->transform_type = types_find(types, STR("Transform"))->index;
    session->marker = (pc_spawner){types_find(types, name)->index,
                                   .component_size = sizeof(float),
                                   make_markers,
                                   .inputs = &session->transform_type,
                                   1,
                                   session};
    pc_world_host(session->world)->spawners = &session->marker;
    pc_world_host(session->world)->spawner_count = 1;
    return pc_world_add_type(session->world, sizeof(float), &session->marker.component);
}

static bool start_game(Session *session) {
    const Workspace *workspace = session->editor->workspace;
    pc_asset prefab = hash_fnv(session->editor->stage->document.name);
    return pc_mount(session->context, str_copy(session->arena, workspace->cooked_folder).data) == PC_OK &&
           pc_acquire(session->context, prefab) == PC_OK &&
           pc_spawn(session->context, &(pc_spawn_desc){prefab, .host = pc_world_host(session->world)},
                    &session->instance) == PC_OK;
}

static uint32_t row_number(Unpacker *unpacker, pc_entity entity) {
    uint32_t row;
    return pc_world_origin(((Session *)unpacker)->world, entity, &row) ? row + 1 : 0;
}

static Str asset_name(Unpacker *unpacker, pc_asset asset) {
    return str_from(pc_asset_name(((Session *)unpacker)->context, asset));
}

static Str row_address(const ValueNames *names, uint32_t number) {
    const Session *session = (const Session *)(const void *)((const char *)names - offsetof(Session, names));
    char address[1024];
    pc_prefab_address(pc_instance_prefab(session->context, session->instance), number - 1, address, sizeof address);
    return str_copy(session->arena, str_from(address));
}

static bool write_game(Session *session) {
    const TypeSet *types = session->editor->workspace->types;
    uint32_t count;
    const pc_entity *entities = pc_instance_entities(session->context, session->instance, &count);
    json_begin_object(json_member(session->out, "result"));
    for (uint32_t row = 0; row < count; row++) {
        json_begin_object(json_write_key(session->out, row_address(&session->names, row + 1)));
        for (uint32_t i = 0; i < types->table.count; i++) {
            const void *bytes = pc_world_get(session->world, entities[row], i);
            Value value = bytes ? value_unpack(&session->unpacker, types->table.items[i], bytes) : (Value){0};
            if (bytes)
                value_write(json_write_key(session->out, types->table.items[i]->name), types->table.items[i], &value,
                            &session->names);
        }
        const float *marker =
            session->marker.make ? pc_world_get(session->world, entities[row], session->marker.component) : NULL;
        if (marker)
            json_write_float(json_member(session->out, "marker"), *marker);
        json_end_object(session->out);
    }
    json_end_object(session->out);
    return true;
}

static Str text(const Session *session, int index) {
    Json argument = session->arguments[index];
    return json_kind(argument) == JSON_STRING ? json_string(argument) : (Str){0};
}

static uint64_t id(const Session *session, int index) {
    return text(session, index).size ? hash_fnv(text(session, index)) : 0;
}

static void read_floats(Json list, float *numbers) {
    JSON_EACH (item, list)
        *numbers++ = (float)json_number(item).real;
}

static bool select_all(Session *session) {
    Ids ids = {0};
    JSON_EACH (address, session->arguments[0])
        VEC_PUSH(session->arena, &ids, hash_fnv(json_string(address)));
    editor_select(session->editor, ids.items, ids.count, SELECT_ONLY);
    return true;
}

static bool run_frame(Session *session) {
    Json given = session->arguments[0];
    pc_edit_input input = {.fov_y = (float)json_number(json_get(given, "fov")).real,
                           .half_height = (float)json_number(json_get(given, "half_height")).real,
                           .size = {800, 600},
                           .is_down = json_bool(json_get(given, "down")),
                           .adds = json_bool(json_get(given, "adds")),
                           .cancels = json_bool(json_get(given, "cancels"))};
    read_floats(json_get(given, "camera"), input.camera);
    read_floats(json_get(given, "at"), input.pointer);
    pc_pointer pointer = pc_editor_begin(session->editor, &input);
    pc_editor_gizmo(session->editor,
                    &(pc_gizmo){(pc_gizmo_kind)json_small_integer(json_get(given, "gizmo")),
                                json_bool(json_get(given, "local")), (float)json_number(json_get(given, "snap")).real});
    json_begin_object(json_member(session->out, "result"));
    json_write_uint(json_member(session->out, "shapes"), pc_editor_end(session->editor).count);
    json_write_uint(json_member(session->out, "handle"), pointer.handle);
    json_end_object(session->out);
    return true;
}

static bool write_text(Session *session, Str result) {
    if (result.data)
        json_write_string(json_member(session->out, "result"), result);
    return result.data != NULL;
}

static bool write_address(Session *session, uint64_t entity) {
    uint32_t number = editor_number(session->editor, entity);
    return write_text(session, number == NO_INDEX
                                   ? (Str){0}
                                   : prefab_entity_address(session->arena, &session->editor->stage->prefab, number));
}

static bool add(Session *session) {
    float matrix[16];
    read_floats(session->arguments[3], matrix);
    pc_new_entity entity = {str_copy(session->arena, text(session, 0)).data,
                            str_copy(session->arena, text(session, 1)).data, id(session, 2),
                            json_first(session->arguments[3]).node ? matrix : NULL};
    return write_address(session, pc_editor_add(session->editor, &entity));
}

static bool write_orphans(Session *session) {
    const Stage *stage = session->editor->stage;
    json_begin_array(json_member(session->out, "result"));
    for (size_t i = 0; i < stage->orphans.count; i++)
        json_write_strings(session->out, &stage->orphans.items[i].candidates);
    json_end_array(session->out);
    return true;
}

static bool write_marks(Session *session) {
    uint32_t entity = editor_number(session->editor, id(session, 0));
    EntityMarks marks = editor_marks(session->editor, entity);
    return write_text(
        session,
        str_format(session->arena, "%s%s%s%s%s", marks.instance_of ? "instance " : "", marks.is_own ? "own " : "",
                   marks.is_generated ? "generated " : "", marks.has_overrides ? "overridden " : "",
                   editor_file_sets(session->editor, entity, text(session, 1), session->arena) ? "sets" : ""));
}

static bool write_recovery(Session *session) {
    StrVec names = editor_find_recovery(session->editor);
    json_write_strings(json_member(session->out, "result"), &names);
    return true;
}

// A choice is its index.
static bool run_command(Session *session, Str name) {
    Editor *editor = session->editor;
    Str first = text(session, 0);
    Str second = text(session, 1);
    uint32_t numbers[] = {json_small_integer(session->arguments[0]), json_small_integer(session->arguments[1])};
#define COMMAND(word, ...)   \
    if (str_is(name, #word)) \
    return __VA_ARGS__
    COMMAND(open, editor_open(editor, first));
    COMMAND(mark, mark_type(session, first));
    COMMAND(play, start_game(session));
    COMMAND(game, write_game(session));
    COMMAND(select, select_all(session));
    COMMAND(set, editor_set(editor, first, second));
    COMMAND(set_data, editor_set_data(editor, first, second));
    COMMAND(get, write_text(session,
                            str_from(pc_editor_get(editor, id(session, 0), str_copy(session->arena, second).data))));
    COMMAND(marks, write_marks(session));
    COMMAND(add, add(session));
    COMMAND(remove, editor_remove(editor, &editor->selection.ids));
    COMMAND(copy, write_text(session, editor_copy(editor, session->arena)));
    COMMAND(paste, editor_paste(editor, first, id(session, 1)));
    COMMAND(duplicate, editor_duplicate(editor));
    COMMAND(reparent, editor_reparent(editor, id(session, 0), id(session, 1)));
    COMMAND(make_prefab, editor_make_prefab(editor, first));
    COMMAND(make_variant, editor_make_variant(editor, first, second));
    COMMAND(make_file, editor_make_file(editor, first, second));
    COMMAND(unpack, editor_unpack(editor));
    COMMAND(apply, editor_apply_override(editor, id(session, 0), second));
    COMMAND(orphans, write_orphans(session));
    COMMAND(settle, editor_settle_orphan(editor, numbers[0], numbers[1]));
    COMMAND(settle_with, editor_settle_orphan_with(editor, numbers[0], id(session, 1)));
    COMMAND(drop, editor_drop_orphan(editor, numbers[0]));
    COMMAND(entity_at, write_address(session, editor_entity_at(editor, first, numbers[1])));
    COMMAND(undo, editor_undo(editor));
    COMMAND(redo, editor_redo(editor));
    COMMAND(save, editor_save(editor));
    COMMAND(refresh, editor_refresh(editor, (pc_conflict_choice)numbers[0]));
    COMMAND(keep, editor_keep_unsaved(editor));
    COMMAND(find_recovery, write_recovery(session));
    COMMAND(recover, editor_recover(editor, json_bool(session->arguments[0])));
    COMMAND(frame, run_frame(session));
    abort();
}

static void write_state(Session *session) {
    Editor *editor = session->editor;
    JsonWriter *out = session->out;
    json_write_text(json_member(out, "said"), pc_editor_report(editor));
    json_write_bool(json_member(out, "unsaved"), editor_has_unsaved(editor));
    json_write_bool(json_member(out, "conflict"), editor->has_conflict);
    json_write_bool(json_member(out, "behind"), editor->is_behind);
    json_write_uint(json_member(out, "steps"), editor->history.done_count);
    json_write_uint(json_member(out, "sent"), session->sent_bytes);
    json_begin_array(json_member(out, "selection"));
    for (size_t i = 0; i < editor->selection.ids.count; i++)
        json_write_string(out, prefab_entity_address(session->arena, &editor->stage->prefab,
                                                     editor_number(editor, editor->selection.ids.items[i])));
    json_end_array(out);
}

static void answer(Session *session, Str line) {
    Arena arena = {0};
    Buffer out = {.arena = &arena};
    Json command = json_first(json_parse(&arena, (Str){0}, line, (JsonOptions){0}, NULL));
    Json argument = command;
    session->arena = session->unpacker.arena = &arena;
    session->out = &(JsonWriter){.out = &out};
    session->sent_bytes = 0;
    for (size_t i = 0; i < COUNT_OF(session->arguments); i++)
        session->arguments[i] = argument = json_next(argument);
    json_begin_object(session->out);
    bool is_done = run_command(session, json_string(command));
    json_write_bool(json_member(session->out, "ok"), is_done);
    if (!str_is(json_string(command), "frame"))
        editor_end_step(session->editor);
    pc_events events = pc_poll(session->context, 0);
    for (uint32_t i = 0; i < events.count; i++)
        if (events.items[i].kind == PC_EVENT_FAILED)
            json_write_text(json_member(session->out, "game_failure"), events.items[i].message);
    write_state(session);
    json_end_object(session->out);
    puts(buffer_text(&out).data);
    fflush(stdout);
    arena_free(&arena);
}

int main(int count, char **words) {
    Arena arena = {0};
    Drafts none = {0};
    Session session = {{NULL, row_number, asset_name}, .names = {row_address}};
    ProjectOptions options = {.root = str_from(words[1]), .platform = count > 2 ? str_from(words[2]) : (Str){0}};
    // The game's layouts have to outlast the session's workspaces.
    Workspace *lasting = workspace_open(&options, &none, diags_create(&arena));
    if (!lasting)
        return 1;
    session.editor = editor_create(&options, (EditorOutlet){send_to_game, .user = &session});
    session.context = pc_context_create(&(pc_context_desc){types_runtime_table(&arena, lasting->types),
                                                           (uint32_t)lasting->types->table.count,
                                                           .files = editor_files(session.editor)});
    session.world = pc_world_create(session.context);
    for (Str line; (line = read_line(&arena)).size;)
        answer(&session, line);
    pc_context_destroy(session.context);
    pc_world_destroy(session.world);
    editor_destroy(session.editor);
    workspace_close(lasting);
    arena_free(&arena);
    return 0;
}
