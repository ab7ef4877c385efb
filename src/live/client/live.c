#include "live/client/link.h"

#include "runtime/format.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LAST_SAVE_SECONDS 10.0

enum { MOST_MESSAGES_A_POLL = 4096, MOST_UNSENT = 16 << 20 };

// Null if memory runs out.
static const char *keep_text(pcl_text **list, const char *first, const char *second, const char *third) {
    size_t size = strlen(first) + strlen(second) + strlen(third) + 1;
    pcl_text *kept = malloc(sizeof *kept + size);
    if (!kept)
        return NULL;
    snprintf(kept->text, size, "%s%s%s", first, second, third);
    kept->next = *list;
    *list = kept;
    return kept->text;
}

static void free_texts(pcl_text *list) {
    while (list) {
        pcl_text *next = list->next;
        free(list);
        list = next;
    }
}

pc_live *pc_live_create(const pc_live_desc *desc) {
    pc_live *live = calloc(1, sizeof *live);
    if (!live)
        return NULL;
    pcl_dialler *dialler = &live->dialler;
    if (desc->address) {
        dialler->address = keep_text(&live->texts, desc->address, "", "");
        dialler->token = keep_text(&live->texts, desc->token ? desc->token : "", "", "");
    } else {
        dialler->state_folder = keep_text(&live->texts, desc->project && *desc->project ? desc->project : ".",
                                          "/.precast/", desc->platform && *desc->platform ? desc->platform : "host");
    }
    pcl_dial_open(dialler);
    live->fetcher = *dialler;
    if (dialler->state_folder || (dialler->address && dialler->token))
        return live;
    pc_live_destroy(live);
    return NULL;
}

bool pcl_ask(pc_live *live, const char *verb, const char *argument, const char *body, size_t size) {
    pcl_line *line = &live->dialler.line;
    if (!live->dialler.is_welcome || pcl_unsent(line) > MOST_UNSENT || !pcl_put(line, verb, argument, body, size))
        return false;
    live->open_questions++;
    pcl_flush(line);
    return true;
}

static void set_refusal(pc_live *live, const char *text, size_t size) {
    live->refused_asset = 0;
    snprintf(live->refusal, sizeof live->refusal, "%.*s",
             (int)(size < sizeof live->refusal ? size : sizeof live->refusal), text);
}

static void begin_connection(pc_live *live) {
    live->holdings.mark = 0;
    static const char loss[] = "the connection has ended, and taken this game's unsaved changes along; set them again";
    live->has_lost_changes |= live->has_unsaved || live->open_saves;
    set_refusal(live, loss, live->has_lost_changes ? sizeof loss : 0);
    live->holdings.count = live->open_questions = live->open_saves = 0;
    live->has_unsaved = false;
    live->is_building = true;
    pcl_put(&live->dialler.line, "follow", "report", NULL, 0);
    if (live->wants_types)
        pcl_ask(live, "types", NULL, NULL, 0);
    for (const pcl_text *name = live->wanted; name; name = name->next)
        pcl_ask(live, "want", name->text, NULL, 0);
}

static void take_report(pc_live *live, const pcl_message *message) {
    char *rest = NULL;
    char *report = realloc(live->report, message->size + 1);
    live->is_building = false;
    live->has_new_cycle = true;
    live->state.error_count = (uint32_t)strtoul(message->argument, &rest, 10);
    live->state.warning_count = (uint32_t)strtoul(rest, NULL, 10);
    if (!report)
        return;
    memcpy(report, message->body, message->size);
    report[message->size] = 0;
    live->report = report;
    live->report_hash = pcf_fnv(PCF_FNV_START, report, message->size);
}

// Without a context, the watcher is told again what that has, and so sends it again.
static void take_asset(pc_live *live, pc_context *context, const pcl_message *message) {
    pc_asset asset = pc_asset_from_name(message->argument);
    if (!context) {
        live->holdings.mark = 0;
    } else if (pc_reload_bytes(context, message->body, message->size) != PC_OK) {
        set_refusal(live, pc_error_message(context), strlen(pc_error_message(context)));
        live->refused_asset = asset;
    } else if (asset == live->refused_asset) {
        set_refusal(live, "", 0);
    }
}

static bool is_about(const pcl_message *message, const char *verb) {
    return strncmp(message->argument, verb, strlen(verb)) == 0 && strcspn(message->argument, " ") == strlen(verb);
}

