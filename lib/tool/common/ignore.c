#include "tool/common/ignore.h"

#include "base/utf8.h"
#include "tool/common/files.h"
#include "tool/common/input.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_FILE_SIZE = 64 * 1024
};

typedef enum step_kind {
    ONE_OF,      /* A character, in or outside some ranges. */
    ANY_NAME,    /* Any text without a slash. */
    ANY_FOLDERS, /* Nothing, or any text that ends in a slash. */
    ANY_TEXT
} step_kind;

typedef struct range {
    uint32_t first, last;
} range;

typedef struct step {
    step_kind kind;
    bool is_inverted;
    range *ranges;
    size_t range_count;
} step;

typedef struct stack__ignore_rule {
    step *steps;
    size_t count;
    bool keeps, has_wildcard;
} rule;

/* ---- Reading ---- */

typedef struct reader {
    stack__job *job;
    const char *at, *end;
} reader;

static bool take(reader *in, const char *text)
{
    bool found = stack__has_prefix(in->at, text);
    in->at += found ? strlen(text) : 0;
    return found;
}

/* Terraform hands `special` characters, and escaped letters, to a regular expression. */
static bool read_character(reader *in, uint32_t *code, const char *special)
{
    bool is_escaped = take(in, "\\");
    if (is_escaped && (!*in->at || strchr(STACK__LETTERS STACK__DIGITS, *in->at)))
        return STACK__FAIL(in->job, "a backslash escapes only punctuation; write / in a path");
    if (!*in->at)
        return STACK__FAIL(in->job, "a [ is not closed; write \\[ for the character itself");
    if (!is_escaped && strchr(special, *in->at))
        return STACK__FAIL(in->job,
                           "Terraform may take %c for part of a regular expression; write \\%c for "
                           "the character itself, and a line for each alternative",
                           *in->at, *in->at);
    in->at += stack__utf8_decode(code, in->at, (size_t)(in->end - in->at));
    return true;
}

static bool add_range(stack__job *job, step *next, range added)
{
    next->ranges = stack__job_grow(job, next->ranges, next->range_count, sizeof added);
    if (next->ranges)
        next->ranges[next->range_count++] = added;
    return next->ranges;
}

static bool read_set(reader *in, step *next)
{
    static const char special[] = "*?[";
    next->is_inverted = take(in, "^");
    do {
        range added;
        if (!read_character(in, &added.first, special))
            return false;
        added.last = added.first;
        if (!stack__has_prefix(in->at, "-]") && take(in, "-") &&
            !read_character(in, &added.last, special))
            return false;
        if (added.last < added.first)
            return STACK__FAIL(in->job, "a range runs backwards; swap its ends");
        if (!add_range(in->job, next, added))
            return false;
    } while (!take(in, "]"));
    return true;
}

static bool read_step(reader *in, step *next, bool *is_wildcard)
{
    *is_wildcard = true;
    if (take(in, "**")) {
        take(in, "/");
        next->kind = *in->at ? ANY_FOLDERS : ANY_TEXT;
        return true;
    }
    if (take(in, "*")) {
        next->kind = ANY_NAME;
        return true;
    }
    if (take(in, "["))
        return read_set(in, next);
    uint32_t code = '/';
    *is_wildcard = next->is_inverted = take(in, "?");
    return (*is_wildcard || read_character(in, &code, "()|+{}^")) &&
           add_range(in->job, next, (range){code, code});
}

static bool read_rule(stack__job *job, rule *added, const char *line)
{
    *added = (rule){.keeps = *line == '!'};
    line += added->keeps;
    if (stack__has_prefix(line, "./"))
        return STACK__FAIL(job, "a rule that starts with ./ matches nothing; start it with /");
    /* Only a leading slash ties a rule to the top folder; one in the middle does not. */
    bool is_tied = *line == '/';
    const char *pattern = stack__job_format(job, "%s%s%s", is_tied ? "" : "**/", line + is_tied,
                                            stack__has_suffix(line, "/") ? "**" : "");
    if (!*line)
        return STACK__FAIL(job, "nothing follows the !; name what to keep");
    reader in = {job, pattern, pattern + strlen(pattern)};
    added->steps = stack__arena_array(&job->arena, strlen(pattern) + 1, sizeof *added->steps);
    for (; added->steps && *in.at; added->count++) {
        bool is_wildcard;
        added->steps[added->count] = (step){.kind = ONE_OF};
        if (!read_step(&in, &added->steps[added->count], &is_wildcard))
            return false;
        added->has_wildcard |= is_wildcard && (is_tied || added->count > 0);
    }
    return added->steps;
}

