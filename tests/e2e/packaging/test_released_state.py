"""State that the providers of each earlier release wrote."""
import shutil

import pytest

from support.control_plane import ControlPlane
from support.paths import DATA

RELEASED = DATA / "state" / "released"


@pytest.mark.parametrize("version", ["0.10.0", "0.11.0"])
def test_it_plans_no_change_and_can_be_updated_and_destroyed(tf, tmp_path, version):
    with ControlPlane(tmp_path) as plane:
        shutil.copy(RELEASED / "config.json", plane.configs)
        shutil.copy(RELEASED / "main.tf", tf.dir)
        state = (RELEASED / f"{version}.tfstate").read_text()
        if tf.name == "tofu":
            state = state.replace("registry.terraform.io", "registry.opentofu.org")
        tf.write(state.replace("http://plane.invalid", plane.url), "terraform.tfstate")
        tf.env.update(NUON_API_URL=plane.url, NUON_API_TOKEN=plane.token)
        rendered = tf.attributes("cloudinit_config.this")["rendered"]

        tf.assert_no_changes()
        # Terraform hides an id in its progress lines only once the state has the mark.
        tf.apply()
        assert "FAKE" not in tf.apply("-var=network=renamed").text
        assert tf.attributes("cloudinit_config.this")["rendered"] == rendered
        assert plane.outputs()["zones"] == "a,b"
        tf.destroy()
        assert plane.request_types() == ["Update", "Delete", "Delete"]
