"""Mistakes in declarations stop the provider at start-up, and the header suits C99 and C++11."""
import subprocess

import pytest

from support.compiler import compile_program
from support.paths import clean_env

PRELUDE = """
#include <stack/plugin.h>
#include <stdlib.h>
#define LIST(...) (const stack_tf_attribute[]){__VA_ARGS__, {0}}
#define ONE(kind, ...) (const stack_tf_##kind *const[]){&(const stack_tf_##kind){__VA_ARGS__}, 0}
#define NAMED(text, ...) {.name = text, .type = "string", __VA_ARGS__}
#define INNER LIST(NAMED("inner", .flags = STACK_TF_OPTIONAL))
static void run(stack_tf_call *call, stack_tf_value *self) { (void)call, (void)self; }
static bool same(stack_tf_call *call, const stack_tf_value *a, const stack_tf_value *b)
{ return call && a == b; }
"""
COOKIE = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"


def flags(*names):
    return ".flags = " + " | ".join(f"STACK_TF_{name}" for name in names)


def provider(members):
    return f'.address = "example/bad", {members}'


def thing(members, attributes="INNER"):
    return provider(f'.resources = ONE(resource, .name = "bad_thing", .attributes = {attributes},'
                    f" {members})")


def attribute(kind, *members):
    text = f'LIST({{.name = "odd", .type = "{kind}", {", ".join(members)}}})'
    return thing(".create = run, .update = run", text), "bad_thing.odd"


def member(kind, outer_flags, *inner_flags):
    inner = f'.attributes = LIST(NAMED("inner", {flags(*inner_flags)}))'
    return attribute(kind, flags(*outer_flags), inner)[0], "bad_thing.odd.inner"


def function(members):
    return provider(f'.functions = ONE(function, .name = "calculate", {members})')


