"""Mistakes in a REST declaration stop the provider at start-up."""
import subprocess

from support.compiler import compile_program
from support.paths import clean_env

PRELUDE = """
#include <stack/rest.h>
#define TEXT(text, ...) {.name = text, .type = "string", __VA_ARGS__}
static const stack_tf_attribute attributes[] = {
    TEXT("id", .flags = STACK_TF_COMPUTED | STACK_TF_IDENTITY),
    TEXT("name", .flags = STACK_TF_REQUIRED),
    TEXT("password", .flags = STACK_TF_OPTIONAL | STACK_TF_WRITE_ONLY | STACK_TF_SENSITIVE),
    {.name = "tags", .type = "list(string)", .flags = STACK_TF_OPTIONAL},
    {0}};
static const stack_tf_attribute filters[] = {TEXT("size", .flags = STACK_TF_OPTIONAL), {0}};
static const stack_tf_list filtered = {.name = "bad_filtered", .attributes = filters};
"""
SOUND = {"path": '"/a/{id}"', "create": '"POST /a"', "update": '"PUT"', "gone": '{.says = "x"}'}
MISTAKES = {
    "no_path": (dict(path="0", data_source="1"), 'the path in `rest.path` must start with "/"'),
    "open": (dict(path='"/a/{id"', data_source="1"), 'has a "{" that does not start'),
    "space": (dict(path='"/a b"'), "holds a character that a URL must escape"),
    "unknown": (dict(path='"/a/{nope}"'), '`rest.path` names "nope", which is not an attribute'),
    "list_part": (dict(destroy='"DELETE /a/{tags}"'), "{tags} in `rest.destroy` must be a string"),
    "secret_part": (dict(read='"GET /a/{password}"'), "and not WRITE_ONLY"),
    "method": (dict(create='"/a"'), "`rest.create` must be a method, or a method and a path"),
    "early_id": (dict(create='"PUT"'), "{id} in `rest.create` is not known before"),
    "moves": (dict(create='"POST /a/{name}"'), "{name} needs REPLACE"),
    "read_part": (dict(read='"GET /a/{name}"'), "{name} in `rest.read` must be in `rest.path`"),
    "identity": (dict(path='"/a/{name}"'), "must be part of the resource's IDENTITY"),
    "bare_404": (dict(gone="{0}"), "since a wrong `url` gives 404 too"),
    "pair": (dict(wire_names='"name= id=x"'), "`rest.wire_names` holds pairs"),
    "nested": (dict(wire_names='"name.first=x"'), '`rest.wire_names` names "name.first"'),
    "sent": (dict(never_sent='"name nope"'), '`rest.never_sent` names "nope"'),
    "no_field": (dict(status='{.ready = "up"}'), "`rest.status` needs a `field`"),
    "no_values": (dict(status='{.field = "state"}'), "`rest.status` needs `ready` or `gone`"),
    "list_path": (dict(list='{.path = "a{"}'), "the path in `rest.list.path` must start"),
    "filtered": (dict(list='{.path = "/a/{kind}"}'), 'the filter "size" is neither in'),
    "shown": (dict(list='{.path = "/a", .display_name = "password"}'), "is not SENSITIVE"),
    "two_ways": (dict(list='{.path = "/a", .next_link = "n", .page_parameter = "p"}'),
                 "pages in one way"),
    "cursor": (dict(list='{.path = "/a", .next_cursor = "n"}'), "need each other"),
    "count": (dict(list='{.path = "/a", .page_count = "n"}'), "needs `page_parameter`"),
    "parameter": (dict(list='{.path = "/a", .page_parameter = "a&b"}'), "a URL must escape"),
}


def declared(name, changes):
    members = ", ".join(f".{member} = {value}" for member, value in {**SOUND, **changes}.items())
    return (f'&(const stack_tf_resource){{.name = "bad_{name}", .attributes = attributes,'
            f" .rest = STACK_REST({members})}},\n")


def complaints(folder, members):
    source = folder / "main.c"
    source.write_text(f'{PRELUDE}int main(int argc, char **argv) {{ (void)filtered;\n'
                      f'stack_tf_provider provider = {{.address = "example/bad", {members}}};\n'
                      "return stack_tf_main(&provider, argc, argv); }\n")
    program = compile_program(folder / "bad", [source], ["libstack-plugin-rest"])
    done = subprocess.run([program, "-schema"], env=clean_env(), text=True, capture_output=True)
    assert done.returncode == 1
    return done.stderr


def resources(*each):
    return f'.resources = (const stack_tf_resource *const[]){{{"".join(each)} 0}}'


def test_each_mistake_is_named_with_its_resource(tmp_path):
    said = complaints(tmp_path, resources(declared("sound", {}), *(
        declared(name, changes) for name, (changes, _) in MISTAKES.items()))
        + ", .rest = STACK_REST_API(.settings = STACK_REST_TOKEN),"
        " .lists = (const stack_tf_list *const[]){&filtered, 0}")
    for name, (_, words) in MISTAKES.items():
        assert [line for line in said.splitlines()
                if f"resource bad_{name}: " in line and words in line], said
    assert "{kind} in `rest.list.path` is not one of the filters" in said
    assert "bad_sound" not in said


def test_a_resources_rest_needs_the_providers(tmp_path):
    said = complaints(tmp_path, resources(declared("alone", {}))
                      + ", .rest = &(const stack_rest_api){.settings = STACK_REST_TOKEN}")
    assert "bad_alone: has a `rest`, so the provider needs one from STACK_REST_API" in said
    assert "`rest.driver` must be &stack_rest_driver" in said
