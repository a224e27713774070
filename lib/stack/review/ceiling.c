/* Reading a ceiling. A mistake in one could let anything pass, so nothing in it is overlooked. */
#include "stack/review/options.h"
#include "util/base/path.h"
#include "util/base/utf8.h"

enum {
    MAX_QUOTED = 200
};

typedef struct reader {
    stack__iam *iam;
    stack__arena *arena;
    stack__failure *failure;
} reader;

/* `name` may be NULL, for the object itself. `problem` and `detail` follow the path. */
static bool refuse(reader *in, const char *parent, const char *name, const char *problem,
                   const char *detail)
{
    stack__buffer path = {0}, safe = {0};
    stack__buffer_string(&path, parent);
    if (name)
        stack__path_key(&path, name, stack__text_length_within(name, MAX_QUOTED),
                        STACK__PATH_NAMES);
    stack__utf8_append_printable(&safe, stack__buffer_text(&path), path.length);
    const char *shown = stack__buffer_text(&safe);
    stack__failure_set(in->failure, STACK_ERROR_INVALID, *shown ? shown : "ceiling",
                       "The ceiling%s%s %s%s.", *shown ? "'s " : "", shown, problem, detail);
    in->arena->failed |= path.failed || safe.failed;
    stack__buffer_free(&path);
    stack__buffer_free(&safe);
    return false;
}

/* `names` has spaces between them, and `found` a place for each. The object may be absent. */
static bool find_members(reader *in, stack__json *found, stack__json object, const char *path,
                         const char *names)
{
    if (object.kind != STACK__JSON_ABSENT && object.kind != STACK__JSON_OBJECT)
        return refuse(in, path, NULL, "must be an object, but it is ",
                      stack__json_kind_name(object.kind));
    for (stack__json key, value = {0}; stack__json_next(object, &key, &value);) {
        stack__text name, known;
        name.data = stack__json_decode(in->arena, key, &name.length);
        if (!name.data)
            return false;
        const char *list = names;
        size_t at = 0;
        while ((known.data = stack__words_next(&list, &known.length)) &&
               stack__text_order(known, name) != 0)
            at++;
        if (!known.data)
            return refuse(in, path, name.data, "is not known. The keys there are: ", names);
        if (found[at].kind != STACK__JSON_ABSENT)
            return refuse(in, path, name.data, "is given twice. Join the two", "");
        found[at] = value;
    }
    return true;
}

static bool read_list(reader *in, stack__texts *texts, stack__json list, const char *parent,
                      const char *name)
{
    if (list.kind != STACK__JSON_ABSENT && list.kind != STACK__JSON_ARRAY)
        return refuse(in, parent, name, "must be a list of strings, but it is ",
                      stack__json_kind_name(list.kind));
    for (stack__json item = {0}; stack__json_next(list, NULL, &item);) {
        if (item.kind != STACK__JSON_STRING)
            return refuse(in, parent, name, "must be a list of strings, but it holds ",
                          stack__json_kind_name(item.kind));
        stack__text text;
        text.data = stack__json_decode(in->arena, item, &text.length);
        if (!text.data)
            return false;
        /* A stray space would make an entry of `deny` match nothing. */
        text.data = stack__text_trim(text.data, &text.length);
        text.data = stack__arena_copy(in->arena, text.data, text.length);
        if (!text.data)
            return false;
        stack__texts_add(in->arena, texts, text);
    }
    return true;
}

static stack__patterns compile(reader *in, stack__texts texts, stack__syntax syntax)
{
    stack__patterns patterns = {stack__arena_array(in->arena, texts.count + 1, sizeof(stack__term)),
                                0};
    for (size_t i = 0; patterns.items && i < texts.count; i++) {
        stack__term *term = &patterns.items[patterns.count];
        term->text = texts.items[i];
        patterns.count += stack__glob_compile(in->arena, &term->glob, term->text, syntax, NULL);
    }
    return patterns;
}

/* ---- AWS ---- */

/* A statement that can never apply to a role's requests would allow or deny nothing. */
static const char *flaw_of(const stack__statement *statement)
{
    if (statement->axes[STACK__AXIS_RESOURCE].type == STACK__CLAUSE_SILENT)
        return "it has no Resource";
    if (statement->axes[STACK__AXIS_PRINCIPAL].type != STACK__CLAUSE_SILENT)
        return "it has a Principal; list those under trusted_principals";
    for (size_t i = 0; i < statement->condition_count; i++)
        if (statement->conditions[i].type == STACK__CLAUSE_OPAQUE)
            return "its Condition has an operator or a value that is not known";
    return NULL;
}