OPTIONAL, COMPUTED = flags("OPTIONAL"), flags("COMPUTED")
RESULT = '.result = &(const stack_tf_attribute){.type = "string"}'
# name: (the provider's members, the path in the message)
MISTAKES = {
    "unknown_type": attribute("strnig", OPTIONAL),
    "unclosed_type": attribute("list(string", OPTIONAL),
    "object_without_attributes": attribute("list(object)", OPTIONAL),
    "attributes_on_a_string": attribute("string", OPTIONAL, ".attributes = INNER"),
    "no_flags": attribute("string"),
    "unknown_flag": attribute("string", ".flags = STACK_TF_OPTIONAL | 0x40000000"),
    "required_optional": attribute("string", flags("REQUIRED", "OPTIONAL")),
    "required_computed": attribute("string", flags("REQUIRED", "COMPUTED")),
    "computed_write_only": attribute("string", flags("OPTIONAL", "COMPUTED", "WRITE_ONLY")),
    "write_only_replace": attribute("string", flags("OPTIONAL", "WRITE_ONLY", "REPLACE")),
    "write_only_set": attribute("set(string)", flags("OPTIONAL", "WRITE_ONLY")),
    "keep_without_computed": attribute("string", flags("REQUIRED", "KEEP")),
    "variadic_attribute": attribute("string", flags("OPTIONAL", "VARIADIC")),
    "identity_map": attribute("map(string)", flags("REQUIRED", "REPLACE", "IDENTITY")),
    "sensitive_identity": attribute("string", flags("REQUIRED", "SENSITIVE", "IDENTITY")),
    "block_without_attributes": attribute("string", flags("BLOCK")),
    "group_list": attribute("list(object)", flags("BLOCK", "GROUP"), ".attributes = INNER"),
    "default_not_json": attribute("string", OPTIONAL, '.default_json = "north"'),
    "default_of_another_type": attribute("list(bool)", OPTIONAL, '.default_json = "[[]]"'),
    "default_on_required": attribute("number", flags("REQUIRED"), '.default_json = "1"'),
    "default_outside_one_of": attribute("string", OPTIONAL, '.one_of = "a b"',
                                        r'.default_json = "\"c\""'),
    "follows_nothing": attribute("string", COMPUTED, '.follows = "missing"'),
    "follows_itself": attribute("string", COMPUTED, '.follows = "odd"'),
    "one_of_on_a_bool": attribute("bool", OPTIONAL, '.one_of = "a b"'),
    "bounds_on_a_string": attribute("string", OPTIONAL, ".min_items = 1"),
    "crossed_bounds": attribute("list(string)", OPTIONAL, ".min_items = 3, .max_items = 2"),
    "description_not_utf8": attribute("string", OPTIONAL, r'.description = "caf\xE9"'),
    "write_only_in_a_set": member("set(object)", ["OPTIONAL"], "OPTIONAL", "WRITE_ONLY"),
    "write_only_in_a_set_block": member("set(object)", ["BLOCK"], "OPTIONAL", "WRITE_ONLY"),
    "nested_identity": member("object", ["OPTIONAL"], "REQUIRED", "REPLACE", "IDENTITY"),
    "block_in_an_attribute": (
        attribute("object", OPTIONAL, '.attributes = LIST({.name = "inner", .type = "object",'
                  f' {flags("BLOCK")}, .attributes = INNER}})')[0], "bad_thing.odd.inner"),
    "no_type": (thing(".create = run", f'LIST({{.name = "odd", {OPTIONAL}}})'), "bad_thing.odd"),
    "capital_name": (thing(".create = run", f'LIST(NAMED("Odd", {OPTIONAL}))'), "Odd"),
    "reserved_name": (thing(".create = run", f'LIST(NAMED("count", {OPTIONAL}))'),
                      "bad_thing.count"),
    "name_used_twice": (thing(".create = run", f'LIST(NAMED("odd", {OPTIONAL}),'
                              f' NAMED("odd", {COMPUTED}))'), "bad_thing.odd"),
    "no_create": (thing(".read = run"), "bad_thing"),
    "import_of_nothing": (thing('.create = run, .read = run, .import_attribute = "id"'),
                          "bad_thing"),
    "upgrade_without_version": (thing(".create = run, .upgrade = run"), "bad_thing"),
    "move_without_sources": (thing(".create = run, .move = run"), "bad_thing"),
    "data_source_without_read": (
        provider('.data_sources = ONE(data_source, .name = "bad_data", .attributes = INNER)'),
        "bad_data"),
    "write_only_in_a_data_source": (
        provider('.data_sources = ONE(data_source, .name = "bad_data", .read = run,'
                 f' .attributes = LIST(NAMED("odd", {flags("OPTIONAL", "WRITE_ONLY")})))'),
        "bad_data.odd"),
    "ephemeral_without_open": (
        provider('.ephemerals = ONE(ephemeral, .name = "bad_lease", .attributes = INNER)'),
        "bad_lease"),
    "function_without_run": (function(RESULT), "calculate"),
    "function_without_result": (function(".run = run"), "calculate"),
    "variadic_not_last": (
        function(f'.run = run, {RESULT}, .parameters = LIST(NAMED("odd", {flags("VARIADIC")}),'
                 ' NAMED("last", .flags = 0))'), "odd"),
    "provider_attribute": (provider('.attributes = LIST(NAMED("odd", .flags = 0))'), "odd"),
    "no_address": ('.version = "1.0.0"', "address"),
    "short_address": ('.address = "bad"', "address"),
}
# What the message gives as the reason.
REASONS = {
    "unknown_type": 'the type "strnig" is not valid',
    "unclosed_type": 'the type "list(string" is not valid',
    "object_without_attributes": 'the type "list(object)" needs `attributes`',
    "attributes_on_a_string": "has `attributes`, so its type must be object",
    "no_flags": "must be REQUIRED, OPTIONAL, COMPUTED, or",
    "unknown_flag": "has an unknown flag",
    "required_optional": "must be REQUIRED, OPTIONAL, COMPUTED, or",
    "required_computed": "must be REQUIRED, OPTIONAL, COMPUTED, or",
    "computed_write_only": "WRITE_ONLY attribute cannot be COMPUTED",
    "write_only_replace": "cannot be REPLACE or IDENTITY",
    "write_only_set": "cannot be a set or lie in one",
    "keep_without_computed": "KEEP and `follows` need COMPUTED",
    "variadic_attribute": "VARIADIC is only for a function's last parameter",
    "identity_map": "IDENTITY needs a top-level attribute",
    "sensitive_identity": "IDENTITY attribute cannot be SENSITIVE",
    "block_without_attributes": "a BLOCK needs `attributes`",
    "group_list": "GROUP needs BLOCK and the type",
    "default_not_json": "`default_json` is not JSON",
    "default_of_another_type": "`default_json` does not fit",
    "default_on_required": "`default_json` needs OPTIONAL",
    "default_outside_one_of": "`default_json` must be one of: a b",
    "follows_nothing": '"missing", which is not a sibling',
    "follows_itself": '"odd", which is not a sibling',
    "one_of_on_a_bool": "`one_of` needs a string",
    "bounds_on_a_string": "`max_items` need a list, set or map",
    "crossed_bounds": "`min_items` is greater than `max_items`",
    "description_not_utf8": "must be valid UTF-8",
    "write_only_in_a_set": "cannot be a set or lie in one",
    "write_only_in_a_set_block": "cannot be a set or lie in one",
    "nested_identity": "IDENTITY needs a top-level attribute",
    "block_in_an_attribute": "a BLOCK cannot stand inside a nested attribute",
    "no_type": "has no type",
    "capital_name": "a name holds lower-case letters",
    "reserved_name": "the name is reserved by Terraform",
    "name_used_twice": "is declared twice",
    "no_create": "needs a `create` handler",
    "import_of_nothing": "`import_attribute` must name a top-level string",
    "upgrade_without_version": "`upgrade` needs a `version` above 0",
    "move_without_sources": "`move` needs `moves_from`",
    "data_source_without_read": "needs a `read` handler",
    "write_only_in_a_data_source": "are only for resources",
    "ephemeral_without_open": "needs an `open` handler",
    "function_without_run": "needs a `run` handler",
    "function_without_result": "needs a `result`",
    "variadic_not_last": 'the VARIADIC parameter "odd" must be the last',
    "provider_attribute": "must be REQUIRED, OPTIONAL, COMPUTED, or",
    "no_address": "`address` must be NAMESPACE/TYPE",
    "short_address": "`address` must be NAMESPACE/TYPE",
}


