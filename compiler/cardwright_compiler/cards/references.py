"""Puts in place of each pronoun a phrase that says exactly what it stands for."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from cardwright.contract.catalog import SlotRole

from ..model.phrases import Phrase, Sense, Slot, SlotForm
from .misreferences import NAME_IT, check_nothing_is_nearer
from .pool import Reading
from .referents import Referent, chosen_first, described, referents
from .senses import Senseless, Senses, gives_a_line, is_given, supplied
from .words import Words, split

_SAID_OF_A_CHOICE = {(owner, word) for owner in ("the", "your") for word in ("selected", "chosen")}


class _Place(NamedTuple):
    """Where a pronoun stands."""

    effect: Reading | None = None  # the effect that is done to it
    holder: Reading | None = None  # who has the unquoted line around it, unless that is this card
    is_granted: bool = False
    is_apart: bool = False
    is_anchor: bool = False  # whether another piece is placed by it, as in "behind it"
    is_of_an_enemy: bool = False  # whether it is in what is said of an enemy
    beside: tuple[Reading, ...] = ()  # other lines of the same bullet, which run by themselves


class _NotYetChosen(Senseless):
    def __init__(self, word: Reading, choice: Reading) -> None:
        message = f'"{word.text}" is asked about before "{choice.text}" has been chosen.'
        super().__init__("unknown-pronoun", word, message, 'Begin with "Choose ...", and then refer to it.')
        self.choice = choice


def resolve(
    senses: Senses, reading: Reading, picks: Mapping[int, int], is_lent: bool = False
) -> tuple[Reading, set[Hashable]]:
    """Also gives the places of the choices that are referred to. `picks` settles ambiguous pronouns."""
    if _has_nothing_to_resolve(senses, reading):
        return reading, set()
    resolver = _Resolver(senses, reading, picks, is_lent)
    try:
        return resolver.resolved(reading, _Place()), resolver.kept()
    except _NotYetChosen as fault:
        resolver = _Resolver(senses, reading, picks, is_lent)
        reordered = chosen_first(senses, reading, fault.choice, fault.about)
        return resolver.resolved(reordered, _Place()), resolver.kept()


def _has_nothing_to_resolve(senses: Senses, line: Reading) -> bool:
    """Outside a given line, neither "this" nor a lone choice can refer to anything."""
    if line.phrases & (senses.meaning(Sense.PRONOUN, Sense.CHOSEN, Sense.OTHER) | senses.such(gives_a_line)):
        return False
    return len(line.those(senses.meaning(Sense.CHOOSER))) < 2


class _Resolver:
    def __init__(self, senses: Senses, line: Reading, picks: Mapping[int, int], is_lent: bool) -> None:
        self._senses, self._line, self._picks, self._is_lent = senses, line, picks, is_lent
        self._at_issue = senses.meaning(Sense.THIS, Sense.PRONOUN, Sense.CHOSEN, Sense.OTHER, Sense.CHOOSER)
        self._chosen: set[Hashable] = set()
        self._uses: list[tuple[Referent, Reading]] = []
        self._kept_within: set[Hashable] = set()
        self._names_of_this: set[Words] = set()
        self._effects: dict[int, Reading] = {}
        self._last_pronoun: tuple[Reading, Referent] | None = None

    @cached_property
    def _referents(self) -> list[Referent]:
        found = sorted(referents(self._senses, self._line), key=lambda referent: referent.words.start)
        return list({referent.key: referent for referent in reversed(found)}.values())[::-1]

    def kept(self) -> set[Hashable]:
        """One choice is remembered at a time."""
        kept = [referent for referent, _ in self._uses]
        for referent, word in self._uses:
            if later := [
                r for r in kept if referent.words.start < r.words.start and r.words.end <= word.start
            ]:
                message = (
                    f'"{word.text}" cannot refer to "{referent.words.text}" across "{later[0].words.text}".'
                )
                hint = "Say all that happens to one choice before the next is made."
                raise Senseless("unknown-pronoun", word, message, hint)
        return {referent.key for referent in kept} | self._kept_within

    def resolved(self, reading: Reading, place: _Place) -> Reading:
        senses = self._senses
        means, phrase = senses.of(reading), senses.phrase(reading)
        if not self._at_issue >> reading.phrase & 1 and Sense.ALTERNATIVES not in means:
            return self._within(reading, phrase, place)
        if Sense.THIS in means and place.holder and not reading.implied:
            raise self._out_of_reach(reading, place.holder)
        if Sense.PRONOUN in means or Sense.CHOSEN in means:
            return self._meant(reading, place)
        if Sense.OTHER in means:
            return self._other(reading, place)
        if Sense.CHOOSER in means:
            # A wording that says two things of one choice has its words twice.
            if (key := (reading.start, reading.end)) in self._chosen:
                again = next(referent for referent in self._referents if referent.key == key)
                return self._as_vocabulary(self._reference(again, reading, place), phrase.vocabulary)
            self._check_new_choice(reading, place)
            self._chosen.add(key)
        if Sense.ALTERNATIVES in means:
            return self._alternatives(reading, place)
        return self._within(reading, phrase, place)

    def _within(self, reading: Reading, phrase: Phrase, place: _Place) -> Reading:
        return reading.with_inner(
            lambda n, inner: self._inner(reading, phrase.slots[n], inner, place), self._at_issue
        )

    def _check_new_choice(self, choice: Reading, place: _Place) -> None:
        """ "The selected unit" is a choice only where it is first spoken of."""
        if split(choice.text)[:2] not in _SAID_OF_A_CHOICE:
            return
        wanted, apart = described(self._senses, choice, Sense.CHOOSER), _apart(place)
        for earlier in self._referents:
            is_made = earlier.key in self._chosen and id(earlier.words) not in apart
            if is_made and _may_be(earlier, wanted) and wanted.traits <= earlier.traits:
                message = f'"{choice.text}" could be "{earlier.words.text}", or another choice.'
                raise Senseless("ambiguous-pronoun", choice, message, 'Write "it", or "another ...".')

    def _alternatives(self, reading: Reading, place: _Place) -> Reading:
        """What one alternative chooses has not been chosen in another."""
        slots, before, after = self._senses.phrase(reading).slots, set(self._chosen), set(self._chosen)

        def one(number: int, inner: Reading) -> Reading:
            self._chosen = set(before)
            found = self._inner(reading, slots[number], inner, place)
            after.update(self._chosen)
            return found

        resolved = reading.with_inner(one)
        self._chosen = after
        return resolved

    def _inner(self, around: Reading, slot: Slot, inner: Reading, place: _Place) -> Reading:
        senses = self._senses
        if inner.quoted:
            line, kept = resolve(senses, inner, self._picks)
            self._kept_within |= kept
            return line
        means = senses.of(around)
        if is_given(slot):
            who = senses.named(around, "who")
            holder = senses.bare(self._again(who, place)) if who else None
            holder = place.holder if holder is None or Sense.THIS in senses.of(holder) else holder
            is_granted = slot.role == SlotRole.GRANTED
            return self.resolved(inner, _Place(None, holder, is_granted, beside=place.beside))
        if slot.role == SlotRole.INCLUDED:
            others = tuple(other for _, other in senses.inner(around) if other is not inner)
            return self.resolved(inner, place._replace(beside=place.beside + others))
        if slot.of == "target" and senses.phrase(around).vocabulary != "target":
            is_wrapper = place.effect and senses.bare(around) is not around
            return self.resolved(inner, place if is_wrapper else place._replace(effect=around))
        if senses.bare(inner) is not inner and [own.of for own, _ in senses.inner(inner)] == ["target"]:
            # A game's own vocabulary may stand between an effect and its target.
            return self.resolved(inner, place._replace(effect=around if senses.of(around) else None))
        subject = senses.named(around, "members") or senses.named(around, "who")
        if slot.of == "predicate" and subject:
            place = place._replace(is_of_an_enemy=described(senses, subject, Sense.NAMED).side == Sense.ENEMY)
        is_same = slot.of in ("group", "target") and not means & {Sense.NAMED, Sense.CHOOSER}
        is_apart = Sense.APART in means or (place.is_apart and slot.of in ("someone", "class"))
        is_anchor = is_apart or (place.is_anchor and slot.of == "group")
        effect = place.effect if is_same else None
        return self.resolved(inner, place._replace(effect=effect, is_apart=is_apart, is_anchor=is_anchor))

    def _again(self, reading: Reading, place: _Place) -> Reading:
        """What some words have resolved to, with no second choice made."""
        bare = self._senses.bare(reading)
        is_pronoun = self._senses.of(bare) & {Sense.PRONOUN, Sense.CHOSEN}
        if not is_pronoun or self._is_for_the_rules(bare):
            return bare
        return self._referent(bare, place._replace(effect=self._effects.get(bare.start))).words

    def _other(self, reading: Reading, place: _Place) -> Reading:
        """ "Other" leaves out the one just named, or else this card."""
        members, others = self._senses.named(reading, "members"), self._senses.named(reading, "others")
        assert members and others
        wanted = described(self._senses, members, Sense.PRONOUN)
        if Sense.PREVIOUS not in self._senses.of(others):
            names_a_friend = any(Sense.FRIEND in self._senses.of(found) for found in members.walk())
            if Sense.THIS in self._senses.of(others) and wanted.side == Sense.ENEMY and names_a_friend:
                message = f'"{others.text}" is not one of "{members.text}", so it cannot be left out of them.'
                raise Senseless("unknown-pronoun", reading, message, 'Say "another" of the friendly piece.')
            return reading.with_inner(lambda _, inner: self.resolved(inner, place._replace(effect=None)))
        # In "next to another friend", the word is about the subject, unless that is no friend.
        if place.is_apart and not (place.is_of_an_enemy and wanted.side == Sense.FRIEND):
            return self.resolved(members, place)
        fitting = [
            r for r in self._earlier(reading) if not r.is_plural and _may_be(r, wanted) and not r.is_nested
        ]
        spoken = [r for r in fitting if r.is_spoken]
        unspoken = [r for r in fitting if wanted.side == Sense.ENEMY]
        last = (spoken or unspoken or [self._this(reading)])[-1]
        if last.sense == Sense.THIS and wanted.side == Sense.ENEMY:
            message = f'Nothing earlier in this line says which one "{reading.text}" leaves out.'
            raise Senseless("unknown-pronoun", reading, message, "Name the first one, or leave out the word.")
        left_out = self._reference(last, reading, place)
        return reading.with_inner(
            lambda _, inner: left_out if inner is others else self.resolved(inner, place)
        )

    def _meant(self, word: Reading, place: _Place) -> Reading:
        if self._is_for_the_rules(word):
            return word
        if place.effect:
            self._effects[word.start] = place.effect
        referent = self._referent(word, place)
        last = self._last_pronoun
        elsewhere = last[0] if last and last[1].sense != Sense.THIS and id(last[0]) in _apart(place) else None
        check_nothing_is_nearer(self._senses, self._line, word, referent, elsewhere)
        self._last_pronoun = word, referent
        meant, members = self._reference(referent, word, place), self._senses.named(word, "members")
        if members and not self._is_called(referent, members):
            return supplied(
                self._senses.phrases(Sense.NARROWED)[0], word, meant, self.resolved(members, place)
            )
        return meant

    def _is_called(self, referent: Referent, members: Reading) -> bool:
        """Whether the line has said that it is one of these."""
        if referent.sense == Sense.THIS:
            return referent.is_spoken and set(split(members.text)) - {"the"} <= set(
                split(referent.words.text)
            )
        return described(self._senses, members, Sense.PRONOUN).traits <= referent.traits

    def _is_for_the_rules(self, word: Reading) -> bool:
        """Whether a phrase that says nothing of its meaning gives this pronoun its value."""
        reads = self._senses.phrase(word).footprint.reads
        return Sense.PRONOUN in self._senses.of(word) and any(
            reads & self._senses.phrase(found).footprint.assigns and not self._senses.of(found)
            for found in self._line.walk()
            if found.start < word.start
        )

    def _earlier(self, word: Reading) -> list[Referent]:
        return [r for r in self._referents if not r.is_spoken or r.words.end <= word.start]

    def _this(self, word: Reading) -> Referent:
        this = [phrase for phrase in self._senses.phrases(Sense.THIS) if phrase.vocabulary == "group"]
        return Referent(supplied(this[0], word), Sense.THIS, side=Sense.FRIEND)

    def _referent(self, word: Reading, place: _Place) -> Referent:
        found = self._candidates(word, place)
        if not found:
            message = f'Nothing earlier in this line says what "{word.text}" stands for.'
            raise Senseless("unknown-pronoun", word, message, NAME_IT)
        # What another line of the bullet has named gives way to what this one has.
        apart = _apart(place)
        found = [r for r in found if r.sense != Sense.NAMED or id(r.words) not in apart] or found
        if len(found) > 1 and word.start not in self._picks:
            names = [_name_of(referent, word) for referent in found]
            message = f'"{word.text}" could refer to {names[0]} or to {names[1]}.'
            raise Senseless("ambiguous-pronoun", word, message, NAME_IT, [r.words for r in found])
        return found[min(self._picks.get(word.start, 0), len(found) - 1)]

    def _candidates(self, word: Reading, place: _Place) -> list[Referent]:
        senses, earlier = self._senses, self._earlier(word)
        apart = _apart(place)
        earlier = [r for r in earlier if r.sense in (Sense.THIS, Sense.NAMED) or id(r.words) not in apart]
        means, members = senses.of(word), senses.named(word, "members")
        if Sense.CHOSEN in means:
            # A wording that brings this in has the choice among its own words.
            reach = word.end if word.implied else word.start
            choices = (r for r in self._referents if r.sense == Sense.CHOOSER and id(r.words) not in apart)
            return [r for r in choices if r.words.end <= reach][-1:]
        if Sense.PLURAL in means and place.is_apart:
            return [r for r in earlier if r.is_plural][-1:]
        subject = [r for r in earlier if place.holder and r.words.identity == place.holder.identity]
        if split(word.text) == ("it",):
            subject = [r for r in subject if not r.is_plural or r.is_one_by_one]
        if subject and not members:
            return subject
        # In "each enemy takes 1 damage unless it is Undead", this card is not meant.
        last = [r for r in earlier if r.is_spoken and not r.is_nested][-1:]
        if any(r.is_one_by_one for r in last) and Sense.PERSONAL not in means and not place.effect:
            return []
        if any(r.is_plural for r in earlier) and (Sense.PLURAL not in means or not place.effect):
            earlier = [r for r in earlier if not r.is_plural or r in subject or r.sense == Sense.CHOOSER]
            if not earlier and Sense.PERSONAL not in means:
                return []
        spoken = [r for r in earlier if r.is_spoken]
        spoken = [r for r in spoken if not r.is_nested] or spoken
        unspoken = [r for r in earlier if not r.is_spoken]
        if spoken and Sense.PERSONAL not in means and self._was_just_chosen(spoken[-1], members):
            return spoken[-1:]
        if members:
            wanted = described(senses, members, Sense.PRONOUN)
            fitting = [r for r in spoken if r.sense != Sense.THIS and _may_be(r, wanted)]
            exact = [r for r in fitting if wanted.traits <= r.traits]
            aside = [r for r in earlier if r.is_spoken and self._is_called(r, members)]
            found = exact or (aside if wanted.traits else []) or fitting
            if self._needs_no_introduction(word, wanted, found):
                self._names_of_this.add(split(word.text))
                return [replace(self._this(word), is_spoken=False)]
            return self._acted_on(found) or found or unspoken or aside
        if Sense.PERSONAL in means and all(r.sense != Sense.THIS for r in spoken):
            spoken = [self._this(word), *spoken]
        # After "On kill:", "the Hero behind it" may be behind either.
        if place.is_anchor and all(r.sense == Sense.THIS and r.words.implied for r in spoken):
            victims = [r for r in unspoken if r.sense == Sense.UNDERGOER]
            if spoken and victims and split(word.text) == ("it",):
                return [*spoken, *victims]
        return self._by_place(word, place.effect, spoken, unspoken)

    def _acted_on(self, named: list[Referent]) -> list[Referent]:
        """Of several pieces that a line has named, "that one" is the one to which something was done."""
        senses = self._senses
        if any(referent.sense != Sense.NAMED for referent in named):
            return []
        targets = (found for found in self._line.walk() if senses.phrase(found).vocabulary == "target")
        acted_on = {senses.bare(target).identity for target in targets}
        return [referent for referent in named if referent.words.identity in acted_on]

    def _was_just_chosen(self, last: Referent, members: Reading | None) -> bool:
        """What a line has told the player to choose is what it goes on to speak of."""
        senses = self._senses
        choosing = (found for found in self._line.walk() if Sense.CHOOSING in senses.of(found))
        if not any(inner is last.words for found in choosing for _, inner in senses.inner(found)):
            return False
        return members is None or self._is_called(last, members)

    def _needs_no_introduction(self, word: Reading, wanted: Referent, others: list[Referent]) -> bool:
        """ "The creature" may be this card, and on an attached card so may "the Hero"."""
        if split(word.text)[0] != "the" or wanted.side or (wanted.traits and not self._is_lent):
            return False
        triggers = (r for r in self._line.walk() if self._senses.phrase(r).vocabulary == "trigger")
        is_a_role = any(inner is word for trigger in triggers for inner in trigger.walk())
        return is_a_role or not others or split(word.text) in self._names_of_this

    def _by_place(
        self, word: Reading, effect: Reading | None, spoken: list[Referent], unspoken: list[Referent]
    ) -> list[Referent]:
        """What is done to a pronoun, and by whom, often leaves one thing that it can be."""
        this = [r for r in spoken if r.sense == Sense.THIS]
        others = [r for r in spoken if r.sense != Sense.THIS]
        polarity = self._polarity(effect) if effect else None
        is_object = effect is not None and effect.start < word.start
        if polarity == Sense.HARM and is_object:
            victims = [r for r in unspoken if r.sense == Sense.UNDERGOER]
            # In "when this attacks, lower its strength", the loss may well be the attacker's own price.
            if not others and split(word.text) == ("its",):
                return [*this, *victims] or unspoken or [self._this(word)]
            return others or victims or [*this, *unspoken]
        if not this or not others:
            return spoken or [self._this(word)]
        if Sense.PERSONAL in self._senses.of(word) and all(r.sense != Sense.CHOOSER for r in others):
            return [*this, *self._persons_among(others)] if this[0].words.start == word.start else this
        if polarity == Sense.HARM and all(r.side == Sense.ENEMY for r in others):
            return others
        if polarity == Sense.HELP:
            others = [r for r in others if r.side != Sense.ENEMY and (r.side or r.sense != Sense.UNDERGOER)]
            return [r for r in spoken if r in this or r in others]
        return others if others[-1].sense == Sense.CHOOSER and spoken[-1] is others[-1] else spoken

    def _persons_among(self, others: list[Referent]) -> list[Referent]:
        """In "when a Hero hits her, she ...", the first pronoun is no subject, and it settles the second."""
        senses = self._senses
        triggers = (found for found in self._line.walk() if senses.phrase(found).vocabulary == "trigger")
        if any(trigger.phrases & senses.meaning(Sense.PERSONAL) for trigger in triggers):
            return []
        return [r for r in others if senses.words_for_persons.intersection(split(r.words.text))]

    def _polarity(self, effect: Reading) -> Sense | None:
        means = self._senses.of(effect)
        for slot, inner in self._senses.inner(effect) if Sense.GIFT in means else ():
            if is_given(slot):
                signs = {value > 0 for value in self._signed(inner)}
                means = self._senses.of(inner) | {Sense.HELP if up else Sense.HARM for up in signs}
        stated = means & {Sense.HARM, Sense.HELP}
        return Sense(min(stated)) if len(stated) == 1 else None

    def _signed(self, reading: Reading) -> Iterator[int]:
        is_joined = Sense.JOINED in self._senses.of(reading)
        for slot, fill in zip(self._senses.phrase(reading).slots, reading.fills, strict=True):
            if slot.form == SlotForm.SIGNED and isinstance(fill.value, int):
                yield fill.value
            elif is_joined and isinstance(fill.value, Reading):
                yield from self._signed(fill.value)

    def _reference(self, referent: Referent, word: Reading, place: _Place) -> Reading:
        if place.holder and referent.words.identity == place.holder.identity:
            return self._this(word).words
        is_fixed = referent.sense != Sense.NAMED
        if place.holder and (referent.sense == Sense.THIS or (is_fixed and place.is_granted)):
            raise self._out_of_reach(word, place.holder)
        if referent.sense == Sense.THIS:
            return self._this(word).words
        if referent.sense == Sense.NAMED:
            return self.resolved(referent.words, place._replace(effect=None))
        if referent.sense == Sense.CHOOSER:
            if referent.key not in self._chosen:
                raise _NotYetChosen(word, referent.words)
            self._uses.append((referent, word))
            return supplied(self._senses.phrases(Sense.CHOSEN)[0], word)
        # The game's own word for the role, if the trigger allows one.
        around = self._senses.within(self._line)
        roles = [
            phrase
            for phrase in self._senses.phrases(referent.sense)
            if phrase.vocabulary == "group"
            and all(
                company.is_wanted == bool(company.meanings & around) for company in phrase.clauses.company
            )
        ]
        role = min(roles, key=_vagueness)
        members = self._senses.named(referent.words, "members")
        if members and Sense.PLURAL in role.clauses.means:
            narrowed = self._senses.phrases(Sense.NARROWED)[0]
            return supplied(narrowed, word, supplied(role, word), self.resolved(members, _Place()))
        return supplied(role, word)

    def _as_vocabulary(self, group: Reading, vocabulary: str) -> Reading:
        for phrase in self._senses.rules.phrases if vocabulary != "group" else ():
            is_wrapper = len(phrase.patterns[0]) == 1 and [slot.of for slot in phrase.slots][:1] == ["group"]
            if phrase.vocabulary == vocabulary and is_wrapper:
                return supplied(phrase, group, group)
        return group

    def _out_of_reach(self, word: Reading, holder: Reading) -> Senseless:
        message = f'"{word.text}" cannot be told apart from "{holder.text}" in what that is given.'
        hint = "Put the condition first, or put the given line in quotes, where this is whoever has it."
        return Senseless("unknown-pronoun", word, message, hint)


def _name_of(referent: Referent, word: Reading) -> str:
    if referent.sense == Sense.THIS and referent.words.start == word.start:
        return "this card"
    return f'"{referent.words.text}"' if referent.is_spoken else "the other piece in it"


def _apart(place: _Place) -> set[int]:
    return {id(found) for line in place.beside for found in line.walk()}


def _may_be(referent: Referent, wanted: Referent) -> bool:
    return None in (referent.side, wanted.side) or referent.side == wanted.side


def _vagueness(role: Phrase) -> tuple[bool, int]:
    company = role.clauses.company
    return any(wanted.meanings & {Sense.DOER, Sense.UNDERGOER} for wanted in company), -len(company)
