#include "record/preload/readable.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE = 4096, MAX_GAP = 64 << 20 };

_Thread_local OwnStack own_stack;

// The kernel reads the new signal mask before it rejects the operation.
static bool page_is_readable(uintptr_t page) {
    int error = errno;
    bool readable = syscall(SYS_rt_sigprocmask, -1, page, NULL, 8) != 0 && errno == EINVAL;
    errno = error;
    return readable;
}

bool readable_extend(uintptr_t *end, uintptr_t wanted) {
    if (wanted - *end > MAX_GAP || *end == own_stack.low + own_stack.size) {
        return false;
    }
    while (*end < wanted && page_is_readable(*end)) {
        *end += PAGE;
    }
    return *end >= wanted;
}

// pthread_getattr_np allocates under a lock, so it cannot be asked from inside malloc. But the top
// of the first thread's stack holds the program's name, and that of any other its descriptor.
static uintptr_t own_stack_top(uintptr_t frame) {
    uintptr_t first = getauxval(AT_EXECFN);
    return (first - frame < MAX_GAP || gettid() == getpid() ? first : (uintptr_t)pthread_self()) &
           -(uintptr_t)PAGE;
}

uintptr_t readable_end_slowly(uintptr_t frame) {
    if (own_stack.size == 0) {
        own_stack.low = own_stack_top(frame);
        own_stack.size = PAGE;
    }
    while (!own_stack.at_bottom && own_stack.low - frame - 1 < MAX_GAP) {
        own_stack.at_bottom = !page_is_readable(own_stack.low - PAGE);
        if (!own_stack.at_bottom) {
            own_stack.low -= PAGE;
            own_stack.size += PAGE;
        }
    }
    return frame - own_stack.low < own_stack.size ? own_stack.low + own_stack.size
                                                  : (frame | (PAGE - 1)) + 1;
}
