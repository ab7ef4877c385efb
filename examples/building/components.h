#pragma once

#include <precast/types.h>

/// What a maintenance app looks an element up by. @component
typedef struct Part {
    pc_string number;
    pc_string global_id;
} Part;
