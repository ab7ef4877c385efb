// The rules that hold assets to JSON schemas.
//
// One job reads each schema, so that its own faults are reported once. Another checks each asset, beside the job that
// cooks it, so that a change to a schema cooks nothing.
#pragma once

#include "pipeline/job_reader.h"

bool has_schemas(const Settings *settings, Str asset_name);
Digest schemas_digest(const Settings *settings, Str asset_name);

// Has each asset checked that the job has looked up so far: its own, those that it nests, and those that it needs.
void job_follow_schemas(JobReader *reader);

void job_schema(Run *run);
void job_validate(Run *run);
