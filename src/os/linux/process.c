#include "os/process.h"

#include "base/path.h"
#include "os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_program(Str path) {
    struct stat status;
    return stat(path.data, &status) == 0 && S_ISREG(status.st_mode) && access(path.data, X_OK) == 0;
}

Str os_find_program(Arena *arena, Str folder, Str name) {
    const char *variable = getenv("PATH");
    Str places = str_find(name, '/') != NOT_FOUND ? STR(".") : str_from(variable ? variable : "/usr/bin:/bin");
    while (places.size) {
        Str path = path_join(arena, path_join(arena, folder, str_cut(&places, ':')), name);
        if (is_program(path))
            return path;
    }
    return (Str){0};
}

Str os_search_path_with(Arena *arena, Str folder) {
    const char *path = getenv("PATH");
    return str_format(arena, "%.*s:/usr/bin:/bin:%s", STR_ARG(folder), path ? path : "/bin");
}

static char **as_arguments(Arena *arena, const StrVec *words) {
    char **arguments = ARENA_ARRAY(arena, char *, words->count + 1);
    for (size_t i = 0; i < words->count; i++)
        arguments[i] = (char *)str_copy(arena, words->items[i]).data;
    return arguments;
}

int os_become(Arena *arena, const StrVec *words) {
    char **arguments = as_arguments(arena, words);
    if (!arguments[0])
        return ENOENT;
    execv(arguments[0], arguments);
    return errno;
}

// A negative `output` shares our input and error stream.
static int spawn(Arena *arena, const ChildSetup *setup, int output, int link, pid_t *child) {
    char **arguments = as_arguments(arena, &setup->words);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output >= 0)
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output >= 0 ? output : STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, link, CHILD_CHANNEL);
    posix_spawn_file_actions_addchdir_np(&actions, str_copy(arena, setup->folder).data);
    char **variables = setup->environment.count ? as_arguments(arena, &setup->environment) : environ;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t blocked; // A watcher blocks some, and its children should not.
    sigemptyset(&blocked);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | (setup->has_own_group ? POSIX_SPAWN_SETPGROUP : 0));
    int error = arguments[0] ? posix_spawnp(child, arguments[0], &actions, &attributes, arguments, variables) : ENOENT;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static void close_if_open(int descriptor) {
    if (descriptor >= 0)
        close(descriptor);
}

int os_child_start(Arena *arena, const ChildSetup *setup, Channel *channel) {
    int link[2] = {-1, -1};
    int output[2] = {-1, -1};
    pid_t child = 0;
    bool is_open = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, link) == 0 &&
                   (setup->is_interactive || pipe2(output, O_CLOEXEC) == 0);
    int error = is_open ? spawn(arena, setup, output[1], link[1], &child) : errno;
    close_if_open(link[1]);
    close_if_open(output[1]);
    if (error) {
        close_if_open(link[0]);
        close_if_open(output[0]);
    }
    *channel = (Channel){link[0], output[0], child};
    return error;
}

// Zero while it runs. Negative if another has reaped it: a game that links the builder may ignore SIGCHLD.
static pid_t reap(pid_t child, int *status, int options) {
    pid_t ended;
    do
        ended = waitpid(child, status, options);
    while (ended < 0 && errno == EINTR);
    return ended;
}

Str os_child_stop(Arena *arena, Channel *channel, double patience) {
    pid_t child = (pid_t)channel->child;
    pid_t ended;
    int status = 0;
    close((int)channel->link);
    for (double end = os_seconds() + patience; (ended = reap(child, &status, WNOHANG)) == 0 && os_seconds() < end;)
        poll(NULL, 0, 1);
    if (ended == 0) {
        kill(child, SIGKILL);
        ended = reap(child, &status, 0);
    }
    close_if_open((int)channel->output);
    if (ended < 0)
        return STR("a status that is lost, since this program ignores SIGCHLD or reaps every child");
    if (WIFSIGNALED(status))
        return str_format(arena, "signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    return str_format(arena, "status %d", WEXITSTATUS(status));
}

Channel os_parent_channel(void) {
    return (Channel){STDIN_FILENO, -1, 0};
}

Channel os_child_channel(void) {
    return (Channel){CHILD_CHANNEL, NO_FILE, 0};
}

FileHandle os_await_parent_end(void) {
    return CHILD_CHANNEL;
}

bool os_channel_send(Channel *channel, Str bytes) {
    while (bytes.size) {
        ssize_t size = send((int)channel->link, bytes.data, bytes.size, MSG_NOSIGNAL);
        if (size < 0 && errno != EINTR)
            return false;
        bytes = str_skip(bytes, size < 0 ? 0 : (size_t)size);
    }
    return true;
}

ptrdiff_t system_receive(FileHandle handle, char *bytes, size_t size) {
    ssize_t count = read((int)handle, bytes, size);
    return count > 0 ? count : count < 0 && errno == EINTR ? 0 : -1;
}

// It is not reaped yet, so that no other group can take its number.
bool system_child_has_ended(const Channel *channel) {
    siginfo_t end = {0};
    return waitid(P_PID, (id_t)channel->child, &end, WEXITED | WNOHANG | WNOWAIT) == 0 ? end.si_pid != 0
                                                                                       : errno != EINTR;
}

void system_kill_group(const Channel *channel) {
    kill(-(pid_t)channel->child, SIGKILL);
}
