#include "stackctl/phone_home/payload.h"

#include "stackctl/common/input.h"
#include "stackctl/phone_home/outcome.h"
#include "util/base/path.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_NAMED_WITHHELD_LENGTH = 2000
};

typedef struct builder {
    job_context *job;
    const payload_options *options;
    stack__buffer payload, withheld, path, scratch;
    bool has_schema_marks; /* The state marks what a provider's schema calls sensitive. */
    bool *resource_found, *revealed_found;
    name_set marked;  /* The paths that the resource in hand marks sensitive. */
    name_set secrets; /* The strings under those of them that are withheld. */
} builder;

/* ---- Paths ---- */

typedef struct child {
    stack__json key, value;
    size_t index, parent_length;
} child;

/* Steps through a container, keeping the builder's path on the child. Start with a zeroed one. */
static bool next_child(builder *self, stack__json container, child *at)
{
    if (at->index == 0)
        at->parent_length = self->path.length;
    stack__buffer_truncate(&self->path, at->parent_length);
    if (!stack__json_next(container, &at->key, &at->value))
        return false;
    if (container.kind == STACK__JSON_OBJECT)
        terraform_path_append(&self->path, at->key);
    else
        stack__path_index(&self->path, at->index);
    at->index++;
    return true;
}

/* Whether the user named the current path or one above it. */
static bool is_revealed(builder *self)
{
    const char *path = stack__buffer_text(&self->path);
    bool revealed = false;
    for (size_t i = 0; i < self->options->revealed.count; i++) {
        const char *name = self->options->revealed.items[i];
        size_t length = strlen(name);
        if (length && strncmp(path, name, length) == 0 && strchr(".[", path[length]))
            revealed = self->revealed_found[i] = true;
    }
    return revealed;
}

static void note_withheld(builder *self)
{
    stack__buffer_format(&self->withheld, "%s%s", self->withheld.length ? ", " : "",
                         stack__buffer_text(&self->path));
}

static bool is_in(const name_set *set, const stack__buffer *name)
{
    return name_set_has(set, name->data, name->length);
}

static const stack__buffer *decoded(builder *self, stack__json string)
{
    stack__buffer_truncate(&self->scratch, 0);
    stack__json_append_decoded(&self->scratch, string);
    return &self->scratch;
}

/* ---- Outputs ---- */

static bool add_outputs(builder *self, stack__json outputs)
{
    for (child at = {0}; outputs.kind == STACK__JSON_OBJECT && next_child(self, outputs, &at);) {
        stack__json value = stack__json_get(at.value, "value");
        bool is_public = stack__json_get(at.value, "sensitive").kind == STACK__JSON_FALSE;
        if (!is_revealed(self) && !is_public) {
            note_withheld(self);
        } else if (value.kind != STACK__JSON_ABSENT) {
            stack__json_emit_copy(&self->payload, at.key, (stack__json){0});
            stack__json_write(&self->payload, value, 0);
        } else if (!is_public) {
            return JOB_FAIL(self->job,
                            "a stream leaves out the value of the sensitive output %s; use "
                            "`terraform output -json`",
                            stack__buffer_text(&self->path));
        }
    }
    return true;
}

/* ---- Resources ---- */

static void collect_marks(builder *self, stack__json mask)
{
    if (mask.kind == STACK__JSON_TRUE)
        name_set_add(self->job, &self->marked, self->path.data, self->path.length);
    for (child at = {0}; next_child(self, mask, &at);)
        collect_marks(self, at.value);
}

/* Terraform does not mark a provider's copy of a secret, such as terraform_data's `output`. */
static void collect_secrets(builder *self, stack__json value, bool is_secret)
{
    is_secret = is_secret || (is_in(&self->marked, &self->path) && !is_revealed(self));
    if (is_secret && value.kind == STACK__JSON_STRING && decoded(self, value)->length)
        name_set_add(self->job, &self->secrets, self->scratch.data, self->scratch.length);
    for (child at = {0}; next_child(self, value, &at);)
        collect_secrets(self, at.value, is_secret);
}

