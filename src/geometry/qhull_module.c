#include "geometry/modules.h"
#include "os/files.h"

#include <libqhull_r/qhull_ra.h>

static bool give_faces(qhT *qh, const HullRequest *request) {
    uint32_t *points = malloc((size_t)qh->num_vertices * sizeof *points);
    for (facetT *facet = qh->facet_list; points && facet && facet->next; facet = facet->next) {
        setT *vertices = qh_facet3vertex(qh, facet);
        uint32_t count = (uint32_t)qh_setsize(qh, vertices);
        for (uint32_t i = 0; i < count; i++)
            points[i] = (uint32_t)qh_pointid(qh, SETelemt_(vertices, i, vertexT)->point);
        qh_settempfree(qh, &vertices);
        request->add_face(request->user, points, count);
    }
    bool is_whole = points != NULL;
    free(points);
    return is_whole;
}

// With a limit, it starts from four points, and adds the one that is furthest out (Q9) so many times (TA).
static bool run_with(const HullRequest *request, const char *precision, FILE *messages) {
    char command[64];
    qhT state;
    int left[2];
    snprintf(command, sizeof command, request->most_points ? "qhull Pp %s Q9 TA%d" : "qhull Pp %s", precision,
             (int)request->most_points - 4);
    qh_zero(&state, messages);
    bool is_made =
        qh_new_qhull(&state, 3, (int)request->point_count, request->points, False, command, NULL, messages) == 0 &&
        give_faces(&state, request);
    qh_freeqhull(&state, !qh_ALL);
    qh_memfreeshort(&state, &left[0], &left[1]);
    return is_made;
}

// Faces that are flat but for the rounding of floats are merged (C-). If that fails, shaking the points (QJ) cannot.
bool precast_qhull_run(const HullRequest *request) {
    FILE *messages = fopen(NULL_DEVICE, "w");
    if (!messages)
        return false;
    bool is_made =
        run_with(request, request->most_points ? "" : "C-2e-6", messages) || run_with(request, "QJ", messages);
    fclose(messages);
    return is_made;
}
