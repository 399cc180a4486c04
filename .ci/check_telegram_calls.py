"""Checks the requests that the tests' Telegram stand-in received against the Bot API's specification.

Usage: check_telegram_calls.py API_JSON CALLS_JSONL
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

Json = dict[str, Any]
PLAIN: dict[str, tuple[type, ...]] = {
    "Integer": (int,),
    "Float": (int, float),
    "String": (str,),
    "Boolean": (bool,),
    "InputFile": (str,),
}


def fault_in_fields(api: Json, spec: Json, given: Json) -> str | None:
    fields = {field["name"]: field for field in spec.get("fields", [])}
    if missing := [name for name, field in fields.items() if field["required"] and name not in given]:
        return f"lacks {missing}"
    for name, value in given.items():
        if name not in fields:
            return f"has no field {name}"
        faults = [fault_in_value(api, kind, value) for kind in fields[name]["types"]]
        if all(faults):
            return f"{name}: {faults[0]}"
    return None


def fault_in_value(api: Json, kind: str, value: object) -> str | None:
    if kind in PLAIN:
        return None if type(value) in PLAIN[kind] else f"{value!r} is not a {kind}"
    if kind.startswith("Array of "):
        if not isinstance(value, list):
            return f"{value!r} is not an array"
        return next(filter(None, (fault_in_value(api, kind.removeprefix("Array of "), item) for item in value)), None)
    if subtypes := api["types"][kind].get("subtypes"):
        return f"{value!r} is no {kind}" if all(fault_in_value(api, one, value) for one in subtypes) else None
    return fault_in_fields(api, api["types"][kind], value) if isinstance(value, dict) else f"{value!r} is not a {kind}"


def main(api_file: str, calls_file: str) -> int:
    api = json.loads(Path(api_file).read_text())
    calls = [json.loads(line) for line in Path(calls_file).read_bytes().splitlines()]
    faults = set()
    for call in calls:
        spec = api["methods"].get(call["method"])
        if fault := fault_in_fields(api, spec, call["parameters"]) if spec else "is not a method":
            faults.add(f"{call['method']} {fault}")
    print(*sorted(faults), f"{len(faults)} faults in {dict(Counter(call['method'] for call in calls))}", sep="\n")
    return 1 if faults or not calls else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
