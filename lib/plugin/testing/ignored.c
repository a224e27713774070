/* The attributes that an import cannot read, and that its check leaves out. */
#include "plugin/testing/testing.h"

#include "plugin/engine/shape.h"

/* Takes the first name off a path such as "user.password", and finds its attribute; or NULL. After
 * the last name, the path's `data` is NULL. */
static const stack__attribute *take_name(const stack__attribute *parent, stack__text *path)
{
    const char *dot = memchr(path->data, '.', path->length);
    size_t length = dot ? (size_t)(dot - path->data) : path->length;
    const stack__attribute *child = stack__attribute_child(parent, path->data, length);
    *path = dot ? (stack__text){dot + 1, path->length - length - 1} : (stack__text){0};
    return child;
}

/* Why the path cannot be ignored, or NULL. */
static const char *judge(const stack__attribute *attribute, stack__text path)
{
    while (attribute && path.data) {
        if (attribute->object && attribute->type->kind == STACK_TF_SET)
            return "it lies in a set, whose elements have no address. Ignore the whole set";
        attribute = take_name(attribute, &path);
    }
    return attribute ? NULL : "the resource has no such attribute";
}

bool stack__test_check_ignored(const stack__test_block *block)
{
    const char *rest = block->ignored;
    for (stack__text path; (path.data = stack__words_next(&rest, &path.length)) != NULL;) {
        const char *reason = block->config ? judge(&block->entity->root, path)
                                           : "with no configuration, no plan is checked";
        if (reason)
            return stack__test_fail(block->test, "Mistake in the test",
                                    "`%.*s` cannot be ignored: %s.", (int)path.length, path.data,
                                    reason);
    }
    return true;
}

/* Makes `value` what an apply of `configured` would have stored, as far as that is known. */
static void adopt(stack__arena *arena, const stack__attribute *attribute, stack_tf_value *value,
                  const stack_tf_value *configured)
{
    if (stack__attribute_has_flag(attribute, STACK_TF_WRITE_ONLY))
        configured = NULL;
    if (stack_tf_is_null(configured, NULL)) {
        if (attribute->fallback || !stack__attribute_has_flag(attribute, STACK_TF_COMPUTED))
            stack__value_assign(arena, value, attribute->fallback);
        return;
    }
    stack__value_assign(arena, value, configured);
    for (size_t i = 0; i < stack__nested_count(attribute, value); i++) {
        const stack_tf_value *object = stack__nested_at(attribute, value, i);
        const stack_tf_value *written = stack__nested_counterpart(attribute, configured, object);
        for (size_t j = 0; j < stack__value_count(object); j++)
            adopt(arena, &attribute->children[j], object->children->at[j],
                  stack__shape_member(written, j));
    }
}

static void excuse(stack__arena *arena, const stack__attribute *parent, stack_tf_value *value,
                   const stack_tf_value *configured, stack__text path)
{
    if (!path.data) {
        adopt(arena, parent, value, configured);
        return;
    }
    const stack__attribute *child = take_name(parent, &path);
    size_t index = (size_t)(child - parent->children);
    for (size_t i = 0; i < stack__nested_count(parent, value); i++) {
        stack_tf_value *object = stack__nested_at(parent, value, i);
        const stack_tf_value *other = stack__nested_counterpart(parent, configured, object);
        if (stack__value_count(object))
            excuse(arena, child, object->children->at[index], stack__shape_member(other, index),
                   path);
    }
}

const stack_tf_value *stack__test_excuse(const stack__test_block *block,
                                         const stack_tf_value *prior)
{
    stack__scope *scope = block->test->scope;
    stack_tf_value *copy = stack__value_clone(scope, prior);
    const char *rest = block->ignored;
    for (stack__text path; copy && (path.data = stack__words_next(&rest, &path.length)) != NULL;)
        excuse(&scope->arena, &block->entity->root, copy, block->final_config, path);
    return copy;
}
