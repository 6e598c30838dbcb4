#include "trace/debug_info.h"

#include "trace/spans.h"

#include <dwarf.h>
#include <stdbool.h>

enum { MAX_NESTING = 256 };

typedef struct {
    Span span;
    Dwarf_Die die;
} DieSpan;

struct DebugInfo {
    GArray *units;         // DieSpan
    GHashTable *functions; // a unit's DIE to its array of DieSpan
    GHashTable *scopes;    // the DIE of a function without a linkage name to its scope
    GStringChunk *text;
};

static void add_spans(GArray *spans, Dwarf_Die *die) {
    Dwarf_Addr base = 0;
    DieSpan entry = {.die = *die};
    for (ptrdiff_t next = 0;
         (next = dwarf_ranges(die, next, &base, &entry.span.start, &entry.span.end)) > 0;) {
        // Linkers move the code that they discard to address 0 or 1.
        if (entry.span.start > 1 && entry.span.start < entry.span.end) {
            g_array_append_val(spans, entry);
        }
    }
}

DebugInfo *debug_info_new(Dwarf *dwarf) {
    DebugInfo *info = g_new(DebugInfo, 1);
    *info = (DebugInfo){
        .units = g_array_new(false, false, sizeof(DieSpan)),
        .functions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        .scopes = g_hash_table_new(NULL, NULL),
        .text = g_string_chunk_new(4096),
    };
    Dwarf_Die unit;
    for (Dwarf_CU *cu = NULL; dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &unit, NULL) == 0;) {
        add_spans(info->units, &unit);
    }
    g_array_sort(info->units, span_compare);
    return info;
}

void debug_info_free(DebugInfo *info) {
    g_array_unref(info->units);
    g_hash_table_unref(info->functions);
    g_hash_table_unref(info->scopes);
    g_string_chunk_free(info->text);
    g_free(info);
}

static bool is_named_scope(int tag) {
    return tag == DW_TAG_namespace || tag == DW_TAG_class_type || tag == DW_TAG_structure_type ||
           tag == DW_TAG_union_type;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_NESTING
static void index_children(DebugInfo *info, Dwarf_Die *parent, GString *scope, GArray *functions,
                           int nesting) {
    Dwarf_Die die;
    if (nesting == MAX_NESTING || dwarf_child(parent, &die) != 0) {
        return;
    }
    do {
        int tag = dwarf_tag(&die);
        size_t length = scope->len;
        if (tag == DW_TAG_subprogram) {
            add_spans(functions, &die);
            if (length > 0 && !dwarf_hasattr(&die, DW_AT_linkage_name)) {
                g_hash_table_insert(info->scopes, die.addr,
                                    g_string_chunk_insert_const(info->text, scope->str));
            }
        } else if (is_named_scope(tag)) {
            const char *name = dwarf_diename(&die);
            const char *unnamed = tag == DW_TAG_namespace ? "(anonymous namespace)" : "{unnamed}";
            g_string_append(g_string_append(scope, name != NULL ? name : unnamed), "::");
        } else if (tag != DW_TAG_lexical_block) {
            continue;
        }
        index_children(info, &die, scope, functions, nesting + 1);
        g_string_truncate(scope, length);
    } while (dwarf_siblingof(&die, &die) == 0);
}

static GArray *unit_functions(DebugInfo *info, Dwarf_Die *unit) {
    GArray *functions = g_hash_table_lookup(info->functions, unit->addr);
    if (functions == NULL) {
        functions = g_array_new(false, false, sizeof(DieSpan));
        g_autoptr(GString) scope = g_string_new("");
        Dwarf_Die split = {0}; // from -gsplit-dwarf
        dwarf_cu_info(unit->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
        index_children(info, split.addr != NULL ? &split : unit, scope, functions, 0);
        g_array_sort(functions, span_compare);
        g_hash_table_insert(info->functions, unit->addr, functions);
    }
    return functions;
}

static const char *text_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

// Only a function's declaration lies inside its namespaces and classes.
static const char *scope_of(const DebugInfo *info, Dwarf_Die die) {
    for (int hops = 0; hops < MAX_NESTING; hops++) {
        Dwarf_Attribute link;
        if ((dwarf_attr(&die, DW_AT_abstract_origin, &link) == NULL &&
             dwarf_attr(&die, DW_AT_specification, &link) == NULL) ||
            dwarf_formref_die(&link, &die) == NULL) {
            break;
        }
    }
    return g_hash_table_lookup(info->scopes, die.addr);
}

// Moves `die` to its child that holds the address.
static bool descend(Dwarf_Die *die, Dwarf_Addr address) {
    for (int end = dwarf_child(die, die); end == 0; end = dwarf_siblingof(die, die)) {
        int tag = dwarf_tag(die);
        if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
            dwarf_haspc(die, address) == 1) {
            return true;
        }
    }
    return false;
}

// Fills `chain` with the function and those inlined into it, the outermost first.
static size_t find_chain(DebugInfo *info, Dwarf_Die *unit, Dwarf_Addr address,
                         Dwarf_Die chain[MAX_NESTING]) {
    const DieSpan *function = span_find(unit_functions(info, unit), address);
    if (function == NULL) {
        return 0;
    }
    size_t count = 0;
    Dwarf_Die die = function->die;
    do {
        if (dwarf_tag(&die) != DW_TAG_lexical_block) {
            chain[count++] = die;
        }
    } while (count < MAX_NESTING && descend(&die, address));
    return count;
}

void debug_info_find(DebugInfo *info, Dwarf_Addr address, GArray *frames) {
    DieSpan *unit = span_find(info->units, address);
    if (unit == NULL) {
        return;
    }
    SourceFrame frame = {.folder = text_of(&unit->die, DW_AT_comp_dir)};
    Dwarf_Line *line = dwarf_getsrc_die(&unit->die, address);
    frame.file = dwarf_linesrc(line, NULL, NULL);
    dwarf_lineno(line, &frame.line);
    Dwarf_Files *files = NULL;
    dwarf_getsrcfiles(&unit->die, &files, NULL);

    Dwarf_Die chain[MAX_NESTING];
    size_t count = find_chain(info, &unit->die, address, chain);
    if (count == 0) {
        g_array_append_val(frames, frame);
    }
    while (count-- > 0) {
        Dwarf_Die *die = &chain[count];
        frame.linkage_name = text_of(die, DW_AT_linkage_name);
        frame.name = text_of(die, DW_AT_name);
        frame.scope = scope_of(info, *die);
        g_array_append_val(frames, frame);
        frame.file = dwarf_filesrc(files, number_of(die, DW_AT_call_file), NULL, NULL);
        frame.line = (int)number_of(die, DW_AT_call_line);
    }
}
