#include "tool/tfjson/payload.h"

#include "tool/common/name_set.h"

#include <string.h>

typedef struct builder {
    const tf_payload_options *options;
    stack__buffer *payload, *withheld, *problem;
    stack__buffer path, scratch;
    stack__arena arena;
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
        tf_path_append(&self->path, at->key);
    else
        stack__buffer_format(&self->path, "[%zu]", at->index);
    at->index++;
    return true;
}

/* Whether the user named the current path or one above it. */
static bool is_revealed(builder *self)
{
    const char *path = stack__buffer_text(&self->path), *name;
    bool revealed = false;
    for (size_t i = 0; (name = self->options->revealed[i]); i++) {
        size_t length = strlen(name);
        if (length && strncmp(path, name, length) == 0 && strchr(".[", path[length]))
            revealed = self->revealed_found[i] = true;
    }
    return revealed;
}

static void note_withheld(builder *self)
{
    stack__buffer_format(self->withheld, "%s%s", self->withheld->length ? ", " : "",
                         stack__buffer_text(&self->path));
}

static void begin_item(stack__buffer *out, stack__json key)
{
    if (out->length && !strchr("{[", out->data[out->length - 1]))
        stack__buffer_byte(out, ',');
    if (key.kind == STACK__JSON_STRING) {
        stack__buffer_append(out, key.text, key.length);
        stack__buffer_byte(out, ':');
    }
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
            begin_item(self->payload, at.key);
            stack__json_write(self->payload, value, 0);
        } else if (!is_public) {
            return tf_problem(self->problem,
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
        name_set_add(&self->marked, &self->path);
    for (child at = {0}; next_child(self, mask, &at);)
        collect_marks(self, at.value);
}

/* Terraform does not mark a provider's copy of a secret, such as terraform_data's `output`. */
static void collect_secrets(builder *self, stack__json value, bool is_secret)
{
    is_secret = is_secret || (name_set_has(&self->marked, &self->path) && !is_revealed(self));
    if (is_secret && value.kind == STACK__JSON_STRING && decoded(self, value)->length)
        name_set_add(&self->secrets, &self->scratch);
    for (child at = {0}; next_child(self, value, &at);)
        collect_secrets(self, at.value, is_secret);
}

static bool must_withhold(builder *self, stack__json value)
{
    return !is_revealed(self) && (name_set_has(&self->marked, &self->path) ||
                                  (value.kind == STACK__JSON_STRING &&
                                   name_set_has(&self->secrets, decoded(self, value))));
}

static void add_value(builder *self, stack__json key, stack__json value)
{
    stack__buffer *out = self->payload;
    bool is_object = value.kind == STACK__JSON_OBJECT;
    if (must_withhold(self, value)) {
        note_withheld(self);
        if (key.kind == STACK__JSON_ABSENT) { /* The items after it keep their places. */
            begin_item(out, key);
            stack__buffer_string(out, "null");
        }
        return;
    }
    begin_item(out, key);
    if (!is_object && value.kind != STACK__JSON_ARRAY) {
        stack__buffer_append(out, value.text, value.length);
        return;
    }
    stack__buffer_byte(out, is_object ? '{' : '[');
    for (child at = {0}; next_child(self, value, &at);)
        add_value(self, is_object ? at.key : (stack__json){0}, at.value);
    stack__buffer_byte(out, is_object ? '}' : ']');
}

static bool add_resource(builder *self, stack__json address, stack__json resource)
{
    stack__json values = stack__json_get(resource, "values");
    stack__json mask = stack__json_get(resource, "sensitive_values");
    if (values.kind != STACK__JSON_OBJECT ||
        (mask.kind != STACK__JSON_OBJECT && mask.kind != STACK__JSON_TRUE))
        return tf_problem(self->problem, "%s lacks values or sensitive_values",
                          stack__buffer_text(&self->path));
    collect_marks(self, mask);
    name_set_sort(&self->marked);
    collect_secrets(self, values, false);
    name_set_sort(&self->secrets);
    add_value(self, address, values);
    self->arena.failed |= self->marked.arena.failed || self->secrets.arena.failed;
    name_set_free(&self->marked);
    name_set_free(&self->secrets);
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
        return tf_problem(self->problem, "%s is %s, so the last apply did not finish; apply again",
                          stack__buffer_text(&self->path), is_deposed ? "deposed" : "tainted");
    bool is_wanted = false;
    for (size_t i = 0; self->options->resources[i] && !is_deposed; i++)
        if (stack__json_is(address, self->options->resources[i]))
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

static bool is_positive(stack__json counts, const char *name)
{
    int64_t count = 0;
    return stack__json_integer(stack__json_get(counts, name), &count) && count > 0;
}

static bool check_stream(const tf_document *document, bool is_delete, stack__buffer *problem)
{
    stack__json counts = document->run.applied;
    if (!tf_check_run(document, problem))
        return false;
    if (counts.kind == STACK__JSON_ABSENT)
        return tf_problem(problem, "no apply finishes in it: it is cut off, or is only a plan");
    if (stack__json_is(stack__json_get(counts, "operation"), "destroy"))
        return is_delete || tf_problem(problem, "it is a destroy; report it as delete");
    if (document->run.applied_outputs.kind != STACK__JSON_OBJECT)
        return tf_problem(problem, "it is cut off before the apply's outputs");
    /* Applying a saved destroy plan calls itself an apply, and leaves no outputs. */
    bool left_something = is_positive(counts, "add") || is_positive(counts, "change") ||
                          stack__json_count(document->run.applied_outputs) > 0;
    return !is_delete || !left_something ||
           tf_problem(problem, "it is an apply that leaves the stack in place; report it as create "
                               "or update");
}

static bool add_document(builder *self, const tf_document *document)
{
    bool is_delete = self->options->is_delete;
    if (document->kind == TF_PLAN)
        return tf_problem(self->problem, "it is a plan, which does not show that anything was "
                                         "applied; give `terraform show -json` with no plan file");
    if (document->kind != TF_STATE && self->options->resources[0])
        return tf_problem(self->problem, "--resource needs the output of `terraform show -json`");
    if (document->kind == TF_STREAM)
        return check_stream(document, is_delete, self->problem) &&
               add_outputs(self, document->run.applied_outputs);

    stack__json top =
        document->kind == TF_STATE ? stack__json_get(document->root, "values") : document->root;
    if (!is_delete && stack__json_count(top) == 0)
        return tf_problem(self->problem, "it has nothing in it, as when there is no state; run "
                                         "terraform where the stack was applied, or use --payload");
    if (document->kind == TF_OUTPUTS)
        return add_outputs(self, top);
    return add_outputs(self, stack__json_get(top, "outputs")) &&
           walk_module(self, stack__json_get(top, "root_module"));
}

static bool *new_flags(stack__arena *arena, const char *const *names)
{
    size_t count = 1;
    while (*names++)
        count++;
    return stack__arena_array(arena, count, sizeof(bool));
}

static bool check_found(const char *const *names, const bool *found, const char *option,
                        stack__buffer *problem)
{
    for (size_t i = 0; names[i]; i++)
        if (!found[i])
            return tf_problem(problem, "%s %s matches nothing in it", option, names[i]);
    return true;
}

bool tf_payload(stack__buffer *payload, stack__buffer *withheld, const tf_document *document,
                const tf_payload_options *options, stack__buffer *problem)
{
    builder self = {
        .options = options, .payload = payload, .withheld = withheld, .problem = problem};
    self.resource_found = new_flags(&self.arena, options->resources);
    self.revealed_found = new_flags(&self.arena, options->revealed);
    stack__buffer_byte(payload, '{');
    bool ok = self.resource_found && self.revealed_found && add_document(&self, document) &&
              check_found(options->resources, self.resource_found, "--resource", problem) &&
              check_found(options->revealed, self.revealed_found, "--include-sensitive", problem);
    stack__buffer_byte(payload, '}');
    if (self.arena.failed || self.path.failed || self.scratch.failed || payload->failed) {
        stack__buffer_free(problem);
        ok = tf_problem(problem, "out of memory");
    }
    stack__buffer_free(&self.path);
    stack__buffer_free(&self.scratch);
    stack__arena_free(&self.arena);
    return ok;
}
