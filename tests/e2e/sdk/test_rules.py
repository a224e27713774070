"""Rules as data: what each refuses and accepts, and how it is documented."""
import subprocess
from pathlib import Path

import pytest

from support.compiler import compile_program
from support.control_plane import stackctl
from support.registry import snapshot
from support.sdk import block, diagnostics, later, outputs, resource

LATER = "terraform_data.later.output"
SETTINGS = {"RULES_REGION": "north", "RULES_TOKEN": "hunter2"}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compile_program(tmp_path_factory.mktemp("rules") / "terraform-provider-rules",
                           [Path(__file__).parent / "rules" / "main.c"], ["libstack-plugin"])


@pytest.fixture
def rules(tf, program):
    tf.override({"example/rules": program.parent})
    tf.require(rules="example/rules")
    return tf


def judge(tf, kind, cases):
    """The messages for each configuration, without their summaries, from one run."""
    tf.write(later("later", "1") + "".join(
        resource(kind, f"case_{index}_", case) for index, case in enumerate(cases)))
    found = diagnostics(tf, "validate")
    assert all("case_" in entry.owner for entry in found), found
    return {case: sorted(entry.text.split(": ", 1)[1] for entry in found
                         if f"case_{index}_" in entry.owner)
            for index, case in enumerate(cases)}


def repeated(text, times):
    return f'replace(format("%{times}s", ""), " ", "{text}")'


PORT = ["`port` must be between 1 and 65535."]
RATIO = ["`ratio` must be between -0.1 and 0.1."]
WHOLE = ["`copies` must be a whole number."]
LABEL = ["`label` must have 2 to 3 characters."]
SLUG = ["`slug` must be a slug."]
ANYTHING = ['`anything` must be `1`, `"a"`, `[1,2]` or `{"k":true}`.']
TOO_MUCH = ("takes too much work to check, so try a shorter value. It must match, as a whole, the"
            " regular expression")
VALUES = {
    "port = 1": [], "port = 65535": [], "port = null": [], f"port = {LATER}": [],
    "port = 0": PORT, "port = -70000": PORT, "port = 65535.00000000000000000001": PORT,
    "port = 0.99999999999999999999": PORT, "port = 1 / 0": PORT, "port = -1 / 0": PORT,
    "ratio = 0.1": [], "ratio = -0.1": [], "ratio = 0": [], "ratio = 1e-30": [],
    "ratio = 0.10000000000000000001": RATIO, "ratio = -0.11": RATIO,
    "huge = 18446744073709551616": [],
    "huge = 18446744073709551617": ["`huge` must be at most 18446744073709551616."],
    "copies = 0": [], "copies = -300": [], "copies = 2.0": [], "copies = 1e30": [],
    "copies = 18446744073709551617": [], f"copies = {LATER}": [],
    "copies = 0.5": WHOLE, "copies = -10.1": WHOLE, "copies = 1e-30": WHOLE,
    "copies = 1.00000000000000000001": WHOLE, "copies = 1 / 0": WHOLE,
    "floors = [-2, 0.5, -3]": [f"`floors[{i}]` must be a whole number of at least -2."
                               for i in (1, 2)],
    "die = 6.5": ["`die` must be a whole number between 1 and 6."],
    f"grid = {{ a = [0, null, {LATER}], b = {LATER} }}": [],
    f"grid = {{ a = [-1, {LATER}], b = [0, -2], c = null }}": [
        '`grid["a"][0]` must be at least 0.', '`grid["b"][1]` must be at least 0.',
        "`grid` takes at most 2 item(s), but has 3."],
    'label = "ab"': [], 'label = "é😀é"': [], 'label = "e\\u0301e\\u0301"': [],
    'label = "😀"': LABEL, 'label = "abc\\u0000"': LABEL,
    'names = ["", "a"]': ["`names[0]` must not be empty."],
    'slug = "a"': [], 'slug = "abc"': [], 'slug = "é😀"': [],
    'slug = "xa"': SLUG, 'slug = "ab1"': SLUG, 'slug = "a\\n"': SLUG, 'slug = "a\\u0000"': SLUG,
    'slug = ""': SLUG,
    'quoted = "`٣`"': ["`quoted` must match, as a whole, the regular expression `` `\\d+` ``."],
    f'costly = {repeated("a", 60)}': [f"`costly` {TOO_MUCH} `(a|aa)+\\d`."],
    f'deep = {repeated("a", 20000)}': [],
    f'deep = {repeated("a", 900000)}': [f"`deep` {TOO_MUCH} `(a|b)*`."],
    'city = "New York"': [], 'city = "Orléans"': [],
    'city = "new york"': ['`city` must be `"New York"` or `"Orléans"`.'],
    "sizes = [2.5, 1.0]": [], "sizes = [1, 2]": ["`sizes[1]` must be `1` or `2.50`."],
    "agreed = true": [], "agreed = false": ["`agreed` must be `true`."],
    "point = { x = 1, y = 2 }": [], f"point = {{ x = 5, y = {LATER} }}": [],
    "point = { x = 1, y = null }": ['`point` must be `{"x":1,"y":2}`.'],
    'anything = "a"': [], "anything = [1, 2]": [], "anything = tolist([1, 2])": [],
    "anything = toset([2, 1])": [], "anything = tomap({ k = true })": [],
    'anything = "1"': ANYTHING, "anything = [2, 1]": ANYTHING, "anything = true": ANYTHING,
    "anything = { j = true }": ANYTHING,
    'colours = ["red", "Red"]': ["`colours[1]` must be one of: red green."],
    'kind = "Text"': [], 'kind = "tex"': ["`kind` must be one of: TEXT BLOB."],
    'policy = " [1e999, 123456789012345678901234567890] "': [],
    'policy = "\\ufeff{}"': ["`policy` must be JSON, but starts with a byte-order mark."],
    'logins = { hunter2 = { pin = 4711 } }': ["`logins[(sensitive key)].pin` must be at most 9."],
}


