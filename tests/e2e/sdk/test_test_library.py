"""libstack-plugin-test comes to the same verdicts as Terraform, on right and wrong providers."""
import json
import os
import random
import re
import subprocess
from collections import Counter, namedtuple
from pathlib import Path

import pytest

from support.compiler import compile_program
from support.sdk import take_journal

HERE = Path(__file__).parent
SOURCES = {"inconsistent": HERE / "test_library/inconsistent.c",
           "badresult": HERE / "bad_results/main.c"}
OUTCOMES = ["failed", "noop", "create", "update", "replace", "delete"]
LATER = "(known after apply)"
INVALID = "Provider produced invalid plan"
FINAL = "Provider produced inconsistent final plan"
RESULT = "Provider produced inconsistent result after apply"
NOT_EMPTY = "The next plan is not empty"
BUG = "Bug in the provider"
SPLIT, JOINED = "e\u0301", "\u00e9"
Step = namedtuple("Step", "outcome messages state")


def case(verdict, before=None, **after):
    """A configuration to apply first, the one to judge, and what should come of that."""
    return before, after, verdict


RULE = [{"port": "a"}]
INCONSISTENT = {
    "create": case("create", label="a", rule=RULE, names=["b", "a", "b"], token="t"),
    "converted": case("create", label=1, tags={"a": True}),
    "same": case("noop", {"label": "a"}, label="a"),
    "update": case("update", {"label": "a"}, label="b"),
    "replace": case("replace", {}, name="other"),
    "write_only": case("noop", {"token": "a"}, token="b"),
    "normal_form": case("create", label=SPLIT, on_apply={"label": JOINED}, tags={SPLIT: "a"},
                        extra={SPLIT: [SPLIT]}),
    "set_order": case("create", names=["a", "b"], on_apply={"names": ["b", "a", "b"]}),
    "unknown": case("update", {"label": "a"}, label={LATER: "b"}, words=[{LATER: "c"}]),
    "unknown_but_same": case("update", {"label": "a"}, label={LATER: "a"}),
    "prior_kept": case(NOT_EMPTY, {"label": "a"}, label="A", on_plan={"label": "a"}),
    "needless_replace": case("update", {"label": "a"}, label="a", on_plan={"label": "replace"}),
    "hook_replaces": case("replace", {"label": "a"}, label="b", on_plan={"label": "replace"}),
    "token_replaces": case(NOT_EMPTY, {}, token="a", on_plan={"token": "replace"}),
    "invalid": case("Bad label", label="bad"),
    "invalid_later": case("Bad label", label={LATER: "bad"}),
    "plan_overrides": case(INVALID, label="a", on_plan={"label": "b"}),
    "plan_invents": case(INVALID, on_plan={"label": "b"}),
    "plan_adds_block": case(INVALID, on_plan={"rule": RULE}),
    "plan_wavers": case(FINAL, on_plan={"zone": "tick"}),
    "late_replace": case(FINAL, {"label": "a"}, label={LATER: "b"}, trouble="late"),
    "rewritten": case(RESULT, label="a", on_apply={"label": "A"}),
    "list_order": case(RESULT, {}, words=["a", "b"], on_apply={"words": ["b", "a"]}),
    "left_unknown": case(BUG, on_apply={"zone": "?"}),
    "drifts": case(NOT_EMPTY, label="a", on_read={"label": "A"}),
    "map_for_null": case(NOT_EMPTY, on_read={"tags": {"a": "b"}}),
    "never_known": case(NOT_EMPTY, on_plan={"zone": "?"}),
    "vanishes": case(NOT_EMPTY, trouble="gone"),
    "fails": case("Cannot apply", trouble="apply"),
    "update_fails": case("Cannot apply", {}, trouble="apply"),
    "half_made": case("Cannot apply", trouble="partial"),
    "stuck": case("Cannot destroy", {"trouble": "destroy"}, name="other"),
}
BADRESULT = {
    "mixed": case(BUG, on_create={"map": {"a": 1, "b": "x"}}),
    "untyped": case(BUG, on_create={"lists": {"a": [1], "b": []}}),
    "colliding": case(BUG, on_create={"any": {SPLIT: 1, JOINED: 2}}),
    "mixed_plan": case(BUG, on_plan={"list": [1, "x"]}),
    "mixed_read": case(BUG, on_read={"set": ["x", []]}),
    "unstorable": case("Invalid value", lists={"a": ["x"], "b": []}),
    "nulls": case("create", on_create={"map": {"a": None, "b": 1}}),
    "split_key": case("create", on_create={"any": [{SPLIT: 1}]}, on_read={"any": [{SPLIT: 1}]}),
    "repeated": case("create", on_create={"set": [1, 1.0], "names": [SPLIT, JOINED]}),
    "identity": case("create", on_create={"id": SPLIT}, on_read={"id": JOINED}),
    "number": case("update", {"ratio": 0.1}, ratio=9007199254740993),
}


