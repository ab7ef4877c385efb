#include "import/ifc/read.h"

#include "import/child.h"
#include "import/exchange.h"

static const ChildReader IFC = {"read-ifc", "the IFC reader", "install Precast again"};

bool ifc_is_zipped(Str bytes) {
    return str_starts_with(bytes, "PK\3\4");
}

bool ifc_recognises(Str bytes) {
    return ifc_is_zipped(bytes) || exchange_recognises(bytes);
}

void ifc_read(Import *import) {
    import_in_child(import, &IFC);
}
