/* Documents that a real terraform does not write on request. ' stands for " in them. */
#include "tool/tfjson/changes.h"
#include "tool/tfjson/payload.h"
#include "unit.h"

#include <string.h>

#define STATE(resources) \
    "{'format_version':'1.0','values':{'root_module':{'resources':[" resources "]}}}"
#define PLAN(changes) "{'format_version':'1.2','resource_changes':[" changes "]}"
#define START "{'@level':'info','type':'version','ui':'1.2'}\n"
#define END                                                                       \
    "{'@level':'info','type':'change_summary','changes':{'operation':'apply'}}\n" \
    "{'@level':'info','type':'outputs','outputs':{'a':{'sensitive':false,'value':1}}}\n"

typedef struct sample {
    const char *document;
    const char *expected; /* Part of the result, or of the reason for a refusal. */
    const char *resource, *revealed;
} sample;

static stack__buffer text, result;
static stack__job job;

static void release(void)
{
    stack__buffer_free(&text);
    stack__buffer_free(&result);
    stack__job_free(&job);
}

static void swap_quotes(stack__buffer *buffer, char from, char to)
{
    for (size_t i = 0; i < buffer->length; i++)
        if (buffer->data[i] == from)
            buffer->data[i] = to;
}

static bool read_sample(stack__tf_document *document, const char *source)
{
    stack__buffer_string(&text, source);
    swap_quotes(&text, '\'', '"');
    return stack__tf_read(&job, document, (stack__text){text.data, text.length});
}

static void expect(const char *part)
{
    if (stack__job_error(&job))
        stack__buffer_string(&result, stack__job_error(&job));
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
    {START END "torn {'@level':'error'}", "(line 4:", 0, 0},
    {START END START, "cut off", 0, 0},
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
    stack__tf_payload_options options = {.resources = {&resource, resource != NULL},
                                         .revealed = {&revealed, revealed != NULL}};
    stack__tf_document document;
    stack__text payload;
    if (read_sample(&document, given->document) &&
        stack__tf_payload(&job, &payload, &document, &options))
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
};

START_TEST(changes_of)
{
    stack__tf_document document;
    stack__tf_changes changes;
    if (read_sample(&document, plans[_i].document) &&
        stack__tf_changes_read(&job, &changes, &document))
        stack__buffer_string(&result,
                             stack__document_dump(&job, stack__tf_changes_json(&changes), 0).data);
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
