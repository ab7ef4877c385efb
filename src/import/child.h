// Reading a scene in a program of its own, so that a library's crash fails one asset.
//
// Each message is a kind, a size and so many bytes. Precast sends the options, the file's name and its bytes. The
// program asks for any other file by its path from the scene's folder, so that each is recorded, and ends with the
// scene.
#pragma once

#include "import/import.h"

typedef struct ChildReader {
    const char *program; // In lib/precast.
    const char *library; // For messages, like the next.
    const char *fix;     // If the program is not there.
} ChildReader;

void import_in_child(Import *import, const ChildReader *reader);
bool child_reader_works(Arena *arena, const ChildReader *reader, Str *detail);

// The program's main. In `read`, the request's reader has only read_file.
_Noreturn void import_serve(void (*read)(Import *import));
// With the library's reason for failing. If that is a lack of memory, it ends the program, and Precast names the limit.
void child_end_if_out_of_memory(Str reason);
