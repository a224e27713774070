/* What a plan's `configuration` says of a value that is not known yet. It lists what an expression
 * refers to, but not what it does with that. So a reference names a value, and never stands for
 * it. */
#include "stackctl/changes/access/resources.h"

#include <stdlib.h>

static const char *member_text(const plan_access *plan, const plan_resource *resource,
                               const char *name)
{
    return job_decode(plan->job, stack__json_get(resource->entry, name));
}

/* The rest of an address after its [KEY], if it starts with one. */
static const char *skip_key(const char *address)
{
    stack__json key;
    if (*address != '[' ||
        !stack__json_parse_with(&key, address + 1, strlen(address + 1),
                                &(stack__json_options){.first_only = true}, NULL))
        return address;
    const char *end = key.text + key.length;
    return *end == ']' ? end + 1 : end;
}

static stack__json module_of(const plan_access *plan, const plan_resource *resource)
{
    stack__json module = stack__json_get(plan->configuration, "root_module");
    const char *address = member_text(plan, resource, "module_address");
    while (stack__text_has_prefix(address, "module.")) {
        address += strlen("module.");
        size_t length = strcspn(address, ".[");
        stack__json call = stack__json_get(stack__json_get(module, "module_calls"),
                                           job_copy(plan->job, address, length));
        module = stack__json_get(call, "module");
        address = skip_key(address + length);
        address += *address == '.';
    }
    return module;
}

stack__json plan_block(const plan_access *plan, const plan_resource *resource)
{
    const char *address = job_format(plan->job, "%s%s.%s", resource->is_data ? "data." : "",
                                     resource->type, member_text(plan, resource, "name"));
    stack__json blocks = stack__json_get(module_of(plan, resource), "resources");
    for (stack__json block = {0}; stack__json_next(blocks, NULL, &block);)
        if (stack__json_is(stack__json_get(block, "address"), address))
            return block;
    return (stack__json){0};
}

static stack__json expression_in(stack__json block, const char *attribute)
{
    return stack__json_get(stack__json_get(block, "expressions"), attribute);
}

bool plan_may_set(const plan_access *plan, const plan_resource *resource, const char *attribute)
{
    stack__json block = plan_block(plan, resource);
    return !block.kind || expression_in(block, attribute).kind;
}

static void gather(const plan_access *plan, string_list *references, stack__json expression)
{
    stack__json listed = stack__json_get(expression, "references");
    for (stack__json item = {0}; stack__json_next(listed, NULL, &item);)
        strings_add(plan->job, references, job_decode(plan->job, item));
    /* A constant may be a secret, whatever its shape. */
    if (listed.kind || stack__json_get(expression, "constant_value").kind)
        return;
    for (stack__json key, inner = {0}; stack__json_next(expression, &key, &inner);)
        gather(plan, references, inner);
}

static string_list references_of(const plan_access *plan, const plan_resource *resource,
                                 const char *attribute)
{
    string_list references = {0};
    gather(plan, &references, expression_in(plan_block(plan, resource), attribute));
    return references;
}

const char *plan_symbol(const plan_access *plan, const plan_resource *resource,
                        const char *attribute)
{
    string_list references = references_of(plan, resource, attribute);
    if (references.count == 0)
        return STACK__NOT_KNOWN;
    return job_format(plan->job, "%s " STACK__NOT_KNOWN, references.items[0]);
}

static int compare_address(const void *address, const void *resource)
{
    return strcmp(address, ((const plan_resource *)resource)->address);
}

static const plan_resource *find(const plan_access *plan, const char *address, const char *type)
{
    const plan_resource *found =
        bsearch(address, plan->resources, plan->count, sizeof *plan->resources, compare_address);
    return found && strcmp(found->type, type) == 0 ? found : NULL;
}

const plan_resource *plan_referred(const plan_access *plan, const plan_resource *resource,
                                   const char *attribute, const char *type)
{
    const char *module = member_text(plan, resource, "module_address");
    stack__json index = stack__json_get(resource->entry, "index");
    string_list references = references_of(plan, resource, attribute);
    for (size_t i = 0; i < references.count; i++) {
        const char *address =
            job_format(plan->job, "%s%s%s", module, *module ? "." : "", references.items[i]);
        const plan_resource *found = find(plan, address, type);
        /* An index such as each.key is left out of a reference. */
        if (!found && index.kind)
            found = find(plan,
                         job_format(plan->job, "%s[%.*s]", address, (int)index.length, index.text),
                         type);
        if (found)
            return found;
    }
    return NULL;
}
