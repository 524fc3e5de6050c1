"""Reads the JSON Schemas that a store sends: those of its tools, and of a model's replies."""

from typing import Any

Schema = dict[str, Any]
_MOST_STEPS = 8


def alternatives(schema: Any, root: Schema, steps: int = _MOST_STEPS) -> list[Schema]:
    """What the schema allows, with references followed. Each has one `type`, or none."""
    if not isinstance(schema, dict) or not steps:
        return [{}]
    if isinstance(reference := schema.get("$ref"), str):
        found: Any = root
        for part in reference.split("/")[1:]:
            found = found.get(part) if isinstance(found, dict) else None
        return alternatives(found, root, steps - 1)
    choices = schema.get("anyOf") or schema.get("oneOf") or _listed(schema.get("allOf"))[:1]
    if _listed(choices) and "properties" not in schema:
        return [each for choice in choices for each in alternatives(choice, root, steps - 1)]
    kinds = schema.get("type", "object" if "properties" in schema else None)
    return [schema | {"type": kind} for kind in _listed(kinds) or [kinds]]


def of_type(kind: str, schema: Any, root: Schema) -> Schema | None:
    return next((each for each in alternatives(schema, root) if each.get("type") == kind), None)


def properties(schema: Schema) -> dict[str, Any]:
    return found if isinstance(found := schema.get("properties"), dict) else {}


def required(schema: Schema) -> list[str]:
    return list(map(str, _listed(schema.get("required"))))


def fixed_values(schema: Schema) -> list[Any]:
    """Empty if any value of its type will do."""
    return [schema["const"]] if "const" in schema else _listed(schema.get("enum"))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
