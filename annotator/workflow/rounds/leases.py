"""Which browser tab has which photos, so that no two get the same."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass

from annotator.project.offers import Offer

LEASE_SECONDS = 120


@dataclass(frozen=True)
class _Lease:
    tab: str
    ends: float


class Leases:
    """A tab keeps its photos for as long as it goes on asking for them."""

    def __init__(self) -> None:
        self._by_photo: dict[int, _Lease] = {}
        self._lock = threading.Lock()

    def renew(self, tab: str, offers: Sequence[Offer], holding: Sequence[int], length: int) -> list[Offer]:
        """Lease up to `length` of the offers that no other tab has, starting with the photos that it is holding."""
        place = {photo: at for at, photo in enumerate(holding)}
        preferred = sorted(offers, key=lambda offer: place.get(offer.photo, len(holding)))
        with self._lock:
            now = time.monotonic()
            others = {photo: lease for photo, lease in self._by_photo.items() if lease.tab != tab and lease.ends > now}
            queue = [offer for offer in preferred if offer.photo not in others][:length]
            self._by_photo = others | {offer.photo: _Lease(tab, now + LEASE_SECONDS) for offer in queue}
        return queue

    def release(self, tab: str) -> None:
        with self._lock:
            self._by_photo = {photo: lease for photo, lease in self._by_photo.items() if lease.tab != tab}
