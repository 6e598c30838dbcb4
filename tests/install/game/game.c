// Uses each of the three things that heapduel gives a game's build.
#include <heapduel/annotate.h>
#include <heapduel/backend.h>
#include <heapduel/roheap.h>

const hd_backend heapduel_backend = {.version = HD_BACKEND_VERSION};

int main(void) {
    hd_roheap heap;
    hd_roheap_init(&heap, NULL);
    HD_LEVEL("first");
    int failed = hd_roheap_alloc(&heap, 100, 0) == NULL;
    hd_roheap_free_all(&heap);
    return failed;
}
