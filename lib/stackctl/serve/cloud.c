#include "stackctl/serve/cloud.h"

#include "stackctl/common/database/outputs.h"
#include "stackctl/common/input.h"

#include <string.h>

enum {
    MAX_QUOTED = 200
};

typedef struct cloud {
    const char *name;
    const char *account_output;
    const char *region_field, *region_output; /* NULL where a report may choose the region. */
    const char *role_maps[2];
} cloud;

enum {
    AWS,
    AZURE,
    GCP
};

static const cloud clouds[] = {
    [AWS] = {.name = "aws",
             .account_output = "account_id",
             .region_field = "region",
             .region_output = "region",
             .role_maps = {"break_glass_role_arns", "custom_role_arns"}},
    [AZURE] = {.name = "azure",
               .account_output = "subscription_id",
               .region_field = "location",
               .region_output = "resource_group_location",
               .role_maps = {"break_glass_identity_client_ids", "custom_identity_client_ids"}},
    [GCP] = {.name = "gcp",
             .account_output = "project_id",
             .role_maps = {"break_glass_sa_emails", "custom_sa_emails"}},
};

/* As clients read a config: a name matches whatever its case. */
static stack__json field_of(stack__json object, const char *name)
{
    stack__json found = {0};
    stack__json_match(&found, object, &name, 1);
    return found;
}

static const char *setting_of(job_context *job, const install_file *install, const cloud *chosen,
                              const char *name)
{
    return job_decode(job, field_of(field_of(install->config, chosen->name), name));
}

/* The cloud that the config names, else the first that it has an object for, else NULL. */
static const cloud *cloud_of(const install_file *install)
{
    stack__json named = field_of(install->config, "cloud");
    for (size_t i = 0; i < STACK__COUNT(clouds); i++)
        if (stack__json_is(named, clouds[i].name))
            return &clouds[i];
    for (size_t i = 0; i < STACK__COUNT(clouds); i++)
        if (field_of(install->config, clouds[i].name).kind == STACK__JSON_OBJECT)
            return &clouds[i];
    return NULL;
}

/* ---- The account ---- */

/* "" if the install is pinned to no account of this cloud. */
static const char *account_of(job_context *job, const install_file *install, const cloud *chosen)
{
    if (chosen == &clouds[AWS])
        return install->aws_account_id ? install->aws_account_id : "";
    return setting_of(job, install, chosen, chosen->account_output);
}

static bool is_email_in(job_context *job, stack__json email, const char *domain)
{
    if (email.kind == STACK__JSON_NULL || stack__json_is(email, ""))
        return true;
    return stack__text_has_suffix(job_lowercase(job, job_decode(job, email)), domain);
}

static bool are_emails_in(job_context *job, stack__json value, const char *domain)
{
    if (value.kind == STACK__JSON_NULL || stack__json_is(value, ""))
        return true;
    stack__json emails = output_as_map(job, value);
    for (stack__json email = {0}; stack__json_next(emails, NULL, &email);)
        if (email.kind != STACK__JSON_STRING || !is_email_in(job, email, domain))
            return false;
    return emails.kind == STACK__JSON_OBJECT;
}

static const char *service_account_error(job_context *job, stack__json body, const char *project)
{
    const char *domain =
        job_format(job, "@%s.iam.gserviceaccount.com", job_lowercase(job, project));
    for (stack__json key, value = {0}; stack__json_next(body, &key, &value);) {
        const char *name = job_decode(job, key);
        bool fits = true;
        if (stack__text_has_suffix(name, "_sa_emails"))
            fits = are_emails_in(job, value, domain);
        else if (stack__text_has_suffix(name, "_sa_email") ||
                 strcmp(name, "runner_service_account_email") == 0)
            fits = is_email_in(job, value, domain);
        if (!fits)
            return job_format(
                job, "the report's %.*s must name service accounts of the install's project, %s",
                (int)stack__text_length_within(name, MAX_QUOTED), name, project);
    }
    return NULL;
}

const char *cloud_account_error(job_context *job, const install_file *install, stack__json body,
                                bool required)
{
    const cloud *own = required ? cloud_of(install) : NULL;
    for (const cloud *each = clouds; each < clouds + STACK__COUNT(clouds); each++) {
        const char *pinned = account_of(job, install, each);
        stack__json reported = stack__json_get(body, each->account_output);
        bool is_given = reported.kind == STACK__JSON_STRING && !stack__json_is(reported, "");
        if (!is_given && each == own)
            return job_format(job, "the report has no %s string, as --require-account asks",
                              each->account_output);
        if (is_given && *pinned && !stack__json_is_nocase(reported, pinned))
            return job_format(job, "the report's %s is not the install's, %s", each->account_output,
                              pinned);
    }
    const char *project = own == &clouds[GCP] ? account_of(job, install, own) : "";
    return *project ? service_account_error(job, body, project) : NULL;
}

/* ---- After the answer ---- */

static const char *map_error(job_context *job, stack__json body, const char *name)
{
    stack__json value = output_get(body, name);
    if (value.kind == STACK__JSON_ABSENT || output_as_map(job, value).kind == STACK__JSON_OBJECT)
        return NULL;
    return job_format(job, "its %s is not an object of strings; write {} for none", name);
}

static const char *region_error(job_context *job, const install_file *install, const cloud *own,
                                stack__json body)
{
    const char *region = own->region_field ? setting_of(job, install, own, own->region_field) : "";
    if (!*region)
        return NULL;
    stack__json reported = output_get(body, own->region_output);
    if (stack__json_is(reported, region))
        return NULL;
    if (reported.kind == STACK__JSON_ABSENT)
        return job_format(job, "it has no %s; report the install's, %s", own->region_output,
                          region);
    return job_format(job, "its %s is not the install's, %s", own->region_output, region);
}

const char *cloud_outputs_error(job_context *job, const install_file *install, stack__json body)
{
    const cloud *own = cloud_of(install);
    const char *error = map_error(job, body, "install_inputs");
    if (!own)
        return error;
    for (size_t i = 0; !error && i < STACK__COUNT(own->role_maps); i++)
        error = map_error(job, body, own->role_maps[i]);
    return error ? error : region_error(job, install, own, body);
}
