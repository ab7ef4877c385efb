// XML as a stream of elements, from a text or from a part of a zip archive, within limits.
//
// Names lose their prefixes, since writers choose those freely and no format here needs them to tell names apart.
#pragma once

#include "import/sheet/builder.h"
#include "import/sheet/modules.h"

enum { WORKBOOK_MAX_XML = 1 << 30 };

typedef struct XmlElement {
    Str name;
    const char **attributes;
} XmlElement;

typedef struct XmlHandler XmlHandler;

struct XmlHandler {
    void (*start)(XmlHandler *handler, const XmlElement *element);
    void (*end)(XmlHandler *handler, Str name); // May be null.
    // `start` may set these:
    bool skips;            // Nothing is heard of this element's content or its end.
    Buffer *capture;       // Takes all text from here to the end of this element.
    XmlHandler *successor; // Hears all that follows.
};

// Null if there is none. It lasts as long as the call of `start`.
Str xml_attribute(const XmlElement *element, const char *name);
// For a name that an element may have under two prefixes.
bool xml_has_attribute(const XmlElement *element, const char *name, const char *value);
// The fallback stands for what is not a whole number above zero.
uint32_t xml_count(const XmlElement *element, const char *name, uint32_t fallback);

// The text is UTF-8, whatever it declares.
void xml_parse_text(Builder *builder, Str text, XmlHandler *handler);

// An .xlsx or .ods file: a zip archive of XML parts.
typedef struct OfficePackage {
    Builder *builder;
    const ZipLibrary *zip;
    void *archive;
    uint64_t unpacked;
} OfficePackage;

bool office_package_open(Builder *builder, OfficePackage *package);
void office_package_close(OfficePackage *package);
bool office_package_has(const OfficePackage *package, Str part);
void office_package_parse(OfficePackage *package, Str part, XmlHandler *handler);
