"""A slow, plain model of the history's rules. It shares no code with the ledger, and works everything out afresh.

Each action keeps what its author had on screen. A keyword is a number, so that it outlives its names.
"""

from dataclasses import dataclass, field

OWNER = "owner"


class RefusedError(Exception):
    pass


@dataclass
class Shown:
    """One name as somebody saw it."""

    own: list[int]
    """The keywords of that name. There are several only where an undo has joined them."""
    merged: dict[int, list[int]]
    """The keywords that were merged into those, each with the merges that took it there."""


@dataclass
class Write:
    """A label, a yes, a no, a skip or a clear for one photo."""

    photo: int
    kind: str
    names: set[str]
    base: int
    from_editor: bool = False
    screen: dict[str, Shown] = field(default_factory=dict)
    yields: set[str] = field(default_factory=set)
    disputes: set[str] = field(default_factory=set)

    def says(self):
        if self.kind == "complete":
            return {name: name in self.names for name in self.screen}
        return dict.fromkeys(self.names, self.kind == "yes")


@dataclass
class Action:
    who: str = OWNER
    writes: list[Write] = field(default_factory=list)
    edits: list[tuple] = field(default_factory=list)
    """Each is a verb, a keyword, and the name, survivor or meaning that it gets."""
    undoes: int | None = None


@dataclass
class Photo:
    said: dict[int, bool] = field(default_factory=dict)
    left_out: set[int] = field(default_factory=set)
    labels: list[int] = field(default_factory=list)
    answered_by: set[int] = field(default_factory=set)
    waiting: list[tuple[int, Write]] = field(default_factory=list)
    is_skipped: bool = False


class Model:
    def __init__(self, photos):
        self.photos = photos
        self.actions = {}
        """By number, from 1."""
        self.born = []
        """For each keyword, its first name and the action that made it."""

    @property
    def version(self):
        return len(self.actions)

    def in_force(self, version=None):
        standing = set()
        for number in range(1, (self.version if version is None else version) + 1):
            target = number
            stands = True
            while self.actions[target].undoes:
                target = self.actions[target].undoes
                stands = not stands
            standing = standing | {target} if stands else standing - {target}
        return standing

    def do(self, action):
        self.actions[self.version + 1] = action

    def undo(self, number):
        self.do(Action(undoes=number))

    def edit(self, verb, name, value=None):
        screen = State(self).screen
        value = screen[value].own[0] if verb == "merge" else value
        self.do(Action(edits=[(verb, keyword, value) for keyword in screen[name].own]))

    def write(self, who, writes, own_label=None, is_import=False):
        now = State(self)
        for write in writes:
            if not is_import:
                self._fit(who, write, now, own_label)
        for name in sorted({name for write in writes for name in write.names}):
            if now.has_vanished(name):
                self.born.append((name, self.version + 1))
        self.do(Action(who))
        screen = State(self).screen
        for write in writes:
            write.screen = screen
        self.actions[self.version].writes = writes

    def _fit(self, who, write, now, own_label):
        """Rules 2 and 3: find where the answer that stands holds against a write."""
        photo = write.photo
        seen = State(self, self.in_force(write.base))
        by_owner = {number for number in self.in_force() if self.actions[number].who == OWNER}
        protected = State(self, set() if who == OWNER else by_owner)
        awaits_the_owner = who != OWNER and photo in now.conflicts()
        if write.kind == "clear":
            is_owners = protected.photos[photo].labels or protected.photos[photo].said
            if is_owners or awaits_the_owner or now.photos[photo].answered_by - seen.photos[photo].answered_by:
                raise RefusedError
        is_label = write.kind == "complete"
        saw_a_label = own_label is not None or bool(seen.photos[photo].labels)
        is_blind = is_label and now.photos[photo].labels and not saw_a_label
        for name in write.names | (now.screen.keys() if is_label else set()):
            mine = name in write.names and write.kind != "no"
            theirs = bool(now.answer(photo, name)) if is_blind else now.answer(photo, name)
            saw = seen.answer(photo, name) if own_label is None else name in own_label
            adds_to_owners = mine and now.answer(photo, name) is None and protected.photos[photo].labels
            if theirs in (None, mine) and not adds_to_owners:
                continue
            if saw == mine or (is_label and saw_a_label and not saw and not mine):
                write.yields.add(name)  # only the other person changed it
            elif adds_to_owners or saw != theirs or awaits_the_owner or protected.answer(photo, name) == theirs:
                write.yields.add(name)
                write.disputes.add(name)


