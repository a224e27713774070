/* A provider with actions and list resources. Its objects are JSON files in the module's folder. */
#ifndef DEPOT_H
#define DEPOT_H

#include <stack/plugin.h>

extern const stack_tf_action announce_action, flood_action, retired_action;
extern const stack_tf_resource crate_resource, label_resource;
extern const stack_tf_list crate_list;

/* Appends a line to journal.log. */
void journal(const char *format, ...) STACK_TF_PRINTF(1, 2);

#endif
