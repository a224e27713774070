/* Names and URLs against the ceiling. Statements are put to it in verdict.c. */
#include "stack/review/grants/grants.h"

static bool glob_of(stack__reviewer *self, stack__glob *glob, stack__text text,
                    stack__syntax syntax)
{
    return stack__glob_compile(&self->scratch, glob, text, syntax, NULL);
}

/* Only the patterns that hold `part` count, if that is not NULL. */
static bool any_matches(stack__reviewer *self, stack__patterns patterns, stack__text name,
                        const char *part)
{
    stack__glob glob;
    if (!glob_of(self, &glob, name, STACK__SYNTAX_EXACT))
        return false;
    for (size_t i = 0; i < patterns.count; i++)
        if ((!part || strstr(patterns.items[i].text.data, part)) &&
            stack__glob_covers(patterns.items[i].glob, glob, &self->iam.steps))
            return true;
    return false;
}

/* We cannot open a role, so a lone star takes one in only if nothing is denied. */
static bool allows_everything(const stack__allowance *allowance)
{
    for (size_t i = 0; allowance->deny.count == 0 && i < allowance->allow.count; i++)
        if (stack__glob_is_everything(allowance->allow.items[i].glob))
            return true;
    return false;
}

static bool lists_azure_role(stack__patterns patterns, stack__text name)
{
    for (size_t i = 0; i < patterns.count; i++)
        if (stack__is_same_azure_role(name, patterns.items[i].text))
            return true;
    return false;
}

bool stack__ceiling_trusts(stack__reviewer *self, const stack__term *principal)
{
    stack__glob name = stack__principal_name(principal->glob);
    for (size_t i = 0; self->ceiling && i < self->ceiling->principals.count; i++)
        if (stack__glob_covers(self->ceiling->principals.items[i].glob, name, &self->iam.steps))
            return true;
    return false;
}

bool stack__ceiling_allows_name(stack__reviewer *self, stack__name_kind kind, stack__text name)
{
    if (!self->ceiling)
        return false;
    const stack__allowance *azure = &self->ceiling->azure, *gcp = &self->ceiling->gcp;
    if (kind == STACK__NAME_AWS_PRINCIPAL) {
        stack__term principal;
        return stack__principal_of_aws(&self->scratch, &principal, name) &&
               stack__ceiling_trusts(self, &principal);
    }
    if (kind == STACK__NAME_AZURE_ROLE)
        return allows_everything(azure) ||
               (lists_azure_role(azure->allow, name) && !lists_azure_role(azure->deny, name));
    bool is_allowed =
        allows_everything(gcp) ||
        any_matches(self, gcp->allow, name, kind == STACK__NAME_GCP_ROLE ? "roles/" : NULL);
    /* Without steps, a pattern of `deny` would seem not to match. */
    return is_allowed && !any_matches(self, gcp->deny, name, NULL) && self->iam.steps;
}

/* ---- URLs ---- */

/* Cuts the scheme and the host from the start of `url`, so that a star in a pattern's host cannot
 * reach into the path. An image has no scheme. */
static stack__text take_origin(stack__text *url)
{
    size_t length = strcspn(url->data, "/?#\\");
    if (length && stack__text_has_prefix(url->data + length - 1, "://"))
        length += 2 + strcspn(url->data + length + 2, "/?#\\");
    stack__text origin = {url->data, length};
    *url = (stack__text){url->data + length, url->length - length};
    if (url->length == 0)
        *url = stack__text_from("/");
    return origin;
}

static bool part_matches(stack__reviewer *self, stack__text pattern, stack__text text,
                         stack__syntax syntax)
{
    stack__glob outer, inner;
    return glob_of(self, &outer, pattern, syntax) &&
           glob_of(self, &inner, text, STACK__SYNTAX_EXACT) &&
           stack__glob_covers(outer, inner, &self->iam.steps);
}

/* Clients do not agree on where such a URL leads. */
static bool may_mislead(stack__text url)
{
    if (strlen(url.data) != url.length || stack__text_has_control(url.data))
        return true;
    const char *end = url.data + strcspn(url.data, "?");
    for (const char *at = url.data; at < end; at++)
        if (*at == '\\' || *at == ' ' || stack__text_has_prefix(at, "..") ||
            stack__text_has_prefix_nocase(at, "%2e"))
            return true;
    return false;
}

bool stack__ceiling_allows_url(stack__reviewer *self, stack__text url)
{
    bool is_plain = !may_mislead(url);
    stack__text origin = take_origin(&url);
    for (size_t i = 0; self->ceiling && i < self->ceiling->urls.count; i++) {
        stack__text path = self->ceiling->urls.items[i];
        if (strcmp(path.data, "*") == 0)
            return true;
        stack__text host = take_origin(&path);
        /* What stands before an @ is no host. */
        if (memchr(origin.data, '@', origin.length) && !memchr(host.data, '@', host.length))
            continue;
        if (is_plain && part_matches(self, host, origin, STACK__SYNTAX_AZURE_ACTION) &&
            part_matches(self, path, url, STACK__SYNTAX_STARS))
            return true;
    }
    return false;
}