def random_cases(seed, count):
    """One attribute each, which is configured one way and set by the handlers in others."""
    chance = random.Random(seed)

    def draw(name, configured):
        def text():
            return chance.choice(["a", "a", "b", {LATER: "a"} if configured else "?"])

        def row():
            return {"port": text(), **({} if configured else chance.choice([{}, {"arn": text()}]))}

        item = row if name.startswith(("one", "ro", "ru", "single", "group")) else text
        size = chance.choice([0, 1, 1, 2])
        kind = chance.choice(["words", "tags", "label"]) if name == "extra" else name
        if kind in ("tags", "row_map", "rule_map"):
            return {key: item() for key in "kl"[:size]}
        if kind in ("words", "names", "rows", "row_set", "rule", "rule_set"):
            return [item() for _ in range(size)]
        return item()

    def config(name, handlers):
        made = {name: draw(name, True)} if chance.random() < 0.75 else {}
        if name == "extra" and LATER in json.dumps(made):
            made = {name: {LATER: ["a"]}}
        for handler in handlers:
            value = chance.choice([draw(name, False)] * 5 + [None, "?", "replace"])
            if handler != "on_plan":
                value = json.loads(json.dumps(value).replace("?", "b"))
            if value != "replace" or handler == "on_plan":
                made[handler] = {name: value}
        return made

    names = ("label zone tier words names tags extra one rows row_set row_map single group rule "
             "rule_set rule_map").split()
    orders = [["on_plan"], ["on_plan"], ["on_apply"], ["on_read"], ["on_plan", "on_apply"], []]
    return {f"r{index}_{name}": case(None, chance.choice([None, config(name, [])]),
                                     **config(name, chance.choice(orders)))
            for index, name in enumerate(chance.choices(names, k=count))}


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    """Each provider as a plugin, and linked with the test library and nothing else."""
    folder = tmp_path_factory.mktemp("both ways")
    for name, source in SOURCES.items():
        compile_program(folder / f"terraform-provider-{name}", [source], ["libstack-plugin"])
        compile_program(folder / name, [source, HERE / "test_library/driver.c"],
                        ["libstack-plugin-test"])
    return folder