static bool must_withhold(builder *self, stack__json value)
{
    return !is_revealed(self) &&
           (is_in(&self->marked, &self->path) ||
            (value.kind == STACK__JSON_STRING && is_in(&self->secrets, decoded(self, value))));
}

static void add_value(builder *self, stack__json key, stack__json value)
{
    stack__buffer *out = &self->payload;
    bool is_object = value.kind == STACK__JSON_OBJECT;
    if (must_withhold(self, value)) {
        note_withheld(self);
        if (key.kind == STACK__JSON_ABSENT) /* The items after it keep their places. */
            stack__json_emit(out, "null");
        return;
    }
    stack__json_emit_copy(out, key, value.kind < STACK__JSON_ARRAY ? value : (stack__json){0});
    if (value.kind < STACK__JSON_ARRAY)
        return;
    stack__buffer_byte(out, is_object ? '{' : '[');
    for (child at = {0}; next_child(self, value, &at);)
        add_value(self, is_object ? at.key : (stack__json){0}, at.value);
    stack__buffer_byte(out, is_object ? '}' : ']');
}

/* `show -json` has marked a schema's sensitive attributes since Terraform 1.4.6, which came out
 * after the alphas of 1.5.0. */
static bool marks_schema_secrets(const char *version)
{
    static const long first[] = {1, 4, 6};
    if (stack__text_has_prefix(version, "1.5.0-alpha"))
        return false;
    for (size_t i = 0; i < STACK__COUNT(first); i++) {
        char *end;
        long part = strtol(version, &end, 10);
        if (part != first[i])
            return part > first[i];
        version = end + (*end == '.');
    }
    return true;
}

static bool add_resource(builder *self, stack__json address, stack__json resource)
{
    stack__json values = stack__json_get(resource, "values");
    stack__json mask = stack__json_get(resource, "sensitive_values");
    if (values.kind != STACK__JSON_OBJECT ||
        (mask.kind != STACK__JSON_OBJECT && mask.kind != STACK__JSON_TRUE))
        return JOB_FAIL(self->job, "%s lacks values or sensitive_values",
                        stack__buffer_text(&self->path));
    if (!is_revealed(self) && !self->has_schema_marks)
        return JOB_FAIL(self->job,
                        "its terraform_version is not 1.4.6 or later, so the passwords and keys "
                        "in %s may not be marked sensitive; apply with a newer Terraform, or "
                        "report what you need as outputs in place of --resource",
                        stack__buffer_text(&self->path));
    collect_marks(self, mask);
    name_set_sort(&self->marked);
    collect_secrets(self, values, false);
    name_set_sort(&self->secrets);
    add_value(self, address, values);
    self->marked = self->secrets = (name_set){0};
    return true;
}

static bool consider_resource(builder *self, stack__json resource)
{
    stack__json address = stack__json_get(resource, "address");
    stack__buffer_truncate(&self->path, 0);
    stack__json_append_decoded(&self->path, address);
    bool is_deposed = stack__json_get(resource, "deposed_key").kind == STACK__JSON_STRING;
    if (!self->options->is_delete &&
        (is_deposed || stack__json_get(resource, "tainted").kind == STACK__JSON_TRUE))
        return JOB_FAIL(self->job, "%s is %s, so the last apply did not finish; apply again",
                        stack__buffer_text(&self->path), is_deposed ? "deposed" : "tainted");
    bool is_wanted = false;
    for (size_t i = 0; i < self->options->resources.count && !is_deposed; i++)
        if (stack__json_is(address, self->options->resources.items[i]))
            is_wanted = self->resource_found[i] = true;
    return !is_wanted || add_resource(self, address, resource);
}

