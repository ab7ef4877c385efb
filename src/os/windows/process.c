#include "os/process.h"

#include "os/program.h"
#include "os/system.h"
#include "os/windows/command_line.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

enum { PIPE_ROOM = 1 << 16, HANDLE_COUNT = CHILD_CHANNEL + 1, KILLED_STATUS = 137 };
enum { DESCRIPTOR_IS_OPEN = 1, DESCRIPTOR_IS_PIPE = 8, DESCRIPTOR_IS_DEVICE = 0x40 };

typedef struct Child {
    HANDLE process;
    HANDLE group; // A job, which ends with all that is in it once we let go of it, or die. It may be null.
} Child;

static const SECURITY_ATTRIBUTES INHERITED = {sizeof INHERITED, NULL, TRUE};

static void close_if_open(HANDLE handle) {
    if (handle && handle != INVALID_HANDLE_VALUE)
        CloseHandle(handle);
}

// Only a named pipe can be read with a timeout. Nobody else can take its one instance.
static bool open_pipe(Arena *arena, FileHandle *ours, HANDLE *theirs) {
    const wchar_t *name =
        wide_from(arena, str_format(arena, "\\\\.\\pipe\\precast-%llx", (unsigned long long)os_random()));
    *ours =
        (FileHandle)CreateNamedPipeW(name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                     PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_ROOM, PIPE_ROOM, 0, NULL);
    if (*ours == NO_FILE)
        return false;
    *theirs =
        CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0, (SECURITY_ATTRIBUTES *)&INHERITED, OPEN_EXISTING, 0, NULL);
    return *theirs != INVALID_HANDLE_VALUE;
}

// The null device stands in for one that is not open.
static HANDLE inheritable_copy(HANDLE handle) {
    HANDLE self = GetCurrentProcess();
    HANDLE copy = NULL;
    if (handle && handle != INVALID_HANDLE_VALUE &&
        DuplicateHandle(self, handle, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS))
        return copy;
    return CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, SHARE_ALL, (SECURITY_ATTRIBUTES *)&INHERITED,
                       OPEN_EXISTING, 0, NULL);
}

// A C library takes its descriptors from this block: a count, a byte of flags for each, and then the handles.
static void pass_descriptors(Arena *arena, const HANDLE *handles, STARTUPINFOW *start) {
    Buffer block = {.arena = arena};
    buffer_add_bytes(&block, &(int){HANDLE_COUNT}, sizeof(int));
    for (size_t i = 0; i < HANDLE_COUNT; i++) {
        DWORD type = GetFileType(handles[i]);
        buffer_add_char(&block, (char)(DESCRIPTOR_IS_OPEN | (type == FILE_TYPE_PIPE ? DESCRIPTOR_IS_PIPE : 0) |
                                       (type == FILE_TYPE_CHAR ? DESCRIPTOR_IS_DEVICE : 0)));
    }
    buffer_add_bytes(&block, handles, HANDLE_COUNT * sizeof *handles);
    start->dwFlags = STARTF_USESTDHANDLES;
    start->hStdInput = handles[0];
    start->hStdOutput = handles[1];
    start->hStdError = handles[2];
    start->cbReserved2 = (WORD)block.size;
    start->lpReserved2 = (BYTE *)block.data;
}

// Without this list, it would also inherit the pipes that other threads are making for their children.
static LPPROC_THREAD_ATTRIBUTE_LIST only_these(Arena *arena, HANDLE *handles) {
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    LPPROC_THREAD_ATTRIBUTE_LIST list = arena_zeroed(arena, size, 1);
    InitializeProcThreadAttributeList(list, 1, 0, &size);
    UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, handles, HANDLE_COUNT * sizeof *handles, NULL,
                              NULL);
    return list;
}

static HANDLE group_for(HANDLE process) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, process);
    return job;
}

