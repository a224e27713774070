import pytest

from support.sdk import diagnostics, later, outputs

RESULTS = {
    'join("-", "a", "b", 3)': "a-b-3",
    'join("-")': "",
    'join(null, ["a", "b"]...)': "ab",
    'join("-", "a", terraform_data.word.output)': "a-late",
    "divide(9007199254740993, 1)": 9007199254740993,
    'split("a=b")': {"key": "a", "value": "b"},
    'split("a")': {"key": "a", "value": None},
    "same(toset([1, 2]), toset([2, 1]))": True,
    "same([1, 2], [2, 1])": False,
    "same({ a = [0.5] }, { a = [5e-1] })": True,
    "same(1e30, 1000000000000000000000000000001)": False,
    'same(1, "1")': False,
    'same("a\\u0000b", "a\\u0000c")': False,
    "same(tostring(null), tostring(null))": True,
    'rebuild("text")': "text",
    "rebuild(12345678901234567890123)": 12345678901234567890123,
    "rebuild(tobool(null))": None,
}
# call: words in the message
REFUSALS = {
    "divide(1, 0)": ['"bottom" parameter', "Division by zero", "Use another"],
    "divide(1.5, 1)": ['"top" parameter', "`top` must be a whole number"],
    "divide(null, 1)": ['"top" parameter', "must not be null"],
    'join("-", "a", "")': ['"words" parameter', "Empty word"],
    "forgetful()": ["The value of forgetful was left unknown"],
}


@pytest.fixture(autouse=True)
def has_functions(core):
    core.needs(terraform=(1, 8), tofu=(1, 7))


def test_results(core):
    calls = "".join(f"provider::core::{call},\n" for call in RESULTS)
    core.write(later("word", '"late"') + outputs(all=f"[{calls}]"))
    core.apply()
    assert dict(zip(RESULTS, core.outputs()["all"])) == RESULTS


def test_errors_point_at_the_argument(core):
    core.write(outputs(**{f"call_{index}": f"provider::core::{call}"
                          for index, call in enumerate(REFUSALS)}))
    found = {entry.code: entry.text for entry in diagnostics(core, "plan")}
    for call, phrases in REFUSALS.items():
        text = found[f"value = provider::core::{call}"]
        assert all(phrase in text for phrase in phrases), text
