/* What a provider's executables say about themselves. */
#ifndef STACK_STACKCTL_PROVIDER_EXECUTABLE_H
#define STACK_STACKCTL_PROVIDER_EXECUTABLE_H

#include "stackctl/provider/program_header.h"

typedef struct provider_executable {
    const char *given; /* The path as the user wrote it. */
    const char *path;  /* Resolved. */
    program_header header;
    const char *platform; /* The one that it stands for; NULL where nothing tells. */
    /* From a name like terraform-provider-TYPE_vVERSION; each may be NULL. */
    const char *type, *version;

    bool was_asked;             /* For -version, which gave the next two. */
    const char *stated_version; /* NULL if it did not answer as the SDK's providers do. */
    int crash_signal;
} provider_executable;

/* Reads the file's name and headers, and does not run it. */
bool executable_inspect(job_context *job, provider_executable *executable, const char *path);

/* What `-schema` prints. `advice` ends the error for a program that prints none, or that is for
 * another machine. */
bool executable_schema(job_context *job, stack__text *schema, const provider_executable *executable,
                       const char *advice);

/* One provider, with one executable for each platform, in the order of the platforms. */
typedef struct executable_set {
    provider_executable *items;
    size_t count;
    const char *type, *version; /* What they agree on; each may be NULL. */
} executable_set;

/* Each operand is "PATH" or "OS_ARCH=PATH". A universal file stands for each of its platforms. */
bool executables_inspect(job_context *job, executable_set *set, const string_list *operands);

/* One that this machine runs, or else the first. */
const provider_executable *executables_native(const executable_set *set);

/* Fills in a missing type or version from `-version`, where a program runs here and answers as the
 * SDK's providers do. */
bool executables_ask_version(job_context *job, executable_set *set);

/* `chosen`, or if that is NULL the set's own version. */
const char *executables_version(job_context *job, const executable_set *set, const char *chosen);

/* Fails if an executable has another version in its name, or runs here and then states another or
 * crashes. */
bool executables_check_version(job_context *job, executable_set *set, const char *version);

/* What a package for `platform` calls the executable. */
const char *executable_file(job_context *job, const char *type, const char *version,
                            const char *platform);

#endif
