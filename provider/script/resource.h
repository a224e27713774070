/* The life cycle of the `script` resource. */
#ifndef SCRIPT_RESOURCE_H
#define SCRIPT_RESOURCE_H

#include <stack/plugin.h>

stack_tf_validator script_validate;
stack_tf_handler script_plan, script_create, script_read, script_update, script_destroy,
    script_import;

#endif
