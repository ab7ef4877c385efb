// One scene's way through its scripts, and what is said when they fail.
#include "base/path.h"
#include "base/text.h"
#include "script/conversation.h"

#include <math.h>

// Python stops itself at the time limit, with a traceback. This is for when it cannot.
enum { GRACE_SECONDS = 5, MOST_PRINTED_LINES = 200 };

typedef struct ScriptRun {
    Conversation conversation;
    const ScriptRequest *request;
    SceneView *view;
    Generated *generated;
} ScriptRun;

static Place place_in_script(const ScriptRun *run, Str path, size_t line) {
    Views *views = run->view->views;
    Found file = views->reader->read_file(views->reader, path);
    if (file.outcome != OUTCOME_FOUND || line == 0)
        return place_of_file(path);
    Place place = place_at_line(path, text_decode(views->arena, file.bytes), line, 1);
    Str rest = str_skip(place.text, place.offset);
    Str code = str_trim(str_cut(&rest, '\n'));
    return code.size ? (Place){path, place.text, (size_t)(code.data - place.text.data), code.size} : place;
}

static void note_lines(Diags *diags, Str text) {
    size_t count = 0;
    for (Str rest = text; rest.size; str_cut(&rest, '\n'))
        count++;
    for (size_t i = 0; text.size; i++) {
        Str line = str_cut(&text, '\n');
        if (i < MOST_PRINTED_LINES / 2 || i + MOST_PRINTED_LINES / 2 >= count)
            diag_note(diags, "%.*s", STR_ARG(line));
        else if (i == MOST_PRINTED_LINES / 2)
            diag_note(diags, "...");
    }
}

static void report_problems(const ScriptRun *run, Json problems) {
    Diags *diags = run->view->views->diags;
    JSON_EACH (problem, problems) {
        DiagCode code = diag_code_called(json_string(json_get(problem, "code")));
        Json file = json_get(problem, "file");
        Str path =
            json_string(file).size ? conversation_path(&run->conversation, file) : run->request->scripts.items[0];
        Diagnostic *diagnostic =
            diag_report(diags, code == DIAG_CODE_COUNT ? DIAG_SCRIPT_FAILED : code,
                        place_in_script(run, path, (size_t)json_number(json_get(problem, "line")).magnitude),
                        "%.*s: %.*s", STR_ARG(run->view->name), STR_ARG(json_string(json_get(problem, "message"))));
        diagnostic->address = str_copy(diags->arena, json_string(json_get(problem, "address")));
        JSON_EACH (note, json_get(problem, "notes"))
            note_lines(diags, json_string(note));
    }
}

// Python's fault handler lists the frames from the innermost, as: File "/a/b.py", line 7 in process
static Place place_of_fault(const ScriptRun *run, Str printed) {
    while (printed.size) {
        Str line = str_trim(str_cut(&printed, '\n'));
        size_t end = str_find_text(line, STR("\", line "));
        Str path;
        Number number;
        if (str_starts_with(line, "File \"") && end != NOT_FOUND &&
            path_is_below(str_skip(str_prefix(line, end), strlen("File \"")), run->conversation.root, &path) &&
            number_scan(str_skip(line, end + strlen("\", line ")), &number))
            return place_in_script(run, path, (size_t)number.magnitude);
    }
    return place_of_file(run->request->scripts.items[0]);
}

static void report_death(ScriptRun *run, Reception reception, Str end) {
    Diags *diags = run->view->views->diags;
    Str printed = str_trim(buffer_text(&run->conversation.printed));
    Place place = place_of_fault(run, printed);
    bool is_late = reception == RECEIVE_TIMED_OUT ||
                   (str_is(end, "status 1") && str_find_text(printed, STR("Timeout (")) != NOT_FOUND);
    if (is_late)
        diag_report(diags, DIAG_SCRIPT_FAILED, place, "%.*s: the script is past its time limit of %g seconds",
                    STR_ARG(run->view->name), run->request->seconds);
    else
        diag_report(diags, DIAG_SCRIPT_FAILED, place, "%.*s: Python ended with %.*s", STR_ARG(run->view->name),
                    STR_ARG(end));
    note_lines(diags, printed);
    if (is_late)
        diag_note(diags, "fix: end the loop, or raise the rule's \"time_limit\"");
    run->conversation.printed.size = 0;
}

static void generate_all(SceneView *view, const ManifestLayer *script, Generated *generated) {
    generated->generation = generation_make(view, script);
    Blueprints *prefabs = &generated->generation->prefabs;
    for (size_t i = 0; i < prefabs->count && !(script && script->diags->error_count); i++)
        VEC_PUSH(view->views->arena, &generated->prefabs, generate_prefab(generated->generation, &prefabs->items[i]));
}

// False if the manifest has problems. They go back to Python, which knows the lines that they come from.
static bool take_manifest(ScriptRun *run, Json manifest) {
    Conversation *conversation = &run->conversation;
    Arena *arena = conversation->views->arena;
    ManifestLayer layer = {manifest, LAYER_SCRIPT, diags_create(arena)};
    Str payload = conversation->payload;
    generate_all(run->view, &layer, run->generated);
    JSON_EACH (file, json_get(manifest, "files")) {
        size_t size = (size_t)json_number(file).magnitude;
        VEC_PUSH(arena, &run->generated->files, (Emitted){json_key(file), str_prefix(payload, size)});
        payload = str_skip(payload, size);
    }
    if (layer.diags->error_count == 0)
        return true;
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    json_begin_array(&writer);
    json_write_text(&writer, "problems");
    conversation_write_problems(conversation, &writer, layer.diags, 0);
    json_end_array(&writer);
    conversation_send(conversation, buffer_text(&text), (Str){0});
    return false;
}

