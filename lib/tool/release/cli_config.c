#include "tool/release/cli_config.h"

#include "os/environment.h"
#include "tool/common/files.h"
#include "tool/common/hcl.h"
#include "tool/common/input.h"

#include <string.h>

typedef struct layout {
    const char *root; /* As messages write it, with its separator. */
    const char *mirror, *terraform_config, *tofu_config;
} layout;

static const layout *this_layout(void)
{
    static const layout windows = {"%APPDATA%\\", "terraform.d\\plugins", "terraform.rc",
                                   "tofu.rc"};
    static const layout others = {"~/", ".terraform.d/plugins", ".terraformrc", ".tofurc"};
    return stack__on_windows() ? &windows : &others;
}

static const char *user_path(stack__job *job, const char *name)
{
    stack__buffer settings = {0};
    const char *root = stack__env(stack__home_variable);
    if (stack__on_windows())
        root = stack__settings_folder(&settings) ? stack__job_take(job, &settings).data : NULL;
    return root ? stack__job_path(job, root, name) : NULL;
}

const char *stack__default_mirror(stack__job *job)
{
    const layout *names = this_layout();
    const char *path = user_path(job, names->mirror);
    if (!path)
        stack__job_fail(job, STACK__FAILED, "%s is not set, so %s%s cannot be found; give --mirror",
                        stack__on_windows() ? "APPDATA" : stack__home_variable, names->root,
                        names->mirror);
    return path;
}

/* A provider_installation block turns the search of the default folder off. */
static bool hides_default_mirror(stack__job *job, const char *cli_config)
{
    stack__job reading = {0};
    const char *text = cli_config ? stack__lines_read(&reading, cli_config) : NULL;
    bool hides =
        text && strstr(text, "provider_installation") &&
        !strstr(text, stack__on_windows() ? "terraform.d/plugins" : this_layout()->mirror) &&
        !strstr(text, "terraform.d\\\\plugins");
    stack__job_free(&reading);
    if (hides)
        STACK__WARN(job,
                    "%s has a provider_installation block, so %s%s is searched only if that block "
                    "names it",
                    cli_config, this_layout()->root, this_layout()->mirror);
    return hides;
}

bool stack__default_mirror_is_hidden(stack__job *job)
{
    const char *chosen = stack__env("TF_CLI_CONFIG_FILE");
    if (chosen)
        return hides_default_mirror(job, chosen);
    return hides_default_mirror(job, user_path(job, this_layout()->terraform_config)) ||
           hides_default_mirror(job, user_path(job, this_layout()->tofu_config));
}

const char *stack__cli_config_names(stack__job *job)
{
    const layout *names = this_layout();
    return stack__job_format(job, "%s%s or %s%s", names->root, names->terraform_config, names->root,
                             names->tofu_config);
}

static const char *quote(stack__job *job, const char *text)
{
    stack__buffer out = {0};
    stack__hcl_quote(&out, text, strlen(text), STACK__HCL_CLI_CONFIG);
    return stack__job_take(job, &out).data;
}

static const char *quote_path(stack__job *job, const char *path)
{
    if (strchr(path, '$'))
        STACK__WARN(job,
                    "Terraform may take the \"$\" in %s for a variable; use a folder without one",
                    path);
    return quote(job, path);
}

const char *stack__cli_config_mirror(stack__job *job, const char *source, const char *folder)
{
    source = quote(job, source);
    return stack__job_format(job,
                             "provider_installation {\n"
                             "  filesystem_mirror {\n    path    = %s\n    include = [%s]\n  }\n"
                             "  direct {\n    exclude = [%s]\n  }\n"
                             "}\n",
                             quote_path(job, folder), source, source);
}

const char *stack__cli_config_override(stack__job *job, const char *source, const char *folder)
{
    return stack__job_format(job,
                             "provider_installation {\n"
                             "  dev_overrides {\n    %s = %s\n  }\n"
                             "  direct {}\n"
                             "}\n",
                             quote(job, source), quote_path(job, folder));
}