def test_rules_for_values(rules):
    broken, secret = 'policy = "{\\n  1}"', 'secrets = { hunter2 = "hunter2" }'
    found = judge(rules, "rules_values", [*VALUES, broken, secret])
    (message,) = found.pop(broken)
    assert message.startswith("`policy` must be JSON") and "at line 2, column 3" in message
    not_json, too_long = found.pop(secret)
    assert too_long == "`secrets[(sensitive key)]` must have at most 4 characters."
    assert "must be JSON" in not_json and "hunter2" not in not_json
    assert found == VALUES


WHOLE_MISTAKES = {
    '"string", .flags = STACK_TF_OPTIONAL': "`whole` needs a number",
    '"number", .flags = STACK_TF_COMPUTED': "need REQUIRED or OPTIONAL",
    '"number", .flags = STACK_TF_OPTIONAL, .min = "0.2", .max = "0.8"': "must be whole numbers too",
    '"number", .flags = STACK_TF_OPTIONAL, .default_json = "15e-1"':
        "`default_json` must be a whole number",
}


def test_mistakes_with_whole_stop_the_provider(tmp_path):
    settings = "".join(f'{{.name = "a{index}", .whole = true, .type = {members}}}, '
                       for index, members in enumerate(WHOLE_MISTAKES))
    (tmp_path / "bad.c").write_text(f"""#include <stack/plugin.h>
        static const stack_tf_attribute all[] = {{{settings} {{0}}}};
        static const stack_tf_data_source it = {{.name = "bad_it", .attributes = all}};
        int main(int argc, char **argv) {{
            return stack_tf_main(&(stack_tf_provider){{.address = "example/bad",
                .data_sources = (const stack_tf_data_source *const[]){{&it, NULL}}}}, argc, argv);
        }}""")
    bad = compile_program(tmp_path / "bad", [tmp_path / "bad.c"], ["libstack-plugin"])
    lines = subprocess.run([bad, "-schema"], capture_output=True, text=True).stderr.split("\n")
    for index, words in enumerate(WHOLE_MISTAKES.values()):
        assert any(f".a{index}" in line and words in line for line in lines), lines


def together(names):
    return [f"{names} cannot be set together. Keep one of them."]


def requires(name):
    return f"`user` requires `{name}`. Set both, or leave out the first."


