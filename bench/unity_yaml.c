// Prints the seconds that Precast and libyaml take for the same Unity files, and how many objects and bytes those are.
// libyaml cannot read such a file whole, so it gets the objects' bodies, cut out beforehand, and gives only events.
#include "import/unity/yaml.h"
#include "os/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <yaml.h>

enum { ROUNDS = 7 };

static void add_bodies(Arena *arena, Str text, StrVec *bodies) {
    for (bool is_in_body = false; text.size;) {
        Str line = str_cut(&text, '\n');
        if (str_starts_with(line, "--- !u!")) {
            VEC_PUSH(arena, bodies, str_prefix(text, 0));
            is_in_body = true;
        } else if (is_in_body) {
            VEC_LAST(bodies)->size += line.size + (text.size > 0);
        }
    }
}

static size_t parse_ours(const StrVec *files) {
    size_t objects = 0;
    for (size_t i = 0; i < files->count; i++) {
        Arena arena = {0};
        YamlFile file;
        if (!yaml_parse(&arena, STR("file"), files->items[i], diags_create(&arena), &file))
            exit(1);
        objects += file.documents.count;
        arena_free(&arena);
    }
    return objects;
}

static size_t parse_theirs(const StrVec *bodies) {
    size_t objects = 0;
    for (size_t i = 0; i < bodies->count; i++) {
        yaml_parser_t parser;
        yaml_event_t event;
        yaml_parser_initialize(&parser);
        yaml_parser_set_input_string(&parser, (const unsigned char *)bodies->items[i].data, bodies->items[i].size);
        for (bool is_at_end = false; !is_at_end; yaml_event_delete(&event)) {
            if (!yaml_parser_parse(&parser, &event))
                exit(1);
            objects += event.type == YAML_DOCUMENT_END_EVENT;
            is_at_end = event.type == YAML_STREAM_END_EVENT;
        }
        yaml_parser_delete(&parser);
    }
    return objects;
}

int main(int count, char **arguments) {
    Arena arena = {0};
    StrVec inputs[2] = {0};
    size_t (*const parsers[])(const StrVec *) = {parse_ours, parse_theirs};
    double least[] = {1e9, 1e9};
    size_t objects[2];
    size_t bytes = 0;
    for (int i = 1; i < count; i++) {
        Str text;
        if (os_disk()->read(os_disk(), &arena, str_from(arguments[i]), &text) != 0)
            return 1;
        VEC_PUSH(&arena, &inputs[0], text);
        add_bodies(&arena, text, &inputs[1]);
        bytes += text.size;
    }
    for (size_t turn = 0; turn < 2 * (size_t)ROUNDS; turn++) {
        clock_t start = clock();
        objects[turn % 2] = parsers[turn % 2](&inputs[turn % 2]);
        double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        least[turn % 2] = MIN(least[turn % 2], seconds);
    }
    printf("%f %f %zu %zu\n", least[0], least[1], objects[0], bytes);
    arena_free(&arena);
    return objects[0] != objects[1];
}
