"""What the server remembers while it runs: models, and the latest uploads and results."""

import secrets
from collections.abc import Iterable
from typing import Any, TypeVar

from starlette.exceptions import HTTPException

from bandwise.errors import BandwiseError, Option
from bandwise.model.model import Model
from bandwise.utils.wording import listed

Kept = TypeVar("Kept")

KEPT_OF_A_KIND = 10


class Store:
    def __init__(self, models: Iterable[tuple[str, Model]]) -> None:
        self.models: dict[str, Model] = {}
        self._given = [self.add_model(name, model) for name, model in models]
        self._kept: dict[type, dict[str, Any]] = {}

    def add_model(self, name: str, model: Model) -> str:
        """Its name here. No model takes another's place, which a lab system may be using."""
        free = name
        number = 1
        while self.models.setdefault(free, model).sha256 != model.sha256:
            number += 1
            free = f"{name.removesuffix('.bwm')} ({number}).bwm"
        return free

    def model(self, name: str | None) -> Model:
        """Without a name, the one model that the server was started with."""
        if name is None and len(self._given) == 1:
            name = self._given[0]
        if name not in self.models:
            cause = "No model was named." if name is None else f"There is no model '{name}'."
            if not self.models:
                raise BandwiseError(f"{cause} None is open.", "Open a model file, or train one.")
            known = listed(self.models, 30)
            raise BandwiseError(
                cause, "Name a model with {}. The models are {}.", Option("model"), known
            )
        return self.models[name]

    def keep(self, item: object) -> str:
        """A key for it that cannot be guessed. The oldest of its kind are forgotten."""
        key = secrets.token_urlsafe(16)
        of_its_kind = self._kept.setdefault(type(item), {})
        of_its_kind[key] = item
        for old in list(of_its_kind)[:-KEPT_OF_A_KIND]:
            of_its_kind.pop(old, None)
        return key

    def find(self, kind: type[Kept], key: str) -> Kept:
        item = self._kept.get(kind, {}).get(key)
        if item is None:
            raise HTTPException(404, "This is no longer kept. Drop the files again.")
        return item

    def clear(self) -> None:
        self._kept.clear()
