"""Manages one text file: note.py create|read|update|delete NAME [TEXT]."""
import json
import os
import sys
from pathlib import Path

action, name = sys.argv[1:3]
path = Path(os.environ["NOTES_DIR"], name)

if action in ("create", "update"):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(sys.argv[3].encode())
elif action == "delete":
    path.unlink(missing_ok=True)

if action in ("create", "read"):
    try:
        print(json.dumps({"id": name, "resource": path.read_bytes().decode()}))
    except FileNotFoundError:
        # Only this means that the object is gone. Any other failure exits with status 1.
        print(json.dumps({"id": ""}))
