// libzip brings a cryptography library that is slow to load, so it and Expat sit in modules that load on first use.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ZipEntry {
    uint64_t index;
    uint64_t size; // As the archive claims.
} ZipEntry;

typedef struct ZipError {
    char text[160];
} ZipError;

// An archive is read from memory. A call that fails says why.
typedef struct ZipLibrary {
    void *(*open)(const char *bytes, size_t size, ZipError *error);
    void (*close)(void *archive);
    bool (*find)(void *archive, const char *name, ZipEntry *entry);
    const char *(*entry_at)(void *archive, uint64_t index, ZipEntry *entry); // Its name, or null past the last.
    void *(*open_entry)(void *archive, const ZipEntry *entry, ZipError *error);
    int64_t (*read)(void *file, char *bytes, size_t size, ZipError *error); // Zero at the end, negative on failure.
    void (*close_entry)(void *file);
} ZipLibrary;

typedef const ZipLibrary *ZipModule(void);
ZipModule precast_zip;

typedef struct XmlEvents {
    void *user;
    const char *encoding;                                  // Null to take the document's word.
    int64_t (*read)(void *user, char *bytes, size_t size); // Zero at the end, negative on failure.
    void (*start)(void *user, const char *name, const char **attributes);
    void (*end)(void *user, const char *name);
    void (*text)(void *user, const char *text, size_t size);
    void (*declarations)(void *user); // A document type is about to declare entities or the like.
    const bool *should_stop;          // Checked after each event.
    const char *error;                // Set by the parser, like the next.
    uint64_t line;
} XmlEvents;

typedef bool XmlModule(XmlEvents *events);
XmlModule precast_xml;
