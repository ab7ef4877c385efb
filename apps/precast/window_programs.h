// The editor and the player are programs of their own, in lib/precast, so that this one needs no SDL and no OpenGL.
#pragma once

#include "precast/command.h"

#define WINDOW_PROGRAMS_FIX                                                                                   \
    "install SDL2, Dear ImGui, OpenGL, ODE, cglm and Fontconfig (Debian: libsdl2-dev libimgui-dev libgl-dev " \
    "libegl-dev libopengl-dev libode-dev libcglm-dev libfontconfig-dev), and build Precast again"

// Whether "editor" or "player" is there, and starts. It must answer --version.
bool window_program_works(Arena *arena, const char *program, Str *detail);

// The program's path. If it was not built, that is reported, and it is empty.
Str window_program_find(Call *call, const char *program);

// Puts that program in this process's place, with these arguments. It returns only after reporting an error.
void window_program_become(Call *call, const char *program, const StrVec *arguments);