def siblings(*members, owner=None):
    """Strings named a, b and so on; each is optional unless it has flags."""
    listed = "LIST(" + ", ".join(
        f'NAMED("{name}", {text if ".flags" in text else f"{OPTIONAL}, {text}"})'
        for name, text in zip("abc", members)) + ")"
    return (provider(f".{owner} = {listed}"), "bad.a") if owner else (
        thing(".create = run", listed), "bad_thing")


def optional(kind, members, *more_flags):
    return attribute(kind, flags("OPTIONAL", *more_flags), members)


def element(kind, members, inner="string"):
    declared, path = optional(
        kind, f'.attributes = LIST({{.name = "inner", .type = "{inner}", {members}}})')
    return declared, f"{path}.inner"


def action(members):
    return provider('.actions = ONE(action, .name = "bad_act", .invoke = run,'
                    f' .attributes = LIST(NAMED("odd", {members})))'), "bad_act.odd"


NESTED = ".attributes = INNER, "
# name: ((the provider's members, the path), the reason)
RULE_MISTAKES = {
    "min_on_a_string": (optional("list(string)", '.min = "1"'), "`max` need a number"),
    "max_on_any": (optional("any", '.max = "1"'), "`max` need a number"),
    "min_not_a_number": (optional("number", '.min = "+1"'), "numbers as JSON writes them"),
    "crossed_range": (optional("number", '.min = "1e1", .max = "9.9"'), "is greater than `max`"),
    "length_of_a_number": (optional("number", ".min_length = 1"), "`max_length` need a string"),
    "crossed_lengths": (optional("string", ".min_length = 2, .max_length = 1"),
                        "is greater than `max_length`"),
    "pattern_on_a_bool": (optional("bool", '.pattern = "a"'), "`pattern` needs a string"),
    "bad_pattern": (optional("string", '.pattern = "ab("'), "closing parenthesis, at offset 3"),
    "pattern_not_utf8": (optional("string", r'.pattern = "\xE9"'), "not a regular expression"),
    "words_alone": (optional("string", '.pattern_words = "a"'), "needs a `pattern`"),
    "blank_words": (optional("string", '.pattern = "a", .pattern_words = ""'), "and not blank"),
    "no_choices": (optional("number", '.one_of_json = "[]"'), "array of at least one value"),
    "choices_not_an_array": (optional("number", '.one_of_json = "1"'), "must be a JSON array"),
    "choice_of_another_type": (optional("list(number)", '.one_of_json = "[[1]]"'),
                               "does not fit the elements"),
    "null_choice": (optional("number", '.one_of_json = "[1, null]"'), "holds null"),
    "both_choices": (optional("string", '.one_of = "a", .one_of_json = "[]"'), "has both"),
    "choice_of_nested": (optional("object", NESTED + '.one_of_json = "[{}]"'),
                         "`one_of_json` cannot go with `attributes`"),
    "default_out_of_range": (optional("list(number)", '.max = "1", .default_json = "[1, 2]"'),
                             "`default_json` at [1] must be at most 1"),
    "default_breaks_nested_rule": (
        optional("object", f'.attributes = LIST(NAMED("a", {OPTIONAL}, .pattern = "x")),'
                 r' .default_json = "{\"a\": \"y\"}"'), "`default_json` at a must match"),
    "rule_on_computed": (attribute("number", COMPUTED, '.min = "1"'), "need REQUIRED or OPTIONAL"),
    "rule_in_meta": (siblings(".min_length = 1", owner="meta_attributes"), "cannot have rules"),
    "conflict_with_nothing": (siblings('.conflicts_with = "z"'), '"z", which is not a sibling'),
    "requires_itself": (siblings('.also_requires = "a"'), '"a", which is not a sibling'),
    "named_twice": (siblings('.exactly_one_with = "b b"', ""), 'names "b" twice'),
    "empty_relation": (siblings('.at_least_one_with = ""'), "names no sibling"),
    "conflict_with_required": (siblings('.conflicts_with = "b"', flags("REQUIRED")),
                               '`conflicts_with` involves "b", which is required'),
    "requires_computed": (siblings('.also_requires = "b"', COMPUTED), "which users cannot set"),
    "requires_a_rival": (siblings('.also_requires = "b"', "", '.exactly_one_with = "a b"'),
                         "the two cannot be set together"),
    "environment_in_a_resource": (optional("string", '.environment = "A"'),
                                  "top-level setting of the provider"),
    "environment_with_commas": (siblings('.environment = "A,B"', owner="attributes"),
                                "with spaces between them"),
    "json_number": (optional("number", "", "JSON"), "JSON and IGNORE_CASE need a string"),
    "caseless_object": (optional("object", NESTED, "IGNORE_CASE"), "IGNORE_CASE need a string"),
    "caseless_json": (optional("string", "", "JSON", "IGNORE_CASE"), "cannot be both"),
    "local_identity": (optional("string", "", "LOCAL", "IDENTITY"), "cannot be IDENTITY or"),
    "local_setting": (siblings(flags("OPTIONAL", "LOCAL"), owner="attributes"),
                      "LOCAL and `same` are only for"),
    "local_around_computed": (
        optional("object", f'.attributes = LIST(NAMED("a", {COMPUTED}))', "LOCAL"),
        "mark the attributes inside it LOCAL"),
    "key_at_the_top": (optional("string", "", "KEY"), "KEY needs a string, number or bool"),
    "key_in_a_map": (element("map(object)", flags("OPTIONAL", "KEY")), "directly inside a list"),
    "key_of_a_list": (element("set(object)", flags("OPTIONAL", "KEY"), "list(string)"),
                      "KEY needs a string, number or bool"),
    "masked_key": (element("list(object)", flags("OPTIONAL", "KEY", "MASKED")), "must echo a KEY"),
    "key_in_an_action": (action(flags("OPTIONAL", "KEY")), "KEY is only for resources"),
    "masked_number": (optional("number", "", "MASKED"), 'MASKED needs the type "string"'),
    "masked_write_only": (optional("string", "", "MASKED", "WRITE_ONLY"),
                          "a MASKED or LOCAL attribute cannot be"),
    "same_nested": (optional("object", NESTED + ".same = same"), "`same` cannot go with"),
    "same_write_only": (optional("string", ".same = same", "WRITE_ONLY"), "cannot have `same`"),
    "computed_in_an_action": (action(COMPUTED), "of an action or a list resource cannot be"),
}
MISTAKES.update({name: row[0] for name, row in RULE_MISTAKES.items()})
REASONS.update({name: row[1] for name, row in RULE_MISTAKES.items()})
SOUND = thing(".create = run")


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """Runs one of the providers, which share a program."""
    declared = [SOUND, *(members for members, _ in MISTAKES.values())]
    source = tmp_path_factory.mktemp("declarations") / "bad.c"
    source.write_text(PRELUDE + "static const stack_tf_provider providers[] = {\n" + "".join(
        f"{{{members}}},\n" for members in declared) + """};
        int main(int argc, char **argv) {
            return stack_tf_main(&providers[atoi(getenv("INDEX"))], argc, argv);
        }""")
    program = compile_program(source.with_suffix(""), [source], ["libstack-plugin"])

    def run(members, *arguments):
        env = clean_env(INDEX=declared.index(members), TF_PLUGIN_MAGIC_COOKIE=COOKIE,
                        PLUGIN_PROTOCOL_VERSIONS="5,6")
        return subprocess.run([program, *arguments], env=env, capture_output=True, text=True,
                              errors="replace", timeout=60)

    return run


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_reported_with_its_path_and_reason(start, name):
    members, path = MISTAKES[name]
    for arguments in [["-schema"], []]:
        result = start(members, *arguments)
        assert result.returncode == 1 and path in result.stderr
        assert REASONS[name] in result.stderr


def test_sound_declarations_start(start):
    assert "bad_thing" in start(SOUND, "-schema").stdout


@pytest.mark.parametrize("compiler, standard, suffix", [("cc", "c99", "c"), ("c++", "c++11", "cc")])
def test_the_header_stands_alone(tmp_path, compiler, standard, suffix):
    source = tmp_path / f"empty.{suffix}"
    source.write_text("""
        #include <stack/plugin.h>
        static stack_tf_provider provider;
        int main(int argc, char **argv) {
            provider.address = "example/empty";
            provider.version = "4.5.6";
            return stack_tf_main(&provider, argc, argv);
        }\n""")
    program = compile_program(tmp_path / "empty", [source], ["libstack-plugin"], compiler,
                              [f"-std={standard}", "-pedantic", "-Wconversion", "-Wundef"])
    assert "4.5.6" in subprocess.check_output([program, "-version"], text=True)
