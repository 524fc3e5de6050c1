"""A parsed file that can say on which line a key stands, and its validation by a model."""

import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, GetCoreSchemaHandler, ValidationError
from pydantic_core.core_schema import DictSchema

from memsuite_core.util.errors import BadKey, suggest

KeyPath = tuple[str | int, ...]
Item = TypeVar("Item")
Model = TypeVar("Model", bound=BaseModel)

_MOST_PROBLEMS_SHOWN = 5
_LONGEST_MESSAGE = 4000
# An older pydantic refuses the option for a dict.
_CAN_FAIL_FAST = ["list", "tuple", *["dict"] * ("fail_fast" in DictSchema.__annotations__)]
_INNER_SCHEMAS = {"schema", "items_schema", "values_schema", "choices"}
_VERSION_KEYS = (("schema_version",), ("proof_version",))


class FileModel(BaseModel):
    """The base of every file format: frozen, and strict about unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> Any:
        schema = handler(source)
        _fail_fast_inside(schema)
        return schema


def _fail_fast_inside(schema: Any, is_in_a_model: bool = False) -> None:
    """A list stops at its first bad item. An error for each of a million would fill the memory."""
    if not isinstance(schema, dict):
        return
    if schema.get("type") == "model":
        if is_in_a_model:  # its own class has already set the option
            return
        is_in_a_model = True
    if schema.get("type") in _CAN_FAIL_FAST:
        schema["fail_fast"] = True
    inner = [*schema.get("fields", {}).values()]
    for key in _INNER_SCHEMAS & schema.keys():
        inner += schema[key] if isinstance(schema[key], list) else [schema[key]]
    for each in inner:
        _fail_fast_inside(each, is_in_a_model)


def brief(value: object, length: int = 80) -> str:
    """The start of a value from a file, for a message."""
    text = reprlib.repr(value) if isinstance(value, dict | list) else str(value)
    return text if len(text) <= length else f"{text[:length]}…"


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _fold_case(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _readable_version(value: Any) -> int:
    if brief(value).strip() in ("1", "1.0"):  # JSON does not tell 1 from 1.0
        return 1
    is_later = brief(value).strip().isdecimal() and int(brief(value)) > 1
    fix = "Upgrade memsuite." if is_later else "Write 1."
    raise ValueError(f"this memsuite reads version 1, not {brief(value, 20)}. {fix}")


FormatVersion = Annotated[Literal[1], BeforeValidator(_readable_version)]
OneOrMany = Annotated[tuple[Item, ...], BeforeValidator(_as_list)]
AnyCase = Annotated[Item, BeforeValidator(_fold_case)]


class KeyProblem(ValueError):
    """Raised by a model's validator to blame one of its keys, so that the line is right."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


@dataclass(frozen=True)
class Document:
    path: Path
    data: Any
    lines: Mapping[KeyPath, int] = field(default_factory=dict)

    def problem(self, key: Sequence[str | int], message: str) -> BadKey:
        """An error that names this file, the line of `key` and the key."""
        key = tuple(key)
        known = (key[:length] for length in range(len(key), -1, -1))
        line = next((self.lines[start] for start in known if start in self.lines), None)
        place = f"{self.path}:{line}" if line else str(self.path)
        name = ".".join(brief(part) for part in key if isinstance(part, str) or not self.lines)
        message = brief(message, _LONGEST_MESSAGE)
        text = f"{place}: {name}: {message}" if name else f"{place}: {message}"
        return BadKey(text, str(key[0]) if key else "")

    def validate(self, model: type[Model], context: object = None) -> Model:
        try:
            return model.model_validate(self.data, context=context)
        except ValidationError as error:
            found = error.errors(include_url=False)
        # A newer format explains its unknown keys, and a misspelt key explains a missing one.
        newer = [e for e in found if e["loc"] in _VERSION_KEYS and e["type"] == "value_error"]
        found = newer or [each for each in found if each["type"] == "extra_forbidden"] or found
        problems = [self._explain(model, each) for each in found[:_MOST_PROBLEMS_SHOWN]]
        raise BadKey("\n".join(map(str, problems)), problems[0].key)

    def _explain(self, model: type[BaseModel], error: Mapping[str, Any]) -> BadKey:
        key: KeyPath = error["loc"]
        given = "null" if error["input"] is None else brief(error["input"])
        match error["type"]:
            case "extra_forbidden":
                message = f"unknown key. {suggest(brief(key[-1]), _keys_at(model, key[:-1]))}"
            case "missing":
                message = "this key is required. Add it."
            case "literal_error":
                choices = error["ctx"]["expected"].replace(" or ", ", ").replace("'", "")
                message = f"'{given}' is not allowed. {suggest(given, choices.split(', '))}"
            case "value_error":
                cause = error["ctx"]["error"]
                key += (cause.key,) if isinstance(cause, KeyProblem) else ()
                message = brief(cause, 600)
            case "too_long" | "too_short" if isinstance(error["input"], list | tuple):
                bound = error["ctx"].get("max_length") or error["ctx"]["min_length"]
                words = "at most" if error["type"] == "too_long" else "at least"
                message = f"it must list {words} {bound}, not {len(error['input'])}."
            case "model_type" | "dict_type":
                message = f"expected keys with their values, but found '{given}'."
            case _:
                message = f"{error['msg'].replace('Input should', 'it must')}, not '{given}'."
        stands_for_a_list = key[-1:] == (0,) and self.lines and key not in self.lines
        if stands_for_a_list and isinstance(error["input"], str) and "," in given:
            cause = f"'{given}' is not allowed." if error["type"] == "literal_error" else message
            message = f"{cause} If these are several values, write [{given}]."
        return self.problem(key, message)


def _keys_at(model: type[BaseModel], key: KeyPath) -> list[str]:
    for part in key:
        if part in model.model_fields:
            model = _model_in(model.model_fields[str(part)].annotation) or model
    return [info.alias or name for name, info in model.model_fields.items()]


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
