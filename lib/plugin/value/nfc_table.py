#!/usr/bin/env python3
"""Prints nfc_table.h. Use the newest Python: its Unicode must be no older than Terraform's."""
import itertools
import textwrap
import unicodedata

CODES = range(0x110000)


def pack(first: int, second: int, third: int = 0) -> str:
    return hex(first << 42 | second << 21 | third)


def table(comment: str, declaration: str, rows: list[str]) -> None:
    body = textwrap.fill(", ".join(rows), 100, initial_indent="    ", subsequent_indent="    ")
    print(f"/* {comment} */\nstatic const {declaration}[] = {{\n{body}\n}};\n")


def main() -> None:
    composed: list[list[int]] = []
    excluded: list[list[int]] = []
    for code in CODES:
        parts = unicodedata.decomposition(chr(code))
        # A tag marks a compatibility form, and Hangul syllables are calculated.
        if parts and not parts.startswith("<") and not 0xAC00 <= code <= 0xD7A3:
            row = [code, *(int(part, 16) for part in parts.split())]
            (composed if unicodedata.is_normalized("NFC", chr(code)) else excluded).append(row)
    classes = []
    for rank, group in itertools.groupby(CODES, lambda code: unicodedata.combining(chr(code))):
        if rank:
            run = list(group)
            classes.append(pack(run[0], run[-1], rank))

    print(f"/* Made by nfc_table.py from the Unicode Character Database "
          f"{unicodedata.unidata_version}, (c) Unicode, Inc.\n"
          " * A 64-bit row holds three numbers of 21 bits. */\n"
          "#include <stdint.h>\n\n// clang-format off")
    table("A character, and the two that NFC joins into it.", "uint64_t nfc_composed",
          [pack(*row) for row in composed])
    table("Positions in nfc_composed, in the order of the pairs.", "uint16_t nfc_by_pair",
          [str(at) for at in sorted(range(len(composed)), key=lambda at: composed[at][1:])])
    table("A character that NFC never holds, and the one or two that replace it.",
          "uint64_t nfc_excluded", [pack(*row) for row in excluded])
    table("The first and last of a run of marks, and their combining class.",
          "uint64_t nfc_classes", classes)
    print("// clang-format on")


if __name__ == "__main__":
    main()
