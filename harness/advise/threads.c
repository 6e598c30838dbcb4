#include "advise/threads.h"

// Thread numbers are stored plus one, so that 0 is "none yet".
#define SEVERAL UINT32_MAX

static bool note_threads(void *context, const Event *events, size_t count) {
    uint32_t *thread_of_site = context;
    for (const Event *event = events; event < events + count; event++) {
        if (event_is_request(event)) {
            uint32_t *known = &thread_of_site[event->site];
            *known = *known == 0 || *known == event->thread + 1 ? event->thread + 1 : SEVERAL;
        }
    }
    return true;
}

static uint32_t busiest_thread(const GArray *thread_events) {
    const uint64_t *events = (const uint64_t *)thread_events->data;
    uint32_t busiest = 0;
    for (uint32_t thread = 0; thread < thread_events->len; thread++) {
        busiest = events[thread] > events[busiest] ? thread : busiest;
    }
    return busiest + 1;
}

bool threads_study(Workload *workload, ThreadHabits *habits, GError **error) {
    const Survey *survey = &workload->survey;
    const Subsystems *subsystems = &workload->subsystems;
    uint32_t site_count = catalog_site_count(workload->catalog);
    *habits = (ThreadHabits){g_new0(bool, site_count), g_new0(bool, subsystems->names->len + 1)};
    if (survey->thread_count < 2) {
        return true;
    }
    g_autofree uint32_t *thread_of_site = g_new0(uint32_t, site_count);
    if (!workload_scan(workload, "following threads in", note_threads, thread_of_site, error)) {
        return false;
    }
    // A subsystem's thread is that of its busiest site that keeps to one.
    g_autofree uint32_t *thread = g_new0(uint32_t, subsystems->names->len);
    g_autofree uint64_t *most = g_new0(uint64_t, subsystems->names->len);
    uint32_t main_thread = busiest_thread(survey->thread_events);
    for (uint32_t site = 0; site < site_count; site++) {
        uint32_t subsystem = subsystems->of_site[site];
        if (thread_of_site[site] != 0 && thread_of_site[site] != SEVERAL &&
            survey->sites[site].requests > most[subsystem]) {
            most[subsystem] = survey->sites[site].requests;
            thread[subsystem] = thread_of_site[site];
            habits->beside_main[subsystem] = thread_of_site[site] != main_thread;
        }
    }
    for (uint32_t site = 0; site < site_count; site++) {
        habits->stray_sites[site] =
            thread_of_site[site] != 0 && thread_of_site[site] != thread[subsystems->of_site[site]];
    }
    return true;
}
