#include "import/sheet/modules.h"

#include <stdio.h>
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

static const char *entry_at(void *archive, uint64_t index, ZipEntry *entry) {
    zip_stat_t facts;
    if (zip_stat_index(archive, index, 0, &facts) != 0)
        return NULL;
    *entry = (ZipEntry){facts.index, facts.size};
    return facts.name;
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
    static const ZipLibrary library = {open_archive, close_archive, find,       entry_at,
                                       open_entry,   read_entry,    close_entry};
    return &library;
}