TEXT = 'text = ""\n'
RELATIONS = {
    TEXT: [], 'link = "none"': [], TEXT + "file = null": [],
    "": ["Set exactly one of `text`, `file` and `link`."],
    TEXT + 'link = "none"': together("`text` and `link`"),
    TEXT + 'file = "f"\nlink = "l"': together("`text`, `file` and `link`"),
    f"file = {LATER}": [], TEXT + f"file = {LATER}": [],
    TEXT + f'file = {LATER}\nlink = "l"': together("`text` and `link`"),
    TEXT + 'user = "u"': [requires("level"), requires("password")],
    TEXT + f'user = "u"\npassword = {LATER}\nlevel = 1': [],
    TEXT + f"user = {LATER}": [], TEXT + 'password = "p"': [],
    TEXT + "anonymous = false": [],
    TEXT + "anonymous = false\nlevel = 1": together("`level` and `anonymous`"),
    TEXT + "anonymous = true\npair {}": together("`anonymous` and `pair`"),
    TEXT + "anonymous = true\n" + block('dynamic "pair"', "for_each = []", "content {}"): [],
    TEXT + "anonymous = true\n" + block('dynamic "pair"', f"for_each = {LATER}", "content {}"): [],
    TEXT + 'anonymous = true\ngroup { mail = "m" }': together("`anonymous` and `group`"),
    TEXT + f"anonymous = true\ngroup {{ mail = {LATER} }}": [],
    TEXT + 'group { note = "n" }': ["Set at least one of `group.mail` and `group.phone`."],
    TEXT + block("group", 'mail = "m"', 'phone = "p"'): [],
    TEXT + 'pair { left = "l" }\n' + block("pair", 'left = "l"', 'right = "r"'):
        together("`pair[1].left` and `pair[1].right`"),
}


def test_relations(rules):
    assert judge(rules, "rules_related", RELATIONS) == RELATIONS


def test_what_was_put_off_is_checked_at_the_apply(rules):
    rules.write(later("later", "0") + resource("rules_values", "it", f"port = {LATER}")
                + resource("rules_related", "it", TEXT, f"file = {LATER}")
                + resource("rules_related", "fine", TEXT, f'file = {LATER} == 0 ? null : "f"'))
    assert diagnostics(rules, "plan", code=0, env=SETTINGS) == []
    found = diagnostics(rules, "apply", env=SETTINGS)
    assert sorted((entry.code, entry.text) for entry in found) == [
        (f"file = {LATER}", "Conflicting arguments: " + together("`text` and `file`")[0]),
        (f"port = {LATER}", "Invalid value: " + PORT[0])]
    assert rules.attributes("rules_related.fine")["link"] == "none"


def test_one_round_has_all_errors_and_validators_see_no_bad_value(rules):
    sound = 'name = "n"\ncolour = "red"\neven = 2\nsmall = 4'
    broken = 'name = null\ncolour = "blue"\neven = 3\nsmall = 11'
    flood = 'name = "n"\neven = 3\nmany = range(1, 100)'
    found = judge(rules, "rules_watched", [sound, broken, flood])
    assert found[sound] == ['"n" "red" 2 4, written "n" "red", failed 0']
    assert found[broken] == [
        "3 is odd.", "? ? ? ?, written ? ?, failed 0", "`colour` must be one of: red.",
        "`name` is required and must not be null.", "`small` must be at most 9."]
    assert len(found[flood]) == 100


def test_each_argument_of_a_function_is_checked(rules):
    rules.needs((1, 8), (1, 7))
    rules.write(outputs(fine="provider::rules::count(1, 9)", bad="provider::rules::count(1, 10)"))
    (error,) = diagnostics(rules, "validate")
    assert "`digits[1]` must be at most 9" in error.text and "bad" in error.owner


def configure(tf, *lines):
    tf.write(block('provider "rules"', *lines) + 'data "rules_settings" "it" {}\n'
             + outputs(it="jsondecode(data.rules_settings.it.json)"))


