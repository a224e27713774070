#include "plugin/rest/declared/model.h"

#include "plugin/model/declarations.h"
#include "plugin/model/timeouts.h"
#include "plugin/rest/path.h"

#include <string.h>

#define USERS_SET (STACK_TF_REQUIRED | STACK_TF_OPTIONAL | STACK_TF_BLOCK)

typedef struct builder {
    stack__model *model;
    stack__rest_model *rest;
    const char *where;
} builder;

#define MISTAKE(in, ...) stack__model_error((in)->model, (in)->where, __VA_ARGS__)

static void require(const builder *in, bool kept, const char *rule)
{
    if (!kept)
        MISTAKE(in, "%s", rule);
}

stack__rest_field *stack__rest_field_find(const stack__rest_field *parent, stack__text name)
{
    const stack__attribute *child =
        parent->children ? stack__attribute_child(parent->attribute, name.data, name.length) : NULL;
    return child ? &parent->children[child - parent->attribute->children] : NULL;
}

static void build_field(stack__arena *arena, stack__rest_field *field,
                        const stack__attribute *attribute)
{
    *field = (stack__rest_field){
        .attribute = attribute,
        .wire_name = attribute->declared.name,
        .is_sent = stack__attribute_has_flag(attribute, USERS_SET),
        .is_read = !stack__attribute_has_flag(attribute, STACK_TF_WRITE_ONLY),
    };
    if (attribute->object)
        field->children = stack__arena_array(arena, attribute->count, sizeof *field);
    for (size_t i = 0; field->children && i < attribute->count; i++)
        build_field(arena, &field->children[i], &attribute->children[i]);
}

/* From a name with dots, such as "keys.secret"; NULL after a mistake. */
static stack__rest_field *field_named(const builder *in, const char *member, stack__text name)
{
    stack__rest_field *field = &in->rest->root;
    for (size_t at = 0; field && at <= name.length;) {
        const char *dot = memchr(name.data + at, '.', name.length - at);
        size_t length = dot ? (size_t)(dot - name.data) - at : name.length - at;
        field = stack__rest_field_find(field, (stack__text){name.data + at, length});
        at += length + 1;
    }
    if (!field)
        MISTAKE(in, "`rest.%s` names \"%.*s\", which is not an attribute", member, (int)name.length,
                name.data);
    return field;
}

static void set_wire_names(const builder *in, const char *pairs)
{
    size_t length;
    for (const char *pair; (pair = stack__words_next(&pairs, &length)) != NULL;) {
        size_t ours = strcspn(pair, "=");
        if (ours + 1 >= length) {
            MISTAKE(in, "`rest.wire_names` holds pairs such as \"colour=color\"");
            return;
        }
        stack__rest_field *field = field_named(in, "wire_names", (stack__text){pair, ours});
        if (field)
            field->wire_name =
                stack__arena_copy(&in->model->scope.arena, pair + ours + 1, length - ours - 1);
    }
}

static void set_sent(const builder *in, const char *member, const char *names, bool is_sent)
{
    size_t length;
    for (const char *name; (name = stack__words_next(&names, &length)) != NULL;) {
        stack__rest_field *field = field_named(in, member, (stack__text){name, length});
        if (field)
            field->is_sent = is_sent;
    }
}

static bool is_path(const builder *in, const char *member, const char *path)
{
    const char *flaw = stack__rest_path_flaw(path);
    if (flaw)
        MISTAKE(in, "the path in `rest.%s` %s", member, flaw);
    return !flaw;
}

/* Marks the attributes that fill a path. False after a mistake. */
static bool take_path(const builder *in, const char *member, const char *path)
{
    if (!is_path(in, member, path))
        return false;
    for (stack__text name; stack__rest_next_placeholder(&path, &name);) {
        stack__rest_field *field = field_named(in, member, name);
        if (!field)
            return false;
        stack_tf_kind kind = field->attribute->type->kind;
        if (!field->is_read || (kind != STACK_TF_STRING && kind != STACK_TF_NUMBER))
            MISTAKE(in, "{%s} in `rest.%s` must be a string or a number, and not WRITE_ONLY",
                    field->attribute->declared.name, member);
        field->is_in_path = true;
    }
    return true;
}

