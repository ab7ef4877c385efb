// One reader for each format. workbook.c chooses among them.
#pragma once

#include "import/sheet/xml.h"

void csv_read(Builder *builder, Str text);
void xlsx_read(OfficePackage *package);

// These two formats are one XML document each.
XmlHandler *ods_handler(Builder *builder);
XmlHandler *excel_xml_handler(Builder *builder);