static bool walk_module(builder *self, stack__json module)
{
    stack__json resources = stack__json_get(module, "resources");
    for (stack__json resource = {0}; stack__json_next(resources, NULL, &resource);)
        if (!consider_resource(self, resource))
            return false;
    stack__json modules = stack__json_get(module, "child_modules");
    for (stack__json inner = {0}; stack__json_next(modules, NULL, &inner);)
        if (!walk_module(self, inner))
            return false;
    return true;
}

/* ---- Each kind of document ---- */

static bool shows_a_stack(terraform_kind kind, stack__json top)
{
    if (kind == TERRAFORM_OUTPUTS)
        return stack__json_count(top) > 0;
    return stack__json_count(stack__json_get(top, "outputs")) > 0 ||
           stack__json_count(stack__json_get(top, "root_module")) > 0;
}

static bool add_document(builder *self, const terraform_document *document)
{
    bool is_delete = self->options->is_delete;
    if (document->kind == TERRAFORM_PLAN)
        return JOB_FAIL(self->job, "it is a plan, which does not show that anything was "
                                   "applied; give `terraform show -json` with no plan file");
    if (document->kind != TERRAFORM_STATE && self->options->resources.count)
        return JOB_FAIL(self->job, "--resource needs the output of `terraform show -json`");
    if (document->kind == TERRAFORM_STREAM)
        return outcome_check(self->job, document, is_delete) &&
               add_outputs(self, document->run.applied_outputs);

    stack__json top = document->kind == TERRAFORM_STATE ? stack__json_get(document->root, "values")
                                                        : document->root;
    if (!is_delete && stack__json_count(top) == 0)
        return JOB_FAIL(self->job, "it has nothing in it, as when there is no state; run "
                                   "terraform where the stack was applied, or use --payload");
    /* Not an error: the outputs to send with a Delete can only be saved before the destroy. */
    if (is_delete && shows_a_stack(document->kind, top))
        JOB_WARN(self->job, "this JSON shows a stack that is still in place; that is right "
                            "only if you saved it before the destroy");
    if (document->kind == TERRAFORM_OUTPUTS)
        return add_outputs(self, top);
    self->has_schema_marks = marks_schema_secrets(
        job_decode(self->job, stack__json_get(document->root, "terraform_version")));
    if (!add_outputs(self, stack__json_get(top, "outputs")))
        return false;
    return walk_module(self, stack__json_get(top, "root_module"));
}

static bool check_found(job_context *job, const string_list *names, const bool *found,
                        const char *option)
{
    for (size_t i = 0; i < names->count; i++)
        if (!found[i])
            return JOB_FAIL(job, "%s %s matches nothing in it", option, names->items[i]);
    return true;
}

bool payload_build(job_context *job, stack__text *payload, const terraform_document *document,
                   const payload_options *options)
{
    builder self = {job, options,
                    .resource_found =
                        stack__arena_array(&job->arena, options->resources.count + 1, sizeof(bool)),
                    .revealed_found =
                        stack__arena_array(&job->arena, options->revealed.count + 1, sizeof(bool))};
    stack__json_emit(&self.payload, "{");
    bool ok = self.resource_found && self.revealed_found && add_document(&self, document) &&
              check_found(job, &options->resources, self.resource_found, "--resource") &&
              check_found(job, &options->revealed, self.revealed_found, "--include-sensitive");
    stack__buffer_byte(&self.payload, '}');
    *payload = job_take(job, &self.payload);
    job_take(job, &self.path);
    job_take(job, &self.scratch);
    stack__text withheld = job_take(job, &self.withheld);
    if (ok && withheld.length)
        job_note(job, "withheld as sensitive (--include-sensitive NAME sends one): %.*s%s",
                 MAX_NAMED_WITHHELD_LENGTH, withheld.data,
                 withheld.length > MAX_NAMED_WITHHELD_LENGTH ? "..." : "");
    return ok && !job->arena.failed;
}