bool stack__ignore_read(stack__job *job, stack__ignore_rules *rules, const char *folder)
{
    const char *path = stack__job_path(job, folder, STACK__IGNORE_FILE);
    stack__text text;
    stack__strings lines = {0};
    *rules = (stack__ignore_rules){0};
    if (!stack__fs_exists(path))
        return !job->arena.failed;
    stack__fs_info info;
    if (stack__fs_describe(&info, path) == 0 && info.kind != STACK__FS_REGULAR)
        return STACK__FAIL(job, "%s is not a regular file", path);
    if (!stack__text_read(job, &text, path, MAX_FILE_SIZE) ||
        !stack__strings_split(job, &lines, text.data, '\n') ||
        !(rules->items = stack__arena_array(&job->arena, lines.count, sizeof *rules->items)))
        return false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = stack__job_trim(job, lines.items[i]);
        if (strchr(line, '\r'))
            return STACK__FAIL(job, "%s has CR line ends; save it with LF or CRLF", path);
        if (*line && *line != '#' && !read_rule(job, &rules->items[rules->count++], line))
            return stack__job_explain(job, "%s, line %zu", path, i + 1);
    }
    return !job->arena.failed;
}

/* ---- Matching ---- */

static bool accepts(const step *set, uint32_t code)
{
    bool is_inside = false;
    for (size_t i = 0; i < set->range_count; i++)
        is_inside |= set->ranges[i].first <= code && code <= set->ranges[i].last;
    return is_inside != set->is_inverted;
}

/* `reached` has a flag for each offset in the path, which says whether the steps so far can end
 * there. With no backtracking, the time is that of the rule's length times the path's. */
static bool advance(const step *next, bool *reached, const char *path, size_t length)
{
    bool earlier = false, any = false;
    for (size_t at = 0, size; at <= length; at += size) {
        uint32_t code = 0;
        size = at < length ? stack__utf8_decode(&code, path + at, length - at) : 1;
        bool was_reached = reached[at];
        if (next->kind == ONE_OF) {
            reached[at] = earlier;
            earlier = was_reached && accepts(next, code);
        } else {
            reached[at] |= earlier && (next->kind != ANY_FOLDERS || path[at - 1] == '/');
            earlier = (earlier || was_reached) && (next->kind != ANY_NAME || code != '/');
        }
        any |= reached[at];
    }
    return any;
}

static const rule *last_match(const stack__ignore_rules *rules, bool *reached, const char *path,
                              size_t length)
{
    for (const rule *each = rules->items + rules->count; each > rules->items;) {
        each--;
        memset(reached, 0, (length + 1) * sizeof *reached);
        reached[0] = true;
        size_t taken = 0;
        while (taken < each->count && advance(&each->steps[taken], reached, path, length))
            taken++;
        if (reached[length])
            return each;
    }
    return NULL;
}

static bool ignores_for_good(const stack__ignore_rules *rules, const rule *match)
{
    for (const rule *each = match; each && each < rules->items + rules->count; each++)
        if (each->keeps)
            return false;
    return match;
}

static stack__ignore_verdict judge_file(const stack__ignore_rules *rules, bool *reached,
                                        const char *path)
{
    const rule *match = last_match(rules, reached, path, strlen(path));
    if (match && match->keeps && !match->has_wildcard)
        return STACK__KEPT_BY_NAME;
    /* A file that no rule matches goes with the nearest folder that one does. */
    for (size_t length = strlen(path); !match && length--;)
        if (path[length] == '/')
            match = last_match(rules, reached, path, length);
    return match && !match->keeps ? STACK__IGNORED : STACK__NOT_IGNORED;
}

stack__ignore_verdict stack__ignore_judge(stack__job *job, const stack__ignore_rules *rules,
                                          const char *path, bool is_folder)
{
    if (!rules->count)
        return STACK__NOT_IGNORED;
    size_t length = strlen(path);
    const char *slashed = is_folder ? stack__job_format(job, "%s/", path) : path;
    bool *reached = calloc(length + 2, sizeof *reached);
    job->arena.failed |= !reached;
    stack__ignore_verdict verdict = STACK__NOT_IGNORED;
    if (!reached || job->arena.failed ||
        (is_folder && (ignores_for_good(rules, last_match(rules, reached, slashed, length)) ||
                       ignores_for_good(rules, last_match(rules, reached, slashed, length + 1)))))
        verdict = STACK__IGNORED;
    else if (!is_folder)
        verdict = judge_file(rules, reached, path);
    free(reached);
    return verdict;
}
