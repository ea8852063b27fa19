"""The model file: its archive, its schema and its migrations."""

from typing import Any

from bandwise.errors import BandwiseError
from bandwise.model.storage import archive
from bandwise.model.storage.migrations import FORMAT_VERSION, migrated
from bandwise.model.storage.schema import MODEL_KEYS, from_document, to_document

FORMAT = "bandwise-model"


def as_bytes(model: object, summary: dict[str, Any]) -> bytes:
    """The file of a model. The summary is for other programs to read."""
    parts = {key: to_document(getattr(model, key)) for key in MODEL_KEYS}
    return archive.pack(
        {"format": FORMAT, "format_version": FORMAT_VERSION, "summary": summary, "parts": parts}
    )


def parts_in(content: bytes, source: object) -> dict[str, Any]:
    """The parts of the model in a file of any released format."""
    document, intact = archive.unpack(content, source)
    version = document["format_version"]
    if document["format"] != FORMAT or version < 1:
        raise ValueError("another format")
    if version > FORMAT_VERSION:
        raise BandwiseError(
            f"has model format {version}, and this Bandwise reads up to {FORMAT_VERSION}.",
            "Upgrade Bandwise.",
            source=source,
        )
    if intact is False or (intact is None and version > 1):  # format 1 has no digest
        raise BandwiseError(
            "was edited or damaged after it was saved: its content does not match its checksum.",
            "Copy it again from where it came, or train it again.",
            source=source,
        )
    parts = migrated(document["parts"], version)
    return {key: from_document(node) for key, node in parts.items()}