class Both:
    def __init__(self, tf, programs, name):
        self.tf, self.driver, self.name = tf, programs / name, name
        tf.needs((1, 11), (1, 11))
        tf.override({f"example/{name}": programs})
        tf.require(**{name: f"example/{name}"})
        self.rounds = 0

    def complete(self, config):
        orders = {key: json.dumps(value) for key, value in config.items() if key.startswith("on_")}
        return {**({"name": "it"} if self.name == "inconsistent" else {}), **config, **orders}

    def simulate(self, *steps):
        """Each step is its name, an address, and any of a configuration, an id and an identity."""
        words = ["-" if word is None else word if isinstance(word, str) else json.dumps(word)
                 for step in steps for word in (*step, None, None, None)[:5]]
        done = subprocess.run([self.driver, *words], cwd=self.tf.dir, text=True, check=True,
                              capture_output=True, env=self.tf.env)
        assert done.stderr == ""
        fields = done.stdout.split("\0")
        return [Step(int(outcome), messages, json.loads(state))
                for outcome, messages, state in zip(fields[::3], fields[1::3], fields[2::3])]

    def write(self, configs, **more):
        """What is known after apply depends on a resource that changes with each round."""
        def spell(value):
            if isinstance(value, dict) and LATER in value:
                known = json.dumps(value[LATER])
                if isinstance(value[LATER], str):
                    return f"${{terraform_data.clock.output > 0 ? {known} : \"\"}}"
                return f"${{jsondecode(terraform_data.clock.output > 0 ? {json.dumps(known)} : 0)}}"
            if isinstance(value, dict):
                return {key: spell(item) for key, item in value.items()}
            return [spell(item) for item in value] if isinstance(value, list) else value

        blocks = {name: spell({key: value for key, value in self.complete(config).items()
                               if value != {} or key != "rule_map"})
                  for name, config in configs.items()}
        resources = {"terraform_data": {"clock": {"input": self.rounds + 1}}}
        self.tf.write(json.dumps({"resource": {**resources, **(
            {f"{self.name}_it": blocks} if blocks else {})}, **more}), "main.tf.json")

    def run(self, command, configs):
        """The errors' summaries and the planned actions, by name."""
        self.write(configs)
        result = self.tf.run(command, "-json", *(["-auto-approve"] if command == "apply" else []),
                             *(f"-target={self.name}_it.{name}" for name in configs), code=None)
        assert result.stderr == ""
        errors, actions = {}, {}
        for event in map(json.loads, result.stdout.splitlines()):
            if event["type"] == "planned_change":
                actions[event["change"]["resource"]["resource_name"]] = event["change"]["action"]
            elif event["type"] == "diagnostic" and event["diagnostic"]["severity"] == "error":
                found = event["diagnostic"]
                said = f" {found.get('address')} {found['detail']} "
                said += found.get("snippet", {}).get("context") or ""
                # An error in a destroy has no address, and only one case orders one.
                said += "_it.stuck" if found["summary"] == "Cannot destroy" else ""
                name = re.search(r"_it[.](\w+)", said)
                assert name, found
                errors.setdefault(name[1], found["summary"])
        return errors, actions

    def run_survivors(self, command, configs, verdicts):
        """One resource's error keeps Terraform from showing or applying the others' plans."""
        while True:
            alive = {name: config for name, config in configs.items() if name not in verdicts}
            errors, actions = self.run(command, alive)
            verdicts.update(errors)
            if not errors or command == "apply":
                return {name: actions.get(name, "noop") for name in alive}

    def state(self, name):
        def plain(value):
            if isinstance(value, dict):
                return plain(value["value"]) if set(value) == {"value", "type"} else {
                    key: plain(item) for key, item in value.items()}
            return [plain(item) for item in value] if isinstance(value, list) else value

        instances = self.tf.instances(f"{self.name}_it.{name}")
        return plain(instances[0]["attributes"]) if instances else None

    def real_verdicts(self, cases):
        firsts = {name: before for name, (before, _, _) in cases.items() if before is not None}
        assert self.run("apply", firsts)[0] == {}
        self.rounds += 1
        configs, verdicts = {name: after for name, (_, after, _) in cases.items()}, {}
        planned = self.run_survivors("plan", configs, verdicts)
        self.run_survivors("apply", configs, verdicts)
        for name, action in self.run_survivors("plan", configs, verdicts).items():
            verdicts[name] = planned[name] if action == "noop" else NOT_EMPTY
        return verdicts

    def simulated_verdict(self, before, after):
        step = self.simulate(*(("apply", f"{self.name}_it", self.complete(config))
                               for config in (before, after) if config is not None))[-1]
        assert (step.outcome == 0) == step.messages.startswith("Error: "), step
        return OUTCOMES[step.outcome] if step.outcome else step.messages.split(": ")[1], step.state


