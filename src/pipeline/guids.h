// Which asset has a Unity guid. A job reads each folder's .meta files, and one more sorts all they found into small
// lists, so a new asset wakes few of those who asked.
#pragma once

#include "pipeline/jobs.h"

// As the Reader's find_guid.
Str job_find_guid(Run *run, Str guid, Str asking_file);
