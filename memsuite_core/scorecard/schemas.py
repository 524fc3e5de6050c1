"""JSON Schemas of the file formats, made from the models that read them."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, get_args

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from memsuite_core.commands.baseline.model import BaselineFile
from memsuite_core.commands.hunt.model import HuntResults, Proof
from memsuite_core.commands.targets import KINDS
from memsuite_core.results.model import Results
from memsuite_core.target.consent import ConsentFile
from memsuite_core.target.kinds import known_server_kind, known_storage_kind
from memsuite_core.target.layout import AUTO, NONE, read_storage_word
from memsuite_core.target.llm import read_llm_word
from memsuite_core.target.model import TargetFile
from memsuite_core.util.files.document import AnyCase, FormatVersion, OneOrMany

MARK = "Written by `memsuite schema`. Do not edit it."

_KIND_NAMES: dict[object, Iterable[str]] = {
    known_storage_kind: KINDS.storage,
    known_server_kind: KINDS.servers,
}


def _before_validator(annotated: Any) -> Any:
    return get_args(annotated)[1].func


class _Written(GenerateJsonSchema):
    """Makes the schema of a JSON file that memsuite writes."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class _Typed(_Written):
    """Makes the schema of a YAML file that people write, with the short forms of its values."""

    def function_before_schema(
        self, schema: core_schema.BeforeValidatorFunctionSchema
    ) -> JsonSchemaValue:
        full = super().function_before_schema(schema)
        convert: Any = schema["function"]["function"]
        if convert is _before_validator(OneOrMany):
            return {"anyOf": [full["items"], full]}
        if convert is read_storage_word:
            return self.get_flattened_anyof([full, _in_any_case([AUTO, NONE])])
        if convert is read_llm_word:
            return self.get_flattened_anyof([full, self.bool_schema(core_schema.bool_schema())])
        if convert is _before_validator(AnyCase):
            return {"anyOf": [full, _in_any_case(full.get("enum") or [full["const"]])]}
        if convert is _before_validator(FormatVersion):
            return {"enum": [full["const"], str(full["const"])]}
        with suppress(ValueError):
            if isinstance(convert("word"), dict | list):  # a bare string stands for the whole
                return {**full, "type": [full["type"], "string"]}
        return full

    def function_after_schema(
        self, schema: core_schema.AfterValidatorFunctionSchema
    ) -> JsonSchemaValue:
        if names := _KIND_NAMES.get(schema["function"]["function"]):
            return {"enum": list(names), "type": "string"}
        return super().function_after_schema(schema)

    # memsuite reads each scalar as text, but to other parsers `python: 3.12` is a number.
    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return {**super().str_schema(schema), "type": ["string", "number", "boolean"]}

    def int_schema(self, schema: core_schema.IntSchema) -> JsonSchemaValue:
        return {**super().int_schema(schema), "type": ["integer", "string"], "pattern": r"^\d+$"}

    def float_schema(self, schema: core_schema.FloatSchema) -> JsonSchemaValue:
        quoted = {"type": ["number", "string"], "pattern": r"^\d+(\.\d+)?$"}
        return {**super().float_schema(schema), **quoted}

    def bool_schema(self, schema: core_schema.BoolSchema) -> JsonSchemaValue:
        words = _in_any_case(["true", "false", "yes", "no", "on", "off"])
        return {"anyOf": [super().bool_schema(schema), words]}

    def date_schema(self, schema: core_schema.DateSchema) -> JsonSchemaValue:
        return {"type": "string", "pattern": r"^\d{4}[-/.]\d\d?[-/.]\d\d?"}

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        """A key with no value counts as absent."""
        given = super().default_schema(schema)
        default = {"default": given.pop("default")} if "default" in given else {}
        return {**self.get_flattened_anyof([given, {"type": "null"}]), **default}


def _in_any_case(words: list[str]) -> JsonSchemaValue:
    pattern = re.sub("[a-z]", lambda letter: f"[{letter[0].upper()}{letter[0]}]", "|".join(words))
    return {"type": "string", "pattern": f"^({pattern})$"}


_FORMATS: dict[str, tuple[type[BaseModel], type[GenerateJsonSchema]]] = {
    "results": (Results, _Written),
    "target": (TargetFile, _Typed),
    "baseline": (BaselineFile, _Typed),
    "consent": (ConsentFile, _Typed),
    "hunt": (HuntResults, _Written),
    "proof": (Proof, _Written),
}


def schema_files() -> dict[str, str]:
    """Each schema's text, by the name of its file."""
    files = {}
    for name, (model, generator) in _FORMATS.items():
        schema = model.model_json_schema(schema_generator=generator)
        document = {"$schema": generator.schema_dialect, "$comment": MARK, **schema}
        files[f"{name}.schema.json"] = json.dumps(document, indent=2) + "\n"
    return files
