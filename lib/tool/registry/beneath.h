/* Opening what a request names, without leaving the served folder. */
#ifndef STACK_TOOL_REGISTRY_BENEATH_H
#define STACK_TOOL_REGISTRY_BENEATH_H

#include "tool/common/job.h"

/* The decoded segments of a URL's path. False, with no error set, for a path that no registry
 * has: one with an empty or hidden segment, a dot segment, or an encoded slash or NUL. */
bool stack__url_segments(stack__job *job, stack__strings *segments, const char *url);

/* Opens the regular file, or the folder, at `path` below the folder `root`, following no link
 * and no segment that starts with a dot. Returns the descriptor, or -1 with errno set. */
int stack__open_beneath(stack__job *job, int root, const char *path, bool folder);

#endif
