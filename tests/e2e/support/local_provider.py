"""HashiCorp's `local` provider, for its action, ephemeral resource and sensitive attributes."""
from support.paths import TOOLS, missing


def use_local_provider(tf):
    found = sorted((TOOLS / "local" / "plugins").glob("**/terraform-provider-local*"))
    if not found:
        missing("terraform-provider-local")
    tf.override({"hashicorp/local": found[-1].parent})
