"""Just the headers of executables, for the platforms that the tests cannot compile for."""
import struct

PE_MACHINES = {"amd64": 0x8664, "arm64": 0xAA64, "386": 0x14C, "itanium": 0x200}
MACH_PROCESSORS = {"amd64": 0x01000007, "arm64": 0x0100000C}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def elf(path, machine, wide=True, loader=False, abi=0, note=b"GNU", kind=2, entry=0):
    word, sizes = ("Q", (64, 56)) if wide else ("I", (52, 32))
    header = b"\x7fELF" + bytes([2 if wide else 1, 1, 1, abi]) + bytes(8) + struct.pack(
        f"<HHI3{word}I6H", kind, machine, 1, entry, sizes[0], 0, 0, *sizes, 3, 0, 0, 0)
    notes_at = sizes[0] + 3 * sizes[1]
    notes = struct.pack("<3I8s", len(note) + 1, 0, 1, note)
    segments = [struct.pack(f"<5{word}", *fields).ljust(sizes[1], b"\0") for fields in [
        (1, 0, 0, 0, notes_at + len(notes)), (3 if loader else 0, 0, 0, 0, 0),
        (4, notes_at, 0, 0, len(notes))]]
    return write(path, header + b"".join(segments) + notes)


def pe(path, processor="amd64", imports=("KERNEL32.dll",), dll=False):
    wide, address = processor != "386", 0x1000
    names = b"".join(name.encode().ljust(64, b"\0") for name in imports)
    names_at = address + 20 * (len(imports) + 1)
    section = b"".join(struct.pack("<12xI4x", names_at + 64 * i) for i in range(len(imports)))
    section += bytes(20) + names
    optional = struct.pack("<H", 0x20B if wide else 0x10B).ljust(108 if wide else 92, b"\0")
    optional += struct.pack("<I8xII", 2, address, len(section))
    header = b"MZ".ljust(60, b"\0") + struct.pack(
        "<I4sHH12xHH", 64, b"PE", PE_MACHINES[processor], 1, len(optional), 0x2002 if dll else 2)
    table = struct.pack("<8s4I16x", b".idata", len(section), address, len(section), 512)
    return write(path, (header + optional + table).ljust(512, b"\0") + section)


def mach_o(path, processor="arm64", libraries=("/usr/lib/libSystem.B.dylib",), kind=2):
    commands = b"".join(struct.pack("<3I12x104s", 0xC, 128, 24, name.encode())
                        for name in libraries)
    commands += struct.pack("<2I32x2Q16x", 0x19, 72, 0, 32 + len(commands) + 72)
    return write(path, struct.pack("<6I8x", 0xFEEDFACF, MACH_PROCESSORS[processor], 0, kind,
                                   len(libraries) + 1, len(commands)) + commands)


def universal(path, wide=False, **options):
    parts = [mach_o(path, processor, **options).read_bytes() for processor in MACH_PROCESSORS]
    header = struct.pack(">2I", 0xCAFEBABF if wide else 0xCAFEBABE, len(parts)) + b"".join(
        struct.pack(">2I2Q8x" if wide else ">4I4x", code, 0, 128 + i * len(part), len(part))
        for i, (code, part) in enumerate(zip(MACH_PROCESSORS.values(), parts)))
    return write(path, header.ljust(128, b"\0") + b"".join(parts))
