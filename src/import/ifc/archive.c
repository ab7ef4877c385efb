#include "import/ifc/archive.h"

#include "import/sheet/modules.h"
#include "os/program.h"

#include <string.h>

enum { HARMLESS_SIZE = 16 << 20, MAX_RATIO = 50, MAX_SIZE = 1 << 30 };

// `model` is the last. macOS keeps a file's attributes under its name, in a folder of their own.
static size_t count_models(const ZipLibrary *zip, void *archive, ZipEntry *model) {
    size_t count = 0;
    ZipEntry entry;
    const char *name;
    for (uint64_t i = 0; (name = zip->entry_at(archive, i, &entry)); i++) {
        if (str_ends_with_folded(str_from(name), ".ifc") && !strstr(name, "__MACOSX/")) {
            *model = entry;
            count++;
        }
    }
    return count;
}

Str unzip_model(Import *import, Str bytes) {
    Str reason = {0};
    ZipModule *module = (ZipModule *)os_module_function(&import->working, "zip", "precast_zip", &reason);
    if (!module)
        import_fail(import, DIAG_PART_MISSING, (Place){0},
                    "a zipped file needs libzip (%.*s); unpack it, or install libzip (Debian: libzip-dev), and build "
                    "Precast again",
                    STR_ARG(reason));
    const ZipLibrary *zip = module();
    ZipError error = {"it is shorter than the archive says"};
    ZipEntry entry = {0};
    void *archive = zip->open(bytes.data, bytes.size, &error);
    import->resource = archive;
    import->clean_up = archive ? zip->close : NULL;
    if (archive && count_models(zip, archive, &entry) != 1)
        import_fail(import, DIAG_WRONG_FORMAT, (Place){0}, "the archive should hold exactly one .ifc file");
    if (entry.size > MIN(MAX(HARMLESS_SIZE, (uint64_t)bytes.size * MAX_RATIO), MAX_SIZE))
        import_fail(import, DIAG_LIMIT, (Place){0},
                    "the model unpacks to more than the limit of 1 GiB or %d times the file's size; unpack it",
                    MAX_RATIO);
    void *file = archive ? zip->open_entry(archive, &entry, &error) : NULL;
    char *text = ARENA_RAW(&import->working, char, entry.size + 1);
    size_t size = 0;
    int64_t count = file ? 1 : -1;
    // The checksum is compared by the read that finds the end.
    while (count > 0 && size <= entry.size)
        if ((count = zip->read(file, text + size, entry.size + 1 - size, &error)) > 0)
            size += (size_t)count;
    if (file)
        zip->close_entry(file);
    if (count < 0 || size != entry.size)
        import_fail(import, DIAG_SCENE_DAMAGED, (Place){0}, "the model cannot be unpacked (%s)", error.text);
    return (Str){text, size};
}
