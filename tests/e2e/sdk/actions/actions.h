/* A provider with actions and list resources. Its objects are JSON files in the module's folder. */
#ifndef ACTIONS_H
#define ACTIONS_H

#include "../core/core.h" /* For the journal. */

extern const stack_tf_action announce_action, flood_action, retired_action;
extern const stack_tf_resource crate_resource, label_resource;
extern const stack_tf_list crate_list;

#endif
