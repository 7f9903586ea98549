"""The models of one process. They know nothing of the graph, and so outlast its changes."""

from functools import cached_property
from typing import TYPE_CHECKING

from kgservice.models.bundle import Bundle
from kgservice.models.comet import Comet
from kgservice.models.corec import Corec
from kgservice.models.explainer import Explainer
from kgservice.models.minilm import MiniLM
from kgservice.models.verifier import Verifier
from kgservice.text.language import English

if TYPE_CHECKING:
    from kgservice.qa.model import KagNet


class Models:
    """Each is loaded when it is first needed."""

    def __init__(self, device: str = "auto") -> None:
        self.device = device
        self._bundles: dict[str, Bundle] = {}

    def bundle(self, kind: str) -> Bundle:
        if kind not in self._bundles:
            self._bundles[kind] = Bundle.find(kind)
        return self._bundles[kind]

    @cached_property
    def english(self) -> English:
        return English()

    @cached_property
    def minilm(self) -> MiniLM:
        return MiniLM(self.device)

    @cached_property
    def corec(self) -> Corec:
        return Corec(self.bundle("corec"), self.device)

    @cached_property
    def comet(self) -> Comet:
        return Comet.load(self.bundle("comet"), self.minilm, self.device)

    @cached_property
    def explainer(self) -> Explainer:
        return Explainer(self.bundle("explainer"), self.device)

    @cached_property
    def verifier(self) -> Verifier:
        return Verifier(self.bundle("verifier"), self.device)

    @cached_property
    def kagnet(self) -> "KagNet":
        from kgservice.models.networks import torch_device  # PyTorch is slow to import.
        from kgservice.qa.model import KagNet

        return KagNet.load(self.bundle("kagnet"), torch_device(self.device))
