/* Documents that a real terraform does not write on request. ' stands for " in them. */
#include "stackctl/changes/changes.h"
#include "stackctl/phone_home/payload.h"
#include "unit.h"

#include <string.h>

#define STATE_OF(version, resources)                                                     \
    "{'format_version':'1.0','terraform_version':'" version "','values':{'root_module':" \
    "{'resources':[" resources "]}}}"
#define STATE(resources) STATE_OF("1.4.6", resources)
#define UNMARKED "{'address':'r','values':{'a':1},'sensitive_values':{}}"
#define PLAN(changes) "{'format_version':'1.2','resource_changes':[" changes "]}"
#define START "{'@level':'info','type':'version','ui':'1.2'}\n"
#define END                                                                       \
    "{'@level':'info','type':'change_summary','changes':{'operation':'apply'}}\n" \
    "{'@level':'info','type':'outputs','outputs':{'a':{'sensitive':false,'value':1}}}\n"

#define MESSAGE(type, rest) "{'@level':'info','type':'" type "'," rest "}\n"
#define PLANNED(address, action)                                                                  \
    MESSAGE("planned_change", "'change':{'resource':{'addr':'" address "'},'action':'" action "'" \
                              "}")
#define DONE(address, action) \
    MESSAGE("apply_complete", "'hook':{'resource':{'addr':'" address "'},'action':'" action "'}")
#define SUMMARY(operation, counts) \
    MESSAGE("change_summary", "'changes':{" counts ",'operation':'" operation "'}")

typedef struct sample {
    const char *document;
    const char *expected; /* Part of the result, or of the reason for a refusal. */
    const char *resource, *revealed;
} sample;

static stack__buffer text, result;
static job_context job;

static void release(void)
{
    stack__buffer_free(&text);
    stack__buffer_free(&result);
    job_free(&job);
}

static void swap_quotes(stack__buffer *buffer, char from, char to)
{
    for (size_t i = 0; i < buffer->length; i++)
        if (buffer->data[i] == from)
            buffer->data[i] = to;
}

static bool read_sample(terraform_document *document, const char *source)
{
    stack__buffer_string(&text, source);
    swap_quotes(&text, '\'', '"');
    return terraform_read(&job, document, (stack__text){text.data, text.length});
}

static void expect(const char *part)
{
    if (job_error(&job))
        stack__buffer_string(&result, job_error(&job));
    swap_quotes(&result, '"', '\'');
    ck_assert_msg(strstr(stack__buffer_text(&result), part), "%s", stack__buffer_text(&result));
}

static const sample payloads[] = {
    {"{'a':{'sensitive':'no','value':1},'b':{'sensitive':false,'value':1e999}}", "{'b':1e999}", 0,
     0},
    {"{'a':{'sensitive':true,'value':1},'ab':{'sensitive':true,'value':2}}", "{'a':1}", 0, "a"},
    {"{'a':{'value':1}}", "it is JSON, but not", 0, 0},
    {"[{'a':1}]", "an array, not an object", 0, 0},
    {"{'format_version':'2.0'}", "newer than version 1", 0, 0},
    {"{'format_version':'10.0'}", "newer than version 1", 0, 0},
    {"{'@level':'info','type':'version','ui':'2.0'}\n" END, "newer than version 1", 0, 0},
    {START "{'@level':'info','type':'new_in_2030','n':[{}]}\n" END, "{'a':1}", 0, 0},
    {START END "{'@level':'error','type':'log'}", "the run failed", 0, 0},
    {START END "torn {'@level':'error'}", "line 4 has a prefix", 0, 0},
    {START END "error'}", "(line 4:", 0, 0},
    {START END START, "cut off", 0, 0},
    {START START END END, "several runs are mixed", 0, 0},
    {STATE_OF("1.4.5", UNMARKED), "not 1.4.6 or later", "r", 0},
    {STATE_OF("0.15.5", UNMARKED), "not 1.4.6 or later", "r", "r.a"},
    {STATE_OF("1.5.0-alpha20230405", UNMARKED), "not 1.4.6 or later", "r", 0},
    {STATE_OF("", UNMARKED), "not 1.4.6 or later", "r", 0},
    {STATE_OF("1.4.5", UNMARKED), "{'r':{'a':1}}", "r", "r"},
    {STATE_OF("1.10.0", UNMARKED), "{'r':{'a':1}}", "r", 0},
    {STATE("{'address':'r','deposed_key':'k'}"), "r is deposed", 0, 0},
    {STATE("{'address':'r','values':{'a':1}}"), "lacks values or sensitive_values", "r", 0},
    {STATE("{'address':'r','values':{'a':1},'sensitive_values':true}"), "{}", "r", 0},
    {STATE("{'address':'r','values':{'\\u0061':1,'z':2,'m':3},"
           "'sensitive_values':{'z':true,'a':true}}"),
     "{'r':{'m':3}}", "r", 0},
    {STATE("{'address':'r','values':{'a.b':1,'a':{'b':2},'l':[[3,4],{'k':5}]},"
           "'sensitive_values':{'a':{'b':true},'l':[[true],true]}}"),
     "{'r':{'a.b':1,'a':{},'l':[[null,4],null]}}", "r", 0},
    {STATE("{'address':'r','values':{'s':{'k':'x','e':''},'copy':'\\u0078','e':''},"
           "'sensitive_values':{'s':true}}"),
     "{'r':{'e':''}}", "r", 0},
};

