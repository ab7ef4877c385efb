// Warnings of what someone has written that has no effect, since no job would ever read it.
#pragma once

#include "pipeline/jobs.h"

// A types file that is not listed, or a scene's side file without its scene. The job must depend on its folder.
void warn_if_idle(Run *run, const Asset *asset);

// A rule may wait for files that are yet to come, so only the patterns that have plainly missed theirs.
void warn_of_idle_rules(Run *run);
