// The program read-ifc.
#include "import/child.h"
#include "import/ifc/program/ifc.h"

int main(void) {
    import_serve(read_model);
}
