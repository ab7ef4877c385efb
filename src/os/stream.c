#include "os/stream.h"

#include "os/system.h"

#include <errno.h>

enum { CHUNK = 32 << 10 };

// Another writer may have renamed the file between our opening it and our locking it.
static int claim_partial(FileStream *stream) {
    int error = os_lock(stream->partial_path, false, &stream->partial);
    if (error || !stream->partial.held)
        return error ? error : EBUSY;
    if (system_is_file(stream->partial_path, stream->partial.handle))
        return system_truncate(stream->partial.handle);
    os_unlock(&stream->partial);
    return EBUSY;
}

FileStream os_stream_begin(Arena *arena, Str path) {
    Str real = os_real_path(arena, path);
    FileStream stream = {.path = real.size ? real : str_copy(arena, path)};
    FileInfo former;
    stream.partial_path = str_format(arena, TEMPORARY_FORMAT, TEMPORARY_ARGUMENTS(stream.path));
    if (os_disk()->stat(os_disk(), stream.path, &former) == 0 && !system_is_ordinary_file(stream.path))
        stream.error = former.is_folder ? EISDIR : ENODEV;
    else
        stream.error = claim_partial(&stream);
    return stream;
}

void os_stream_write(FileStream *stream, uint64_t offset, Str bytes) {
    int error = stream->error ? stream->error : os_disk()->write_at(os_disk(), stream->partial.handle, offset, bytes);
    // EFBIG would be explained as the limit on reading.
    stream->error = error == EFBIG ? EOVERFLOW : error;
}

static bool is_there_already(const FileStream *stream) {
    FileSystem *fs = os_disk();
    char ours[CHUNK];
    char theirs[CHUNK];
    FileInfo written;
    FileInfo info;
    FileHandle former;
    if (fs->stat(fs, stream->partial_path, &written) != 0 || fs->stat(fs, stream->path, &info) != 0 ||
        written.stamp.size != info.stamp.size || fs->open(fs, stream->path, false, &former) != 0)
        return false;
    bool is_same = true;
    for (uint64_t offset = 0; is_same && offset < info.stamp.size; offset += CHUNK) {
        size_t size = (size_t)MIN(info.stamp.size - offset, CHUNK);
        is_same = fs->read_at(fs, stream->partial.handle, offset, ours, size) == 0 &&
                  fs->read_at(fs, former, offset, theirs, size) == 0 && memcmp(ours, theirs, size) == 0;
    }
    fs->close(fs, former);
    return is_same;
}

void os_stream_abandon(FileStream *stream) {
    if (stream->partial.held)
        os_disk()->remove(os_disk(), stream->partial_path);
    os_unlock(&stream->partial);
}

int os_stream_finish(FileStream *stream) {
    if (!stream->error && !is_there_already(stream)) {
        stream->error = system_sync(stream->partial.handle);
        stream->error = stream->error ? stream->error : os_move(stream->partial_path, stream->path);
        if (!stream->error)
            os_unlock(&stream->partial);
    }
    os_stream_abandon(stream);
    return stream->error;
}
