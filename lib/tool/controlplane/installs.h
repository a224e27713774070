/* Installs, as a folder of JSON files. An id is matched against what the files hold and never
 * becomes part of a path. */
#ifndef STACK_TOOL_CONTROLPLANE_INSTALLS_H
#define STACK_TOOL_CONTROLPLANE_INSTALLS_H

#include "base/json.h"

enum {
    STACK__MAX_CONFIG_FILE_MIB = 64
};

typedef struct stack__install {
    const char *file;          /* Its name in the folder. */
    const char *problem;       /* Why the file is of no use, or NULL. */
    const char *install_id;    /* Never empty, unless there is a problem. */
    const char *phone_home_id; /* "" if it has none. */
    stack__json config;
    stack__buffer text;
    stack__arena arena;
} stack__install;

/* Return true to keep the install, and free it later. */
typedef bool stack__install_visitor(void *context, const stack__install *install);

/* Visits each file named *.json, in order of name. Returns 0 or the errno value for the folder. */
int stack__installs_scan(const char *folder, stack__install_visitor *visit, void *context);

void stack__install_free(stack__install *install);

#endif
