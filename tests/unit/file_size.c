// Prints a file's size, as the runtime's default reader finds it.
#include "runtime/internal.h"

#include <stdio.h>

int main(int count, char **arguments) {
    size_t size;
    return count != 2 || !pci_default_files().size(NULL, arguments[1], &size) || printf("%zu\n", size) < 0;
}
