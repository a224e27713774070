"""The README's examples run, and the manual's links and quoted errors exist."""
import re
import subprocess

from support.compiler import compile_program
from support.consumer import README, README_PROGRAM
from support.paths import BIN, ROOT, clean_env

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]


def test_the_readmes_module_reports(tf, plane):
    tf.require(stack="nuonco/stack")
    tf.write(README["hcl"] + 'variable "install_id" { default = "inl-gcp" }\n')
    tf.apply(env={"NUON_API_URL": plane.url, "NUON_API_TOKEN": plane.token})
    assert [report["body"]["project_id"] for report in plane.reports()] == ["example-project"]


def test_the_readmes_call_reads_a_config(tmp_path, plane):
    (tmp_path / "app.c").write_text(README_PROGRAM)
    program = compile_program(tmp_path / "app", [tmp_path / "app.c"], ["libstack"])
    env = clean_env(NUON_API_URL=plane.url, NUON_API_TOKEN=plane.token)
    assert subprocess.check_output([program], env=env, text=True) == "europe-west4\n"


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {*(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings),
            *re.findall(r'<a id="(.*?)"', prose(page))}


def test_every_link_leads_somewhere_and_every_page_is_linked():
    broken, reached = [], {ROOT / "README.md"}
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = (page.parent / path).resolve() if path else page
            reached.add(target)
            if not target.exists() or anchor and anchor not in anchors(target):
                broken.append(f"{page.relative_to(ROOT)}: {path}#{anchor}")
    assert broken == [] and set(PAGES) - reached == set()


def test_the_errors_in_the_table_are_the_programs_own():
    programs = (BIN / "terraform-provider-stack").read_bytes() + (BIN / "stackctl").read_bytes()
    quoted = re.findall(r"(?m)^\| `(.*?)`", (ROOT / "docs/errors.md").read_text())
    assert len(quoted) > 10 and [text for text in quoted if text.encode() not in programs] == []
