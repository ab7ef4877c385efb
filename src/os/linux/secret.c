#include "os/secret.h"

#include "os/linux/posix.h"

#include <fcntl.h>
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
    return write_private_file(str_copy(arena, path).data, text);
}
