#include "record/notes.h"

#define HD_HOLDINGS_CALLOC g_malloc0_n
#define HD_HOLDINGS_FREE g_free
#include <heapduel/annotate_holdings.h>

// Keeps the ids of annotated requests apart from addresses.
#define ANNOTATED_ID (UINT64_C(1) << 63)

_Static_assert((int)HD_NOTE_STRING == EVENT_STRING && (int)HD_NOTE_FREE == EVENT_FREE &&
                   (int)HD_LIVES_FRAME == LIFETIME_TEMP,
               "notes and lifetimes are numbered as in a trace");

typedef struct {
    GArray *scopes; // of Site
    unsigned working;
} ThreadNotes;

struct Notes {
    Sequence *sequence;
    Marks *marks;
    Catalog *catalog;
    GArray *threads;
    GHashTable *hidden; // heap blocks that a request stands for
    hd_holdings holdings;
    TraceEntry request; // the one in hand
};

static void add_event(void *context, hd_note note, uint64_t id) {
    Notes *notes = context;
    TraceEntry entry = notes->request;
    entry.op = (EventOp)note;
    entry.id = entry.new_id = id | ANNOTATED_ID;
    sequence_add(notes->sequence, &entry);
}

static void clear_thread(void *thread) {
    g_clear_pointer(&((ThreadNotes *)thread)->scopes, g_array_unref);
}

Notes *notes_new(Sequence *sequence, Marks *marks) {
    Notes *notes = g_new(Notes, 1);
    *notes = (Notes){
        .sequence = sequence,
        .marks = marks,
        .catalog = trace_writer_catalog(sequence->writer),
        .threads = g_array_new(false, true, sizeof(ThreadNotes)),
        .hidden = g_hash_table_new(NULL, NULL),
        .holdings = {.sink = add_event, .context = notes},
    };
    g_array_set_clear_func(notes->threads, clear_thread);
    return notes;
}

void notes_free(Notes *notes) {
    if (notes != NULL) {
        hd_holdings_destroy(&notes->holdings);
        g_hash_table_unref(notes->hidden);
        g_array_unref(notes->threads);
        g_free(notes);
    }
}

static ThreadNotes *thread_of(Notes *notes, uint64_t number) {
    if (number >= notes->threads->len) {
        g_array_set_size(notes->threads, (guint)number + 1);
    }
    ThreadNotes *thread = &g_array_index(notes->threads, ThreadNotes, number);
    if (thread->scopes == NULL) {
        thread->scopes = g_array_new(false, false, sizeof(Site));
    }
    return thread;
}

static uint32_t scoped_site(Notes *notes, const ThreadNotes *thread, uint32_t site) {
    if (thread->scopes->len == 0) {
        return site;
    }
    Site scoped = g_array_index(thread->scopes, Site, thread->scopes->len - 1);
    scoped.stack = catalog_site(notes->catalog, site).stack;
    return catalog_add_site(notes->catalog, scoped);
}

static void add_request(Notes *notes, hd_note note, uint64_t block, const RequestPayload *request,
                        TraceEntry entry) {
    const ThreadNotes *thread = thread_of(notes, entry.thread);
    entry.site = note <= HD_NOTE_REALLOC ? scoped_site(notes, thread, entry.site) : 0;
    entry.size = request->size;
    entry.key = request->detail;
    entry.align = note == HD_NOTE_ALLOC ? request->detail : 0;
    notes->request = entry;
    hd_holdings_note(&notes->holdings, note, request->owner, block, request->detail,
                     thread->working > 0);
}

void notes_add(Notes *notes, const Record *opener, const void *payload, TraceEntry where) {
    ThreadNotes *thread = thread_of(notes, where.thread);
    hd_note note = (hd_note)opener->address;
    if (note <= HD_NOTE_RENAME) {
        add_request(notes, note, opener->extra, payload, where);
    } else if (note == HD_NOTE_FRAME) {
        marks_add_frame(notes->marks, MARK_ANNOTATED, where.time_us);
    } else if (note == HD_NOTE_LEVEL) {
        marks_add_level(notes->marks, MARK_ANNOTATED, payload, where.time_us);
    } else if (note == HD_NOTE_SCOPE) {
        Site scope = {.subsystem = catalog_add_name(notes->catalog, payload),
                      .lifetime = (Lifetime)(opener->extra & 3)};
        g_array_append_val(thread->scopes, scope);
    } else if (note == HD_NOTE_SCOPE_END) {
        g_array_set_size(thread->scopes, MAX(thread->scopes->len, 1) - 1);
    } else if (note == HD_NOTE_WORK) {
        thread->working++;
    } else {
        thread->working -= thread->working > 0;
    }
}

bool notes_place(Notes *notes, TraceEntry *entry) {
    const ThreadNotes *thread = thread_of(notes, entry->thread);
    entry->site = scoped_site(notes, thread, entry->site);
    return thread->working == 0;
}

bool notes_admit(Notes *notes, TraceEntry *entry) {
    bool was_hidden = g_hash_table_remove(notes->hidden, (void *)entry->id);
    if (entry->op == EVENT_FREE) {
        return true; // the sequence drops that of a hidden block
    }
    bool is_work = !notes_place(notes, entry);
    bool is_new = entry->op != EVENT_REALLOC;
    if (is_new ? is_work : was_hidden) {
        g_hash_table_add(notes->hidden, (void *)(is_new ? entry->id : entry->new_id));
        return false;
    }
    return true;
}
