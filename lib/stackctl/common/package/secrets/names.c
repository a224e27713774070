#include "stackctl/common/files.h"
#include "stackctl/common/package/secrets/kinds.h"
#include "stackctl/common/regex.h"

/* Case does not count, as it does not in the names of files on Windows and macOS. Spaces are only
 * for the reader. */
#define NAMES(alternatives) "(?ix:" alternatives ")"

/* These can hold secrets, and Terraform reads none of them in a module that another calls. */
static const char private_names[] =
    NAMES("\\.git | \\.git-credentials | \\.netrc"
          "| \\.terraform | \\.terraform\\.d | \\.terraform\\.lock\\.hcl | \\.terragrunt-cache"
          "| .*\\.tfstate (\\..*)? | (.*\\.)? tfplan | .*\\.tfbackend | crash\\. (.*\\.)? log"
          "| \\.terraformrc | \\.?tofurc | terraform\\.rc | tofu\\.rc | .*\\.tfrc (\\.json)?"
          "| \\.env(rc)? (\\..*)? | \\.direnv");

static bool name_matches(job_context *job, const char *pattern, const char *path)
{
    return regex_test(job, pattern, stack__path_base(path));
}

/* With editors' backups, such as terraform.tfvars~. */
static bool holds_variables(job_context *job, const char *path)
{
    return name_matches(job, NAMES(".*\\.tfvars.*"), path) && !has_template_name(job, path) &&
           !has_source_name(path);
}

bool has_private_name(job_context *job, const char *path)
{
    return name_matches(job, private_names, path) || holds_variables(job, path);
}

bool has_credential_name(job_context *job, const char *path)
{
    return name_matches(
        job, NAMES(".*(token|secret|passw|passphrase|credential|api.*key).* | .*\\.key"), path);
}

bool has_checksum_name(job_context *job, const char *path)
{
    return name_matches(job, NAMES(".*\\.(md5|sha|sha1|sha256.*|sha512.*) | .*checksum.*"), path);
}

bool has_template_name(job_context *job, const char *path)
{
    return name_matches(job, NAMES(".*\\.(example|sample|template|tftpl|tmpl|tpl)"), path);
}

bool has_source_name(const char *path)
{
    static const char *const endings[] = {".tf", ".tf.json", ".tofu", ".tofu.json"};
    for (size_t i = 0; i < STACK__COUNT(endings); i++)
        if (stack__text_has_suffix(path, endings[i]))
            return true;
    return false;
}
