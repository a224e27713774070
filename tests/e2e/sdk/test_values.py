"""Values of every type on their way through the SDK and the state."""
import json
from decimal import Decimal

from support.sdk import block, diagnostics, later, outputs, resource, take_journal

NUMBERS = ["0", "-1", "1.5", "0.1", "9007199254740993", "9223372036854775807",
           "-9223372036854775808", "18446744073709551615", "18446744073709551616", "1e30", "1e-30",
           "123456789012345678901234567890.123456789", "1e400"]
TYPED = f'''{{
    text    = "nul \\u0000 quote \\" cat \\U0001F408 line \\n"
    number  = 1 / 3
    truth   = false
    list    = [{", ".join(NUMBERS)}, null]
    set     = ["b", "", "a"]
    map     = {{ "a\\u0000b" = [true], "a" = [], "" = null, "é" = [false, null] }}
    tuple   = ["x", 2, [3, 1]]
    objects = [{{ a = "one", b = {{ k = "v" }} }}, {{ a = null, b = {{}} }}]
    nothing = {{}}
  }}'''
DYNAMIC = {
    "null": "null",
    "string": '"a\\u0000b"',
    "number": "12345678901234567890123",
    "bool": "true",
    "list": 'tolist(["a", null])',
    "set": "toset([3, 1, 2])",
    "map": 'tomap({ "k.1" = { deep = [1] } })',
    "object": '{ a = 1, "b c" = [true, null, { d = toset(["x"]) }], e = {}, f = tostring(null) }',
    "tuple": '[1, "two", [], tolist([])]',
}


def exact(text):
    return json.loads(text, parse_float=Decimal)


def test_every_type_survives_handlers_and_the_state(core):
    core.write(
        resource("core_types", "all", f"typed = {TYPED}", f'dynamic = {DYNAMIC["object"]}',
                 'list_of_any = ["a", 1]', "holder = { inner = toset([1]) }")
        + resource("core_types", "none")
        + outputs(rebuilt="core_types.all.rebuilt == core_types.all.typed",
                  reparsed="core_types.all.reparsed == core_types.all.typed",
                  copied="core_types.all.copied == core_types.all.dynamic",
                  third="core_types.all.rebuilt.number == 1 / 3",
                  json="jsonencode(core_types.all.rebuilt)"))
    core.apply()
    results = core.outputs()
    rebuilt = exact(results.pop("json"))
    assert results == {"rebuilt": True, "reparsed": True, "copied": True, "third": True}
    assert rebuilt["list"] == [Decimal(number) for number in NUMBERS] + [None]
    assert rebuilt["text"] == 'nul \0 quote " cat \U0001F408 line \n'
    assert rebuilt["map"] == {"a\0b": [True], "a": [], "": None, "é": [False, None]}
    assert set(core.attributes("core_types.none").values()) == {None}
    core.assert_no_changes()


def test_a_dynamic_value_may_change_its_type(core):
    for value, stored in [('"1"', "string"), ("1", "number"), ("toset([1])", ["set", "number"]),
                          ("tolist([1])", ["list", "number"])]:
        core.write(resource("core_types", "it", f"dynamic = {value}"))
        core.apply()
        assert core.attributes("core_types.it")["copied"]["type"] == stored


def test_a_data_source_reads_and_writes_dynamic_values(core):
    core.write("".join(
        block(f'data "core_echo" "{kind}"', f"input = {value}")
        + block(f'output "{kind}"', f"value = [data.core_echo.{kind}.copy == ({value}),",
                f"jsonencode(data.core_echo.{kind}.parsed), jsonencode({value})]")
        for kind, value in DYNAMIC.items()))
    core.apply()
    for kind, (copied, parsed, expected) in core.outputs().items():
        found = core.attributes(f"data.core_echo.{kind}")
        assert (found["kind"], copied, parsed) == (kind, True, expected)
        assert exact(found["json"]) == exact(expected)
        assert (found["label"], found["written_label"]) == ("plain", None)
    assert len(core.outputs()) == len(DYNAMIC)


