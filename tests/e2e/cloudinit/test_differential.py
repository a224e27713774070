"""Generated configurations give the same bytes here and in the original provider."""
import gzip
import random
import string

import pytest

from support.cloudinit import CASES, KEEP_BYTES, use_original, user_data, write_blocks
from support.hcl import Expression
from support.terraform import Terraform

MIB = 1 << 20
ASCII = [chr(code) for code in range(128)]
# Letters that are their own normal form, so that Terraform leaves their bytes alone.
WIDE = ASCII * 3 + [chr(code) for code in [*range(0xA0, 0x300), *range(0x400, 0x480)]] + [
    chr(code) for code in range(0x4E00, 0xA000, 167)]


def noise(rng, size):
    alphabet = rng.choice(["ab", "0123456789abcdef", string.printable, ASCII, WIDE])
    return "".join(rng.choices(alphabet, k=size))


def skewed(rng, size):
    """Some symbols are so rare that their codes reach the length limit."""
    return "".join(rng.choices(ASCII, [1 / (1 + index) ** 2 for index in range(128)], k=size))


def repeated(rng, size):
    unit = noise(rng, rng.choice([1, 2, 3, 7, 257, 258, 259, 4096, 4097, 32767, 32768, 32769]))
    return unit * (size // len(unit) + 1)


def source(rng, size):
    words = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 9))) for _ in range(200)]
    weights = [1 / (1 + index) for index in range(len(words))]
    return "".join("    " * rng.randint(0, 4) + " ".join(rng.choices(words, weights, k=4)) + "\n"
                   for _ in range(size // 12 + 1))


def echoes(rng, size):
    """Copies from near the distances at which a match is allowed or lost."""
    text = noise(rng, min(size, 33000))
    while len(text) < size:
        start = max(0, len(text) - rng.choice([1, 4096, 32506, 32768]) + rng.randint(-3, 3))
        text += text[start:start + rng.choice([3, 4, 5, 15, 16, 127, 128, 300])] + noise(rng, 2)
    return text


def content(rng, size):
    kinds = rng.choices([noise, skewed, repeated, source, echoes], k=rng.choice([1, 1, 2, 4]))
    share = size // len(kinds) + 1
    text = "".join(kind(rng, share)[:share] for kind in kinds)
    return text.encode()[:size].decode(errors="ignore")


def part_sizes(rng, index):
    if index % 100 == 0:
        return [MIB]
    if index % 10 == 1:
        # The first piece ends about where the original's buffer slides.
        return [rng.randint(65000, 65400), rng.randint(0, 300), rng.randint(0, 40000)]
    if index % 10 == 2:
        return [rng.randint(16000, 200000)]
    return [int(2 ** rng.uniform(0, 14)) - 1 for _ in range(rng.randint(1, 4))]


def generate(seed, count):
    """The configurations, and their content as files: Terraform parses large literals slowly."""
    rng, configs, files = random.Random(seed), {}, {}
    for index in range(count):
        parts = []
        for number, size in enumerate(part_sizes(rng, index)):
            files[f"{index}-{number}.txt"] = content(rng, size)
            parts.append({"content": Expression(f'file("{index}-{number}.txt")'),
                          "content_type": rng.choice([None, "text/cloud-config"]),
                          "filename": rng.choice([None, "", f"größe-{number}.sh"]),
                          "merge_type": rng.choice([None, "", "list(append)+dict()"])})
        packed = index % 10 != 9
        configs[f"config_{index}"] = {
            "gzip": packed, "base64_encode": packed or rng.random() < 0.5,
            "boundary": rng.choice([None, None, "//", "x" * 70]), "part": parts}
    return configs, files


def rare_cases():
    """Aimed at the choices that random content almost never reaches."""
    rng, contents = random.Random(3), []
    # UTF-8 is stored only in a short last block, which here follows a full one of literals.
    for size in range(16880, 17040, 10):
        text = "".join(rng.choices(WIDE[384:], k=size))
        contents.append(("/", text.encode()[:size].decode(errors="ignore")))
    # A piece that ends at byte 65535 slides the buffer one position early, at 65274, and so
    # loses a far match that starts there.
    start = CASES["plain-minimal"]["rendered"].index("a\r\n--")
    for end in (65534, 65535, 65536):
        text = "".join(rng.choices(ASCII, k=end - start))
        at = 65274 - start
        contents.append((None, text[:at] + text[at - 32700:at - 32680] + text[at + 20:]))
    return ({f"config_{index}": {"boundary": boundary,
                                 "part": [{"content": Expression(f'file("{index}.txt")')}]}
             for index, (boundary, _) in enumerate(contents)},
            {f"{index}.txt": text for index, (_, text) in enumerate(contents)})


def render(tf, configs, files):
    for name, text in files.items():
        tf.write(text, name)
    write_blocks(tf, configs, modes=("data",))
    tf.apply(env=KEEP_BYTES)
    return {resource["name"]: resource["instances"][0]["attributes"]
            for resource in tf.state()["resources"]}


def assert_same_as_original(tmp_path, configs, files):
    ours, original = (Terraform("terraform", tmp_path / name) for name in ("ours", "original"))
    use_original(original)
    expected, found = render(original, configs, files), render(ours, configs, files)
    assert [key for key in configs
            if any(found[key][name] != expected[key][name] for name in ("rendered", "id"))] == []
    for attributes in found.values():
        if attributes["gzip"]:
            assert gzip.decompress(user_data(attributes)).startswith(b"Content-Type")
    return [user_data(attributes) for attributes in found.values()]


@pytest.mark.parametrize("seed, count", [(1, 23), pytest.param(2, 500, marks=pytest.mark.slow)])
def test_generated_configurations_match_the_original(tmp_path, seed, count):
    assert_same_as_original(tmp_path, *generate(seed, count))


def test_stored_blocks_and_piece_edges_match_the_original(tmp_path):
    compressed = assert_same_as_original(tmp_path, *rare_cases())
    assert any(b"\r\n--/--\r\n" in data for data in compressed), "no block was stored"
