#include "pipeline/libraries.h"

#include "os/program.h"

typedef struct ModuleLibrary {
    const char *module;
    const char *name;
    const char *folder;
} ModuleLibrary;

// precast_track_library defines each as a name and a folder.
static const ModuleLibrary libraries[LIBRARY_COUNT] = {
#ifdef ASTC_LIBRARY
    [0] = {"astc", ASTC_LIBRARY},
#endif
#ifdef QHULL_LIBRARY
    [1] = {"qhull", QHULL_LIBRARY},
#endif
#ifdef ASSIMP_LIBRARY
    [3] = {"assimp", ASSIMP_LIBRARY},
#endif
#ifdef OCCT_LIBRARY
    [4] = {"occt", OCCT_LIBRARY},
#endif
#ifdef MESHOPT_LIBRARY
    [2] = {"meshopt", MESHOPT_LIBRARY},
#else
    [2] = {0},
#endif
};

LibraryVersions library_versions(Arena *arena) {
    LibraryVersions versions = {0};
    for (size_t i = 0; i < LIBRARY_COUNT; i++)
        if (libraries[i].module)
            versions.digests[i] = digest_of(os_library_head(arena, libraries[i].name, libraries[i].folder));
    return versions;
}

Digest library_version(const LibraryVersions *versions, Str module) {
    for (size_t i = 0; i < LIBRARY_COUNT; i++)
        if (libraries[i].module && str_is(module, libraries[i].module))
            return versions->digests[i];
    return (Digest){0};
}
