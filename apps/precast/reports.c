#include "precast/reports.h"

void report_build(Call *call, const Project *project, BuildCounts counts) {
    (void)call, (void)project, (void)counts;
}
