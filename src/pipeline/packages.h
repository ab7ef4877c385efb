// The disk, with each .unitypackage as a folder that can only be read.
//
// All in a package has the package's own stamp, size included, so a new package is a change to each of its files. Its
// list of paths is kept in .precast/, so only reading a file unpacks it.
#pragma once

#include "base/diag.h"
#include "os/files.h"

#define IN_PACKAGE "it is inside a package, which can only be read"

FileSystem *packages_open(Arena *arena, Str root);
// Keeps the lists that this command made. The file system must be one of packages_open's, here and below.
void packages_save(FileSystem *fs);

// Reports why the package that is or holds this path cannot be read, and returns whether that is so.
bool packages_report(FileSystem *fs, Str path, Diags *diags);

// The start of an absolute path that is a package on the disk. Empty if there is none.
Str package_of_path(Str path);
