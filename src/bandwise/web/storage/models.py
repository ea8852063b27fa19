"""The saved models. A model's id is the hash of its file, so no other can be taken for it."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any

from bandwise import report
from bandwise.errors import BandwiseError, Option
from bandwise.io.folders import readable
from bandwise.model.model import Model, from_bytes, load
from bandwise.model.storage.archive import read_bytes
from bandwise.utils.atomic import replacing
from bandwise.utils.wording import listed
from bandwise.web.storage.shelf import Item, Shelf, damaged

MODEL_FILE, REPORT_FILE = "model.bwm", "report.html"


class SavedModel(Item):
    """What lists show of a model. No other has its name.

    Attributes
    ----------
    summary : dict
        From `Model.summary`.
    """

    summary: dict[str, Any]


class Models(Shelf[SavedModel]):
    """The models that were trained on the page, opened on it, or given to `serve`.

    Parameters
    ----------
    path : Path
        Their folder.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(path, SavedModel)
        self.given: dict[str, Model] = {}
        """Those that the server was started with, by name."""
        self._loaded = lru_cache(4)(self._load)

    def newest_first(self) -> list[SavedModel]:
        """All that are not deleted."""
        return sorted(self.items(), key=lambda saved: saved.date, reverse=True)

    def add(self, content: bytes, model: Model, name: str) -> SavedModel:
        """Save a model, under a name that no other has.

        Parameters
        ----------
        content : bytes
            Its file.
        model : Model
        name : str
        """
        with self.lock, self.adding(model.sha256) as place:
            with replacing(place / MODEL_FILE) as file:
                file.write(content)
            others = {saved.id: saved for saved in self.items()}
            if model.sha256 in others:
                return others[model.sha256]
            name = _free(name, {*self.given, *(saved.name for saved in others.values())})
            saved = SavedModel(id=model.sha256, name=name, summary=model.summary())
            return self.save(saved)

    def offer(self, paths: Sequence[Path]) -> None:
        """Save the models that `serve` was given. An earlier one of the same name is renamed.

        Parameters
        ----------
        paths : list of Path
        """
        for path in paths:
            content = read_bytes(path)
            model, name = from_bytes(content, path), _free(readable(path.name), self.given)
            others = {saved.name: saved for saved in self.items() if saved.id != model.sha256}
            if name in others:
                earlier = f"{name.removesuffix('.bwm')} (earlier).bwm"
                self.save(others[name], name=_free(earlier, others))
            self.save(self.add(content, model, name), name=name)
            self.given[name] = model

    def model(self, id: str) -> Model:
        """The model itself.

        Parameters
        ----------
        id : str
        """
        given = {model.sha256: model for model in self.given.values()}
        return given.get(id) or self._loaded(self[id].id)

    def named(self, name: str | None) -> Model:
        """The model that a lab system asks for.

        Parameters
        ----------
        name : str or None
            None stands for the one model that the server was started with.
        """
        if name is None and len(self.given) == 1:
            (name,) = self.given
        if name in self.given:
            return self.given[name]
        ids = {saved.name: saved.id for saved in self.items()}
        if name in ids:
            return self.model(ids[name])
        cause = "No model was named." if name is None else f"There is no model '{name}'."
        if not ids:
            raise BandwiseError(f"{cause} None is open.", "Open a model file, or train one.")
        remedy = "Name a model with {}. The models are {}."
        raise BandwiseError(cause, remedy, Option("model"), listed([*self.given, *ids], 30))

    def report(self, id: str) -> bytes:
        """A model's report. For a model that came as a file, it is drawn when first wanted.

        Parameters
        ----------
        id : str
        """
        path = self.path / self[id].id / REPORT_FILE
        if not path.exists():
            report.write(self.model(id), path)
        return path.read_bytes()

    def _load(self, id: str) -> Model:
        model = load(self.path / id / MODEL_FILE)
        if model.sha256 != id:
            raise damaged(self.path / id / MODEL_FILE)
        return model


def _free(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name.removesuffix('.bwm')} ({number}).bwm" for number in count(2))
    return next(each for each in numbered if each not in taken) if name in taken else name