def test_large_and_deep_values(core):
    deep = "[" * 40 + "1" + "]" * 40
    (core.dir / "big.txt").write_text("0123456789abcdeé" * 64_000)
    core.write(
        block('data "core_echo" "big"', 'input = file("big.txt")')
        + resource("core_types", "deep", f"dynamic = {deep}")
        + outputs(big='data.core_echo.big.parsed == file("big.txt")',
                  deep=f"core_types.deep.copied == {deep}"))
    core.apply()
    assert core.outputs() == {"big": True, "deep": True}
    core.assert_no_changes()


def test_numbers_as_c_types(core):
    ints = ["9223372036854775807", "-9223372036854775808", "9007199254740993", "1e18", "2.0"]
    doubles = ["0.1", "-2.5", "1e300", "3"]
    core.write(
        block('data "core_numbers" "it"', f'ints = [{", ".join(ints)}]',
              f'doubles = [{", ".join(doubles)}]')
        + outputs(json="jsonencode(data.core_numbers.it.results)",
                  tenth="data.core_numbers.it.results[5] == 0.1"))
    core.apply()
    assert exact(core.outputs()["json"]) == [Decimal(number) for number in ints + doubles]
    assert core.outputs()["tenth"]


def test_a_number_that_does_not_fit_is_the_users_error(core):
    lines = ["ints = [1.5]", "ints = [9223372036854775808]", "doubles = [1e400]"]
    core.write("".join(block(f'data "core_numbers" "n{index}"', line)
                       for index, line in enumerate(lines)))
    found = diagnostics(core, "plan")
    assert sorted(entry.code for entry in found) == sorted(lines)
    assert not any("bug" in entry.text for entry in found)


def test_unknown_values_with_and_without_refinements(core):
    text = "terraform_data.text.output"
    refined = (f'{{ text = "prefix-${{{text}}}", number = length({text}), truth = {text} != "",'
               f' list = {text} == "x" ? [1] : [1, 2], set = ["x", {text}], map = null,'
               f' tuple = [{text}, 1, []], objects = [{{ a = {text}, b = {{}} }}],'
               ' nothing = {} }')
    core.write(
        later("text", '"x"') + later("whole", TYPED)
        + resource("core_types", "parts", f"typed = {refined}", f"dynamic = [{text}]")
        + resource("core_types", "whole", "typed = terraform_data.whole.output",
                   f"dynamic = {text}")
        + block('data "core_echo" "waits"', f"input = {text}"))
    core.plan()
    assert sorted(take_journal(core, "plan")) == [
        "plan typed=object known=0 text=unknown list=unknown dynamic=tuple",
        "plan typed=unknown known=0 text=unknown list=unknown dynamic=unknown"]
    core.apply()
    rebuilt = core.attributes("core_types.parts")["rebuilt"]
    assert (rebuilt["text"], rebuilt["list"], rebuilt["set"]) == ("prefix-x", [1], ["x"])
    assert core.attributes("data.core_echo.waits")["json"] == '"x"'
    core.assert_no_changes()


def test_numbers_from_arithmetic_stay_the_same(core):
    # pow and log give 53-bit numbers; the operators give 512 bits, some of which fit a double.
    sums = ["pow(0.1, 1)", "log(10, 3)", "pow(2, -40)", "pow(3, 39)", "1 / 1024", "0.1 + 0.2",
            "0 * -1", "2 / 3"]
    core.write("".join(
        resource("core_types", f"n{index}", f"dynamic = {text}")
        + outputs(**{f"n{index}": f"core_types.n{index}.copied == {text}"})
        for index, text in enumerate(sums)))
    core.apply()
    assert [text for index, text in enumerate(sums) if not core.outputs()[f"n{index}"]] == []
    core.assert_no_changes()
