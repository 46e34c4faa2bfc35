#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/platform.h"

_Static_assert(LONGEST_PATH >= PATH_MAX, "realpath may write that much");

static const char *name_in_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The path of `name` in the folder of `path`; false if it is too long. */
static bool beside(const char *path, const char *name, char out[LONGEST_PATH]) {
    int folder_length = (int)(name_in_folder(path) - path);
    if (snprintf(out, LONGEST_PATH, "%.*s%s", folder_length, path, name) < LONGEST_PATH)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

Errno replacement_open(const char *path, Replacement *replacement) {
    File *file = &replacement->file;
    char *temporary = replacement->temporary, *destination = replacement->destination;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        *temporary = 0;
        *file = open(path, O_WRONLY | O_CLOEXEC);
        return *file < 0 ? errno : 0;
    }
    if (exists && access(path, W_OK) != 0) return errno;
    if (!realpath(path, destination) && !beside("", path, destination)) return errno;

    *file = NO_FILE;
    for (int attempt = 0; *file < 0; attempt++) {
        char name[64];
        (void)snprintf(name, sizeof name, ".oddsmith-%ld-%d.tmp", (long)getpid(), attempt);
        if (!beside(destination, name, temporary)) return errno; /* so that renaming is atomic */
        *file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (*file < 0 && errno != EEXIST) return errno;
    }
    if (exists) (void)fchmod(*file, old.st_mode & 0777);
    return 0;
}

Errno replacement_close(Replacement *replacement, bool keep) {
    const char *temporary = replacement->temporary;
    Errno problem = keep && *temporary && fsync(replacement->file) != 0 ? errno : 0;
    if (close(replacement->file) != 0 && !problem) problem = errno;
    if (!*temporary) return problem;
    if (keep && !problem && rename(temporary, replacement->destination) != 0) problem = errno;
    if (!keep || problem) (void)unlink(temporary);
    return problem;
}

static bool same_inode(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool path_replaces(const char *output, const char *other) {
    struct stat a, b;
    if (!other) return false;
    if (stat(output, &a) == 0) {
        int missing = strcmp(other, "-") == 0 ? fstat(STDIN_FILENO, &b) : stat(other, &b);
        return !missing && S_ISREG(a.st_mode) && same_inode(&a, &b);
    }
    char folder[LONGEST_PATH];
    return strcmp(name_in_folder(output), name_in_folder(other)) == 0 &&
           beside(output, ".", folder) && stat(folder, &a) == 0 && beside(other, ".", folder) &&
           stat(folder, &b) == 0 && same_inode(&a, &b);
}

Errno path_obstacle_to_writing(const char *path) {
    struct stat file;
    if (stat(path, &file) == 0) {
        if (S_ISDIR(file.st_mode)) return EISDIR;
        return access(path, W_OK) == 0 ? 0 : errno;
    }
    if (errno != ENOENT || !*name_in_folder(path)) return errno;
    char folder[LONGEST_PATH];
    return beside(path, ".", folder) && access(folder, W_OK | X_OK) == 0 ? 0 : errno;
}

bool path_exists(const char *path) {
    return access(path, F_OK) == 0;
}
