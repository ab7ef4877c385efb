#include "base/str.h"
#include "import/sheet/modules.h"

#include <stdio.h>
#include <string.h>
#include <zip.h>

static void explain(ZipError *error, const char *reason) {
    snprintf(error->text, sizeof error->text, "%s", reason);
}

static void *open_archive(const char *bytes, size_t size, ZipError *error) {
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = zip_source_buffer_create(bytes, size, 0, &cause);
    zip_t *archive = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    if (!archive) {
        explain(error, zip_error_strerror(&cause));
        zip_source_free(source);
    }
    zip_error_fini(&cause);
    return archive;
}

static void close_archive(void *archive) {
    zip_discard(archive);
}

// Office's part names ignore case, but only the exact search is quick.
static bool find(void *archive, const char *name, ZipEntry *entry) {
    zip_stat_t facts;
    if (zip_stat(archive, name, 0, &facts) != 0 && zip_stat(archive, name, ZIP_FL_NOCASE, &facts) != 0)
        return false;
    *entry = (ZipEntry){facts.index, facts.size};
    return true;
}

static bool has_ending(Str name, Str ending) {
    bool matches = name.size >= ending.size;
    for (size_t i = 1; matches && i <= ending.size; i++)
        matches = char_lower(name.data[name.size - i]) == char_lower(ending.data[ending.size - i]);
    return matches;
}

// macOS keeps a file's attributes under its name, in a folder of their own.
static size_t find_by_ending(void *archive, const char *ending, ZipEntry *entry) {
    size_t count = 0;
    zip_stat_t facts;
    for (zip_uint64_t i = 0; zip_stat_index(archive, i, 0, &facts) == 0; i++) {
        if (!has_ending(str_from(facts.name), str_from(ending)) || strstr(facts.name, "__MACOSX/"))
            continue;
        *entry = (ZipEntry){facts.index, facts.size};
        count++;
    }
    return count;
}

static void *open_entry(void *archive, const ZipEntry *entry, ZipError *error) {
    zip_file_t *file = zip_fopen_index(archive, entry->index, 0);
    if (!file)
        explain(error, zip_strerror(archive));
    return file;
}

static int64_t read_entry(void *file, char *bytes, size_t size, ZipError *error) {
    int64_t count = zip_fread(file, bytes, size);
    if (count < 0)
        explain(error, zip_file_strerror(file));
    return count;
}

static void close_entry(void *file) {
    zip_fclose(file);
}

const ZipLibrary *precast_zip(void) {
    static const ZipLibrary library = {open_archive, close_archive, find,       find_by_ending,
                                       open_entry,   read_entry,    close_entry};
    return &library;
}
