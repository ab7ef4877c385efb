#include "editor/landmarks.h"

#include "os/files.h"

void landmarks_begin(Landmarks *landmarks, Arena *arena, const UiInput *input) {
    landmarks->text = (Buffer){.arena = arena};
    landmarks->writer = (JsonWriter){&landmarks->text, .spread_depth = 2};
    landmarks->scale = input->scale;
    landmarks->pauses += input->key == KEY_PAUSE;
    landmarks->frames++;
    json_begin_object(&landmarks->writer);
    json_begin_object(json_member(&landmarks->writer, "landmarks"));
}

void landmarks_add(Landmarks *landmarks, UiText name, Rect rect) {
    double scale = landmarks->scale;
    json_write_vector(json_write_key(&landmarks->writer, (Str){name.data, name.size}),
                      (double[]){rect.x * scale, rect.y * scale, rect.width * scale, rect.height * scale}, 4);
}

void landmarks_write(Landmarks *landmarks, bool is_idle) {
    JsonWriter *writer = &landmarks->writer;
    if (!landmarks->path.size)
        return;
    json_end_object(writer);
    json_write_bool(json_member(writer, "idle"), is_idle);
    json_write_uint(json_member(writer, "pauses"), landmarks->pauses);
    json_write_uint(json_member(writer, "frames"), landmarks->frames);
    json_write_double(json_member(writer, "pane_seconds"), landmarks->pane_seconds);
    json_end_object(writer);
    os_disk()->write(os_disk(), landmarks->path, buffer_text(&landmarks->text), WRITE_QUICKLY);
}