def test_the_environment_fills_in_what_the_block_leaves_out(rules):
    configure(rules)
    rules.apply(env={"RULES_REGION": " ", "RULES_ZONE": "south", "RULES_TOKEN": "hunter2",
                     "RULES_RETRIES": " 4\n", "RULES_VERBOSE": "TRUE", "RULES_HOSTS": '["a"]'})
    assert rules.outputs()["it"] == {"region": "south", "token": "hunter2", "token_file": None,
                                     "retries": 4, "verbose": True, "hosts": ["a"]}

    configure(rules, 'token_file = "f"', "verbose = false")
    rules.apply(env={**SETTINGS, "RULES_ZONE": "south", "RULES_VERBOSE": "perhaps"})
    assert rules.outputs()["it"] == {"region": "north", "token": None, "token_file": "f",
                                     "retries": 2, "verbose": False, "hosts": None}


def test_a_missing_variable_fails_the_plan_but_not_validate(rules):
    configure(rules, "verbose = true")
    assert diagnostics(rules, "validate", code=0) == []
    assert sorted(entry.text for entry in diagnostics(rules, "plan")) == [
        "Missing required argument: Set `region` (or RULES_REGION).",
        "Missing required argument: Set exactly one of `token` (or RULES_TOKEN) and `token_file`"
        " (or RULES_TOKEN_FILE)."]


def test_a_bad_variable_is_named_and_not_quoted(rules):
    configure(rules)
    found = diagnostics(rules, "plan", env={
        "RULES_ZONE": "hunter2", "RULES_TOKEN": "hunter2", "RULES_TOKEN_FILE": "hunter2",
        "RULES_RETRIES": "hunter2", "RULES_VERBOSE": "hunter2", "RULES_HOSTS": "[1]"})
    assert sorted(entry.text.split(": ", 1)[1] for entry in found) == [
        "`hosts` (from RULES_HOSTS) must be JSON that fits the setting's type.",
        "`region` (from RULES_ZONE) must be one of: north south.",
        "`retries` (from RULES_RETRIES) must be a number, such as 30 or 0.5.",
        *together("`token` (from RULES_TOKEN) and `token_file` (from RULES_TOKEN_FILE)"),
        "`verbose` (from RULES_VERBOSE) must be true, false, 1 or 0."]
    found = diagnostics(rules, "plan",
                        env={**SETTINGS, "RULES_TOKEN": "caf\udce9", "RULES_RETRIES": "3"})
    assert sorted(entry.text for entry in found) == [
        "Invalid value: `token` (from RULES_TOKEN) must be valid UTF-8.", "Odd: 3 is odd."]


DOCUMENTED = {
    "resources/values.md": [
        "Where it listens. Must be between 1 and 65535.\n",
        "`copies` (number) Must be a whole number.\n",
        "Each element must be a whole number of at least -2.\n",
        "Takes at most 2 elements. Each element must be at least 0.\n",
        "No full stop. Must have 2 to 3 characters.\n", "Must be a slug.\n",
        "  - that\n\n  Must match, as a whole, the regular expression `` `\\d+` ``.\n",
        'Must be `"New York"` or `"Orléans"`.\n', "Each element must be `red` or `green`.\n",
        "Must be `TEXT` or `BLOB`, in upper or lower case.\n", "`policy` (string) Must be JSON.\n",
        "`pin` (number) Must be at most 9.\n"],
    "resources/related.md": [
        ") Exactly one of `text`, `file` and `link` must be set.\n",
        "`user` (string) Requires `password` and `level`.\n", "`password` (string)\n",
        "`anonymous` (bool) Conflicts with `level`, `pair` and `group`.\n",
        "`right` (string) Conflicts with `left`.\n",
        "`phone` (string) At least one of `mail` and `phone` must be set.\n"],
    "index.md": [
        "Must be set, here or in the environment variable `RULES_REGION` or `RULES_ZONE`.\n",
        "Can also be set in the environment variable `RULES_HOSTS`.\n"],
    "data-sources/settings.md": ["`json` (string)\n"],
    "functions/count.md": ["any number of them) Must be at most 9.\n"],
}


def test_the_docs_have_each_rule_from_either_schema(rules, program, tmp_path):
    schema = tmp_path / "schema.json"
    schema.write_text(rules.run("providers", "schema", "-json").stdout)
    for source in (program, schema):
        output = tmp_path / f"from-{source.name}"
        stackctl("provider", "docs", source, "--output", output)
        pages = snapshot(output)
        assert [(name, phrase) for name, phrases in DOCUMENTED.items() for phrase in phrases
                if phrase not in pages[name].decode()] == []
