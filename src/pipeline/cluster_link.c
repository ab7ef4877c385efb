// Many threads wait for answers on one channel. One of them reads, and hands each answer to its owner.
#include "pipeline/cluster_link.h"

#include "os/files.h"
#include "os/process.h"
#include "os/program.h"
#include "os/threads.h"
#include "script/script.h"

// The last argument is the package's folder.
#define CALL_IN_DRIVER(function) \
    "import sys; sys.path[0] = sys.argv.pop(); from precast import _cluster; _cluster." function "()"

// The child says something every second while it is waited for, once Python has loaded Dask.
enum { SILENT_SECONDS = 60, CLOSING_SECONDS = 3, LONGEST_TEXT = 1 << 16 };

// The numbers of messages that answer no job.
enum { ABOUT_CLUSTER, STILL_THERE, FIRST_JOB };

typedef struct Header {
    uint32_t number;
    uint32_t outcome;
    uint32_t slots;
    uint32_t size;
} Header;

typedef struct Answer {
    bool has_come;
    ClusterOutcome outcome;
    Str text;
} Answer;

struct ClusterLink {
    Channel channel;
    Arena received; // This and the next are the reader's.
    Buffer printed;
    Monitor *lock; // Guards the rest, and sending.
    Arena arena;
    VEC(Answer) answers;
    bool has_reader;
    Str trouble;
};

static Str last_line(Str text) {
    text = str_trim(text);
    size_t end = str_find_last(text, '\n');
    return end == NOT_FOUND ? text : str_skip(text, end + 1);
}

// Whatever goes wrong becomes a message that the cluster is unusable.
static Header receive(ClusterLink *link, Str *text) {
    Header header = {0};
    double seconds = SILENT_SECONDS;
    Reception reception = os_channel_receive(&link->channel, (char *)&header, sizeof header, &seconds, &link->printed);
    if (reception == RECEIVED && header.size <= LONGEST_TEXT && header.outcome < CLUSTER_OUTCOME_COUNT) {
        char *bytes = ARENA_RAW(&link->received, char, header.size);
        *text = (Str){bytes, header.size};
        if (os_channel_receive(&link->channel, bytes, header.size, &seconds, &link->printed) == RECEIVED)
            return header;
    }
    Str said = last_line(buffer_text(&link->printed));
    *text = str_format(&link->received, "Dask's client %s%s%.*s",
                       reception == RECEIVE_TIMED_OUT ? "fell silent" : "ended", said.size ? ": " : "", STR_ARG(said));
    return (Header){ABOUT_CLUSTER, .outcome = CLUSTER_UNUSABLE};
}

ClusterLink *cluster_link_open(Arena *arena, Str address, Str cache, size_t *slots, Str *trouble) {
    ClusterLink *link = ARENA_NEW(arena, ClusterLink);
    Str words[] = {script_python(arena),
                   STR("-B"),
                   STR("-c"),
                   STR(CALL_IN_DRIVER("main")),
                   address,
                   cache,
                   os_program_path(arena),
                   os_installed_path(arena, "lib/precast/python")};
    ChildSetup setup = {{words, COUNT_OF(words), 0}, .folder = STR("."), .has_own_group = true};
    int error = os_child_start(arena, &setup, &link->channel);
    if (error) {
        *trouble =
            str_format(arena, "Dask needs Python, and %.*s cannot be run: %s", STR_ARG(words[0]), os_error_text(error));
        return NULL;
    }
    link->lock = monitor_create(arena);
    link->printed.arena = &link->received;
    Header header;
    Str text;
    do
        header = receive(link, &text);
    while (header.number != ABOUT_CLUSTER);
    *slots = header.slots;
    if (header.outcome == CLUSTER_DONE)
        return link;
    *trouble = str_copy(arena, text);
    cluster_link_close(link);
    return NULL;
}

// Is called with the lock, and lets go of it while it reads.
static void read_for_all(ClusterLink *link) {
    Str text;
    link->has_reader = true;
    monitor_leave(link->lock);
    Header header = receive(link, &text);
    monitor_enter(link->lock);
    link->has_reader = false;
    if (header.outcome == CLUSTER_UNUSABLE)
        link->trouble = text;
    else if (header.number >= FIRST_JOB && header.number - FIRST_JOB < link->answers.count)
        link->answers.items[header.number - FIRST_JOB] = (Answer){true, (ClusterOutcome)header.outcome, text};
    monitor_wake_all(link->lock);
}

ClusterOutcome cluster_link_run(ClusterLink *link, Arena *arena, Str kind, Str subject, Str snapshot, Str *message) {
    monitor_enter(link->lock);
    size_t index = link->answers.count;
    VEC_PUSH(&link->arena, &link->answers, (Answer){0});
    Str fields[] = {str_format(arena, "%zu", FIRST_JOB + index), kind, subject, snapshot};
    Buffer request = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        buffer_add(&request, fields[i]);
        buffer_add_char(&request, 0);
    }
    // If this fails, reading tells why.
    if (!link->trouble.size)
        os_channel_send(&link->channel, buffer_text(&request));
    while (!link->answers.items[index].has_come && !link->trouble.size)
        if (link->has_reader)
            monitor_wait(link->lock);
        else
            read_for_all(link);
    Answer answer = link->answers.items[index];
    *message = answer.has_come ? answer.text : link->trouble;
    monitor_leave(link->lock);
    return answer.has_come ? answer.outcome : CLUSTER_UNUSABLE;
}

void cluster_link_close(ClusterLink *link) {
    os_child_stop(&link->arena, &link->channel, CLOSING_SECONDS);
    monitor_destroy(link->lock);
    arena_free(&link->received);
    arena_free(&link->arena);
}

bool dask_works(Arena *arena, Str *detail) {
    Str words[] = {script_python(arena), STR("-B"), STR("-c"), STR(CALL_IN_DRIVER("print_version")),
                   os_installed_path(arena, "lib/precast/python")};
    bool works = os_run(arena, &(StrVec){words, COUNT_OF(words), 0}, STR("."), detail);
    *detail = last_line(*detail);
    return works;
}
