/* The file that stands for one install. */
#ifndef STACK_STACKCTL_SERVE_INSTALL_FILE_H
#define STACK_STACKCTL_SERVE_INSTALL_FILE_H

#include "stackctl/common/job.h"
#include "util/base/json.h"

typedef struct install_ids {
    const char *install_id, *phone_home_id, *org_id; /* Each is NULL if there is none. */
} install_ids;

typedef struct install_file {
    const char *name; /* In the folder; for the log, where it is not a secret. */
    install_ids ids;
    const char *aws_account_id; /* No config holds it. NULL unless the file pins one. */
    stack__text text;
    stack__json config;
    bool is_unreadable; /* It failed before it could show whether it is a config, or whose. */
} install_file;

/* Errors call the file "it", since its name may be a secret. A failure leaves no ids, and as much
 * text as could be read. */
bool install_load(job_context *job, install_file *file, const char *folder, const char *name);

/* With a phone-home id the organisation does not count. */
bool install_matches(install_ids held, install_ids wanted);

#endif
