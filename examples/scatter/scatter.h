// A tool that scatters copies of a prefab over whatever surface the pointer is dragged across.
#pragma once

#include <precast/edit.h>

typedef struct Scatter {
    const char *prefab;
    float radius;  // Of the brush.
    float last[3]; // Where this stroke last planted.
    uint32_t seed;
} Scatter;

void scatter_tool(Scatter *scatter, pc_editor *editor, const pc_pointer *pointer);
