// What a game sends back.
#include "live/client/link.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SET_ROOM = 96 };

static char *add_quoted(char *out, const char *text) {
    *out++ = '"';
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            out += snprintf(out, sizeof "\\u0000", "\\u%04x", *text);
        else
            *out++ = *text;
    *out++ = '"';
    return out;
}

// The value travels as a string, so that no text can be more than a value.
bool pc_live_set(pc_live *live, const char *prefab, uint64_t entity, const char *path, const char *json) {
    char *body = malloc(SET_ROOM + sizeof "\\u0000" * (strlen(path) + strlen(json)));
    if (!body)
        return false;
    char *end = add_quoted(body + snprintf(body, SET_ROOM, "[{\"entity\":%" PRIu64 ",\"path\":", entity), path);
    end = add_quoted(end + snprintf(end, sizeof ",\"json\":", ",\"json\":"), json);
    *end++ = '}';
    *end++ = ']';
    bool is_sent = pcl_ask(live, "set", prefab, body, (size_t)(end - body));
    if (is_sent) {
        live->refusal[0] = 0;
        live->has_unsaved = true;
        live->has_lost_changes = false;
    }
    free(body);
    return is_sent;
}

bool pc_live_save(pc_live *live) {
    if (live->has_lost_changes || !pcl_ask(live, "save", NULL, NULL, 0))
        return false;
    live->refusal[0] = 0;
    live->has_unsaved = false;
    live->open_saves++;
    return true;
}