static bool read_policy(reader *in, stack__policy *policy, stack__json json)
{
    if (json.kind == STACK__JSON_ABSENT)
        return true;
    stack__policy_read(in->iam, in->arena, policy, (stack__text){json.text, json.length});
    if (policy->unread_count && !policy->version.data)
        return refuse(in, "aws", "policy", "cannot be read: ", policy->unread[0].reason);
    const char *flaw = policy->unread_count ? policy->unread[0].reason : NULL;
    size_t position = policy->unread_count ? policy->unread[0].position : 0;
    for (size_t i = 0; !flaw && i < policy->count; i++) {
        flaw = flaw_of(&policy->statements[i]);
        position = i;
    }
    if (!flaw)
        return true;
    const char *path = stack__arena_format(in->arena, "aws.policy.Statement[%zu]", position);
    return path && refuse(in, path, NULL, "cannot be used: ", flaw);
}

static void compile_principals(reader *in, stack__ceiling *ceiling, stack__texts names)
{
    ceiling->principals = compile(in, names, STACK__SYNTAX_STARS);
    for (size_t i = 0; i < ceiling->principals.count; i++) {
        stack__term *term = &ceiling->principals.items[i];
        ceiling->trusts_own_account |=
            stack__words_have("own-account *", term->text.data, term->text.length);
        if (stack__glob_has_wildcard(term->glob))
            continue;
        /* An account stands for all who are in it. */
        if (stack__principal_of_aws(in->arena, term, term->text))
            term->glob = stack__principal_name(term->glob);
    }
}

static bool read_aws(reader *in, stack__ceiling *ceiling, stack__json json)
{
    stack__json found[3] = {0};
    stack__texts principals = {0};
    if (!find_members(in, found, json, "aws", "policy managed_policies trusted_principals"))
        return false;
    if (!read_policy(in, &ceiling->aws_policy, found[0]))
        return false;
    if (!read_list(in, &ceiling->managed_policies, found[1], "aws", "managed_policies"))
        return false;
    if (!read_list(in, &principals, found[2], "aws", "trusted_principals"))
        return false;
    stack__texts_sort(&ceiling->managed_policies);
    ceiling->trusts_own_account = json.kind && !found[2].kind;
    compile_principals(in, ceiling, principals);
    return true;
}

/* ---- GCP and Azure ---- */

/* `actions` may be NULL. */
static bool read_allowance(reader *in, stack__allowance *allowance, stack__policy *actions,
                           stack__json json, const char *cloud)
{
    stack__json found[2] = {0};
    stack__texts allow = {0}, deny = {0};
    if (!find_members(in, found, json, cloud, "allow deny"))
        return false;
    if (!read_list(in, &allow, found[0], cloud, "allow"))
        return false;
    if (!read_list(in, &deny, found[1], cloud, "deny"))
        return false;
    stack__syntax syntax = actions ? STACK__SYNTAX_AZURE_ACTION : STACK__SYNTAX_STARS;
    allowance->allow = compile(in, allow, syntax);
    allowance->deny = compile(in, deny, STACK__SYNTAX_AZURE_ACTION);
    if (actions) {
        stack__policy_add_actions(in->arena, actions, false, syntax, allow, (stack__texts){0});
        stack__policy_add_actions(in->arena, actions, true, syntax, deny, (stack__texts){0});
        stack__policy_index(in->arena, actions);
    }
    return true;
}

/* ---- The whole ---- */

static bool read_all(reader *in, stack__ceiling *ceiling, stack__json root)
{
    stack__json found[5] = {0};
    if (!find_members(in, found, root, "", "aws gcp azure urls ignore_keys"))
        return false;
    if (!read_aws(in, ceiling, found[0]))
        return false;
    if (!read_allowance(in, &ceiling->gcp, NULL, found[1], "gcp"))
        return false;
    if (!read_allowance(in, &ceiling->azure, &ceiling->azure_actions, found[2], "azure"))
        return false;
    if (!read_list(in, &ceiling->urls, found[3], "", "urls"))
        return false;
    return read_list(in, &ceiling->ignored_keys, found[4], "", "ignore_keys");
}

stack_status stack__ceiling_read(stack__iam *iam, stack__ceiling *ceiling, stack__text json,
                                 stack__failure *failure)
{
    *ceiling = (stack__ceiling){0};
    stack__json root;
    stack__json_error problem;
    if (!stack__json_parse(&root, json.data, json.length, &problem))
        return stack__failure_json(failure, STACK_ERROR_INVALID, "ceiling", "The ceiling",
                                   &problem);
    read_all(&(reader){iam, &iam->lasting, failure}, ceiling, root);
    return iam->lasting.failed ? stack__failure_no_memory(failure) : failure->status;
}
