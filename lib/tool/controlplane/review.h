/* Warnings about a config's file. What is served never depends on them. */
#ifndef STACK_TOOL_CONTROLPLANE_REVIEW_H
#define STACK_TOOL_CONTROLPLANE_REVIEW_H

#include "tool/controlplane/install_file.h"

/* Notes what a client of this release would ignore or refuse, by its path and with no value. */
void stack__install_review(const stack__job *log, const stack__install_file *file);

#endif