static int spawn(Arena *arena, const ChildSetup *setup, HANDLE *handles, Child *child) {
    Str found = setup->words.count ? os_find_program(arena, setup->folder, setup->words.items[0]) : (Str){0};
    const wchar_t *program = found.size ? plain_path(arena, found) : NULL;
    CommandLine line = program ? command_line(arena, program, &setup->words) : (CommandLine){0};
    if (!line.text)
        return program ? EBADMSG : ENOENT;
    STARTUPINFOEXW start = {{.cb = sizeof start}, only_these(arena, handles)};
    PROCESS_INFORMATION made;
    pass_descriptors(arena, handles, &start.StartupInfo);
    // A game has no console, and each of its builder's children would open one.
    DWORD flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT | (GetConsoleCP() ? 0 : CREATE_NO_WINDOW) |
                  (setup->has_own_group ? CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED : 0);
    int error =
        CreateProcessW(line.program, line.text, NULL, NULL, TRUE, flags, environment_block(arena, &setup->environment),
                       plain_path(arena, setup->folder), &start.StartupInfo, &made)
            ? 0
            : last_error();
    DeleteProcThreadAttributeList(start.lpAttributeList);
    if (error)
        return error;
    *child = (Child){made.hProcess, setup->has_own_group ? group_for(made.hProcess) : NULL};
    ResumeThread(made.hThread);
    CloseHandle(made.hThread);
    return 0;
}

int os_become(Arena *arena, const StrVec *words) {
    HANDLE handles[HANDLE_COUNT] = {inheritable_copy(GetStdHandle(STD_INPUT_HANDLE)),
                                    inheritable_copy(GetStdHandle(STD_OUTPUT_HANDLE)),
                                    inheritable_copy(GetStdHandle(STD_ERROR_HANDLE)), inheritable_copy(NULL)};
    Child child = {0};
    DWORD status = 1;
    int error = spawn(arena, &(ChildSetup){*words, .folder = STR(".")}, handles, &child);
    for (size_t i = 0; i < HANDLE_COUNT; i++)
        close_if_open(handles[i]);
    if (error)
        return error;
    SetConsoleCtrlHandler(NULL, TRUE);
    WaitForSingleObject(child.process, INFINITE);
    GetExitCodeProcess(child.process, &status);
    ExitProcess(status);
}

int os_child_start(Arena *arena, const ChildSetup *setup, Channel *channel) {
    HANDLE handles[HANDLE_COUNT] = {inheritable_copy(setup->is_interactive ? GetStdHandle(STD_INPUT_HANDLE) : NULL)};
    Child *child = calloc(1, sizeof *child);
    *channel = (Channel){NO_FILE, NO_FILE, (intptr_t)child};
    bool is_open = open_pipe(arena, &channel->link, &handles[CHILD_CHANNEL]) &&
                   (setup->is_interactive || open_pipe(arena, &channel->output, &handles[1]));
    int error = !child ? ENOMEM : is_open ? 0 : last_error();
    if (setup->is_interactive)
        handles[1] = inheritable_copy(GetStdHandle(STD_ERROR_HANDLE));
    handles[2] = inheritable_copy(handles[1]);
    if (child && !error)
        error = spawn(arena, setup, handles, child);
    for (size_t i = 0; i < HANDLE_COUNT; i++)
        close_if_open(handles[i]);
    if (error) {
        close_if_open(AS_HANDLE(channel->link));
        close_if_open(AS_HANDLE(channel->output));
        free(child);
        *channel = (Channel){NO_FILE, NO_FILE, 0};
    }
    return error;
}

static Child *child_of(const Channel *channel) {
    return AS_HANDLE(channel->child);
}

Str os_child_stop(Arena *arena, Channel *channel, double patience) {
    Child *child = child_of(channel);
    DWORD status = 0;
    CloseHandle(AS_HANDLE(channel->link));
    if (WaitForSingleObject(child->process, isfinite(patience) ? (DWORD)(MAX(patience, 0) * 1000) : INFINITE) ==
        WAIT_TIMEOUT) {
        TerminateProcess(child->process, KILLED_STATUS);
        WaitForSingleObject(child->process, INFINITE);
    }
    GetExitCodeProcess(child->process, &status);
    close_if_open(AS_HANDLE(channel->output));
    close_if_open(child->group);
    CloseHandle(child->process);
    free(child);
    return str_format(arena, status >> 31 ? "exception 0x%lX" : "status %lu", status);
}

bool system_child_has_ended(const Channel *channel) {
    return WaitForSingleObject(child_of(channel)->process, 0) != WAIT_TIMEOUT;
}

void system_kill_group(const Channel *channel) {
    TerminateJobObject(child_of(channel)->group, KILLED_STATUS);
}
