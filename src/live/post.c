#include "live/post.h"

#include "base/path.h"
#include "build/graph.h"
#include "live/question.h"

// Zero if it is missing.
static uint64_t inode_of(Str path) {
    FileInfo info;
    return os_disk()->stat(os_disk(), path, &info) == 0 ? info.stamp.inode : 0;
}

static void listen_for_builds(Post *post, Str path, Diags *diags) {
    int error = os_socket_listen(&post->arena, path, &post->listener);
    if (error)
        diag_report(diags, DIAG_WATCH_LIMITED, (Place){0}, "builds cannot ask this watcher, which cannot make %.*s: %s",
                    STR_ARG(path), os_error_text(error));
    else if (post->listener != NO_FILE)
        post->socket_path = path;
}

bool post_take(Post *post, const Project *project, Diags *diags) {
    if (post->lock.held)
        return true;
    Arena *arena = &post->arena;
    arena_reset(arena);
    Str socket_path = question_socket_path(arena, project);
    post->lock_path = path_join(arena, path_folder(socket_path), STR("watch.lock"));
    int error = os_lock(post->lock_path, false, &post->lock);
    if (!post->lock.held)
        return error != 0;
    post->lock_inode = inode_of(post->lock_path);
    post->build_lock_path = pipeline_lock_path(arena, project);
    post->graph_path = graph_path(arena, project->root, project->state_folder);
    listen_for_builds(post, socket_path, diags);
    return true;
}

static bool has_own_lock_file(const Post *post) {
    return post->lock_inode && inode_of(post->lock_path) == post->lock_inode;
}

bool post_is_lost(const Post *post) {
    return post->lock.held && (!has_own_lock_file(post) || (post->socket_path.size && !inode_of(post->socket_path)));
}

// Without that file, the socket may be a successor's.
void post_leave(Post *post) {
    if (post->socket_path.size && has_own_lock_file(post))
        os_disk()->remove(os_disk(), post->socket_path);
    if (post->socket_path.size)
        os_disk()->close(os_disk(), post->listener);
    os_unlock(&post->lock);
    arena_free(&post->arena);
    *post = (Post){0};
}
