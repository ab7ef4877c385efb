#include "import/ifc/read.h"

#include "import/child.h"
#include "import/exchange.h"
#include "import/ifc/archive.h"

static const ChildReader IFC = {"read-ifc", "the IFC reader", "install Precast again"};

static bool is_zipped(Str bytes) {
    return str_starts_with(bytes, "PK\3\4");
}

bool ifc_recognises(Str bytes) {
    return is_zipped(bytes) || exchange_recognises(bytes);
}

void ifc_read(Import *import) {
    if (is_zipped(import->request->bytes)) {
        ImportRequest *unzipped = arena_copy(&import->working, import->request, 1, sizeof *unzipped);
        unzipped->bytes = unzip_model(import, unzipped->bytes);
        import->request = unzipped;
    }
    import_in_child(import, &IFC);
}
