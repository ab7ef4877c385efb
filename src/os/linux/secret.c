#include "os/secret.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

Str os_secret_read(Arena *arena, Str path) {
    char bytes[LONGEST_SECRET];
    struct stat status;
    int file = open(str_copy(arena, path).data, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0)
        return (Str){0};
    bool is_secret = fstat(file, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & 077);
    ssize_t size = is_secret ? read(file, bytes, sizeof bytes) : 0;
    close(file);
    return str_copy(arena, (Str){bytes, (size_t)MAX(size, 0)});
}

int os_secret_write(Arena *arena, Str path, Str text) {
    char *temporary = (char *)str_format(arena, "%.*s.XXXXXX", STR_ARG(path)).data;
    int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return errno;
    errno = ENOSPC;
    bool is_written =
        write(file, text.data, text.size) == (ssize_t)text.size && rename(temporary, str_copy(arena, path).data) == 0;
    int error = is_written ? 0 : errno;
    close(file);
    if (!is_written)
        unlink(temporary);
    return error;
}