START_TEST(payload_of)
{
    const sample *given = &payloads[_i];
    const char *resource = given->resource, *revealed = given->revealed;
    payload_options options = {.resources = {&resource, resource != NULL},
                               .revealed = {&revealed, revealed != NULL}};
    terraform_document document;
    stack__text payload;
    if (read_sample(&document, given->document) &&
        payload_build(&job, &payload, &document, &options))
        stack__buffer_string(&result, payload.data);
    expect(given->expected);
}
END_TEST

static const sample plans[] = {
    {PLAN("{'address':'r','change':{'actions':['delete','create'],"
          "'replace_paths':[['disk',0,'size'],['tags','a.b']]}}"),
     "'replace_paths':['disk[0].size','tags[\\'a.b\\']']", 0, 0},
    {PLAN("{'address':'r','deposed':'k','change':{'actions':['delete']}}"), "'deposed_key':'k'", 0,
     0},
    {PLAN("{'address':'r','change':{'actions':['update'],'importing':{'id':'x'}}}"),
     "'change':1,'remove':0,'move':0,'import':1", 0, 0},
    {PLAN("{'address':'r','change':{'actions':['forget','create']}}"), "'forget+create'", 0, 0},
    {PLAN("{'address':'r','previous_address':'r','change':{'actions':['no-op']}}"),
     "'resources':[]", 0, 0},
    {"{'format_version':'1.2','planned_values':{},'output_changes':{'b':{'actions':['create']},"
     "'a':{'actions':['update']},'c':{'actions':['delete']}}}",
     "[{'name':'a','action':'update','sensitive':false},{'name':'b'", 0, 0},
    {PLAN("{'address':'r','change':{}}"), "no address or action", 0, 0},
    {START "{'@level':'info','type':'planned_change','change':{'resource':{'addr':'r'},"
           "'action':'replace','reason':'tainted'}}\n" END,
     "'reason':'replace_because_tainted'", 0, 0},

    /* As the sources of OpenTofu 1.12 stream a replacement under `destroy = false`. */
    {START PLANNED("r", "noop") SUMMARY("plan", "'add':1,'remove':0,'forget':1"),
     "'add':1,'change':0,'remove':0,'move':0,'import':0,'forget':1,'invoke':0},"
     "'resources':[{'address':'r','action':'forget+create'",
     0, 0},
    {START PLANNED("r", "noop") SUMMARY("plan", "'add':0"), "does not say what happens", 0, 0},
    /* As those of Terraform 1.16 stream one. With a real replacement beside it, only an apply
     * shows which is which. */
    {START PLANNED("r", "replace") SUMMARY("plan", "'add':0,'remove':0"),
     "'complete':true,'summary':{'add':1,'change':0,'remove':0,'move':0,'import':0,'forget':1", 0,
     0},
    {START PLANNED("r", "replace") PLANNED("s", "replace") SUMMARY("plan", "'add':1,'remove':1"),
     "counts 1 under 'remove' and its messages show 2", 0, 0},
    {START PLANNED("r", "replace") PLANNED("s", "replace") SUMMARY("plan", "'add':1,'remove':1")
         DONE("r", "delete") DONE("r", "create") DONE("s", "create")
             SUMMARY("apply", "'add':2,'remove':1"),
     "'complete':true,'summary':{'add':2,'change':0,'remove':1,'move':0,'import':0,'forget':1", 0,
     0},

    {START SUMMARY("plan", "'remove':2"), "counts 2 under 'remove' and its messages show 0", 0, 0},
    {START SUMMARY("destroy", "'remove':2"),
     "'errored':true,'complete':false,'summary':{'add':0,'change':0,'remove':2", 0, 0},
    {START SUMMARY("plan", "'remove':'2'"), "is not a count", 0, 0},
    {START SUMMARY("plan", "'rename':1"), "may hold changes: rename.", 0, 0},
    {START SUMMARY("rollback", "'add':0"), "other than a plan", 0, 0},
    {START MESSAGE("planned_rename", "'n':1") SUMMARY("plan", "'add':0"),
     "may hold changes: planned_rename.", 0, 0},
    {START SUMMARY("plan", "'add':0") MESSAGE("outputs", "'outputs':{'a':{}}"),
     "no address or action", 0, 0},
    {START MESSAGE("init_output", "'n':1") START SUMMARY("plan", "'add':0"), "'complete':true", 0,
     0},
    {START SUMMARY("plan", "'add':0") START, "the streams of 2 runs", 0, 0},

    {PLAN("{'address':'r','change':{'actions':['archive','delete']}}"), "'remove':1", 0, 0},
    {PLAN("{'address':'r','change':{'actions':['open']}}"), "'action':'open'", 0, 0},
    {"{'format_version':'1.2','resource_changes':{}}", "is an object, not an array", 0, 0},
    {"{'format_version':'1.2','planned_values':{},'errored':'yes'}", "planning failed", 0, 0},
    {"{'format_version':'1.2','planned_values':{},'applyable':true}", "something to apply", 0, 0},
    {"{'format_version':'1.2','planned_values':{},'renames':[1]}", "may hold changes: renames.", 0,
     0},
};

START_TEST(changes_of)
{
    terraform_document document;
    change_summary changes;
    if (read_sample(&document, plans[_i].document) && changes_read(&job, &changes, &document))
        stack__buffer_format(&result, "%s %s", document_dump(&job, changes_json(&changes), 0).data,
                             changes.failure ? changes.failure : "");
    expect(plans[_i].expected);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("tfjson");
    TCase *tests = tcase_create("terraform json");
    tcase_add_checked_fixture(tests, NULL, release);
    tcase_add_loop_test(tests, payload_of, 0, sizeof payloads / sizeof *payloads);
    tcase_add_loop_test(tests, changes_of, 0, sizeof plans / sizeof *plans);
    suite_add_tcase(suite, tests);
    return suite;
}
