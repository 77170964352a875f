"""Which actions are in force, today and at each earlier moment. A moment is the id of an action."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple


class Switch(NamedTuple):
    """What one undo did."""

    moment: int
    action: int
    """The action that it took back or, by undoing an undo, brought back."""
    is_redo: bool


class Timeline:
    """The undos of a history. The latest one about an action decides, so a repeated undo is harmless."""

    def __init__(self, undos: Iterable[tuple[int, int]] = ()) -> None:
        """`undos` are the id of each undo and the id that it names, oldest first."""
        self.undos = tuple(undos)
        self.switches: dict[int, Switch] = {}
        """By the undo's id."""
        self._by_action: dict[int, list[Switch]] = defaultdict(list)
        for moment, named in self.undos:
            earlier = self.switches.get(named)
            switch = Switch(moment, earlier.action, not earlier.is_redo) if earlier else Switch(moment, named, False)
            self.switches[moment] = switch
            self._by_action[switch.action].append(switch)
        self.undone = frozenset(action for action, switches in self._by_action.items() if not switches[-1].is_redo)
        """The actions, other than undos, that are not in force today."""

    def switches_of(self, action: int) -> list[Switch]:
        """Each time that an action was undone or redone, oldest first."""
        return self._by_action.get(action, [])

    def original(self, action: int) -> int:
        """The action that an undo took back or brought back. Any other action is its own original."""
        return self.switches[action].action if action in self.switches else action

    def was_in_force(self, action: int, moment: int) -> bool:
        earlier = [switch for switch in self.switches_of(action) if switch.moment <= moment]
        return action <= moment and (not earlier or earlier[-1].is_redo)

    def is_undone(self, action: int) -> bool:
        """Whether an action has been taken back. An undo has, once what it did no longer holds."""
        if switch := self.switches.get(action):
            return (switch.action in self.undone) == switch.is_redo
        return action in self.undone