// Some refusals answer no question, such as that of a draft which another file's change has broken.
static void take_answer(pc_live *live, const pcl_message *message) {
    bool is_save = is_about(message, "save");
    if (pcl_is(message, "refused"))
        set_refusal(live, message->body, message->size);
    live->has_unsaved |= is_save && pcl_is(message, "refused");
    live->open_saves -= is_save && live->open_saves;
    if (is_save || is_about(message, "set") || is_about(message, "want") || is_about(message, "types"))
        live->open_questions -= live->open_questions > 0;
}

// A later watcher may have more verbs.
static void take(pc_live *live, pc_context *context, const pcl_message *message) {
    if (pcl_is(message, "asset"))
        take_asset(live, context, message);
    else if (pcl_is(message, "welcome"))
        begin_connection(live);
    else if (pcl_is(message, "building"))
        live->is_building = true;
    else if (pcl_is(message, "report"))
        take_report(live, message);
    else if (pcl_is(message, "types"))
        pcl_types_add(&live->types, message->body, message->size);
    else if (pcl_is(message, "done") || pcl_is(message, "refused"))
        take_answer(live, message);
}

static void take_messages(pc_live *live, pc_context *context) {
    pcl_message message;
    size_t count = 0;
    while (count < MOST_MESSAGES_A_POLL && pcl_dial_take(&live->dialler, &message)) {
        take(live, context, &message);
        count++;
    }
    live->has_more = count == MOST_MESSAGES_A_POLL;
    // A cycle may have mended what a refused version needs, though that version itself is the same.
    if (context && live->has_new_cycle)
        pcl_doubt_refused(&live->holdings, context);
    live->has_new_cycle &= !context;
    if (context && live->dialler.is_welcome)
        pcl_announce(&live->holdings, &live->dialler.line, context);
    pcl_flush(&live->dialler.line);
}

// A socket that is closed with input unread drops what it has yet to send.
static void finish_saving(pc_live *live) {
    double end = pcl_seconds() + LAST_SAVE_SECONDS;
    while (live->open_saves && live->dialler.is_welcome && (live->has_more || pcl_dial_wait(&live->dialler, end)))
        take_messages(live, NULL);
}

void pc_live_destroy(pc_live *live) {
    if (!live)
        return;
    finish_saving(live);
    pcl_dial_close(&live->dialler);
    pcl_dial_close(&live->fetcher);
    pcl_types_free(live->types);
    free_texts(live->texts);
    free_texts(live->wanted);
    free(live->holdings.ids);
    free(live->report);
    free(live);
}

static bool is_busy(const pc_live *live) {
    return live->dialler.is_welcome && (live->is_building || live->open_questions);
}

pc_live_state pc_live_poll(pc_live *live, pc_context *context) {
    pc_live_state *state = &live->state;
    take_messages(live, context);
    state->is_connected = live->dialler.is_welcome;
    state->is_busy = is_busy(live);
    state->report = live->report ? live->report : "";
    state->trouble = state->is_connected ? live->refusal : live->dialler.trouble;
    uint64_t numbers[] = {state->is_connected, state->is_busy, state->error_count, state->warning_count,
                          live->report_hash};
    uint64_t hash = pcf_fnv(pcf_fnv(PCF_FNV_START, numbers, sizeof numbers), state->trouble, strlen(state->trouble));
    state->has_news = hash != live->told;
    live->told = hash;
    return *state;
}

bool pc_live_wait(pc_live *live, uint32_t milliseconds) {
    double end = pcl_seconds() + milliseconds / 1000.0;
    do
        take_messages(live, NULL);
    while ((!live->dialler.is_welcome || is_busy(live)) && (live->has_more || pcl_dial_wait(&live->dialler, end)));
    return live->dialler.is_welcome && !is_busy(live);
}

intptr_t pc_live_handle(const pc_live *live) {
    const pcl_line *line = &live->dialler.line;
    bool is_idle = live->dialler.is_welcome && !line->fault && !pcl_unsent(line) && !live->has_more;
    return is_idle ? line->socket : PCL_NO_SOCKET;
}

bool pc_live_want(pc_live *live, const char *name) {
    for (const pcl_text *known = live->wanted; known; known = known->next)
        if (strcmp(known->text, name) == 0)
            return true;
    if (!keep_text(&live->wanted, name, "", ""))
        return false;
    pcl_ask(live, "want", name, NULL, 0);
    return true;
}

const pc_live_types *pc_live_get_types(pc_live *live) {
    if (!live->wants_types)
        pcl_ask(live, "types", NULL, NULL, 0);
    live->wants_types = true;
    return live->types ? &live->types->view : NULL;
}
