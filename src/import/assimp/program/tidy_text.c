// Assimp misreads much that OBJ, PLY and STL allow, such as indents, blank lines, spaces in names and a group that is
// taken up again. So it gets each file in the plainest spelling.
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "import/assimp/program/reading.h"

#include <assimp/material.h>

typedef struct Group {
    Str name;
    Str material; // Of its last face.
    Buffer faces;
} Group;

typedef struct Obj {
    Import *import;
    Arena *arena;
    Buffer positions, others, library;
    int64_t counts[3]; // Of positions, UVs and normals so far.
    bool has_colors, lacks_library;
    Str object, group_name, material;
    uint32_t group; // NO_INDEX until a face needs it.
    VEC(Group) groups;
    StrMap group_indices, libraries, materials;
    StrVec used_materials;
} Obj;

static void add_line(Buffer *out, Str keyword, Str rest) {
    buffer_add(out, keyword);
    buffer_add(out, rest);
    buffer_add_char(out, '\n');
}

Str tidy_ply(Arena *arena, Str text) {
    Buffer out = {.arena = arena};
    for (Str line; (line = str_next_line(&text)).size;)
        add_line(&out, line, (Str){0});
    return buffer_text(&out);
}

Str tidy_stl(Arena *arena, Str text) {
    Buffer out = {.arena = arena};
    for (Str line; (line = str_next_line(&text)).size;) {
        Str words = line;
        if (str_equal_folded(str_next_word(&words), STR("solid")) && words.size) {
            add_line(&out, STR("solid "), str_replace(arena, str_trim(words), ' ', NAME_SPACE));
        } else {
            fold_case(line, buffer_extend(&out, line.size));
            buffer_add_char(&out, '\n');
        }
    }
    return buffer_text(&out);
}

static Str next_statement(Arena *arena, Str *rest) {
    Str line = str_next_line(rest);
    if (!str_ends_with(line, "\\") || str_starts_with(line, "#"))
        return line;
    Buffer joined = {.arena = arena};
    for (; str_ends_with(line, "\\"); line = str_next_line(rest))
        buffer_format(&joined, "%.*s ", STR_ARG(str_prefix(line, line.size - 1)));
    buffer_add(&joined, line);
    return buffer_text(&joined);
}

// Assimp keeps colours in a list of their own, so either every position has one or none has.
static Str tidy_positions(const Obj *obj) {
    Buffer out = {.arena = obj->arena};
    Str rest = {obj->positions.data, obj->positions.size};
    for (Str line; (line = str_next_line(&rest)).size;) {
        Str words = line;
        size_t count = 0;
        while (count < 7 && str_next_word(&words).size)
            count++;
        line.size -= words.size;
        add_line(&out, line, obj->has_colors && count == 4 ? STR(" 1 1 1") : (Str){0});
    }
    return buffer_text(&out);
}

static void add_position(Obj *obj, Str words) {
    add_line(&obj->positions, STR("v"), words);
    for (size_t i = 0; i < 5; i++)
        str_next_word(&words);
    obj->has_colors |= str_next_word(&words).size > 0;
    obj->counts[0]++;
}

static Group *current_group(Obj *obj) {
    if (obj->group == NO_INDEX) {
        Str key = str_format(obj->arena, "%.*s\n%.*s", STR_ARG(obj->object), STR_ARG(obj->group_name));
        obj->group = str_map_add(obj->arena, &obj->group_indices, key, (uint32_t)obj->groups.count);
    }
    if (obj->group == obj->groups.count)
        VEC_PUSH(obj->arena, &obj->groups,
                 (Group){obj->group_name.size ? obj->group_name : obj->object, .faces = {.arena = obj->arena}});
    return &obj->groups.items[obj->group];
}

// Faces move to their group, so an index that counts back must count from the start.
static void add_corner(const Obj *obj, Buffer *out, Str corner) {
    for (size_t i = 0; i < COUNT_OF(obj->counts) && corner.size; i++) {
        Str index = str_cut(&corner, '/');
        Number number;
        buffer_add_char(out, i ? '/' : ' ');
        if (str_starts_with(index, "-") && number_parse(index, &number))
            buffer_format(out, "%.0f", MAX((double)obj->counts[i] + 1 + number.real, 0));
        else
            buffer_add(out, index);
    }
}

static void add_face(Obj *obj, Str keyword, Str corners) {
    Group *group = current_group(obj);
    if (!str_equal(group->material, obj->material))
        add_line(&group->faces, STR("usemtl "), obj->material);
    group->material = obj->material;
    buffer_add(&group->faces, keyword);
    for (Str corner; (corner = str_next_word(&corners)).size;)
        add_corner(obj, &group->faces, corner);
    buffer_add_char(&group->faces, '\n');
}

