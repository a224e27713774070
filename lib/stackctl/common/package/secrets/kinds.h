/* The kinds of file that hold secrets. */
#ifndef STACK_STACKCTL_COMMON_PACKAGE_SECRETS_KINDS_H
#define STACK_STACKCTL_COMMON_PACKAGE_SECRETS_KINDS_H

#include "stackctl/common/job.h"

/* ---- By the last name in a path ---- */

bool has_private_name(job_context *job, const char *path);
bool has_credential_name(job_context *job, const char *path);
bool has_checksum_name(job_context *job, const char *path);
/* Of a template or an example, which stands for a private file but is made to be shared. */
bool has_template_name(job_context *job, const char *path);
/* Of a .tf file, or its like in JSON or for OpenTofu. */
bool has_source_name(const char *path);

/* ---- By content ---- */

/* A state, a plan or Terraform's output. Also true if the file cannot be read, which is an error.
 */
bool is_terraform_output(job_context *job, const char *path);

typedef struct file_sample {
    const char *name;
    stack__text content; /* All of the file, or the start of a huge one. A NUL follows it. */
    bool is_text;        /* It has no NUL, and is UTF-8 if the file was UTF-16. */
    bool is_owners_only;
} file_sample;

/* These say what the file is, in words that quote none of it, or give NULL. */
const char *find_credential(job_context *job, const file_sample *file);
const char *find_config_secret(job_context *job, const file_sample *file);

#endif