static stack__rest_step parse_step(const builder *in, const char *member, const char *text)
{
    if (!text)
        return (stack__rest_step){0};
    size_t length = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    stack__rest_step step = {stack__arena_copy(&in->model->scope.arena, text, length),
                             text[length] ? text + length + 1 : in->rest->declared->path};
    if (length == 0 || (text[length] && text[length] != ' ')) {
        MISTAKE(in, "`rest.%s` must be a method, or a method and a path, as in \"POST /cats\"",
                member);
        return (stack__rest_step){0};
    }
    return take_path(in, member, step.path) ? step : (stack__rest_step){0};
}

static void build_steps(const builder *in)
{
    stack__rest_model *rest = in->rest;
    const stack_rest_resource *declared = rest->declared;
    rest->create = parse_step(in, "create", declared->create);
    rest->read = parse_step(in, "read", declared->read ? declared->read : "GET");
    rest->update = parse_step(in, "update", declared->update);
    rest->destroy = parse_step(in, "destroy", declared->destroy ? declared->destroy : "DELETE");

    rest->gone = declared->gone.says || declared->gone.confirm ? declared->gone
                                                               : in->model->declared.rest->gone;
    require(in, (rest->gone.says && *rest->gone.says) || rest->gone.confirm,
            "needs `rest.gone.says` or `rest.gone.confirm`, since a wrong `url` gives 404 too");
    if (rest->gone.confirm)
        take_path(in, "gone.confirm", rest->gone.confirm);

    const stack_rest_status *status = &declared->status;
    require(in, status->field || !(status->ready || status->failed || status->gone),
            "`rest.status` needs a `field`");
    require(in, !status->field || status->ready || status->gone,
            "`rest.status` needs `ready` or `gone`");
    require(in, !status->failed || status->ready, "`rest.status.failed` needs `ready`");
}

static void choose_what_is_sent(const builder *in)
{
    const stack__rest_model *rest = in->rest;
    for (size_t i = 0; i < rest->root.attribute->count; i++) {
        stack__rest_field *field = &rest->root.children[i];
        const char *name = field->attribute->declared.name;
        if (stack__rest_has_placeholder(rest->create.path, name))
            field->is_sent = false;
        if (stack__timeouts_of(rest->resource) && !strcmp(name, STACK__TIMEOUTS_NAME))
            field->is_sent = field->is_read = false;
    }
    set_sent(in, "also_sent", rest->declared->also_sent, true);
    set_sent(in, "never_sent", rest->declared->never_sent, false);
}

static void check_placeholder(const builder *in, const stack__rest_field *field)
{
    const stack__rest_model *rest = in->rest;
    const stack__attribute *attribute = field->attribute;
    const char *name = attribute->declared.name;
    bool locates = stack__rest_has_placeholder(rest->declared->path, name);
    bool is_given = stack__attribute_has_flag(attribute, USERS_SET);
    if (stack__rest_has_placeholder(rest->create.path, name) && !is_given)
        MISTAKE(in, "{%s} in `rest.create` is not known before the object exists", name);
    /* An update would store the new value, and the object at the old path would be lost. */
    if ((locates || stack__rest_has_placeholder(rest->create.path, name)) && is_given &&
        !field->is_sent && !stack__attribute_has_flag(attribute, STACK_TF_REPLACE))
        MISTAKE(in, "{%s} needs REPLACE, since an update does not send it", name);
    if (stack__rest_has_placeholder(rest->read.path, name) && !locates)
        MISTAKE(in, "{%s} in `rest.read` must be in `rest.path` too, for an import to set it",
                name);
    if (locates && rest->resource->identity &&
        !stack__attribute_has_flag(attribute, STACK_TF_IDENTITY))
        MISTAKE(in, "{%s} in `rest.path` must be part of the resource's IDENTITY", name);
}

