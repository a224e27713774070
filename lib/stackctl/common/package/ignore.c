#include "stackctl/common/package/ignore.h"

#include "stackctl/common/files.h"
#include "stackctl/common/input.h"
#include "stackctl/common/regex.h"
#include "util/base/utf8.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_FILE_SIZE = 64 * 1024
};

typedef struct ignore_rule {
    const regex *pattern;
    bool keeps, has_wildcard;
} rule;

/* ---- Reading. Like Terraform, we turn each rule into a regular expression. ---- */

typedef struct reader {
    job_context *job;
    const char *at, *end;
    stack__buffer pattern;
} reader;

static bool take(reader *in, const char *text)
{
    bool found = stack__text_has_prefix(in->at, text);
    in->at += found ? strlen(text) : 0;
    return found;
}

/* Terraform hands `special` characters, and escaped letters, to a regular expression. */
static bool read_character(reader *in, uint32_t *code, const char *special)
{
    bool is_escaped = take(in, "\\");
    if (is_escaped && (!*in->at || strchr(STACK__LETTERS STACK__DIGITS, *in->at)))
        return JOB_FAIL(in->job, "a backslash escapes only punctuation; write / in a path");
    if (!*in->at)
        return JOB_FAIL(in->job, "a [ is not closed; write \\[ for the character itself");
    if (!is_escaped && strchr(special, *in->at))
        return JOB_FAIL(in->job,
                        "Terraform may take %c for part of a regular expression; write \\%c for "
                        "the character itself, and a line for each alternative",
                        *in->at, *in->at);
    in->at += stack__utf8_decode(code, in->at, (size_t)(in->end - in->at));
    return true;
}

static void write_character(reader *in, uint32_t code)
{
    stack__buffer_format(&in->pattern, "\\x{%" PRIX32 "}", code);
}

static bool read_range(reader *in)
{
    static const char special[] = "*?[";
    uint32_t first, last;
    if (!read_character(in, &first, special))
        return false;
    write_character(in, first);
    if (stack__text_has_prefix(in->at, "-]") || !take(in, "-"))
        return true;
    if (!read_character(in, &last, special))
        return false;
    if (last < first)
        return JOB_FAIL(in->job, "a range runs backwards; swap its ends");
    stack__buffer_byte(&in->pattern, '-');
    write_character(in, last);
    return true;
}

static bool read_set(reader *in)
{
    stack__buffer_string(&in->pattern, take(in, "^") ? "[^" : "[");
    do {
        if (!read_range(in))
            return false;
    } while (!take(in, "]"));
    stack__buffer_byte(&in->pattern, ']');
    return true;
}

static bool read_element(reader *in)
{
    uint32_t code;
    if (take(in, "[")) {
        return read_set(in);
    } else if (take(in, "**")) {
        take(in, "/");
        stack__buffer_string(&in->pattern, *in->at ? "(?:.*/)?" : ".*");
    } else if (take(in, "*")) {
        stack__buffer_string(&in->pattern, "[^/]*");
    } else if (take(in, "?")) {
        stack__buffer_string(&in->pattern, "[^/]");
    } else if (read_character(in, &code, "()|+{}^")) {
        write_character(in, code);
    } else {
        return false;
    }
    return true;
}

static bool read_rule(job_context *job, rule *added, const char *line)
{
    *added = (rule){.keeps = *line == '!'};
    if (added->keeps)
        line++;
    if (!*line)
        return JOB_FAIL(job, "nothing follows the !; name what to keep");
    if (stack__text_has_prefix(line, "./"))
        return JOB_FAIL(job, "a rule that starts with ./ matches nothing; start it with /");

    const char *glob = job_format(job, "%s%s", line, stack__text_has_suffix(line, "/") ? "**" : "");
    reader in = {.job = job, .at = glob, .end = glob + strlen(glob)};
    /* Only a leading slash ties a rule to the top folder; one in the middle does not. */
    if (!take(&in, "/"))
        stack__buffer_string(&in.pattern, "(?:.*/)?");
    bool ok = true;
    while (ok && *in.at) {
        added->has_wildcard |= strchr("*?[", *in.at) != NULL;
        ok = read_element(&in);
    }
    const char *pattern = job_take(job, &in.pattern).data;
    added->pattern = ok ? regex_compile(job, pattern) : NULL;
    return added->pattern != NULL;
}

bool ignore_read(job_context *job, ignore_rules *rules, const char *folder)
{
    const char *path = job_path(job, folder, IGNORE_FILE);
    stack__text text;
    string_list lines = {0};
    *rules = (ignore_rules){0};
    if (!stack__fs_exists(path))
        return !job->arena.failed;
    stack__fs_info info;
    if (stack__fs_describe(&info, path) == 0 && info.kind != STACK__FS_REGULAR)
        return JOB_FAIL(job, "%s is not a regular file", path);
    if (!input_read_text(job, &text, path, MAX_FILE_SIZE))
        return false;
    if (!strings_split(job, &lines, text.data, '\n'))
        return false;
    if (!(rules->items = stack__arena_array(&job->arena, lines.count, sizeof *rules->items)))
        return false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = job_trim(job, lines.items[i]);
        if (strchr(line, '\r'))
            return JOB_FAIL(job, "%s has CR line ends; save it with LF or CRLF", path);
        if (*line && *line != '#' && !read_rule(job, &rules->items[rules->count++], line))
            return job_explain(job, "%s, line %zu", path, i + 1);
    }
    return !job->arena.failed;
}

/* ---- Matching ---- */

static const rule *last_match(job_context *job, const ignore_rules *rules, const char *path,
                              size_t length)
{
    for (size_t i = rules->count; i-- > 0;)
        if (regex_matches(job, rules->items[i].pattern, path, length))
            return &rules->items[i];
    return NULL;
}

/* A later "!" rule may keep something inside the folder. */
static bool ignores_whole_folder(const ignore_rules *rules, const rule *match)
{
    if (!match)
        return false;
    for (const rule *each = match; each < rules->items + rules->count; each++)
        if (each->keeps)
            return false;
    return true;
}

static ignore_verdict judge_folder(job_context *job, const ignore_rules *rules, const char *path)
{
    const char *slashed = job_format(job, "%s/", path);
    if (ignores_whole_folder(rules, last_match(job, rules, path, strlen(path))))
        return IGNORE_LEAVE_OUT;
    if (ignores_whole_folder(rules, last_match(job, rules, slashed, strlen(slashed))))
        return IGNORE_LEAVE_OUT;
    return IGNORE_NO_MATCH;
}

static ignore_verdict judge_file(job_context *job, const ignore_rules *rules, const char *path)
{
    const rule *match = last_match(job, rules, path, strlen(path));
    if (match && match->keeps && !match->has_wildcard)
        return IGNORE_KEEP;
    /* A file that no rule matches goes with the nearest folder that one does. */
    for (size_t length = strlen(path); !match && length--;)
        if (path[length] == '/')
            match = last_match(job, rules, path, length);
    return match && !match->keeps ? IGNORE_LEAVE_OUT : IGNORE_NO_MATCH;
}

ignore_verdict ignore_judge(job_context *job, const ignore_rules *rules, const char *path,
                            bool is_folder)
{
    if (!rules->count)
        return IGNORE_NO_MATCH;
    ignore_verdict verdict =
        is_folder ? judge_folder(job, rules, path) : judge_file(job, rules, path);
    /* A rule that could not be tried may be the one that keeps a secret out. */
    return job_error(job) ? IGNORE_LEAVE_OUT : verdict;
}
