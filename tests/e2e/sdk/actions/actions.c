#include "actions.h"

#include <stdio.h>
#include <string.h>

static bool exists(const char *path)
{
    FILE *file = fopen(path, "r");
    if (file)
        fclose(file);
    return file != NULL;
}

static void check_text(stack_tf_call *call, const stack_tf_value *text)
{
    if (strcmp(stack_tf_string(text, NULL), "rude") == 0)
        stack_tf_error(call, text, "Rude text", "Say something else.");
}

static void announce(stack_tf_call *call, stack_tf_value *self)
{
    const char *text = stack_tf_string(self, "text"), *until = stack_tf_string(self, "until");
    const char *key = stack_tf_string(self, "key");
    journal("announce %s at %s, volume %d, key %s", text,
            stack_tf_string(stack_tf_provider_config(call), "site"),
            (int)stack_tf_int(self, "volume"), key ? key : "none");
    stack_tf_progress(call, "saying %s", text);
    while (until && !exists(until))
        if (stack_tf_cancelled(call, 20)) {
            stack_tf_progress(call, "falling silent");
            stack_tf_error(call, NULL, "Cut short", "Nobody heard %s.", text);
            return;
        }
    if (strcmp(text, "fail") == 0)
        stack_tf_error(call, NULL, "No audience", "Try later.");
    else if (strcmp(text, "warn") == 0)
        stack_tf_warning(call, NULL, "Small audience", "Speak up.");
    else if (strcmp(text, "add") == 0)
        stack_tf_list_add(call, "misplaced");
    else if (strcmp(text, "noise") == 0)
        stack_tf_progress(call, "\xFF\x1B[2J%9000s", "end");
    else
        stack_tf_progress(call, "said %s", text);
}

const stack_tf_action announce_action = {
    .name = "actions_announce",
    .description = "Says something.",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "text", .type = "string", .flags = STACK_TF_REQUIRED, .validate = check_text},
            {.name = "volume", .type = "number", .flags = STACK_TF_OPTIONAL, .default_json = "3"},
            {.name = "until", .type = "string", .flags = STACK_TF_OPTIONAL},
            {.name = "key", .type = "string", .flags = STACK_TF_OPTIONAL | STACK_TF_WRITE_ONLY},
            {0},
        },
    .invoke = announce,
};

static void flood(stack_tf_call *call, stack_tf_value *self)
{
    for (int i = 0; i < stack_tf_int(self, "lines"); i++)
        stack_tf_progress(call, "%-1000d.", i);
}

const stack_tf_action flood_action = {
    .name = "actions_flood",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "lines", .type = "number", .flags = STACK_TF_REQUIRED},
            {0},
        },
    .invoke = flood,
};

static void do_quietly(stack_tf_call *call, stack_tf_value *self)
{
    (void)call, (void)self;
    journal("retired");
}

const stack_tf_action retired_action = {
    .name = "actions_retired",
    .invoke = do_quietly,
    .deprecated = "Use actions_announce.",
};