class State:
    """What some of the answers, by default all that are in force, add up to under today's keywords."""

    def __init__(self, model, counted=None):
        self.model = model
        self.in_force = model.in_force()
        self.edits = [(number, *edit) for number in sorted(self.in_force) for edit in model.actions[number].edits]
        self._read_keywords()
        self.photos = {photo: Photo() for photo in model.photos}
        for number in sorted(self.in_force if counted is None else counted):
            for write in model.actions[number].writes:
                self._apply(number, write, self.photos[write.photo])

    def answer(self, photo, name):
        """Rule 1: yes if any of the name's keywords is, else no if any is, else open."""
        keywords = self._all_called(name)
        said = [self.photos[photo].said.get(keyword) for keyword in keywords]
        if True in said:
            return True
        asked = {keyword for keyword in keywords if not self._was_made_anew(keyword, keywords)}
        return False if False in said or asked & self.photos[photo].left_out else None

    def labels(self):
        labelled = (photo for photo, answers in self.photos.items() if answers.labels)
        return {photo: {name for name in self.screen if self.answer(photo, name)} for photo in labelled}

    def meanings(self):
        """Each keyword that somebody has edited, that a photo has, or that an unlabelled photo is said to lack."""
        found = {}
        for photo, answers in self.photos.items():
            for name in self.screen:
                if self.answer(photo, name) or (self.answer(photo, name) is False and not answers.labels):
                    found[name] = ""
        meaning = {keyword: "" for _, _, keyword, _ in self.edits}
        meaning |= {keyword: text for _, verb, keyword, text in self.edits if verb == "describe"}
        for name, shown in self.screen.items():
            texts = [meaning[each] for group in (shown.own, shown.merged) for each in meaning if each in group]
            if texts:
                found[name] = next(filter(None, texts), "")
        return found

    def conflicts(self):
        """The actions that wait in Review, by photo."""
        found = {}
        for photo, answers in self.photos.items():
            for number, write in answers.waiting:
                named = self._today(write, write.names)
                for name in self._today(write, write.disputes):
                    if bool(self.answer(photo, name)) != (name in named and write.kind != "no"):
                        found.setdefault(photo, set()).add(number)
        return found

    def meant_by(self, typed):
        """What a name may stand for: the keyword in use that has it, or else each that has or once had it."""
        if typed in self.meanings():
            return {typed}
        return {name for name in self.screen for each in self._all_called(name) if typed in self.spellings[each]}

    def has_vanished(self, name):
        """Whether a name is unknown, or was only ever given by actions that have been undone."""
        return name not in self.meanings() and not any(map(self._stands, self._all_called(name)))

    def _stands(self, keyword):
        return self.model.born[keyword][1] in self.in_force

    def _was_made_anew(self, keyword, others):
        name = self.spellings[keyword][-1]
        return not self._stands(keyword) and any(self._stands(k) and self.spellings[k][-1] == name for k in others)

    def _all_called(self, name):
        return [*self.screen[name].own, *self.screen[name].merged] if name in self.screen else []

    def _today(self, write, names):
        keywords = {keyword for name in names for keyword in write.screen[name].own}
        return {name for name in self.screen if keywords.intersection(self._all_called(name))}

    def _read_keywords(self):
        self.spellings = [[name] for name, _ in self.model.born]
        merges = {}
        deleted = set()

        def follow(keyword):
            if keyword not in merges:
                return keyword, []
            number, into = merges[keyword]
            survivor, way = follow(into)
            return survivor, [number, *way]

        for number, verb, keyword, value in self.edits:
            if verb == "rename":
                self.spellings[keyword].append(value)
            elif verb == "delete":
                deleted.add(keyword)
            elif verb == "merge" and keyword not in merges and follow(value)[0] != keyword:
                merges[keyword] = (number, value)
        self.screen = {}
        for keyword in sorted(range(len(self.spellings)), key=self._stands, reverse=True):
            survivor, way = follow(keyword)
            if survivor not in deleted:
                shown = self.screen.setdefault(self.spellings[survivor][-1], Shown([], {}))
                if way:
                    shown.merged[keyword] = way
                else:
                    shown.own.append(keyword)

    def _apply(self, number, write, photo):
        if write.kind == "clear":
            self.photos[write.photo] = Photo(answered_by=photo.answered_by)
        elif write.kind == "skip":
            photo.is_skipped = not photo.labels
        else:
            self._apply_answers(number, write, photo)
            photo.answered_by.add(number)
            is_verdict = write.kind == "complete" and write.from_editor and self.model.actions[number].who == OWNER
            if is_verdict and not self._today(write, write.disputes):
                photo.waiting = [(earlier, other) for earlier, other in photo.waiting if earlier > write.base]
            photo.waiting.append((number, write))

    def _apply_answers(self, number, write, photo):
        is_label = write.kind == "complete"
        meets_unseen_label = is_label and set(photo.labels) - self.model.in_force(write.base)
        labellers = {self.model.actions[label].who for label in photo.labels}
        meets_owners_label = self.model.actions[number].who != OWNER and OWNER in labellers
        for name, is_yes in write.says().items():
            shown = write.screen[name]
            # An answer for a survivor also covers what was merged into it, unless that merge has been undone.
            covered = {*shown.own, *(each for each, way in shown.merged.items() if self.in_force.issuperset(way))}
            has_an_answer = covered & (photo.said.keys() | photo.left_out) or meets_unseen_label
            if not (name in write.yields and (has_an_answer or (is_yes and meets_owners_label))):
                photo.said = {keyword: said for keyword, said in photo.said.items() if keyword not in covered}
                if name in write.names:
                    photo.said |= dict.fromkeys(shown.own, is_yes)
            if is_label:
                photo.left_out |= covered
        if is_label:
            photo.labels.append(number)
            photo.is_skipped = False
