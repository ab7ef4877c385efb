// The settings, and the webhook.
#include "pipeline/notify.h"

#include "base/text.h"
#include "os/program.h"
#include "json/expect.h"

enum { SUMMARY_ERRORS = 10, SUMMARY_MESSAGE = 200 };

static void check_address(Json value, Diags *diags) {
    if (json_kind(value) == JSON_STRING && !is_mail_address(json_string(value)))
        diag_report(diags, DIAG_WRONG_TYPE, json_place(value), "this needs a plain address, such as ci@example.com");
}

// Its errors show no line of the file, since that may hold a secret.
static Str read_url(Json notify_object, const char *key, const char *scheme, Diags *diags) {
    Json value = json_get(notify_object, key);
    Str url = json_string(value);
    Str rest = url;
    Str written_scheme = str_cut(&rest, ':');
    bool is_secure = str_equal_folded(written_scheme, str_format(diags->arena, "%ss", scheme));
    bool has_scheme = (is_secure || str_equal_folded(written_scheme, str_from(scheme))) && str_starts_with(rest, "//");
    rest = str_skip(rest, 2);
    if (!json_exists(value) || (has_scheme && str_find(str_cut(&rest, '/'), '@') == NOT_FOUND))
        return url;
    diag_report(diags, DIAG_WRONG_TYPE, place_of_file(STR(SETTINGS_FILE)),
                "\"%s\" in \"notify\" needs a URL that starts with %s:// or %ss://, with no credentials in it", key,
                scheme, scheme);
    diag_note(diags, "fix: secrets go in PRECAST_SMTP_USER, PRECAST_SMTP_PASSWORD and PRECAST_WEBHOOK");
    return (Str){0};
}

NotifySettings notify_settings_read(Arena *arena, Json settings, Diags *diags) {
    static const char *const keys[] = {"smtp", "from", "fallback", "webhook", NULL};
    Json object = json_get(settings, "notify");
    Json fallback = json_get(object, "fallback");
    Str secret_webhook = str_trim(os_variable(arena, "PRECAST_WEBHOOK"));
    json_expect_keys(object, keys, diags);
    NotifySettings notify = {.user = os_variable(arena, "PRECAST_SMTP_USER"),
                             .password = os_variable(arena, "PRECAST_SMTP_PASSWORD")};
    notify.smtp = read_url(object, "smtp", "smtp", diags);
    notify.webhook = read_url(object, "webhook", "http", diags);
    notify.webhook = secret_webhook.size ? secret_webhook : notify.webhook;
    Json from = notify.smtp.size ? json_require(object, "from", JSON_STRING, diags) : (Json){0};
    notify.from = json_string(from);
    notify.fallback = json_expect_strings(arena, fallback, diags);
    check_address(from, diags);
    check_address(fallback, diags);
    JSON_EACH (item, fallback)
        check_address(item, diags);
    if (!is_mail_address(notify.from))
        notify.smtp = (Str){0};
    return notify;
}

// In a block of code, with these few characters replaced, a chat makes no mention or link of a name.
static void add_inert(Buffer *out, Str text) {
    Buffer printable = {.arena = out->arena};
    buffer_add_printable(&printable, text);
    for (size_t i = 0; i < printable.size; i++) {
        switch (printable.data[i]) {
        case '&': buffer_add_text(out, "&amp;"); break;
        case '<': buffer_add_text(out, "&lt;"); break;
        case '>': buffer_add_text(out, "&gt;"); break;
        case '`': buffer_add_char(out, '\''); break;
        default: buffer_add_char(out, printable.data[i]);
        }
    }
}

static void add_summary_line(Buffer *out, const Diagnostic *error, Suspects suspects) {
    add_inert(out, str_format(out->arena, "%.*s: %.*s", STR_ARG(error->file.size ? error->file : STR("precast")),
                              STR_ARG(str_prefix(error->message, SUMMARY_MESSAGE))));
    for (size_t i = 0; i < COUNT_OF(suspects.of); i++) {
        const Blame *blame = suspects.of[i];
        if (blame && !blame->is_uncommitted && (blame->name.size || blame->email.size))
            add_inert(out, str_format(out->arena, " (%.*s)", STR_ARG(blame->name.size ? blame->name : blame->email)));
    }
    buffer_add_char(out, '\n');
}

static Str summarize(Arena *arena, const Verdict *verdict) {
    const Diags *diags = verdict->diags;
    Buffer text = {.arena = arena};
    buffer_format(&text, "The asset build has %zu error%s.\n```\n", diags->error_count,
                  diags->error_count == 1 ? "" : "s");
    add_inert(&text, verdict->project_name);
    buffer_add_char(&text, '\n');
    for (size_t i = 0, shown = 0; i < diags->list.count && shown < SUMMARY_ERRORS; i++) {
        if (diags->list.items[i].severity != SEVERITY_ERROR)
            continue;
        add_summary_line(&text, &diags->list.items[i], verdict_suspects(verdict, i));
        shown++;
    }
    buffer_add_text(&text, "```");
    return buffer_text(&text);
}

static void call_webhook(Arena *arena, WebClient *client, Str url, const Verdict *verdict, Diags *troubles) {
    Buffer body = {.arena = arena};
    JsonWriter writer = {.out = &body};
    json_begin_object(&writer);
    json_write_string(json_member(&writer, "text"), summarize(arena, verdict));
    verdict_write_members(&writer, verdict);
    json_end_object(&writer);
    WebRequest request = {WEB_POST, url, .body = buffer_text(&body), .patience = NOTIFY_PATIENCE_SECONDS};
    VEC_PUSH(arena, &request.headers, STR("Content-Type: application/json"));
    WebReply reply = web_send(client, arena, &request);
    if (reply.failure.size)
        diag_report(troubles, DIAG_NOTIFY_FAILED, (Place){0}, "the webhook could not be called: %.*s",
                    STR_ARG(reply.failure));
    else if (reply.status / 100 != 2)
        diag_report(troubles, DIAG_NOTIFY_FAILED, (Place){0}, "the webhook answered with status %ld", reply.status);
}

static void send_all(Arena *arena, const NotifySettings *settings, const Verdict *verdict, Diags *troubles) {
    if (!settings->smtp.size && !settings->webhook.size) {
        diag_report(troubles, DIAG_NOTIFY_FAILED, (Place){0}, "there is no mail server and no webhook to use");
        diag_note(troubles, "fix: give \"notify\" in " SETTINGS_FILE " an \"smtp\" and a \"from\", or set "
                            "PRECAST_WEBHOOK");
        return;
    }
    if (verdict->diags->error_count == 0)
        return;
    Str reason = {0};
    WebClient *client = web_open(arena, &reason);
    if (!client) {
        diag_report(troubles, DIAG_NOTIFY_FAILED, (Place){0}, "nobody can be told without libcurl: %.*s",
                    STR_ARG(reason));
        return;
    }
    if (settings->smtp.size)
        notify_by_mail(arena, client, settings, verdict, troubles);
    if (settings->webhook.size)
        call_webhook(arena, client, settings->webhook, verdict, troubles);
    web_close(client);
}

// Copies are added even past the limit on diagnostics, which the worst builds reach.
void notify(Arena *arena, const NotifySettings *settings, const Verdict *verdict) {
    Diags troubles = {.arena = arena};
    send_all(arena, settings, verdict, &troubles);
    for (size_t i = 0; i < troubles.list.count; i++)
        diag_add_copy(verdict->diags, &troubles.list.items[i]);
}
