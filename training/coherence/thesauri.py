"""Princeton WordNet and the Russian Wiktionary thesaurus, reduced to the common senses of single words."""

import io
import re
import sqlite3
import warnings
from collections import defaultdict
from contextlib import closing
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader
from wordfreq import zipf_frequency

from detectors.coherence.lexicon import TOO_GENERAL_RU, NounClass

DEBIAN_WORDNET = Path("/usr/share/wordnet")
_TOPS, _GROUP, _PERSON = "3", "14", "18"  # Numbers of WordNet's lexicographer files.
_CONCRETE = {"5", "6", "13", "20"}  # Animals, artefacts, food and plants.
_SHALLOWEST_CONCRETE = 7
"""Here WordNet is so detailed that even "bird" has too many kinds, so a sense this deep is never too general."""
_CONCRETE_TOPS = {"animal.n.01", "plant.n.02", "food.n.01"}
_MOST_KINDS = {"n": 700, "v": 120}
_MOST_FREQUENT_ZIPF = 5.6
_MARGINAL_SENSE = re.compile(r"\{\{(п\.|перен\.|разг\.|прост\.|устар\.|рег\.|сленг|бранн?\.|[\w.]*жарг\.)[|}]")


class _DebianReader(WordNetCorpusReader):
    """Debian's package lacks the list of lexicographer files, and the index that maps between versions."""

    def open(self, file: str) -> Any:
        return io.StringIO("\n".join(f"{n} {n} 0" for n in range(45))) if file == "lexnames" else super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        return None


class EnglishThesaurus:
    def __init__(self, folder: Path = DEBIAN_WORDNET) -> None:
        nltk.data.path.append(str(folder))  # nltk reads corpora only from folders on this list.
        with warnings.catch_warnings(action="ignore"):
            self._reader = _DebianReader(str(folder), None)
        self._counts = {key: int(n) for key, _, n in map(str.split, (folder / "cntlist.rev").read_text().splitlines())}
        self.senses = cache(self._senses)
        self._too_general = cache(self._has_too_many_kinds)

    def lemmas(self) -> list[str]:
        return [lemma for lemma in self._reader.all_lemma_names() if lemma.isalpha()]

    def noun_class(self, lemma: str) -> NounClass:
        sense = next(iter(self.senses(lemma)), None)
        if sense is None:
            return ""
        if sense.synset().pos() != "n":
            return "other"
        classes: dict[str, NounClass] = {_PERSON: "person", _GROUP: "group"}
        return "person" if lemma == "person" else classes.get(sense.synset().lexname(), "thing")

    def derived(self, lemma: str) -> set[str]:
        senses = self._reader.lemmas(lemma)
        related = {other.name().lower() for s in senses for other in s.derivationally_related_forms() + s.pertainyms()}
        return {other for other in related if other.isalpha() and other[:2] == lemma[:2]} - {lemma}

    def broader(self, lemma: str) -> set[str]:
        found: set[str] = set()
        level = [sense.synset() for sense in self.senses(lemma)]
        for _ in range(4 if level and level[0].lexname() in _CONCRETE else 3):
            level = [above for synset in level for above in synset.hypernyms() + synset.instance_hypernyms()]
            level = [synset for synset in level if not self._too_general(synset)]
            found.update(word for synset in level for word in self._named_by(synset))
        return {word for word in found if zipf_frequency(word, "en") < _MOST_FREQUENT_ZIPF} - {lemma}

    def synonyms(self, lemma: str) -> set[str]:
        return {word for sense in self.senses(lemma) for word in self._named_by(sense.synset())} - {lemma}

    def _senses(self, lemma: str) -> list[Any]:
        """The commonest sense, and those at least a third as common. Unattested words keep their first."""
        senses = sorted(self._reader.lemmas(lemma), key=lambda sense: -self._count(sense))
        return senses[:1] + [s for s in senses[1:3] if 3 * self._count(s) >= max(1, self._count(senses[0]))]

    def _count(self, sense: Any) -> int:
        return self._counts.get(sense.key(), 0)

    def _named_by(self, synset: Any) -> list[str]:
        words = [name.lower() for name in synset.lemma_names() if name.isalpha()]
        return [word for word in words if any(sense.synset() == synset for sense in self.senses(word))]

    def _has_too_many_kinds(self, synset: Any) -> bool:
        if synset.name() in _CONCRETE_TOPS:
            return False
        if synset.lexname() == _TOPS:
            return True
        if synset.lexname() in _CONCRETE and synset.min_depth() >= _SHALLOWEST_CONCRETE:
            return False
        with warnings.catch_warnings(action="ignore"):
            kinds = synset.closure(lambda below: below.hyponyms())
            return any(count > _MOST_KINDS[synset.pos()] for count, _ in enumerate(kinds))


class RussianThesaurus:
    """Reads the database inside `wiki-ru-wordnet`, without its slang, dated and figurative senses."""

    def __init__(self) -> None:
        self._words: dict[int, set[str]] = defaultdict(set)
        self._above: dict[int, set[int]] = defaultdict(set)
        self._names: dict[str, set[int]] = defaultdict(set)
        path = Path(str(files("wiki_ru_wordnet") / "database" / "wikiwordnet.db"))
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
            for synset, word, gloss in database.execute(
                "SELECT synset_id, lemma, substr(definition, 1, 120) FROM synsets"
            ):
                if word.isalpha() and not _MARGINAL_SENSE.search(gloss):
                    lemma = word.lower().replace("ё", "е")
                    if word.islower():
                        self._words[synset].add(lemma)
                    else:
                        self._names[lemma].add(synset)
            for synset, above in database.execute("SELECT sid, hypersid FROM hypernyms"):
                self._above[synset].add(above)

    def lemmas(self) -> set[str]:
        return {*self._synsets, *self._names}

    def broader(self, lemma: str) -> set[str]:
        parents = {above for synset in self._synsets.get(lemma) or self._names[lemma] for above in self._above[synset]}
        # A second step only through a word with one sense: the thesaurus often attaches a link to the wrong one.
        sure = [synset for synset in parents if any(len(self._synsets[word]) == 1 for word in self._words[synset])]
        synsets = parents.union(*(self._above[synset] for synset in sure))
        general = [synset for synset in synsets if self._words[synset] & {"имя", "топоним", "фамилия"}]
        words = {word for synset in synsets.difference(general) for word in self._words[synset]}
        return words - TOO_GENERAL_RU - self.synonyms(lemma) - {lemma}

    def synonyms(self, lemma: str) -> set[str]:
        return {word for synset in self._synsets.get(lemma, ()) for word in self._words[synset]} - {lemma}

    @cached_property
    def _synsets(self) -> dict[str, set[int]]:
        synsets: dict[str, set[int]] = defaultdict(set)
        for synset, words in self._words.items():
            for word in words:
                synsets[word].add(synset)
        return dict(synsets)
