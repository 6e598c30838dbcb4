// Touches as many MiB as its argument says.
#include <stdlib.h>

#ifdef OWN_MALLOC
void *malloc(size_t size) {
    return calloc(1, size);
}
#endif

int main(int argc, char **argv) {
    void *(*volatile allocate)(size_t) = malloc;
    size_t size = argc > 1 ? strtoul(argv[1], NULL, 10) << 20 : 1;
    volatile char *block = allocate(size);
    for (size_t i = 0; i < size; i += 4096) {
        block[i] = 1;
    }
    free((char *)block);
    return 0;
}
