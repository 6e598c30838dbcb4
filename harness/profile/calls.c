#include "profile/calls.h"

#include "profile/names.h"
#include "support/text.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    uint32_t first;
    uint32_t count; // 0 until the location is met
} FrameRange;

typedef struct {
    Calls *calls;
    const Catalog *catalog;
    GHashTable *function_numbers;
    FrameRange *of_location;
} Builder;

static const char *keep(Calls *calls, char *text) {
    const char *kept = g_string_chunk_insert_const(calls->text, text);
    g_free(text);
    return kept;
}

static char *printable_name(const Builder *builder, uint32_t name) {
    return text_printable(name != 0 ? catalog_name(builder->catalog, name) : "");
}

static uint32_t add_function(Builder *builder, Location location, Symbol symbol) {
    Calls *calls = builder->calls;
    g_autofree char *whole = printable_name(builder, symbol.function);
    Function function = {
        .path = keep(calls, g_strdelimit(printable_name(builder, symbol.file), "\\", '/')),
        .module = keep(calls, printable_name(builder, location.module)),
        .named = symbol.function != 0,
        .is_template = whole[strcspn(whole, "<(")] == '<',
    };
    function.module_stem = keep(calls, name_module_stem(function.module));
    bool is_label = location.module == 0 && strstr(whole, "::") == NULL; // from a text trace
    function.name = keep(
        calls, !function.named ? g_strdup_printf("%s+0x%" PRIx64, function.module, location.offset)
               : is_label      ? g_strdup(whole)
                               : name_bare(whole));
    char *key = g_strjoin("\n", function.name, function.path, function.module, NULL);
    void *number = NULL;
    if (!g_hash_table_lookup_extended(builder->function_numbers, key, NULL, &number)) {
        number = GUINT_TO_POINTER(calls->functions->len);
        g_array_append_val(calls->functions, function);
    }
    g_hash_table_insert(builder->function_numbers, key, number);
    return GPOINTER_TO_UINT(number);
}

static FrameRange add_frames(Builder *builder, uint32_t number) {
    Location location = catalog_location(builder->catalog, number);
    FrameRange range = {builder->calls->frames->len, MAX(location.symbol_count, 1)};
    for (uint32_t i = 0; i < range.count; i++) {
        Symbol symbol = location.symbol_count > 0 ? location.symbols[i] : (Symbol){0};
        Frame frame = {add_function(builder, location, symbol), symbol.line, location.offset};
        g_array_append_val(builder->calls->frames, frame);
    }
    return range;
}

static void add_call(Builder *builder, uint32_t number) {
    Site site = catalog_site(builder->catalog, number);
    GArray *stacks = builder->calls->stacks;
    Call call = {.site = number, .first = stacks->len};
    call.declared = site.subsystem != 0 ? catalog_name(builder->catalog, site.subsystem) : NULL;
    uint32_t locations[CATALOG_MAX_DEPTH];
    uint32_t frames[4 * CATALOG_MAX_SYMBOLS];
    size_t count = catalog_unfold_stack(builder->catalog, site.stack, locations);
    for (size_t i = 0; i < count; i++) {
        FrameRange *range = &builder->of_location[locations[i]];
        if (range->count == 0) {
            *range = add_frames(builder, locations[i]);
        }
        for (uint32_t j = 0; j < range->count && call.depth < G_N_ELEMENTS(frames); j++) {
            frames[call.depth++] = range->first + j;
        }
    }
    g_array_append_vals(stacks, frames, call.depth);
    g_array_append_val(builder->calls->list, call);
}

Calls *calls_new(const Catalog *catalog, const Survey *survey) {
    Calls *calls = g_new(Calls, 1);
    *calls = (Calls){
        .survey = survey,
        .functions = g_array_new(false, false, sizeof(Function)),
        .frames = g_array_new(false, false, sizeof(Frame)),
        .stacks = g_array_new(false, false, sizeof(uint32_t)),
        .list = g_array_new(false, false, sizeof(Call)),
        .text = g_string_chunk_new(1 << 16),
    };
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree FrameRange *ranges = g_new0(FrameRange, catalog_location_count(catalog));
    Builder builder = {calls, catalog, numbers, ranges};
    for (uint32_t site = 0; site < catalog_site_count(catalog); site++) {
        if (survey->sites[site].requests > 0) {
            add_call(&builder, site);
        }
    }
    calls_weigh(calls);
    return calls;
}

void calls_free(Calls *calls) {
    g_array_unref(calls->functions);
    g_array_unref(calls->frames);
    g_array_unref(calls->stacks);
    g_array_unref(calls->list);
    g_string_chunk_free(calls->text);
    g_free(calls);
}

enum { MEASURES = 3 };

static void measure(const Calls *calls, const Call *call, double amounts[MEASURES]) {
    const SiteUse *use = &calls->survey->sites[call->site];
    bool counts = call->rule == NULL || call->rule->kind != RULE_IGNORE;
    amounts[0] = counts ? (double)use->requests : 0;
    amounts[1] = counts ? (double)(use->bytes + use->requests) : 0;
    amounts[2] = amounts[1] * survey_mean_life(calls->survey, call->site);
}

void calls_weigh(Calls *calls) {
    static const double shares[MEASURES] = {0.5, 0.25, 0.25};
    double totals[MEASURES] = {0};
    double amounts[MEASURES];
    for (guint i = 0; i < calls->list->len; i++) {
        measure(calls, &g_array_index(calls->list, Call, i), amounts);
        for (int m = 0; m < MEASURES; m++) {
            totals[m] += amounts[m];
        }
    }
    for (guint i = 0; i < calls->list->len; i++) {
        Call *call = &g_array_index(calls->list, Call, i);
        measure(calls, call, amounts);
        call->weight = 0;
        for (int m = 0; m < MEASURES; m++) {
            call->weight += shares[m] * amounts[m] / MAX(totals[m], 1);
        }
    }
}

void calls_find_origins(Calls *calls) {
    for (guint i = 0; i < calls->list->len; i++) {
        Call *call = &g_array_index(calls->list, Call, i);
        uint32_t at = 0;
        while (at < call->depth && calls_function_at(calls, call, at)->is_wrapper) {
            at++;
        }
        call->origin = at < call->depth ? at : 0;
    }
}

GPtrArray *calls_all(const Calls *calls) {
    GPtrArray *all = g_ptr_array_sized_new(calls->list->len);
    for (guint i = 0; i < calls->list->len; i++) {
        g_ptr_array_add(all, &g_array_index(calls->list, Call, i));
    }
    return all;
}

char *calls_origin_name(const Calls *calls, const Call *call) {
    const Frame *frame = calls_frame(calls, call, call->origin);
    const Function *function = calls_function(calls, frame->function);
    if (function->path[0] != '\0') {
        g_autofree char *file = g_path_get_basename(function->path);
        return g_strdup_printf("%s (%s:%" PRIu32 ")", function->name, file, frame->line);
    }
    if (function->named && function->module[0] != '\0') {
        return g_strdup_printf("%s (%s+0x%" PRIx64 ")", function->name, function->module,
                               frame->offset);
    }
    return g_strdup(function->name);
}
