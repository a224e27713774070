"""Plans by the real cloud providers, which are told to call nothing."""
import json

from support.control_plane import stackctl
from support.diff import save
from support.paths import TOOLS, missing
from support.stack_provider import block

AWS = """
provider "aws" {
  region                      = "us-west-2"
  access_key                  = "FAKE"
  secret_key                  = "FAKE"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = "true"
  skip_region_validation      = true
}
"""
GOOGLE = 'provider "google" {\n  project = "own-project"\n  access_token = "FAKE"\n}\n'


def use_cloud(tf, name):
    found = sorted((TOOLS / "clouds" / "plugins").glob(f"**/terraform-provider-{name}_*"))
    if not found:
        missing(f"terraform-provider-{name}", "clouds")
    tf.override({f"hashicorp/{name}": found[-1].parent})
    # Should a provider call out all the same, it reaches a closed loopback port.
    tf.env.update(HTTPS_PROXY="http://127.0.0.1:1", HTTP_PROXY="http://127.0.0.1:1",
                  AWS_EC2_METADATA_DISABLED="true", GCE_METADATA_HOST="127.0.0.1:1")
    return found[-1].parent


def resources(declared):
    return "".join(block('resource "%s" "%s"' % tuple(address.split(".")), **arguments)
                   for address, arguments in declared.items())


def set_state(tf, provider, resources):
    """Writes a state with these attributes for each "TYPE.NAME", as if it had been applied."""
    registry = "registry.opentofu.org" if tf.name == "tofu" else "registry.terraform.io"
    tf.write(json.dumps({"version": 4, "terraform_version": "1.5.7", "serial": 1, "resources": [
        {"mode": "managed", "type": address.split(".")[0], "name": address.split(".")[1],
         "provider": f'provider["{registry}/hashicorp/{provider}"]',
         "instances": [{"schema_version": 0, "attributes": attributes}]}
        for address, attributes in resources.items()]}), "terraform.tfstate")


def saved_plan(tf):
    tf.plan("-refresh=false", "-out=saved.tfplan")
    return json.loads(tf.run("show", "-json", "saved.tfplan").stdout)


def review(folder, plan, *options, ceiling=None):
    """The result of `changes --access`. Also checks that the exit status agrees with it."""
    if ceiling is not None:
        options = *options, "--ceiling", save(folder / "ceiling.json", json.dumps(ceiling))
    done = stackctl("changes", "--access", "--format", "json", "--fail-on", "access", *options,
                    stdin=json.dumps(plan), code=None)
    assert done.returncode in (0, 5), done.stderr
    result = json.loads(done.stdout)
    assert (done.returncode == 5) == (result["new_access"] or result.get("over_ceiling", False))
    return result


def by_role(result, *effects):
    """For each role, its rows of these effects as "EFFECT KIND VALUE"."""
    found = {}
    for row in result["changes"]:
        if not effects or row["effect"] in effects:
            words = row["effect"], row["kind"], row["new"] or row["old"]
            found.setdefault(row["role"], set()).add(" ".join(filter(None, words)))
    return found
