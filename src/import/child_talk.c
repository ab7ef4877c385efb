#include "import/child_talk.h"

// Four sections of 4 GiB would be past every other limit.
#define LONGEST_MESSAGE ((uint64_t)1 << 34)

void talk_send(Talk *talk, MessageKind kind, Str bytes) {
    uint64_t header[] = {kind, bytes.size};
    os_channel_send(&talk->channel, (Str){(const char *)header, sizeof header});
    os_channel_send(&talk->channel, bytes);
}

bool talk_receive(Talk *talk, MessageKind *kind, Str *bytes) {
    uint64_t header[2];
    talk->reception = os_channel_receive(&talk->channel, (char *)header, sizeof header, &talk->seconds, &talk->printed);
    if (talk->reception != RECEIVED || header[0] > MESSAGE_RESULT || header[1] > LONGEST_MESSAGE)
        return false;
    char *room = ARENA_RAW(talk->arena, char, header[1]);
    *kind = (MessageKind)header[0];
    *bytes = (Str){room, header[1]};
    talk->reception = os_channel_receive(&talk->channel, room, bytes->size, &talk->seconds, &talk->printed);
    return talk->reception == RECEIVED;
}

// An arena's words, C++'s, and those of OpenCASCADE's allocators.
bool tells_of_no_memory(Str text) {
    static const char *const phrases[] = {"out of memory", "std::bad_alloc", "alloc failed"};
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (str_find_text(text, str_from(phrases[i])) < text.size)
            return true;
    return false;
}

static void transfer_aligned(Wire *wire, Str *bytes) {
    WIRE_PLAIN(wire, bytes->size);
    WIRE_ARRAY(wire, bytes->data, bytes->size);
}

void transfer_result(Wire *wire, Diags *diags, Scene *scene) {
    size_t count = diags->list.count;
    bool has_scene = diags->error_count == 0;
    WIRE_PLAIN(wire, count);
    WIRE_PLAIN(wire, has_scene);
    for (size_t i = 0; i < count && !wire->failed; i++) {
        Diagnostic diagnostic = wire->loading ? (Diagnostic){0} : diags->list.items[i];
        diag_transfer(wire, &diagnostic);
        if (wire->loading)
            diag_add_copy(diags, &diagnostic);
    }
    for (SceneSection section = 0; section < SECTION_COUNT && has_scene; section++) {
        Str bytes = wire->loading ? (Str){0} : scene_save(wire->arena, scene, section);
        transfer_aligned(wire, &bytes);
        if (wire->loading)
            scene_load(wire->arena, bytes, section, scene);
    }
    for (size_t i = 0; i < scene->textures.count && has_scene; i++)
        transfer_aligned(wire, &scene->textures.items[i].bytes);
}
