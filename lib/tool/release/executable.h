/* What a provider's executable says about itself. */
#ifndef STACK_TOOL_RELEASE_EXECUTABLE_H
#define STACK_TOOL_RELEASE_EXECUTABLE_H

#include "tool/common/strings.h"

typedef struct stack__executable {
    const char *path;     /* Resolved. */
    const char *platform; /* "linux_amd64"; NULL where the ELF header does not tell. */
    bool needs_libraries;
    /* From a name like terraform-provider-TYPE_vVERSION; each may be NULL. */
    const char *type, *version;
} stack__executable;

/* Reads the file's name and headers, and does not run it. */
bool stack__executable_inspect(stack__job *job, stack__executable *executable, const char *path);

/* Fills in a missing type or version from `-version`, if the program runs here and answers as
 * the SDK's providers do. */
void stack__executable_ask_version(stack__job *job, stack__executable *executable);

/* What `-schema` prints. `advice` ends the error for a program that prints none. */
bool stack__executable_schema(stack__job *job, stack__text *schema, const char *path,
                              const char *advice);

#endif
