"""Which actions are in force, today and at each earlier moment. A moment is the id of an action."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple


class Switch(NamedTuple):
    """What one undo did."""

    moment: int
    action: int
    """The action that it took back or, by undoing an undo, brought back."""
    is_redo: bool


class Timeline:
    """The undos of a history. The latest one about an action decides, so a repeated undo is harmless."""

    def __init__(self) -> None:
        self.switches: dict[int, Switch] = {}
        """By the undo's id, oldest first."""
        self.undone = frozenset[int]()
        """The actions, other than undos, that are not in force today."""
        self._by_action: dict[int, tuple[Switch, ...]] = {}

    def after(self, undos: Sequence[tuple[int, int]]) -> "Timeline":
        """The timeline after later undos: the id of each and the id that it names, oldest first."""
        if not undos:
            return self
        later = Timeline()
        later.switches = self.switches.copy()
        later._by_action = self._by_action.copy()
        undone = set(self.undone)
        for moment, named in undos:
            earlier = later.switches.get(named)
            switch = Switch(moment, earlier.action, not earlier.is_redo) if earlier else Switch(moment, named, False)
            later.switches[moment] = switch
            later._by_action[switch.action] = (*later.switches_of(switch.action), switch)
            if switch.is_redo:
                undone.discard(switch.action)
            else:
                undone.add(switch.action)
        later.undone = frozenset(undone)
        return later

    def switched_after(self, moment: int) -> set[int]:
        """The actions that have been undone or redone since a moment."""
        later = takewhile(lambda switch: switch.moment > moment, reversed(self.switches.values()))
        return {switch.action for switch in later}

    def switches_of(self, action: int) -> tuple[Switch, ...]:
        """Each time that an action was undone or redone, oldest first."""
        return self._by_action.get(action, ())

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
