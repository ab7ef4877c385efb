// What the files that turn Assimp's scene into ours share.
#pragma once

#include <assimp/scene.h>

#include "base/map.h"
#include "import/import.h"
#include "scene/convert.h"

typedef struct Files Files;

typedef struct Reading {
    Import *import;
    Scene *scene;
    Files *files;
    const struct aiScene *source;
    StrMap nodes;        // By the names that bones, clips, lights and cameras use.
    StrMap first_users;  // Our nodes, by the bytes of a node's list of Assimp's meshes.
    uint32_t *materials; // By Assimp's. Zero until it is read, and then ours plus one.
    StrMap textures;
    size_t loose_faces; // Points and lines.
} Reading;

// files.c. Both stop the import if the file is refused.
Files *assimp_files(Import *import);
const struct aiScene *assimp_load(Files *files, bool names_by_id);
// whole.c. These stop the import if the file is cut off. The first returns whether it is text.
bool check_ply_is_whole(Import *import, Str bytes);
void check_stl_is_whole(Import *import, Str text);

// tidy_text.c. In a name that it writes, NAME_SPACE stands for a space, and a number after NAME_END makes it unique.
enum { NAME_END = 0x1e, NAME_SPACE = 0x1f };
#define JOINED_LIBRARY "joined.mtl"
Str tidy_ply(Arena *arena, Str text);
Str tidy_stl(Arena *arena, Str text);
// `library` gets all of its .mtl files as one, which the result calls JOINED_LIBRARY.
Str tidy_obj(Import *import, Str text, Str *library);
// tidy_dae.c. It stops the import if the XML is damaged or cut off.
Str tidy_dae(Import *import, Str text);

// Valid UTF-8, in the scene's arena.
Str text_of(const Reading *reading, const struct aiString *text);
// The same, but empty for a name that Assimp has made up.
Str name_of(const Reading *reading, const struct aiString *name);
Matrix matrix_of(const struct aiMatrix4x4 *matrix);

// meshes.c. All nodes must be there, since bones refer to them.
void read_meshes_of(Reading *reading, const struct aiNode *source, Node *node);
// materials.c. NO_INDEX for the one that Assimp makes up.
uint32_t read_material(Reading *reading, unsigned index);
// clips.c
void read_clips(Reading *reading);
void convert_motion(Reading *reading, const Conversion *conversion);
