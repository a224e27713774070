"""`stackctl changes --access` on plans that the real providers of GCP and Azure have made."""
import json

from support.clouds import GOOGLE, by_role, resources, review, saved_plan, set_state, use_cloud
from support.stack_provider import Hcl

LATER = "(known after apply)"
RUNNER = "serviceAccount:runner@own-project.iam.gserviceaccount.com"
CUSTOM = "projects/own-project/roles/app"
SCOPE = "/subscriptions/00000000-0000-4000-8000-000000000001"


def test_gcp(tf, tmp_path):
    use_cloud(tf, "google")

    def member(role, **more):
        return {"project": "own-project", "role": role, "member": RUNNER, **more}

    custom = {"project": "own-project", "role_id": "app", "title": "App", "stage": "GA"}
    set_state(tf, "google", {
        "google_project_iam_custom_role.app": {**custom, "id": CUSTOM, "name": CUSTOM,
                                               "permissions": ["compute.disks.get", "a.b.old"]},
        "google_project_iam_member.app": member(CUSTOM, id="1"),
        "google_project_iam_member.moved": member("roles/viewer", id="2"),
        "google_project_iam_member.narrowed": member("roles/dns.admin", id="3"),
    })
    public = json.dumps({"bindings": [{"role": "roles/viewer", "members": ["allUsers"],
                                       "condition": {"title": "t", "expression": "true"}}]})
    tf.write(GOOGLE + resources({
        "google_project_iam_custom_role.app": {
            **custom, "permissions": ["compute.disks.get", "compute.disks.setIamPolicy"]},
        "google_project_iam_member.app": member(CUSTOM),
        "google_project_iam_binding.viewers": {"project": "own-project", "role": "roles/viewer",
                                               "members": [RUNNER, "user:a@vendor.example"]},
        "google_project_iam_member.elsewhere": member("roles/viewer", project="other-project"),
        "google_storage_bucket_iam_policy.site": {"bucket": "site", "policy_data": public},
        "google_folder_iam_policy.later": {"folder": "folders/1",
                                           "policy_data": Hcl("terraform_data.later.output")},
        "google_project_iam_member.who": member("roles/owner",
                                                member=Hcl("terraform_data.later.id")),
        "google_project_iam_member.what": member(Hcl("terraform_data.later.id")),
        "google_service_account_key.key": {"service_account_id": "runner"},
        "terraform_data.later": {"input": "{}"},
    }) + f"""
        resource "google_project_iam_member" "narrowed" {{
          project = "own-project"
          role    = "roles/dns.admin"
          member  = "{RUNNER}"
          condition {{
            title      = "t"
            expression = sensitive("HUSH")
          }}
        }}
    """)
    plan = saved_plan(tf)
    result = review(tmp_path, plan)
    assert by_role(result) == {
        "google_project_iam_custom_role.app": {"gained permission compute.disks.setIamPolicy",
                                               "lost permission a.b.old"},
        RUNNER: {"gained role binding roles/viewer on project other-project",
                 "lost role binding roles/dns.admin on project own-project",
                 "same role binding roles/dns.admin on (sensitive) if (sensitive)",
                 f"changed role binding terraform_data.later.id {LATER} on project own-project"},
        "user:a@vendor.example": {"gained role binding roles/viewer on project own-project"},
        "allUsers": {"gained role binding roles/viewer on storage_bucket bucket=site if true"},
        f"terraform_data.later.id {LATER}": {
            "changed role binding roles/owner on project own-project"},
        "google_folder_iam_policy.later": {
            f"changed policy document terraform_data.later.output {LATER}"},
        "google_service_account_key.key": {"changed IAM resource"},
    }
    assert {row["path"] for row in result["changes"] if row["risk"] == "outside principal"} == {
        "google_storage_bucket_iam_policy.site", "google_project_iam_binding.viewers",
        "google_project_iam_member.elsewhere"}

    ceiling = {"gcp": {"allow": ["compute.*", "roles/viewer", "roles/dns.*"],
                       "deny": ["*.setIamPolicy"]}}
    over = [row["path"] for row in review(tmp_path, plan, ceiling=ceiling)["changes"]
            if row["effect"] == "over"]
    assert sorted(over) == [
        "google_folder_iam_policy.later.policy_data",
        "google_project_iam_custom_role.app.permissions",
        "google_project_iam_member.what", "google_project_iam_member.who",
        "google_service_account_key.key"]


def mocked_plans(tf):
    """Azure's provider signs in as it starts, so it is mocked: one plan from nothing, and one after
    an apply with `later` set."""
    tf.write("""
        mock_provider "azurerm" {}
        run "first" { command = plan }
        run "apply" {}
        run "later" {
          command = plan
          variables { later = true }
        }
    """, "main.tftest.hcl")
    events = map(json.loads, tf.run("test", "-json", "-verbose").stdout.splitlines())
    return [{"format_version": "1.2", "terraform_version": "1.15.5", "planned_values": {},
             "resource_changes": event["test_plan"]["resource_changes"]}
            for event in events if event["type"] == "test_plan"]


def test_azure(tf, tmp_path):
    tf.needs(terraform=(1, 7), tofu=(1, 8))
    use_cloud(tf, "azurerm")
    owner = f"{SCOPE}/providers/Microsoft.Authorization/roleDefinitions/" \
        "8e3af657-a8ff-443c-a75c-2fe8c4bcb635"
    tf.write(f"""
        variable "later" {{ default = false }}
        resource "azurerm_role_definition" "app" {{
          name  = "app"
          scope = "{SCOPE}"
          permissions {{
            actions      = ["*"]
            not_actions  = var.later ? ["*/delete"] : ["*/delete", "Microsoft.Authorization/*"]
            data_actions = var.later ? ["Microsoft.Storage/*/read"] : ["Microsoft.Storage/*"]
          }}
        }}
    """ + resources({
        "azurerm_role_assignment.owner": {"count": Hcl("var.later ? 0 : 1"), "scope": SCOPE,
                                          "principal_id": "one", "role_definition_id": owner},
        "azurerm_role_assignment.reader": {"count": Hcl("var.later ? 1 : 0"), "scope": SCOPE,
                                           "principal_id": "one", "role_definition_name": "Reader"},
        "azurerm_subscription_template_deployment.extra": {
            "count": Hcl("var.later ? 1 : 0"), "name": "extra", "location": "westeurope",
            "template_content": "{}"},
    }))
    first, later = mocked_plans(tf)
    assert by_role(review(tmp_path, first)) == {
        "azurerm_role_definition.app": {
            "gained permission Allow * except */delete, Microsoft.Authorization/*",
            "gained data permission Microsoft.Storage/*"},
        "principal one": {f"gained role binding Owner on {SCOPE}"}}

    result = review(tmp_path, later)
    assert by_role(result) == {
        "azurerm_role_definition.app": {
            "gained permission Allow * except */delete",
            "same permission Allow * except */delete, Microsoft.Authorization/*",
            "lost data permission Microsoft.Storage/*",
            "same data permission Microsoft.Storage/*/read"},
        "principal one": {f"lost role binding Owner on {SCOPE}",
                          f"same role binding Reader on {SCOPE}"},
        "azurerm_subscription_template_deployment.extra[0]": {"changed deployment"}}
    assert [row["example"]["action"] for row in result["changes"] if row["example"]] == [
        "Microsoft.Authorization/roleAssignments/write"]

    ceiling = {"azure": {"allow": ["*", "Reader"], "deny": ["Microsoft.Authorization/*"]}}
    assert set(by_role(review(tmp_path, first, ceiling=ceiling), "over")) == {"principal one"}
