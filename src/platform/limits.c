#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "platform/platform.h"

int usable_cores(void) {
    cpu_set_t allowed;
    bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    long cores = known ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return cores < 1 ? 1 : (int)cores;
}

/* Empty if it cannot be read. */
static void read_short_file(const char *path, char *text, size_t size) {
    File file;
    ssize_t length = file_open(path, &file) ? 0 : read(file, text, size - 1);
    text[length > 0 ? length : 0] = 0;
    file_close(file);
}

/* A container mounts only its own part of the tree, so deeper folders may be absent. */
static int64_t lowest_limit(const char *root, const char *tree, char *group, const char *file) {
    int64_t lowest = INT64_MAX;
    for (;;) {
        char path[LONGEST_PATH], text[32];
        (void)snprintf(path, sizeof path, "%s%s%s/%s", root, tree, group, file);
        read_short_file(path, text, sizeof text);
        int64_t limit = strtoll(text, NULL, 10); /* 0 for "max" */
        if (limit > 0 && limit < lowest) lowest = limit;
        char *slash = strrchr(group, '/');
        if (!slash) return lowest;
        *slash = 0;
    }
}

int64_t cgroup_memory_limit(const char *membership, const char *root) {
    char text[LONGEST_PATH], *rest = text;
    read_short_file(membership, text, sizeof text);
    int64_t lowest = INT64_MAX;
    for (char *line; (line = strsep(&rest, "\n"));) {
        char *group = strchr(line, '/');
        int64_t limit = INT64_MAX;
        if (group && strncmp(line, "0::", 3) == 0)
            limit = lowest_limit(root, "", group, "memory.max");
        else if (group && strstr(line, ":memory:"))
            limit = lowest_limit(root, "/memory", group, "memory.limit_in_bytes");
        if (limit < lowest) lowest = limit;
    }
    return lowest;
}

int64_t memory_limit(void) {
    int64_t machine = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    int64_t group = cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup");
    return group < machine ? group : machine;
}

int64_t peak_memory(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024 * (int64_t)usage.ru_maxrss;
}