static void add_library(Obj *obj, Str name) {
    uint32_t next = (uint32_t)obj->libraries.count;
    if (!name.size || str_map_add(obj->arena, &obj->libraries, name, next) != next)
        return;
    Reader *reader = obj->import->request->reader;
    Found found = reader->read_file(reader, name);
    if (found.outcome != OUTCOME_FOUND) {
        import_warn(obj->import, (Place){0},
                    "\"%.*s\" is not found from this scene's folder, so its materials are plain",
                    STR_ARG(text_repair(obj->arena, name)));
        obj->lacks_library = true;
        return;
    }
    Str rest = text_decode(obj->arena, found.bytes);
    for (Str line; (line = str_next_line(&rest)).size;) {
        Str words = line;
        Str keyword = str_next_word(&words);
        Number number;
        bool is_mirror = str_is(keyword, "Pr") && number_scan(str_trim(words), &number) && number.real == 0;
        // Assimp takes a roughness of zero for none. One below zero is clamped later.
        add_line(&obj->library, is_mirror ? STR("Pr -1") : line, (Str){0});
        if (str_is(keyword, "newmtl"))
            str_map_add(obj->arena, &obj->materials, str_trim(words), 0);
    }
}

// A name may have spaces, so only an extension ends one.
static void add_libraries(Obj *obj, Str names) {
    for (Str rest = names, word; (word = str_next_word(&rest)).size;)
        if (!rest.size || str_ends_with_folded(word, ".mtl")) {
            add_library(obj, path_normalize(obj->arena, str_trim(str_prefix(names, names.size - rest.size))));
            names = rest;
        }
}

static void read_statement(Obj *obj, Str words) {
    Str keyword = str_next_word(&words), name = str_trim(words);
    Str numbers = str_cut(&words, '#');
    if (str_is(keyword, "v")) {
        add_position(obj, numbers);
    } else if (str_is(keyword, "vt") || str_is(keyword, "vn")) {
        add_line(&obj->others, keyword, numbers);
        obj->counts[str_is(keyword, "vt") ? 1 : 2]++;
    } else if (str_is(keyword, "f") || str_is(keyword, "l") || str_is(keyword, "p")) {
        add_face(obj, keyword, numbers);
    } else if (str_is(keyword, "o") || str_is(keyword, "g")) {
        obj->object = str_is(keyword, "o") ? name : obj->object;
        obj->group_name = str_is(keyword, "g") && !str_equal(name, obj->object) ? name : (Str){0};
        obj->group = NO_INDEX;
    } else if (str_is(keyword, "usemtl")) {
        obj->material = name.size ? name : STR(AI_DEFAULT_MATERIAL_NAME);
        VEC_PUSH(obj->arena, &obj->used_materials, name);
    } else if (str_is(keyword, "mtllib")) {
        add_libraries(obj, name);
    }
}

static void warn_of_unknown_materials(Obj *obj) {
    for (size_t i = 0; i < obj->used_materials.count && obj->libraries.count && !obj->lacks_library; i++) {
        Str name = obj->used_materials.items[i];
        bool means_none = !name.size || str_is(name, "(null)") || str_is(name, "None"); // As Blender writes it.
        if (means_none || str_map_get(&obj->materials, name) != NO_INDEX)
            continue;
        str_map_add(obj->arena, &obj->materials, name, 0);
        import_warn(obj->import, (Place){0}, "no .mtl file of this scene has the material \"%.*s\", so it is plain",
                    STR_ARG(text_repair(obj->arena, name)));
    }
}

Str tidy_obj(Import *import, Str text, Str *library) {
    Arena *arena = &import->working;
    Buffer out = {.arena = arena};
    Obj obj = {import, arena, out, out, out, .material = STR(AI_DEFAULT_MATERIAL_NAME), .group = NO_INDEX};
    for (Str line; (line = next_statement(arena, &text)).size;)
        read_statement(&obj, line);
    warn_of_unknown_materials(&obj);
    add_line(&obj.library, STR("# Assimp refuses an empty file."), (Str){0});
    *library = buffer_text(&obj.library);
    add_line(&out, STR("mtllib " JOINED_LIBRARY), (Str){0});
    buffer_add(&out, tidy_positions(&obj));
    buffer_add(&out, buffer_text(&obj.others));
    for (size_t i = 0; i < obj.groups.count; i++) {
        Group *group = &obj.groups.items[i];
        Str name = str_replace(arena, str_replace(arena, group->name, '\t', ' '), ' ', NAME_SPACE);
        // Not "o", for which Assimp searches all earlier objects.
        buffer_format(&out, "g %.*s%c%zu\n", STR_ARG(name), NAME_END, i);
        buffer_add(&out, buffer_text(&group->faces));
    }
    return buffer_text(&out);
}
