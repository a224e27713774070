#include "stackctl/provider/install/cli_config.h"

#include "stackctl/common/files.h"
#include "stackctl/common/hcl.h"
#include "stackctl/common/input.h"
#include "util/os/environment.h"
#include "util/os/platform.h"

#include <string.h>

/* ---- Where the files are ---- */

typedef struct layout {
    const char *root; /* As messages write it, with its separator. */
    const char *folder, *mirror, *terraform_config, *tofu_config;
} layout;

static const layout *this_layout(void)
{
    static const layout plain = {"%APPDATA%\\", "terraform.d", "terraform.d\\plugins",
                                 "terraform.rc", "tofu.rc"};
    static const layout dotted = {"~/", ".terraform.d", ".terraform.d/plugins", ".terraformrc",
                                  ".tofurc"};
    return stack__platform.has_dot_files ? &dotted : &plain;
}

static const char *user_path(job_context *job, const char *name)
{
    stack__buffer settings = {0};
    const char *root = stack__env_get(stack__env_home_variable);
    if (!stack__platform.has_dot_files)
        root = stack__env_settings_folder(&settings) ? job_take(job, &settings).data : NULL;
    return root ? job_path(job, root, name) : NULL;
}

static bool user_has(job_context *job, const char *name)
{
    stack__fs_info info;
    const char *path = user_path(job, name);
    return path && stack__fs_describe(&info, path) == 0;
}

/* OpenTofu's folder, which it uses for whatever the home folder lacks; or NULL. */
static const char *xdg_folder(job_context *job)
{
    const char *root = stack__platform.has_dot_files ? stack__env_get("XDG_CONFIG_HOME") : NULL;
    return root ? job_path(job, root, "opentofu") : NULL;
}

/* If so, creating ~/.terraform.d would hide the user's credentials and settings from it. */
static bool tofu_uses_xdg_folder(job_context *job)
{
    return xdg_folder(job) && !user_has(job, this_layout()->folder);
}

/* NULL unless OpenTofu reads this in the place of ~/.tofurc and ~/.terraformrc. */
static const char *xdg_config(job_context *job)
{
    const char *folder = xdg_folder(job);
    return folder && !user_has(job, this_layout()->tofu_config) &&
                   !user_has(job, this_layout()->terraform_config)
               ? job_path(job, folder, "tofurc")
               : NULL;
}

/* The one file that both programs then read. */
static const char *chosen_config(void)
{
    const char *path = stack__env_get("TF_CLI_CONFIG_FILE");
    return path ? path : stack__env_get("TERRAFORM_CONFIG");
}

static void add_folder(job_context *job, string_list *paths, const char *folder)
{
    job_context listing = {0};
    string_list names = {0};
    if (folder && folder_exists(folder) && !folder_list(&listing, &names, folder))
        JOB_WARN(job, "%s", job_error(&listing));
    for (size_t i = 0; i < names.count; i++)
        if (stack__text_has_suffix(names.items[i], ".tfrc") ||
            stack__text_has_suffix(names.items[i], ".tfrc.json"))
            strings_add(job, paths, job_path(job, folder, names.items[i]));
    job_free(&listing);
}

/* What either program reads, in its order. They need not exist. */
static string_list config_paths(job_context *job)
{
    const layout *names = this_layout();
    string_list paths = {0};
    if (chosen_config()) {
        strings_add(job, &paths, chosen_config());
        return paths;
    }
    const char *mains[] = {user_path(job, names->terraform_config),
                           user_path(job, names->tofu_config), xdg_config(job)};
    for (size_t i = 0; i < STACK__COUNT(mains); i++)
        if (mains[i])
            strings_add(job, &paths, mains[i]);
    add_folder(job, &paths,
               tofu_uses_xdg_folder(job) ? xdg_folder(job) : user_path(job, names->folder));
    return paths;
}

/* Both programs also search a folder in the place that the system has for programs' data. */
static const char *data_mirror(job_context *job)
{
    if (stack__platform.data_folder)
        return user_path(job, job_path(job, stack__platform.data_folder, "io.terraform/plugins"));
    const char *root = stack__env_get("XDG_DATA_HOME");
    return root && stack__path_is_absolute(root) ? job_path(job, root, "terraform/plugins")
                                                 : user_path(job, ".local/share/terraform/plugins");
}

const char *default_mirror(job_context *job, const cli_settings *settings)
{
    const layout *names = this_layout();
    const char *path =
        settings->uses_data_mirror ? data_mirror(job) : user_path(job, names->mirror);
    if (!path)
        job_fail(job, JOB_FAILED, "%s is not set, so %s%s cannot be found; give --mirror",
                 stack__platform.has_dot_files ? stack__env_home_variable : "APPDATA", names->root,
                 names->mirror);
    return path;
}

/* ---- What they say ---- */

/* The length of the quoted string that starts `text`, without its closing quote. */
static size_t string_span(const char *text)
{
    size_t length = 1;
    while (text[length] && text[length] != '"')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length;
}

