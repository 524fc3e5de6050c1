"""A parsed file that can say on which line a key stands, and its validation by a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from memsuite_core.errors import UsageError, suggest

KeyPath = tuple[str | int, ...]
Item = TypeVar("Item")
Model = TypeVar("Model", bound=BaseModel)

_MOST_PROBLEMS_SHOWN = 5
_VERSION_KEYS = (("schema_version",), ("proof_version",))


class FileModel(BaseModel):
    """The base of every file format: frozen, and strict about unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _fold_case(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _readable_version(value: Any) -> int:
    if str(value).strip() != "1":
        raise ValueError(f"this memsuite reads version 1, not {str(value)[:20]}. Upgrade memsuite.")
    return 1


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

    def problem(self, key: Sequence[str | int], message: str) -> UsageError:
        """An error that names this file, the line of `key` and the key."""
        key = tuple(key)
        known = (key[:length] for length in range(len(key), -1, -1))
        line = next((self.lines[start] for start in known if start in self.lines), None)
        place = f"{self.path}:{line}" if line else str(self.path)
        name = ".".join(str(part) for part in key if isinstance(part, str) or not self.lines)
        return UsageError(f"{place}: {name}: {message}" if name else f"{place}: {message}")

    def validate(self, model: type[Model], context: object = None) -> Model:
        try:
            return model.model_validate(self.data, context=context)
        except ValidationError as error:
            found = error.errors(include_url=False)
        # A newer format explains its unknown keys, and a misspelt key explains a missing one.
        newer = [e for e in found if e["loc"] in _VERSION_KEYS and e["type"] == "value_error"]
        found = newer or [each for each in found if each["type"] == "extra_forbidden"] or found
        problems = [str(self._explain(model, each)) for each in found[:_MOST_PROBLEMS_SHOWN]]
        raise UsageError("\n".join(problems))

    def _explain(self, model: type[BaseModel], error: Mapping[str, Any]) -> UsageError:
        key: KeyPath = error["loc"]
        given = str(error["input"])[:80]
        match error["type"]:
            case "extra_forbidden":
                message = f"unknown key. {suggest(str(key[-1]), _keys_at(model, key[:-1]))}"
            case "missing":
                message = "this key is required. Add it."
            case "literal_error":
                choices = error["ctx"]["expected"].replace(" or ", ", ").replace("'", "")
                message = f"'{given}' is not allowed. {suggest(given, choices.split(', '))}"
            case "value_error":
                cause = error["ctx"]["error"]
                key += (cause.key,) if isinstance(cause, KeyProblem) else ()
                message = str(cause)
            case "model_type" | "dict_type":
                message = f"expected keys with their values, but found '{given}'."
            case _:
                message = f"{error['msg'].replace('Input should', 'it must')}, not '{given}'."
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