def in_any_order(state):
    """Terraform orders a set of objects by their hashes."""
    return state and {key: sorted(value, key=json.dumps) if key.endswith("_set") and value
                      else value for key, value in state.items()}


def compare(both, cases):
    real = both.real_verdicts(cases)
    wrong = {}
    for name, (before, after, expected) in cases.items():
        verdict, state = both.simulated_verdict(before, after)
        if verdict != real[name] or expected not in (None, verdict):
            wrong[name] = (real[name], verdict, before, after)
        elif in_any_order(state) != in_any_order(both.state(name)):
            wrong[name] = (both.state(name), state)
    assert not wrong, "\n".join(f"{name}: {found}" for name, found in wrong.items())
    return Counter(real.values())


def test_verdicts_and_states_agree(tf, programs):
    compare(Both(tf, programs, "inconsistent"), INCONSISTENT)


def test_they_agree_on_what_terraform_can_hold(tf, programs):
    compare(Both(tf, programs, "badresult"), BADRESULT)


@pytest.mark.slow
def test_they_agree_on_random_misbehaviour(tf, programs):
    cases = random_cases(int(os.environ.get("STACK_TEST_SEED", 1)), 200)
    seen = compare(Both(tf, programs, "inconsistent"), cases)
    assert min(seen[verdict] for verdict in ("create", "update", INVALID, RESULT, NOT_EMPTY)) >= 3


def test_handlers_run_in_terraforms_order_with_its_private_data(tf, programs):
    both = Both(tf, programs, "inconsistent")
    journal = {"provider": {"inconsistent": {"journal": True}}}
    realapi = [{}, {"label": {LATER: "a"}}, {"name": "b"}, {"name": "c", "trouble": "partial"},
               {"name": "c"}, None]
    for config in realapi:
        both.rounds += 1
        both.write({} if config is None else {"it": config}, **journal)
        failed = tf.apply(code=None).code
        if config is not None and not failed:
            tf.assert_no_changes()
    real = take_journal(tf, "")
    steps = both.simulate(("configure", None, {"journal": True}),
                          *(("apply", "inconsistent_it", config if config is None
                             else both.complete(config)) for config in realapi))
    assert [OUTCOMES[step.outcome] for step in steps[1:]] == [
        "create", "update", "replace", "failed", "replace", "delete"]
    assert take_journal(tf, "")[1:] == real


def test_imports_agree(tf, programs):
    both = Both(tf, programs, "inconsistent")
    by_id, differs, by_identity, missing = both.simulate(
        ("import", "inconsistent_it.a", {"name": "a"}, "a"),
        ("import", "inconsistent_it.b", {"name": "b", "label": "x"}, "b"),
        ("import", "inconsistent_it.c", None, None, {"id": "a"}),
        ("import", "inconsistent_it.d", None, "missing"))
    assert (by_id.outcome, by_identity.outcome, by_identity.state) == (1, 1, by_id.state)
    assert differs.messages == f'Error: {NOT_EMPTY}: `label` would change from null to "x".\n'
    assert (missing.outcome, missing.state) == (0, None)

    both.write({"a": {"name": "a"}, "b": {"name": "b", "label": "x"}, "d": {}})
    for name in "ab":
        tf.run("import", f"inconsistent_it.{name}", name)
    assert (both.state("a"), both.state("b")) == (by_id.state, differs.state)
    refused = tf.run("import", "inconsistent_it.d", "missing", code=1)
    assert missing.messages.split(": ")[1] in refused.text
    assert both.run("plan", {"a": {"name": "a"}, "b": {"name": "b", "label": "x"}})[1] == {
        "b": "update"}
