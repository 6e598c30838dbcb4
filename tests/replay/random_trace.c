#include "replay/random_trace.h"

#include "support/cli.h"

enum { IDS = 300 };
static const char *const subsystems[] = {"boot,global", "world,level", "scratch,temp", "misc,",
                                         "shared,"};
enum { BOOT, WORLD, SCRATCH, MISC, SHARED };

typedef struct {
    bool live;
    bool resizable;
    int subsystem;
    int thread;
} Block;

typedef struct {
    GRand *random;
    GString *text;
    int threads;
    Block blocks[IDS];
} Maker;

static int below(Maker *maker, int limit) {
    return g_rand_int_range(maker->random, 0, limit);
}

static int any_size(Maker *maker) {
    static const int limits[] = {2, 17, 64, 64, 300, 300, 5000, 70000};
    return below(maker, limits[below(maker, G_N_ELEMENTS(limits))]);
}

static void request(Maker *maker, int id) {
    Block *block = &maker->blocks[id];
    int kind = below(maker, 10);
    *block = (Block){true, kind >= 2, below(maker, G_N_ELEMENTS(subsystems)),
                     below(maker, 4) == 0 ? below(maker, maker->threads) : 0};
    int key = below(maker, 60);
    if (kind == 0) {
        g_string_append_printf(maker->text, "string,%d,%d,,,s%d", id, key == 59 ? 9000 : key / 3,
                               key);
    } else if (kind == 1) {
        g_string_append_printf(maker->text, "resource,%d,%d,,,r%d", id, key * 999 + below(maker, 2),
                               key);
    } else {
        g_string_append_printf(maker->text, "alloc,%d,%d,%d,%d,", id, any_size(maker),
                               below(maker, 5) == 0 ? 2 << below(maker, 13) : 0,
                               below(maker, 4) == 0);
    }
    g_string_append_printf(maker->text, ",%d,%s\n", block->thread, subsystems[block->subsystem]);
}

static void resize_or_free(Maker *maker, int id, bool may_resize) {
    Block *block = &maker->blocks[id];
    int thread = block->subsystem == SHARED ? below(maker, maker->threads) : block->thread;
    block->live = may_resize && block->resizable && below(maker, 3) == 0;
    if (block->live) {
        g_string_append_printf(maker->text, "realloc,%d,%d,,,,%d,,\n", id, any_size(maker), thread);
    } else {
        g_string_append_printf(maker->text, "free,%d,,,,,%d,,\n", id, thread);
    }
}

// Half the marks find everything due freed, so that regions are both recycled and pinned.
static void mark(Maker *maker) {
    bool level = below(maker, 5) == 0;
    bool clean = below(maker, 2) == 0;
    for (int id = 0; clean && id < IDS; id++) {
        if (maker->blocks[id].live && (level || maker->blocks[id].subsystem == SCRATCH)) {
            resize_or_free(maker, id, false);
        }
    }
    g_string_append(maker->text, level ? "level,,,,,town,,,\n" : "frame,,,,,,,,\n");
}

void write_random_trace(const char *path, uint32_t seed, int events, int threads) {
    Maker maker = {.random = g_rand_new_with_seed(seed), .threads = threads};
    maker.text = g_string_new("op,id,size,align,zeroed,key,thread,subsystem,lifetime\n");
    for (int event = 0; event < events; event++) {
        int id = below(&maker, IDS);
        if (below(&maker, 150) == 0) {
            mark(&maker);
        } else if (maker.blocks[id].live) {
            resize_or_free(&maker, id, true);
        } else {
            request(&maker, id);
        }
    }
    write_file(path, maker.text->str);
    g_string_free(maker.text, TRUE);
    g_rand_free(maker.random);
}
