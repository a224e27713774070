#include "stackctl/common/review/state.h"

#include "stack/review/review.h"
#include "stackctl/common/config.h"
#include "stackctl/common/input.h"

#include <string.h>

enum {
    MAX_LISTED = 10
};

typedef struct resources {
    stack__json *items;
    size_t count;
} resources;

typedef struct inventory {
    resources configs, reports;
} inventory;

static stack__json attribute(stack__json resource, const char *name)
{
    return stack__json_get(stack__json_get(resource, "values"), name);
}

static void add(job_context *job, resources *list, stack__json resource)
{
    stack__json *items = job_grow(job, list->items, list->count, sizeof resource);
    if (!items)
        return;
    items[list->count++] = resource;
    list->items = items;
}

static void search_module(job_context *job, inventory *found, stack__json module)
{
    stack__json listed = stack__json_get(module, "resources");
    for (stack__json resource = {0}; stack__json_next(listed, NULL, &resource);) {
        stack__json type = stack__json_get(resource, "type");
        if (stack__json_is(type, "stack_config"))
            add(job, &found->configs, resource);
        else if (stack__json_is(type, "stack_phone_home"))
            add(job, &found->reports, resource);
    }
    stack__json children = stack__json_get(module, "child_modules");
    for (stack__json child = {0}; stack__json_next(children, NULL, &child);)
        search_module(job, found, child);
}

/* With for_each, an address may hold the phone-home id. */
static const char *address_of(job_context *job, stack__json resource)
{
    const char *address = job_decode(job, stack__json_get(resource, "address"));
    const char *id = job_decode(job, attribute(resource, "phone_home_id"));
    const char *found = *id ? strstr(address, id) : NULL;
    return found ? job_format(job, "%.*s...", (int)(found - address), address) : address;
}

static bool fail_to_choose(job_context *job, const char *problem, const resources *configs)
{
    string_list addresses = {0};
    for (size_t i = 0; i < configs->count && i <= MAX_LISTED; i++)
        strings_add(job, &addresses,
                    i < MAX_LISTED ? address_of(job, configs->items[i]) : "and more");
    return JOB_FAIL(job, "%s; choose with --resource from: %s", problem,
                    strings_join(job, &addresses, ", "));
}

/* The data source's attributes are a config, apart from its arguments. */
static bool read_config(job_context *job, review_side *side, stack__json resource)
{
    stack__json values = stack__json_get(resource, "values");
    if (stack__json_get(values, "install_inputs").kind != STACK__JSON_OBJECT)
        return JOB_FAIL(job, "%s has not been read; run `terraform apply` first",
                        address_of(job, resource));
    stack__buffer json = {0};
    stack__json_emit(&json, "{\"config\":{");
    for (stack__json key, value = {0}; stack__json_next(values, &key, &value);)
        if (!stack__json_is(key, "phone_home_id") && !stack__json_is(key, "include_secrets") &&
            !stack__json_is(key, "keep_inputs"))
            stack__json_emit_copy(&json, key, value);
    stack__buffer_string(&json, "}}");
    side->omits_secrets = stack__json_get(values, "include_secrets").kind == STACK__JSON_FALSE;
    side->is_from_terraform = true;
    side->config = config_parse(job, job_take(job, &json));
    return side->config != NULL;
}

/* Keeps in `side` the one of the two that has more to compare. */
static bool check_agreement(job_context *job, review_side *side, stack__json resource,
                            const resources *configs)
{
    review_side other = {.origin = side->origin};
    stack_review *review = NULL;
    if (read_config(job, &other, resource))
        review = sides_review(job, (const review_side[]){*side, other}, NULL);
    bool ok = review != NULL;
    if (ok && stack_review_count(review) > review->gaps)
        ok = fail_to_choose(job, "it holds configs that differ", configs);
    stack_review_free(review);
    if (ok && side->omits_secrets && !other.omits_secrets) {
        side_close(side);
        *side = other;
    } else {
        side_close(&other);
    }
    return ok;
}

/* A refresh, or an apply that failed, saves the newest config in the state without applying it. */
static bool lags(job_context *job, const resources *reports, const stack_config *config)
{
    const char *read = stack_config_string(config, "stack_version_id");
    for (size_t i = 0; *read && i < reports->count; i++) {
        stack__json report = reports->items[i];
        const char *applied = job_decode(job, attribute(report, "stack_version_id"));
        if (*applied && strcmp(applied, read) != 0 &&
            stack__json_is(attribute(report, "install_id"),
                           stack_config_string(config, "install_id")))
            return true;
    }
    return false;
}

static bool choose(job_context *job, review_side *side, const inventory *found, const char *address,
                   const char *install_id)
{
    if (found->configs.count == 0)
        return JOB_FAIL(job, "it holds no stack_config data source; if the module has an "
                             "ephemeral one, save the config with `stackctl config`");
    resources chosen = {0};
    for (size_t i = 0; i < found->configs.count; i++) {
        stack__json resource = found->configs.items[i];
        if (address ? stack__json_is(stack__json_get(resource, "address"), address)
                    : !install_id || stack__json_is(attribute(resource, "install_id"), install_id))
            add(job, &chosen, resource);
    }
    if (chosen.count == 0)
        return fail_to_choose(job,
                              address ? "it holds no stack_config at that address"
                                      : "it holds no stack_config of that install",
                              &found->configs);
    if (!read_config(job, side, chosen.items[0]))
        return false;
    for (size_t i = 1; i < chosen.count; i++)
        if (!check_agreement(job, side, chosen.items[i], &chosen))
            return false;
    side->is_not_applied = lags(job, &found->reports, side->config);
    side->state = (stack__json){0};
    return true;
}

static inventory search_state(job_context *job, stack__json state)
{
    inventory found = {0};
    search_module(job, &found, stack__json_get(stack__json_get(state, "values"), "root_module"));
    return found;
}

config_list state_read_configs(job_context *job, stack__json state)
{
    resources found = search_state(job, state).configs;
    config_list configs = {stack__arena_array(&job->arena, found.count + 1, sizeof(stack_config *)),
                           0};
    for (size_t i = 0; configs.items && i < found.count; i++) {
        review_side side = {0};
        bool is_read = attribute(found.items[i], "install_inputs").kind == STACK__JSON_OBJECT;
        if (is_read && read_config(job, &side, found.items[i]))
            configs.items[configs.count++] = side.config;
    }
    return configs;
}

bool state_choose(job_context *job, review_side sides[2], const char *address,
                  const char *install_id)
{
    const inventory found[2] = {search_state(job, sides[OLD].state),
                                search_state(job, sides[NEW].state)};
    /* The one with less to choose from goes first, since it can name the install for the other. */
    size_t first = found[NEW].configs.count < found[OLD].configs.count ? NEW : OLD;
    for (size_t turn = 0; turn < 2; turn++) {
        size_t i = first ^ turn;
        const char *wanted = install_id || found[i].configs.count < 2
                                 ? install_id
                                 : stack_config_string(sides[!i].config, "install_id");
        if (sides[i].state.kind && !choose(job, &sides[i], &found[i], address, wanted))
            return job_explain(job, "cannot use %s", sides[i].origin);
    }
    return !job_error(job);
}
