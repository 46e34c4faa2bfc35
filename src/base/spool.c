#include "base/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/options.h"

const char *spool_folder(const Job *job) {
    const char *folder = job->run->temp_dir ? job->run->temp_dir : getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

/* O_TMPFILE would save the instant in which it has a name, but network file systems lack it. */
int spool_create(const Job *job) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/oddsmith-XXXXXX", spool_folder(job));
    int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0) unlink(path);
    return file;
}

int spool_write(int file, int64_t offset, const char *bytes, int64_t count) {
    for (int64_t end = offset + count; offset < end;) {
        int64_t length = SPOOL_PIECE - offset % SPOOL_PIECE;
        if (length > end - offset) length = end - offset;
        ssize_t written = pwrite(file, bytes, (size_t)length, offset);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) return errno;
        bytes += written;
        offset += written;
    }
    return 0;
}

odds_status spool_refuse(Job *job, int problem) {
    if (problem == ENOMEM) return FAIL(job, ODDS_NO_MEMORY, "out of memory");
    return FAIL(job, ODDS_BAD_FILE,
                "the data has no room in memory, and a temporary file in %s cannot be written: %s; "
                "give another {temp-dir}, or more {memory}",
                spool_folder(job), strerror(problem));
}

int spool_map(Job *job, int file, int64_t size, int64_t arrays, Mapping *mapping) {
    char *bytes = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (bytes == MAP_FAILED) return errno;

    /* Together these make a fault that goes to the disk read ahead by a fixed amount, in single
     * pages. Otherwise the kernel reads ever larger units, and maps each whole. */
    (void)madvise(bytes, (size_t)size, MADV_SEQUENTIAL);
    (void)posix_fadvise(file, 0, 0, POSIX_FADV_RANDOM);
    Spool *spool = &job->spool;
    *mapping = (Mapping){spool, spool->mappings, bytes, (size_t)size, arrays};
    spool->mappings = mapping;
    spool->arrays += arrays;
    return 0;
}

void spool_unmap(Mapping *mapping) {
    if (!mapping->bytes) return;
    Mapping **link = &mapping->spool->mappings;
    while (*link != mapping) link = &(*link)->older;
    *link = mapping->older;
    mapping->spool->arrays -= mapping->arrays;
    munmap(mapping->bytes, mapping->size);
    *mapping = (Mapping){0};
}

/* A thread's page faults say how many pieces it has mapped, at most, whatever it read. */
void spool_count_faults(Spool *spool, int threads) {
    static _Thread_local long counted;
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    long faults = usage.ru_minflt + usage.ru_majflt - counted;
    if (!faults) return;
    counted += faults;
    int64_t pieces = atomic_fetch_add(&spool->pieces, faults) + faults;
    int64_t held = pieces - spool->dropped;
    if (held <= spool->most_pieces || held <= 2 * threads * spool->arrays) return;
    for (const Mapping *mapping = spool->mappings; mapping; mapping = mapping->older)
        (void)madvise(mapping->bytes, mapping->size, MADV_DONTNEED);
    spool->dropped = pieces;
}

/* What spool_alloc gives back when its arena is released. */
typedef struct {
    Budget *budget;
    int64_t promised;
    Mapping mapping;
} Loan;

static void end_loan(void *context) {
    Loan *loan = context;
    loan->budget->promised -= loan->promised;
    spool_unmap(&loan->mapping);
}

static int map_zeros(Job *job, int64_t size, int64_t arrays, Mapping *mapping) {
    static char zeros[SPOOL_PIECE]; /* were it const, it would be stored in the library */
    int file = spool_create(job), problem = 0;
    if (file < 0) return errno;
    for (int64_t offset = 0; offset < size && !problem; offset += SPOOL_PIECE)
        problem = spool_write(file, offset, zeros, SPOOL_PIECE);
    if (!problem) problem = spool_map(job, file, size, arrays, mapping);
    close(file);
    return problem;
}

void *spool_alloc(Job *job, Arena *arena, int64_t arrays, int64_t length, size_t size) {
    Budget *budget = &job->budget;
    int64_t bytes = arrays * length * (int64_t)size;
    if (!budget->limit || bytes <= arrays * SPOOL_PIECE)
        return arena_alloc(arena, arrays * length, size);
    Loan *loan = arena_defer(arena, end_loan, sizeof *loan);
    if (!loan) return NULL;
    loan->budget = budget;
    if (budget->promised + bytes <= budget->limit) {
        budget->promised += loan->promised = bytes;
        return arena_alloc(arena, arrays * length, size);
    }
    int problem = map_zeros(job, bytes, arrays, &loan->mapping);
    if (!problem) return loan->mapping.bytes;
    job->spool.problem = problem;
    arena->failed = true;
    return NULL;
}
