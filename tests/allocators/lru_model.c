// The cache beside a model that keeps a time for each item and searches for the oldest.
#include "model.h"

#include <heapduel/lru.h>

#include <stdio.h>

enum { NAMES = 60 };

typedef struct Resource {
    char name[320];
    size_t length, size, pins, last_use;
    bool cached; // by the model
    bool loaded; // by the callbacks
    bool unreadable;
    hd_lru_item *item;
} Resource;

typedef struct Model {
    hd_lru cache;
    Source *source;
    Resource resources[NAMES];
    size_t budget, clock, peak, failures;
    hd_lru_counters counters;
} Model;

static bool load(void *user, hd_lru_item *item, void *request) {
    const Model *model = user;
    Resource *resource = request;
    assert_false(resource->loaded);
    assert_string_equal(hd_lru_name(item, NULL), resource->name);
    assert_true(hd_lru_stats(&model->cache).used <= model->budget);
    item->value = resource;
    resource->loaded = !resource->unreadable;
    return resource->loaded;
}

static void release(void *user, hd_lru_item *item) {
    (void)user;
    Resource *resource = item->value;
    assert_true(resource->loaded);
    resource->loaded = false;
}

static size_t bytes(const Model *model, size_t least_pins) {
    size_t sum = 0;
    for (const Resource *r = model->resources; r < model->resources + NAMES; r++) {
        sum += r->cached && r->pins >= least_pins ? r->size : 0;
    }
    return sum;
}

static void evict_to(Model *model, size_t limit) {
    while (bytes(model, 0) > limit) {
        Resource *oldest = NULL;
        for (Resource *r = model->resources; r < model->resources + NAMES; r++) {
            if (r->cached && !r->pins && (!oldest || r->last_use < oldest->last_use)) {
                oldest = r;
            }
        }
        if (!oldest) {
            return;
        }
        oldest->cached = false;
        model->counters.evictions++;
    }
}

static hd_lru_outcome predict(Model *model, Resource *resource, size_t size) {
    if (resource->cached) {
        return HD_LRU_HIT;
    }
    if (size + bytes(model, 1) > model->budget) {
        return size > model->budget ? HD_LRU_TOO_LARGE : HD_LRU_PINNED_FULL;
    }
    if (source_refused(model->source)) {
        return HD_LRU_NO_MEMORY;
    }
    evict_to(model, model->budget - size);
    resource->size = size;
    resource->cached = !resource->unreadable;
    return resource->cached ? HD_LRU_LOADED : HD_LRU_LOAD_FAILED;
}

static void acquire(Model *model, Resource *resource, size_t size) {
    hd_lru_outcome outcome;
    hd_lru_item *item =
        hd_lru_acquire(&model->cache, resource->name, resource->length, size, resource, &outcome);
    assert_int_equal(outcome, predict(model, resource, size));
    assert_int_equal(item != NULL, resource->cached);
    model->counters.hits += outcome == HD_LRU_HIT;
    model->counters.misses += outcome != HD_LRU_HIT;
    model->counters.missed_bytes += outcome != HD_LRU_HIT ? size : 0;
    model->failures += !item;
    if (item) {
        assert_ptr_equal(item->value, resource);
        assert_true(!resource->pins || item == resource->item);
        resource->item = item;
        resource->pins++;
    }
}

static void prefetch(Model *model, Resource *resource, size_t size) {
    hd_lru_outcome outcome =
        hd_lru_prefetch(&model->cache, resource->name, resource->length, size, resource);
    assert_int_equal(outcome, predict(model, resource, size));
    model->counters.prefetches += outcome == HD_LRU_LOADED;
    model->failures += !resource->cached;
    resource->last_use = ++model->clock;
}

static void unpin(Model *model, Resource *resource) {
    hd_lru_release(&model->cache, resource->item);
    resource->pins--;
    resource->last_use = ++model->clock;
    evict_to(model, model->budget);
}

static void compare(Model *model) {
    size_t wrong = 0;
    for (const Resource *r = model->resources; r < model->resources + NAMES; r++) {
        wrong += r->loaded != r->cached ||
                 hd_lru_contains(&model->cache, r->name, r->length) != r->cached;
    }
    assert_int_equal(wrong, 0);
    hd_stats stats = hd_lru_stats(&model->cache);
    model->peak = stats.used > model->peak ? stats.used : model->peak;
    assert_int_equal(stats.used, bytes(model, 0));
    assert_int_equal(stats.peak, model->peak);
    assert_int_equal(stats.failures, model->failures);
    assert_memory_equal(&model->cache.counters, &model->counters, sizeof model->counters);
    assert_true(hd_lru_check(&model->cache));
}

static void scenario(Source *source, uint64_t seed) {
    Model model = {.source = source, .budget = 800};
    hd_lru_init(&model.cache,
                &(hd_lru_config){model.budget, load, release, &model, source_backing(source)});
    for (int i = 1; i < NAMES; i++) { // the first name stays empty
        Resource *r = &model.resources[i];
        int width = (int)random_size(&seed, 300);
        r->length = (size_t)snprintf(r->name, sizeof r->name, "%*d", width, i);
        r->unreadable = i % 17 == 0;
    }
    for (int step = 0; step < 400; step++) {
        Resource *resource = &model.resources[random_below(&seed, NAMES)];
        size_t size = random_size(&seed, 1200);
        size_t choice = random_below(&seed, 50);
        if (choice == 0) {
            model.budget = random_below(&seed, 1500);
            hd_lru_set_budget(&model.cache, model.budget);
            evict_to(&model, model.budget);
        } else if (choice < 10) {
            prefetch(&model, resource, size);
        } else if (choice < 20 || !resource->pins) {
            acquire(&model, resource, size);
            compare(&model);
        }
        if (choice >= 14 && resource->pins) {
            unpin(&model, resource);
        }
        compare(&model);
    }
    for (Resource *r = model.resources; r < model.resources + NAMES; r++) {
        while (r->pins) {
            unpin(&model, r);
        }
    }
    hd_lru_destroy(&model.cache);
    for (const Resource *r = model.resources; r < model.resources + NAMES; r++) {
        assert_false(r->loaded);
    }
}

static void follows_its_model(void **state) {
    (void)state;
    with_every_failure(scenario);
}

int test_lru_model(void) {
    const struct CMUnitTest lru_model[] = {cmocka_unit_test(follows_its_model)};
    return cmocka_run_group_tests(lru_model, NULL, NULL);
}
