#include "tool/common/files.h"
#include "tool/release/private/kinds.h"

/* These can hold secrets, and Terraform reads none of them in a module that another calls. */
static const char *const private_names[] = {
    ".git",
    ".git-credentials",
    ".netrc",
    ".terraform",
    ".terraform.d",
    ".terraform.lock.hcl",
    ".terragrunt-cache",
    "*.tfstate",
    "*.tfstate.*",
    "*.tfplan",
    "tfplan",
    "*.tfbackend",
    "crash.log",
    "crash.*.log",
    ".terraformrc",
    ".tofurc",
    "tofurc",
    "terraform.rc",
    "tofu.rc",
    "*.tfrc",
    "*.tfrc.json",
    ".env",
    ".env.*",
    ".envrc",
    ".envrc.*",
    ".direnv",
    NULL,
};

/* Case does not count, as it does not in the names of files on Windows and macOS. */
static bool fits(const char *pattern, const char *name)
{
    const char *star = NULL, *resume = NULL;
    while (*name) {
        if (*pattern == '*') {
            star = ++pattern;
            resume = name;
        } else if (*pattern == stack__lower(*name)) {
            pattern++;
            name++;
        } else if (star) {
            pattern = star;
            name = ++resume;
        } else {
            return false;
        }
    }
    return stack__has_only(pattern, "*");
}

static bool fits_any(const char *const *patterns, const char *path)
{
    for (; *patterns; patterns++)
        if (fits(*patterns, stack__path_base(path)))
            return true;
    return false;
}

/* With editors' backups, such as terraform.tfvars~. */
static bool holds_variables(const char *path)
{
    return fits("*.tfvars*", stack__path_base(path)) && !stack__has_template_name(path) &&
           !stack__has_source_name(path);
}

bool stack__has_private_name(const char *path)
{
    return fits_any(private_names, path) || holds_variables(path);
}

bool stack__has_credential_name(const char *path)
{
    static const char *const patterns[] = {"*token*",      "*secret*",  "*passw*", "*passphrase*",
                                           "*credential*", "*api*key*", "*.key",   NULL};
    return fits_any(patterns, path);
}

bool stack__has_checksum_name(const char *path)
{
    static const char *const patterns[] = {"*.md5",     "*.sha",      "*.sha1", "*.sha256*",
                                           "*.sha512*", "*checksum*", NULL};
    return fits_any(patterns, path);
}

bool stack__has_template_name(const char *path)
{
    static const char *const patterns[] = {"*.example", "*.sample", "*.template", "*.tftpl",
                                           "*.tmpl",    "*.tpl",    NULL};
    return fits_any(patterns, path);
}

bool stack__has_source_name(const char *path)
{
    static const char *const endings[] = {".tf", ".tf.json", ".tofu", ".tofu.json"};
    for (size_t i = 0; i < STACK__COUNT(endings); i++)
        if (stack__has_suffix(path, endings[i]))
            return true;
    return false;
}
