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


def test_every_type_survives_handlers_and_the_state(probe):
    probe.write(
        resource("probe_types", "all", f"typed = {TYPED}", f'dynamic = {DYNAMIC["object"]}',
                 'list_of_any = ["a", 1]', "holder = { inner = toset([1]) }")
        + resource("probe_types", "none")
        + outputs(rebuilt="probe_types.all.rebuilt == probe_types.all.typed",
                  reparsed="probe_types.all.reparsed == probe_types.all.typed",
                  copied="probe_types.all.copied == probe_types.all.dynamic",
                  third="probe_types.all.rebuilt.number == 1 / 3",
                  json="jsonencode(probe_types.all.rebuilt)"))
    probe.apply()
    results = probe.outputs()
    rebuilt = exact(results.pop("json"))
    assert results == {"rebuilt": True, "reparsed": True, "copied": True, "third": True}
    assert rebuilt["list"] == [Decimal(number) for number in NUMBERS] + [None]
    assert rebuilt["text"] == 'nul \0 quote " cat \U0001F408 line \n'
    assert rebuilt["map"] == {"a\0b": [True], "a": [], "": None, "é": [False, None]}
    assert set(probe.attributes("probe_types.none").values()) == {None}
    probe.assert_no_changes()


def test_a_dynamic_value_may_change_its_type(probe):
    for value, stored in [('"1"', "string"), ("1", "number"), ("toset([1])", ["set", "number"]),
                          ("tolist([1])", ["list", "number"])]:
        probe.write(resource("probe_types", "it", f"dynamic = {value}"))
        probe.apply()
        assert probe.attributes("probe_types.it")["copied"]["type"] == stored


def test_a_data_source_reads_and_writes_dynamic_values(probe):
    probe.write("".join(
        block(f'data "probe_echo" "{kind}"', f"input = {value}")
        + block(f'output "{kind}"', f"value = [data.probe_echo.{kind}.copy == ({value}),",
                f"jsonencode(data.probe_echo.{kind}.parsed), jsonencode({value})]")
        for kind, value in DYNAMIC.items()))
    probe.apply()
    for kind, (copied, parsed, expected) in probe.outputs().items():
        found = probe.attributes(f"data.probe_echo.{kind}")
        assert (found["kind"], copied, parsed) == (kind, True, expected)
        assert exact(found["json"]) == exact(expected)
        assert (found["label"], found["written_label"]) == ("plain", None)
    assert len(probe.outputs()) == len(DYNAMIC)


def test_large_and_deep_values(probe):
    deep = "[" * 40 + "1" + "]" * 40
    (probe.dir / "big.txt").write_text("0123456789abcdeé" * 64_000)
    probe.write(
        block('data "probe_echo" "big"', 'input = file("big.txt")')
        + resource("probe_types", "deep", f"dynamic = {deep}")
        + outputs(big='data.probe_echo.big.parsed == file("big.txt")',
                  deep=f"probe_types.deep.copied == {deep}"))
    probe.apply()
    assert probe.outputs() == {"big": True, "deep": True}
    probe.assert_no_changes()


def test_numbers_as_c_types(probe):
    ints = ["9223372036854775807", "-9223372036854775808", "9007199254740993", "1e18", "2.0"]
    doubles = ["0.1", "-2.5", "1e300", "3"]
    probe.write(
        block('data "probe_numbers" "it"', f'ints = [{", ".join(ints)}]',
              f'doubles = [{", ".join(doubles)}]')
        + outputs(json="jsonencode(data.probe_numbers.it.results)",
                  tenth="data.probe_numbers.it.results[5] == 0.1"))
    probe.apply()
    assert exact(probe.outputs()["json"]) == [Decimal(number) for number in ints + doubles]
    assert probe.outputs()["tenth"]


def test_a_number_that_does_not_fit_is_the_users_error(probe):
    lines = ["ints = [1.5]", "ints = [9223372036854775808]", "doubles = [1e400]"]
    probe.write("".join(block(f'data "probe_numbers" "n{index}"', line)
                        for index, line in enumerate(lines)))
    found = diagnostics(probe, "plan")
    assert sorted(entry.code for entry in found) == sorted(lines)
    assert not any("bug" in entry.text for entry in found)


def test_unknown_values_with_and_without_refinements(probe):
    text = "terraform_data.text.output"
    refined = (f'{{ text = "prefix-${{{text}}}", number = length({text}), truth = {text} != "",'
               f' list = {text} == "x" ? [1] : [1, 2], set = ["x", {text}], map = null,'
               f' tuple = [{text}, 1, []], objects = [{{ a = {text}, b = {{}} }}],'
               ' nothing = {} }')
    probe.write(
        later("text", '"x"') + later("whole", TYPED)
        + resource("probe_types", "parts", f"typed = {refined}", f"dynamic = [{text}]")
        + resource("probe_types", "whole", "typed = terraform_data.whole.output",
                   f"dynamic = {text}")
        + block('data "probe_echo" "waits"', f"input = {text}"))
    probe.plan()
    assert sorted(take_journal(probe, "plan")) == [
        "plan typed=object known=0 text=unknown list=unknown dynamic=tuple",
        "plan typed=unknown known=0 text=unknown list=unknown dynamic=unknown"]
    probe.apply()
    rebuilt = probe.attributes("probe_types.parts")["rebuilt"]
    assert (rebuilt["text"], rebuilt["list"], rebuilt["set"]) == ("prefix-x", [1], ["x"])
    assert probe.attributes("data.probe_echo.waits")["json"] == '"x"'
    probe.assert_no_changes()


def test_numbers_from_arithmetic_stay_the_same(probe):
    # pow and log give 53-bit numbers; the operators give 512 bits, some of which fit a double.
    sums = ["pow(0.1, 1)", "log(10, 3)", "pow(2, -40)", "pow(3, 39)", "1 / 1024", "0.1 + 0.2",
            "0 * -1", "2 / 3"]
    probe.write("".join(
        resource("probe_types", f"n{index}", f"dynamic = {text}")
        + outputs(**{f"n{index}": f"probe_types.n{index}.copied == {text}"})
        for index, text in enumerate(sums)))
    probe.apply()
    assert [text for index, text in enumerate(sums) if not probe.outputs()[f"n{index}"]] == []
    probe.assert_no_changes()