static bool is_installed(Json result, Str path) {
    Str rest;
    JSON_EACH (folder, json_get(result, "installed"))
        if (path_is_below(path, json_string(folder), &rest))
            return true;
    return false;
}

// Python and its libraries do not move with the checkout.
static void note_paths(const ScriptRun *run, Json result, const char *key, PathUse use) {
    Reader *reader = run->view->views->reader;
    JSON_EACH (path, json_get(result, key)) {
        if (is_installed(result, json_string(path)))
            reader->note_path(reader, conversation_path(&run->conversation, path), use);
        else
            conversation_note_path(&run->conversation, path, use);
    }
}

static bool send_request(ScriptRun *run) {
    const ScriptRequest *request = run->request;
    Buffer text = {.arena = run->view->views->arena};
    JsonWriter writer = {.out = &text};
    json_begin_array(&writer);
    json_write_text(&writer, "run");
    json_begin_object(&writer);
    json_write_string(json_member(&writer, "scene"), run->view->name);
    json_write_strings(json_member(&writer, "scripts"), &request->scripts);
    json_write_uint(json_member(&writer, "o3de"), request->o3de_count);
    json_write_bool(json_member(&writer, "continues"), request->continues);
    json_write_double(json_member(&writer, "seconds"), request->debugging.is_interactive ? 0 : request->seconds);
    json_write_bool(json_member(&writer, "pdb"), request->debugging.wants_pdb);
    json_write_uint(json_member(&writer, "debugpy"), request->debugging.debugpy_port);
    json_end_object(&writer);
    json_end_array(&writer);
    return conversation_send(&run->conversation, buffer_text(&text), (Str){0});
}

// Returns RECEIVED if the script came to an end by itself.
static Reception converse(ScriptRun *run, bool *is_reusable) {
    Conversation *conversation = &run->conversation;
    Reception reception;
    send_request(run);
    while ((reception = conversation_receive(conversation)) == RECEIVED) {
        Json verb = json_first(conversation->message);
        Json result = json_next(verb);
        if (!str_is(json_string(verb), "done")) {
            conversation_answer(conversation);
            continue;
        }
        report_problems(run, json_get(result, "problems"));
        note_paths(run, result, "libraries", PATH_CONTENT);
        note_paths(run, result, "looked_for", PATH_KIND);
        note_paths(run, result, "listed", PATH_LISTING);
        *is_reusable = json_bool(json_get(result, "reusable"));
        if (!json_exists(json_get(result, "manifest")) || take_manifest(run, json_get(result, "manifest")))
            break;
    }
    return reception;
}

static bool scripts_exist(const ScriptRequest *request, Views *views) {
    bool exist = true;
    for (size_t i = 0; i < request->scripts.count; i++) {
        Found file = views->reader->read_file(views->reader, request->scripts.items[i]);
        exist &= found_file_or_report(&file, request->scripts.items[i], place_of_file(request->scripts.items[i]),
                                      views->diags);
    }
    return exist;
}

static void run_scripts(ScriptPool *pool, const ScriptRequest *request, SceneView *view, Generated *generated) {
    Views *views = view->views;
    ScriptWorker worker;
    if (!scripts_exist(request, views) || !pool_take(pool, request, views->diags, &worker))
        return;
    bool is_interactive = request->debugging.is_interactive;
    ScriptRun run = {{views, pool_root(pool), &worker.channel,
                      is_interactive ? INFINITY : request->seconds + GRACE_SECONDS, .printed = {.arena = views->arena}},
                     request,
                     view,
                     generated};
    bool is_reusable = false;
    Reception reception = converse(&run, &is_reusable);
    if (reception != RECEIVED)
        report_death(&run, reception, os_child_stop(views->arena, &worker.channel, reception == RECEIVE_CLOSED));
    else if (is_reusable)
        pool_give_back(pool, worker);
    else
        os_child_stop(views->arena, &worker.channel, is_interactive ? GRACE_SECONDS : 0);
    if (run.conversation.printed.size) {
        diag_report(views->diags, DIAG_SCRIPT_OUTPUT, place_of_file(request->scripts.items[0]),
                    "%.*s: the script printed", STR_ARG(view->name));
        note_lines(views->diags, buffer_text(&run.conversation.printed));
    }
}

bool script_generate(ScriptPool *pool, const ScriptRequest *request, SceneView *view, Generated *generated) {
    size_t errors = view->views->diags->error_count;
    *generated = (Generated){0};
    if (request->scripts.count)
        run_scripts(pool, request, view, generated);
    else
        generate_all(view, NULL, generated);
    return generated->generation && view->views->diags->error_count == errors;
}

void script_serve(Views *views, Str project_root, Str scene_name) {
    Channel channel = os_parent_channel();
    Conversation conversation = {
        views, project_root, &channel, INFINITY, {.arena = views->arena}, .subject = scene_name};
    while (conversation_receive(&conversation) == RECEIVED && conversation_answer(&conversation))
        continue;
}