static bool is_parameter(const char *name)
{
    return !name || (*name && stack__text_has_only(name, STACK__LETTERS STACK__DIGITS "-._~[]$"));
}

static void check_list(const builder *in)
{
    const stack_rest_list *list = &in->rest->declared->list;
    if (!list->path || !is_path(in, "list.path", list->path))
        return;
    const stack__rest_field *shown =
        list->display_name
            ? stack__rest_field_find(&in->rest->root, stack__text_from(list->display_name))
            : NULL;
    require(in,
            !list->display_name ||
                (shown && !stack__attribute_has_flag(shown->attribute, STACK_TF_SENSITIVE)),
            "`rest.list.display_name` must name a top-level attribute that is not SENSITIVE");
    require(in, !!list->next_link + !!list->next_cursor + !!list->page_parameter <= 1,
            "`rest.list` pages in one way: by `next_link`, `next_cursor` or `page_parameter`");
    require(in, !list->next_cursor == !list->cursor_parameter,
            "`rest.list.next_cursor` and `cursor_parameter` need each other");
    require(in, !list->page_count || list->page_parameter,
            "`rest.list.page_count` needs `page_parameter`");
    require(in, is_parameter(list->cursor_parameter) && is_parameter(list->page_parameter),
            "`rest.list` has a parameter whose name a URL must escape");
}

void stack__rest_model_build(stack__model *model, stack__entity *resource)
{
    stack__arena *arena = &model->scope.arena;
    const builder in = {model, stack__arena_alloc(arena, sizeof *in.rest),
                        stack__arena_format(arena, "resource %s", resource->name)};
    if (!in.rest || !in.where)
        return;
    *in.rest = (stack__rest_model){.declared = resource->resource.rest, .resource = resource};
    resource->rest = in.rest;
    build_field(arena, &in.rest->root, &resource->root);
    if (arena->failed || !in.rest->root.children ||
        !take_path(&in, "path", in.rest->declared->path))
        return;
    build_steps(&in);
    set_wire_names(&in, in.rest->declared->wire_names);
    choose_what_is_sent(&in);
    for (size_t i = 0; i < resource->root.count; i++)
        check_placeholder(&in, &in.rest->root.children[i]);
    check_list(&in);
}

void stack__rest_check_filters(stack__model *model, const stack__entity *list)
{
    const stack__rest_model *rest = list->listed->rest;
    const char *path = rest ? rest->declared->list.path : NULL;
    const builder in = {model, NULL,
                        stack__arena_format(&model->scope.arena, "list resource %s", list->name)};
    if (!in.where)
        return;
    require(&in, path, "needs a `rest.list.path` in its resource, or a `find` of its own");
    if (!rest || stack__rest_path_flaw(path))
        return;
    for (size_t i = 0; i < list->root.count; i++) {
        const char *name = list->root.children[i].declared.name;
        if (!stack__rest_has_placeholder(path, name) &&
            !stack__rest_field_find(&rest->root, stack__text_from(name)))
            MISTAKE(&in, "the filter \"%s\" is neither in `rest.list.path` nor an attribute", name);
    }
    for (stack__text name; stack__rest_next_placeholder(&path, &name);)
        if (!stack__type_member(list->root.object, name.data, name.length))
            MISTAKE(&in, "{%.*s} in `rest.list.path` is not one of the filters", (int)name.length,
                    name.data);
}

const stack__rest_model *stack__rest_model_of(stack_tf_call *call)
{
    const stack__entity *resource =
        stack__model_find(call->session->model, STACK__RESOURCE, call->entity->name);
    const stack__rest_model *rest = resource ? resource->rest : NULL;
    if (!rest)
        stack__diagnose_bug(call,
                            "%s calls a declared step, but no resource of that name has a `rest`.",
                            call->entity->name);
    return stack_tf_failed(call) ? NULL : rest;
}
