#include "measure/machine.h"

#include "support/json.h"

#include <sys/utsname.h>
#include <unistd.h>

// The first group of the first match in a file, or "".
static char *find_in_file(const char *path, const char *pattern) {
    g_autofree char *text = NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool found =
        g_file_get_contents(path, &text, NULL, NULL) && g_regex_match(regex, text, 0, &match);
    return found ? g_match_info_fetch(match, 1) : g_strdup("");
}

static uint64_t physical_memory(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize();
}

json_t *machine_json(void) {
    struct utsname system;
    uname(&system);
    g_autofree char *processor =
        find_in_file("/proc/cpuinfo", "^(?:model name|CPU part)\\s*: (.*)$");
    g_autofree char *huge_pages =
        find_in_file("/sys/kernel/mm/transparent_hugepage/enabled", "\\[(.*)\\]");
    g_autofree char *name = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    return json_pack("{s:o, s:s, s:i, s:I, s:o, s:s, s:s}", "processor", json_text(processor),
                     "architecture", system.machine, "cores", (int)g_get_num_processors(),
                     "memory_bytes", (json_int_t)physical_memory(), "system", json_text(name),
                     "kernel", system.release, "transparent_huge_pages", huge_pages);
}

uint64_t machine_usable_memory(void) {
    g_autofree char *available = find_in_file("/proc/meminfo", "^MemAvailable:\\s*([0-9]+)");
    g_autofree char *contained = find_in_file("/sys/fs/cgroup/memory.max", "^([0-9]+)");
    uint64_t most = *available ? g_ascii_strtoull(available, NULL, 10) * 1024 : physical_memory();
    if (*contained != '\0') {
        most = MIN(most, g_ascii_strtoull(contained, NULL, 10));
    }
    return most / 4 * 3;
}
