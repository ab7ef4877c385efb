#include "import/step/read.h"

#include "import/child.h"

static const ChildReader OPEN_CASCADE = {"read-step", "OpenCASCADE", STEP_FIX};

void step_read(Import *import) {
    import_in_child(import, &OPEN_CASCADE);
}

bool step_works(Arena *arena, Str *detail) {
    return child_reader_works(arena, &OPEN_CASCADE, detail);
}
