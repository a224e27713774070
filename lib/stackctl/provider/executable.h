/* What a provider's executables say about themselves. */
#ifndef STACK_STACKCTL_PROVIDER_EXECUTABLE_H
#define STACK_STACKCTL_PROVIDER_EXECUTABLE_H

#include "stackctl/provider/program_header.h"

typedef struct stack__executable {
    const char *given; /* The path as the user wrote it. */
    const char *path;  /* Resolved. */
    stack__program_header header;
    const char *platform; /* The one that it stands for; NULL where nothing tells. */
    /* From a name like terraform-provider-TYPE_vVERSION; each may be NULL. */
    const char *type, *version;

    bool was_asked;             /* For -version, which gave the next two. */
    const char *stated_version; /* NULL if it did not answer as the SDK's providers do. */
    int crash_signal;
} stack__executable;

/* Reads the file's name and headers, and does not run it. */
bool stack__executable_inspect(stack__job *job, stack__executable *executable, const char *path);

/* What `-schema` prints. `advice` ends the error for a program that prints none, or that is for
 * another machine. */
bool stack__executable_schema(stack__job *job, stack__text *schema,
                              const stack__executable *executable, const char *advice);

/* One provider, with one executable for each platform, in the order of the platforms. */
typedef struct stack__executables {
    stack__executable *items;
    size_t count;
    const char *type, *version; /* What they agree on; each may be NULL. */
} stack__executables;

/* Each operand is "PATH" or "OS_ARCH=PATH". A universal file stands for each of its platforms. */
bool stack__executables_inspect(stack__job *job, stack__executables *set,
                                const stack__strings *operands);

/* One that this machine runs, or else the first. */
const stack__executable *stack__executables_native(const stack__executables *set);

/* Fills in a missing type or version from `-version`, where a program runs here and answers as the
 * SDK's providers do. */
bool stack__executables_ask_version(stack__job *job, stack__executables *set);

/* `chosen`, or if that is NULL the set's own version. */
const char *stack__executables_version(stack__job *job, const stack__executables *set,
                                       const char *chosen);

/* Fails if an executable has another version in its name, or runs here and then states another or
 * crashes. */
bool stack__executables_check_version(stack__job *job, stack__executables *set,
                                      const char *version);

/* What a package for `platform` calls the executable. */
const char *stack__executable_file(stack__job *job, const char *type, const char *version,
                                   const char *platform);

#endif
