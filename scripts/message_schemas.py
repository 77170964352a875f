"""Write the JSON Schemas of what the browser and the server send each other. `npm run check` makes types of them."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import create_model
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from annotator.ui.server.gallery_routes import GalleryPage
from annotator.ui.server.routes import CALLS


class SchemaForTypeScript(GenerateJsonSchema):
    """Pydantic's schema, in the form that json-schema-to-typescript reads best."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        """A request may leave out a field that has a default, but a reply holds them all."""
        return self.mode == "serialization" or super().field_is_required(field, total)

    def field_title_should_be_set(self, schema: Any) -> bool:
        """Each title would become a type of its own."""
        return False


def write_schema(folder: Path, name: str, fields: dict[str, Any], mode: JsonSchemaMode) -> None:
    model = create_model(name, **fields)
    schema = model.model_json_schema(mode=mode, schema_generator=SchemaForTypeScript)
    text = json.dumps(schema).replace('"prefixItems":', '"items":')  # the generator reads tuples as draft 7 spells them
    (folder / f"{name.lower()}.json").write_text(text, encoding="utf-8")


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    write_schema(folder, "Requests", {route: (call.request, ...) for route, call in CALLS.items()}, "validation")
    write_schema(folder, "Replies", {route: (call.reply, ...) for route, call in CALLS.items()}, "serialization")
    write_schema(folder, "Pages", {"gallery": (GalleryPage, ...)}, "serialization")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
