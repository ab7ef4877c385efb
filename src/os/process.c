#include "os/process.h"

#include "base/path.h"
#include "os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CHUNK = 4096, KEPT_AT_EACH_END = 16 << 10, PIPE_CHUNKS = 256, GLANCE_MILLISECONDS = 50 };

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

// A negative `output` shares our input and error stream, and a negative `link` gives no channel.
static int spawn(Arena *arena, const ChildSetup *setup, int output, int link, pid_t *child) {
    char **arguments = as_arguments(arena, &setup->words);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output >= 0)
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output >= 0 ? output : STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    if (link >= 0)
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

bool os_run(Arena *arena, const StrVec *words, Str folder, Str *output) {
    int ends[2];
    pid_t child = 0;
    int status = 1;
    Buffer said = {.arena = arena};
    if (pipe2(ends, O_CLOEXEC) != 0) {
        *output = str_from(os_error_text(errno));
        return false;
    }
    int error = spawn(arena, &(ChildSetup){*words, .folder = folder}, ends[1], -1, &child);
    close(ends[1]);
    char chunk[CHUNK];
    for (ssize_t size; (size = read(ends[0], chunk, sizeof chunk)) != 0 && (size > 0 || errno == EINTR);)
        buffer_add_bytes(&said, chunk, size > 0 ? (size_t)size : 0);
    close(ends[0]);
    while (!error && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    *output = error ? str_from(os_error_text(error)) : str_trim(buffer_text(&said));
    return status == 0;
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

double os_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

Str os_child_stop(Arena *arena, Channel *channel, double patience) {
    pid_t child = (pid_t)channel->child;
    int status = 0;
    bool has_ended = false;
    close((int)channel->link);
    for (double end = os_seconds() + patience; !has_ended && os_seconds() < end;) {
        has_ended = waitpid(child, &status, WNOHANG) == child;
        poll(NULL, 0, !has_ended);
    }
    if (!has_ended)
        kill(child, SIGKILL);
    while (!has_ended && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    close_if_open((int)channel->output);
    if (WIFSIGNALED(status))
        return str_format(arena, "signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    return str_format(arena, "status %d", WEXITSTATUS(status));
}

Channel os_parent_channel(void) {
    return (Channel){STDIN_FILENO, -1, 0};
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

static void take_output(Channel *channel, Buffer *printed) {
    static const char gap[] = "\n...\n";
    char chunk[CHUNK];
    ssize_t size = read((int)channel->output, chunk, sizeof chunk);
    if (size == 0) {
        close((int)channel->output);
        channel->output = -1;
    }
    buffer_add_bytes(printed, chunk, size > 0 ? (size_t)size : 0);
    if (printed->size <= (size_t)4 * KEPT_AT_EACH_END)
        return;
    memmove(printed->data + KEPT_AT_EACH_END, printed->data + printed->size - KEPT_AT_EACH_END, KEPT_AT_EACH_END);
    memcpy(printed->data + KEPT_AT_EACH_END, gap, sizeof gap - 1);
    printed->size = (size_t)2 * KEPT_AT_EACH_END;
}

static bool await_output(Channel *channel, int milliseconds, Buffer *printed) {
    struct pollfd wait = {(int)channel->output, POLLIN, 0};
    bool has_output = poll(&wait, 1, milliseconds) > 0;
    if (has_output)
        take_output(channel, printed);
    return has_output;
}

// The end of its output says nothing: it may close that early, or leave it to a child of its own.
Ending os_child_finish(Arena *arena, Channel *channel, double seconds) {
    Buffer printed = {.arena = arena};
    siginfo_t end = {0};
    for (double limit = os_seconds() + seconds; !end.si_pid && os_seconds() < limit;) {
        await_output(channel, channel->output < 0 ? 1 : GLANCE_MILLISECONDS, &printed);
        // It is not reaped yet, so that no other group can take its number.
        if (waitid(P_PID, (id_t)channel->child, &end, WEXITED | WNOHANG | WNOWAIT) != 0 && errno != EINTR)
            break;
    }
    kill(-(pid_t)channel->child, SIGKILL);
    for (int i = 0; i < PIPE_CHUNKS && await_output(channel, 0, &printed); i++)
        continue;
    return (Ending){end.si_code == CLD_EXITED && end.si_status == 0, !end.si_pid, os_child_stop(arena, channel, 0),
                    str_trim(buffer_text(&printed))};
}

Reception os_channel_receive(Channel *channel, char *bytes, size_t size, double *seconds, Buffer *printed) {
    double end = os_seconds() + *seconds;
    while (size > 0) {
        struct pollfd waits[] = {{(int)channel->link, POLLIN, 0}, {(int)channel->output, POLLIN, 0}};
        *seconds = end - os_seconds();
        if (*seconds <= 0)
            return RECEIVE_TIMED_OUT;
        poll(waits, COUNT_OF(waits), (int)MIN(ceil(*seconds * 1000), 1e6));
        // What it printed came first.
        if (waits[1].revents) {
            take_output(channel, printed);
            continue;
        }
        ssize_t count = waits[0].revents ? read((int)channel->link, bytes, size) : -1;
        if (count == 0 || (count < 0 && waits[0].revents && errno != EINTR))
            return RECEIVE_CLOSED;
        bytes += MAX(count, 0);
        size -= (size_t)MAX(count, 0);
    }
    *seconds = end - os_seconds();
    return RECEIVED;
}
