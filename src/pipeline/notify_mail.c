// Headers hold only fixed words, numbers and checked addresses. All that people wrote is in the encoded body.
#include "pipeline/notify.h"

#include "base/map.h"
#include "base/text.h"
#include "os/program.h"

#include <time.h>

enum { LONGEST_ADDRESS = 254, ERRORS_IN_A_MAIL = 50, ENCODED_LINE = 72 };

typedef struct Letter {
    Str to;
    IndexVec errors;
} Letter;

typedef struct Post {
    Arena *arena;
    VEC(Letter) letters;
    StrMap by_folded_address;
} Post;

bool is_mail_address(Str text) {
    size_t at = str_find(text, '@');
    for (size_t i = 0; i < text.size; i++)
        if (i != at && !char_is_word(text.data[i]) && str_find(STR(".+-'=#&/~"), text.data[i]) == NOT_FOUND)
            return false;
    return at != NOT_FOUND && at > 0 && at + 1 < text.size && text.size <= LONGEST_ADDRESS;
}

static bool add_to_letter(Post *post, Str address, uint32_t error) {
    if (!is_mail_address(address))
        return false;
    Str folded = folded_copy(post->arena, address);
    uint32_t index = str_map_add(post->arena, &post->by_folded_address, folded, (uint32_t)post->letters.count);
    if (index == post->letters.count)
        VEC_PUSH(post->arena, &post->letters, (Letter){.to = address});
    IndexVec *errors = &post->letters.items[index].errors;
    if (errors->count == 0 || *VEC_LAST(errors) != error)
        VEC_PUSH(post->arena, errors, error);
    return true;
}

static bool address_error(Post *post, const NotifySettings *settings, Suspects suspects, uint32_t error) {
    bool has_reader = false;
    for (size_t i = 0; i < COUNT_OF(suspects.of); i++)
        if (suspects.of[i] && !suspects.of[i]->is_uncommitted)
            has_reader |= add_to_letter(post, suspects.of[i]->email, error);
    if (has_reader)
        return true;
    for (size_t i = 0; i < settings->fallback.count; i++)
        has_reader |= add_to_letter(post, settings->fallback.items[i], error);
    return has_reader;
}

// Returns how many errors go to nobody. One that only follows from another is left to that one's readers.
static size_t address_errors(Post *post, const NotifySettings *settings, const Verdict *verdict) {
    size_t unread = 0;
    for (uint32_t i = 0; i < verdict->diags->list.count; i++) {
        const Diagnostic *each = &verdict->diags->list.items[i];
        if (each->severity == SEVERITY_ERROR && each->code != DIAG_DEPENDENCY_FAILED)
            unread += !address_error(post, settings, verdict_suspects(verdict, i), i);
    }
    return unread;
}

static void add_quoted_printable(Buffer *out, Str text) {
    size_t line_start = out->size;
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        bool ends_line = i + 1 == text.size || text.data[i + 1] == '\n';
        if (c == '\n' || out->size - line_start >= ENCODED_LINE) {
            buffer_add_text(out, c == '\n' ? "\r\n" : "=\r\n");
            line_start = out->size;
        }
        if ((c > ' ' && c <= '~' && c != '=') || (c == ' ' && !ends_line))
            buffer_add_char(out, (char)c);
        else if (c != '\n')
            buffer_format(out, "=%02X", c);
    }
}

static Str body_of(Arena *arena, const Letter *letter, const Verdict *verdict) {
    Buffer body = {.arena = arena};
    buffer_add_text(&body, "The assets of ");
    buffer_add_printable(&body, verdict->project_name);
    buffer_add_text(&body, " do not build. Run \"precast build\" to see this on your own machine.\n");
    for (size_t i = 0; i < MIN(letter->errors.count, ERRORS_IN_A_MAIL); i++) {
        buffer_add_char(&body, '\n');
        diag_render(&body, &verdict->diags->list.items[letter->errors.items[i]], false);
    }
    if (letter->errors.count > ERRORS_IN_A_MAIL)
        buffer_format(&body, "\nAnd %zu more.\n", letter->errors.count - ERRORS_IN_A_MAIL);
    return buffer_text(&body);
}

static Str compose(Arena *arena, Str from, const Letter *letter, const Verdict *verdict) {
    Buffer mail = {.arena = arena};
    char date[64];
    time_t now = time(NULL);
    strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S +0000", gmtime(&now));
    buffer_format(&mail, "Date: %s\r\nFrom: Precast <%.*s>\r\nTo: <%.*s>\r\n", date, STR_ARG(from),
                  STR_ARG(letter->to));
    buffer_format(&mail, "Subject: The asset build has %zu error%s for you\r\n", letter->errors.count,
                  letter->errors.count == 1 ? "" : "s");
    buffer_format(&mail, "Message-ID: <%016llx%.*s>\r\n", (unsigned long long)os_random(),
                  STR_ARG(str_skip(from, str_find(from, '@'))));
    buffer_add_text(&mail, "Auto-Submitted: auto-generated\r\nMIME-Version: 1.0\r\n"
                           "Content-Type: text/plain; charset=utf-8\r\n"
                           "Content-Transfer-Encoding: quoted-printable\r\n\r\n");
    add_quoted_printable(&mail, body_of(arena, letter, verdict));
    return buffer_text(&mail);
}

// Returns whether the server is worth trying for the next.
static bool send_letter(Arena *arena, WebClient *client, const NotifySettings *settings, const Letter *letter,
                        const Verdict *verdict, Diags *troubles) {
    WebRequest request = {WEB_MAIL,
                          settings->smtp,
                          .body = compose(arena, settings->from, letter, verdict),
                          .user = settings->user,
                          .password = settings->password,
                          .mail_from = settings->from,
                          .patience = NOTIFY_PATIENCE_SECONDS};
    VEC_PUSH(arena, &request.mail_to, letter->to);
    WebReply reply = web_send(client, arena, &request);
    if (!reply.failure.size)
        return true;
    if (reply.status >= 400) {
        diag_report(troubles, DIAG_NOTIFY_FAILED, (Place){0}, "the server refused the mail to %.*s, with status %ld",
                    STR_ARG(letter->to), reply.status);
        return true;
    }
    diag_report(troubles, DIAG_NOTIFY_FAILED, (Place){0}, "the mail to %.*s, and any after it, was not sent: %.*s",
                STR_ARG(letter->to), STR_ARG(reply.failure));
    diag_note(troubles, "fix: check \"smtp\" in \"notify\", PRECAST_SMTP_USER and PRECAST_SMTP_PASSWORD; "
                        "logging in needs TLS");
    return false;
}

void notify_by_mail(Arena *arena, WebClient *client, const NotifySettings *settings, const Verdict *verdict,
                    Diags *troubles) {
    Post post = {.arena = arena};
    size_t unread = address_errors(&post, settings, verdict);
    for (size_t i = 0; i < post.letters.count; i++)
        if (!send_letter(arena, client, settings, &post.letters.items[i], verdict, troubles))
            break;
    if (unread == 0)
        return;
    diag_report(troubles, DIAG_NOTIFY_FAILED, (Place){0}, "there is nobody to mail about %zu error%s", unread,
                unread == 1 ? "" : "s");
    diag_note(troubles, "fix: give \"notify\" a \"fallback\" address");
}
