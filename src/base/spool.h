/* Arrays that have no room in memory, in temporary files without a name.
 *
 * They are read through mappings, so the code that reads them is the code that reads memory. The
 * pages behind it are dropped as it goes, and come back from the kernel's cache or from the disk.
 */
#ifndef ODDS_BASE_SPOOL_H
#define ODDS_BASE_SPOOL_H

#include "base/job.h"
#include "platform/platform.h"

/* What one page fault maps. Files are written in such pieces, and the kernel then caches and maps
 * each as one: smaller ones are slower to map, and larger ones bring in more than is wanted. */
enum { SPOOL_PIECE = 1 << 16 };

/* For file_open_temporary. */
const char *spool_folder(const Job *job);

/* What is written has its place on the disk, so a full disk fails here and is no signal later. */
Errno spool_write(File file, int64_t offset, const char *bytes, int64_t count);
odds_status spool_refuse(Job *job, Errno problem);

/* Starts zeroed, and must not move while it is mapped. */
struct Mapping {
    Spool *spool;
    Mapping *older;
    char *bytes;
    size_t size;
    int64_t arrays; /* that a pass reads side by side */
};

/* The file can then be closed. */
Errno spool_map(Job *job, File file, int64_t size, int64_t arrays, Mapping *mapping);

/* The same for arrays of `size` bytes that start `*stride` apart in a sparse file. Sets the stride
 * that they have in memory. */
Errno spool_map_sparse(Job *job, File file, int64_t size, int64_t arrays, size_t *stride,
                       Mapping *mapping);
void spool_unmap(Mapping *mapping);

/* Zeroed room for `arrays` arrays of `length` items, which are only ever walked through. It is in
 * `arena`, or past the budget in a file that lasts as long. A failure is the arena's. */
void *spool_alloc(Job *job, Arena *arena, int64_t arrays, int64_t length, size_t size);
#define NEW_ARRAYS(job, type, arrays, length)                                                      \
    ((type *)spool_alloc(job, &(job)->scratch, arrays, length, sizeof(type)))

void spool_count_faults(Spool *spool, int threads);

/* Drops the mapped pages once enough have piled up. Any thread may call it, and whatever walks a
 * table should, now and then; job_poll and job_interrupted do. */
static inline void spool_shed(Job *job) {
    if (job->spool.mappings) spool_count_faults(&job->spool, job->threads);
}

/* The same for each step of a loop. */
static inline void spool_shed_at(Job *job, int64_t step) {
    if (step % 1024 == 0) spool_shed(job);
}

#endif
