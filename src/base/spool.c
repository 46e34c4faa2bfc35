#include "base/spool.h"

#include <errno.h>
#include <string.h>

const char *spool_folder(const Job *job) {
    const char *folder = job->run->temp_dir;
    return folder && *folder ? folder : temporary_folder();
}

Errno spool_write(File file, int64_t offset, const char *bytes, int64_t count) {
    Errno problem = 0;
    for (int64_t done = 0, length; done < count && !problem; done += length) {
        length = SPOOL_PIECE - (offset + done) % SPOOL_PIECE;
        if (length > count - done) length = count - done;
        problem = file_write_at(file, offset + done, bytes + done, (size_t)length);
    }
    return problem;
}

odds_status spool_refuse(Job *job, Errno problem) {
    if (problem == ENOMEM) return FAIL(job, ODDS_NO_MEMORY, "out of memory");
    return FAIL(job, ODDS_BAD_FILE,
                "the data has no room in memory, and a temporary file in %s cannot be written: %s; "
                "give another {temp-dir}, or more {memory}",
                spool_folder(job), strerror(problem));
}

static void enlist(Spool *spool, void *bytes, size_t size, int64_t arrays, Mapping *mapping) {
    *mapping = (Mapping){spool, spool->mappings, bytes, size, arrays};
    spool->mappings = mapping;
    spool->arrays += arrays;
}

Errno spool_map(Job *job, File file, int64_t size, int64_t arrays, Mapping *mapping) {
    char *bytes;
    Errno problem = pages_map_file(file, (size_t)size, &bytes);
    if (!problem) enlist(&job->spool, bytes, (size_t)size, arrays, mapping);
    return problem;
}

/* A process may have only so many mappings, so the holes are left out only where they count. */
Errno spool_map_sparse(Job *job, File file, int64_t size, int64_t arrays, size_t *stride,
                       Mapping *mapping) {
    if (arrays == 1 || !addresses_are_limited())
        return spool_map(job, file, (arrays - 1) * (int64_t)*stride + size, arrays, mapping);
    char *bytes;
    Errno problem = pages_map_stretches(file, (size_t)arrays, (size_t)size, stride, &bytes);
    if (!problem) enlist(&job->spool, bytes, (size_t)arrays * *stride, arrays, mapping);
    return problem;
}

void spool_unmap(Mapping *mapping) {
    if (!mapping->bytes) return;
    Mapping **link = &mapping->spool->mappings;
    while (*link != mapping) link = &(*link)->older;
    *link = mapping->older;
    mapping->spool->arrays -= mapping->arrays;
    pages_unmap(mapping->bytes, mapping->size);
    *mapping = (Mapping){0};
}

/* A thread's page faults say how many pieces it has mapped, at most, whatever it read. */
void spool_count_faults(Spool *spool, int threads) {
    static _Thread_local int64_t counted;
    int64_t faults = page_faults_of_thread() - counted;
    if (!faults) return;
    counted += faults;
    int64_t pieces = atomic_fetch_add(&spool->pieces, faults) + faults;
    int64_t held = pieces - spool->dropped;
    if (held <= spool->most_pieces || held <= 2 * threads * spool->arrays) return;
    for (const Mapping *mapping = spool->mappings; mapping; mapping = mapping->older)
        pages_drop(mapping->bytes, mapping->size);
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

static Errno map_zeros(Job *job, int64_t size, int64_t arrays, Mapping *mapping) {
    static char zeros[SPOOL_PIECE]; /* were it const, it would be stored in the library */
    File file;
    Errno problem = file_open_temporary(spool_folder(job), &file);
    for (int64_t offset = 0; offset < size && !problem; offset += SPOOL_PIECE)
        problem = spool_write(file, offset, zeros, SPOOL_PIECE);
    if (!problem) problem = spool_map(job, file, size, arrays, mapping);
    file_close(file);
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
    Errno problem = map_zeros(job, bytes, arrays, &loan->mapping);
    if (!problem) return loan->mapping.bytes;
    job->spool.problem = problem;
    arena->failed = true;
    return NULL;
}
