#include "os/files.h"

#include <errno.h>

bool os_error_is_missing(int error) {
    return error == ENOENT || error == ENOTDIR || error == ENAMETOOLONG || error == EILSEQ;
}

const char *os_error_text(int error) {
    switch (error) {
    case EFBIG: return "it is larger than the limit of 2 GiB";
    case ENODEV: return "it is no ordinary file";
#ifdef _WIN32
    // The C library there has no words for most of these.
    case ETXTBSY: return "another program has it open";
    case ENOEXEC: return "it is no Windows program; name the interpreter before a script";
    case EBADMSG:
        return "a batch file would take a quote, a line break or one of % ! ^ & | < > in an argument for code";
    case EILSEQ: return "Windows does not allow that name";
    case EADDRINUSE: return "Address already in use";
    case EADDRNOTAVAIL: return "Cannot assign requested address";
    case ECONNREFUSED: return "Connection refused";
    case ENETUNREACH: return "Network is unreachable";
    case ELOOP: return "Too many levels of symbolic links";
#endif
    default: return strerror(error);
    }
}