static const char *without_comments(job_context *job, const char *text)
{
    stack__buffer out = {0};
    while (*text) {
        if (*text == '#' || stack__text_has_prefix(text, "//")) {
            text += strcspn(text, "\n");
        } else if (stack__text_has_prefix(text, "/*")) {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : "";
        } else {
            size_t length = *text == '"' ? string_span(text) : 0;
            length += text[length] != '\0';
            stack__buffer_append(&out, text, length);
            text += length;
        }
    }
    return job_take(job, &out).data;
}

/* As both programs expand $NAME and ${NAME} in a path. */
static const char *expand(job_context *job, const char *text)
{
    stack__buffer out = {0};
    while (*text) {
        bool is_braced = stack__text_has_prefix(text, "${");
        const char *name = text + 1 + is_braced;
        size_t length = *text == '$' ? strspn(name, STACK__LETTERS STACK__DIGITS "_") : 0;
        if (!length) {
            stack__buffer_byte(&out, *text++);
            continue;
        }
        const char *value = stack__env_get(job_copy(job, name, length));
        stack__buffer_string(&out, value ? value : "");
        text = name + length + (is_braced && name[length] == '}');
    }
    return job_take(job, &out).data;
}

/* NULL if the text has no such setting. JSON has it in quotes, and the same escapes. */
static const char *cache_setting(job_context *job, const char *text)
{
    static const char name[] = "plugin_cache_dir";
    const char *at = strstr(text, name);
    if (!at)
        return NULL;
    at += strlen(name);
    at += *at == '"';
    at += strspn(at, " \t\n=:");
    stack__json value;
    if (*at != '"' || !stack__json_parse(&value, at, string_span(at) + 1, NULL))
        return NULL;
    return expand(job, job_decode(job, value));
}

/* It may be written from $HOME or the like, so only its last two names count. */
static bool names_home_mirror(const char *text)
{
    if (!stack__platform.has_dot_files)
        return strstr(text, "terraform.d/plugins") || strstr(text, "terraform.d\\\\plugins");
    return strstr(text, this_layout()->mirror);
}

void cli_settings_read(job_context *job, cli_settings *settings)
{
    *settings = (cli_settings){0};
    const char *cache = stack__env_get("TF_PLUGIN_CACHE_DIR");
    if (cache)
        strings_add(job, &settings->caches, cache);
    string_list paths = config_paths(job), hiding_home = {0}, hiding_data = {0};
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        job_context reading = {0};
        const char *text = stack__fs_exists(path) ? input_read_lines(&reading, path) : "";
        if (!text)
            JOB_WARN(job, "a CLI config was not checked: %s", job_error(&reading));
        text = without_comments(&reading, text ? text : "");
        if (strstr(text, "provider_installation")) {
            strings_add(job, &settings->with_block, path);
            if (!names_home_mirror(text))
                strings_add(job, &hiding_home, path);
            if (!strstr(text, "terraform/plugins"))
                strings_add(job, &hiding_data, path);
        }
        const char *folder = cache ? NULL : cache_setting(job, text);
        if (folder && *folder && !strings_has(&settings->caches, folder))
            strings_add(job, &settings->caches, folder);
        job->arena.failed |= reading.arena.failed;
        job_free(&reading);
    }
    /* A user whose block names the usual folder has chosen it. */
    settings->uses_data_mirror =
        tofu_uses_xdg_folder(job) && hiding_home.count == settings->with_block.count;
    settings->hiding_default = settings->uses_data_mirror ? hiding_data : hiding_home;
}

/* Names no file whose creation would hide one that is in use. */
const char *cli_config_names(job_context *job, const cli_settings *settings)
{
    const layout *names = this_layout();
    if (chosen_config())
        return chosen_config();
    if (settings->with_block.count)
        return job_format(job, "%s, inside the block that is there",
                          strings_join(job, &settings->with_block, " and "));
    const char *tofurc = xdg_config(job);
    if (tofurc && stack__fs_exists(tofurc))
        return tofu_uses_xdg_folder(job) ? tofurc : "a new ~/.terraform.d/mirror.tfrc";
    if (user_has(job, names->tofu_config))
        return job_format(job, "%s%s for Terraform, %s%s for OpenTofu", names->root,
                          names->terraform_config, names->root, names->tofu_config);
    return job_format(job, "%s%s", names->root, names->terraform_config);
}

/* ---- Blocks to put in them ---- */

static const char *quote(job_context *job, const char *text)
{
    stack__buffer out = {0};
    hcl_quote(&out, text, strlen(text), HCL_CLI_CONFIG);
    return job_take(job, &out).data;
}

const char *cli_config_mirror(job_context *job, const char *source, const char *folder)
{
    source = quote(job, source);
    return job_format(job,
                      "provider_installation {\n"
                      "  filesystem_mirror {\n    path    = %s\n    include = [%s]\n  }\n"
                      "  direct {\n    exclude = [%s]\n  }\n"
                      "}\n",
                      quote(job, folder), source, source);
}

const char *cli_config_override(job_context *job, const char *source, const char *folder)
{
    return job_format(job,
                      "provider_installation {\n"
                      "  dev_overrides {\n    %s = %s\n  }\n"
                      "  direct {}\n"
                      "}\n",
                      quote(job, source), quote(job, folder));
}
