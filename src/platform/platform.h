/* All that the library and the command ask of the operating system; the rest is ISO C. Each topic
 * has one file, which a port replaces. An `Errno` is 0 or an errno value. */
#ifndef ODDS_PLATFORM_PLATFORM_H
#define ODDS_PLATFORM_PLATFORM_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

typedef int Errno;

/* files.c. No file is inherited by a child process. */
typedef int File;
enum { NO_FILE = -1, STANDARD_INPUT = 0, STANDARD_OUTPUT = 1, LONGEST_PATH = 4096 };

/* For reading. Fails with EINTR if a signal comes while a named pipe waits for its writer. */
Errno file_open(const char *path, File *file);

/* An unlinked temporary file, which goes when it is closed and unmapped. */
Errno file_open_temporary(const char *folder, File *file);
const char *temporary_folder(void);

/* `count` is the room, then the bytes read: 0 at the end. Fails with EINTR after a signal, or a
 * short wait on a silent pipe, so that the caller can heed a request to stop. */
Errno file_read(File file, char *bytes, size_t *count);

/* Each writes all the bytes; the first gives up with EINTR once `stop`, unless NULL, says so. */
Errno file_write(File file, const char *bytes, size_t count, bool (*stop)(void));
Errno file_write_at(File file, int64_t offset, const char *bytes, size_t count);

/* Where the next read starts, and the bytes from there on. Both are -1 for a pipe. */
Errno file_extent(File file, int64_t *position, int64_t *remaining);
Errno file_seek(File file, int64_t position);
void file_close(File file); /* which may be NO_FILE */

/* paths.c. A file that is replaced atomically: it takes the new bytes on closing, if `keep`. A link
 * stays a link, and a pipe or a device is written in place. */
typedef struct {
    File file;
    char temporary[LONGEST_PATH], destination[LONGEST_PATH];
} Replacement;

Errno replacement_open(const char *path, Replacement *replacement);
Errno replacement_close(Replacement *replacement, bool keep);

/* Whether writing `output` would replace `other`, which may be NULL, "-" or not yet there. */
bool path_replaces(const char *output, const char *other);
Errno path_obstacle_to_writing(const char *path);
bool path_exists(const char *path);

/* pages.c. Zeroed memory that goes straight back to the system when unmapped; NULL if none. */
void *pages_map(size_t size);
void pages_unmap(void *bytes, size_t size);
void pages_prefer_huge(char *bytes, size_t size); /* for any block, and only if it is large */

/* Writes go to the file, which may be closed. Dropped pages come back from it when touched. */
Errno pages_map_file(File file, size_t size, char **bytes);
void pages_drop(void *bytes, size_t size);
int64_t page_faults_of_thread(void);

/* limits.c. What this process may use, and the most bytes that it has had resident. */
int usable_cores(void);
int64_t memory_limit(void);
int64_t peak_memory(void);

/* Linux: the lowest memory limit on the cgroups, mounted under `root`, that the file `membership`
 * lists, and on their ancestors; INT64_MAX if there is none. */
int64_t cgroup_memory_limit(const char *membership, const char *root);

/* threads.c. Starts as many of `count` threads as it can, numbered from 1; they take no signals. */
typedef struct Team Team;
typedef void (*TeamWork)(Team *team, void *context, int number);
Team *team_start(int *count, TeamWork work, void *context); /* NULL without memory */
void team_join(Team *team);                                 /* and frees it */

/* One thread adds 1 to a counter, and others wait until it reaches `value`. */
void team_advance(Team *team, atomic_llong *counter);
void team_await(Team *team, const atomic_llong *counter, int64_t value);

/* clock.c. The second is false if the year overflows. */
double monotonic_seconds(void);
bool utc_calendar(int64_t seconds_since_1970, struct tm *calendar);

/* terminal.c, for the command alone. The columns are 0 if unknown. */
bool is_terminal(FILE *stream);
int terminal_columns(FILE *stream);

/* A closed pipe then ends the process silently, and a limit on file size is a failed write. */
void signals_begin(void);

/* Between these two, the first Ctrl-C, hangup or request to terminate is only noted. At the second
 * call the process then ends by that signal. */
void signals_catch_stop(void);
void signals_release_stop(void);
bool was_interrupted(void);

#endif
