// Only Blender can read or change the paths in a .blend file, so a move says which may have broken.
#include "base/path.h"
#include "pipeline/move.h"

// Images, fonts, caches and volumes.
static const char *const LINKABLE[] = {".png",   ".jpg", ".jpeg", ".tga",  ".bmp",  ".tif", ".tiff", ".exr",
                                       ".hdr",   ".dds", ".psd",  ".webp", ".jp2",  ".ttf", ".otf",  ".woff",
                                       ".woff2", ".abc", ".usd",  ".usda", ".usdc", ".vdb"};

static bool has_extension(Str file, const char *extension) {
    return str_equal_folded(path_extension(file), str_from(extension));
}

static bool is_linkable(Str file) {
    for (size_t i = 0; i < COUNT_OF(LINKABLE); i++)
        if (has_extension(file, LINKABLE[i]))
            return true;
    return false;
}

void mover_warn_of_blend_files(Mover *mover) {
    Plan *plan = mover->plan;
    const Assets *assets = assets_all(&plan->project->assets);
    size_t blend_files = 0;
    for (size_t i = 0; i < assets->count; i++)
        blend_files += has_extension(assets->items[i].file, ".blend");
    for (size_t i = 0; i < assets->count && blend_files; i++) {
        Str from = assets->items[i].file;
        Str to = mover_destination(mover, from);
        bool is_blend = has_extension(from, ".blend");
        if (str_equal(from, to) || !(is_blend || is_linkable(from)))
            continue;
        bool leaves_folder = is_blend && !str_equal(path_folder(from), path_folder(to));
        diag_report(plan->diags, DIAG_EDIT_PARTIAL, place_of_file(to),
                    "paths in .blend files are not rewritten; check any that lead to %.*s%s", STR_ARG(from),
                    leaves_folder ? ", and this file's own relative paths" : "");
    }
}
