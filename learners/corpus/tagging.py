"""Each token's word class: the lexicon's, corrected by its neighbours."""

import numpy as np

from learners.arrays import Array, shifted
from learners.corpus.lexicon import FUNCTION, NOMINALS, NOUNS, Tag, among
from learners.corpus.tokens import Tokens, Vocabulary

PARTICLES = "de van von der den da di del della du des dos la le bin ibn al el y upon am sur &"


def tag_tokens(vocabulary: Vocabulary, word: Array) -> Array:
    """Sentences come one after another, each opened by the empty word."""
    tag = _by_spelling(vocabulary)[word]
    _join_names(vocabulary, word, tag)
    _find_verbs(vocabulary, word, tag)
    _find_nouns(vocabulary, word, tag)
    return tag


def find_addresses(tokens: Tokens) -> Array:
    """The words inside paths and addresses: "/usr/sbin", "ada@example.org", "main.cf"; but not "HIV/AIDS"."""
    vocabulary, word = tokens.vocabulary, tokens.word
    wordlike = vocabulary.matching(r"^[\p{L}\p{N}]")[word]
    part = wordlike | vocabulary.listed("/ \\ . : @ _ - ~")[word]
    glued = part & shifted(part, -1) & (tokens.start == shifted(tokens.end, -1))
    sign = np.flatnonzero(glued[2:] & vocabulary.listed("/ . @")[word[1:-1]]) + 1
    small = vocabulary.matching(r"^\p{Ll}{2}")
    rooted = vocabulary.listed("/")[word[sign]] & (vocabulary.listed("/ ~ .")[word[sign - 1]] | ~glued[sign])
    rooted &= ~vocabulary.listed(") ] % +")[word[sign - 1]] | (tokens.start[sign] > tokens.end[sign - 1])
    dotted = vocabulary.listed(". @")[word[sign]] & glued[sign] & small[word[sign + 1]]
    dotted &= vocabulary.matching(r"^\p{Ll}{3}")[word[sign - 1]]  # "mg.kg" is a unit.
    stretch = np.cumsum(~glued, dtype=np.int32)
    return wordlike & np.isin(stretch, stretch[sign[rooted | dotted]], kind="table")


def _by_spelling(vocabulary: Vocabulary) -> Array:
    tag = vocabulary["tag"].copy()
    plain_function = among(tag, *FUNCTION) & vocabulary.matching(r"^.\p{Ll}*$") & ~vocabulary.listed("May Will")
    tag[vocabulary.matching(r"^(\p{Lu}|(al|el|d|l)[-']\p{Lu})") & ~plain_function] = Tag.NAME
    tag[vocabulary.matching(r"^([A-HJ-Z]|[IVX]{2,4})$")] = Tag.SYMBOL
    tag[vocabulary.listed("I")] = Tag.PRONOUN
    tag[vocabulary.matching(r"^$")] = Tag.START
    return tag


def _join_names(vocabulary: Vocabulary, word: Array, tag: Array) -> None:
    """The small words inside names: "Ludwig van Beethoven", "Elizabeth I", "Doctor Who"."""
    name = tag == Tag.NAME
    particle = vocabulary.listed(PARTICLES)[word]
    after_name = shifted(name, -1) | (shifted(particle, -1) & shifted(name, -2))
    before_name = shifted(name, 1) | (shifted(particle, 1) & shifted(name, 2))
    tag[particle & after_name & before_name] = Tag.NAME
    capital = vocabulary.matching(r"^\p{Lu}\p{Ll}") & ~vocabulary.listed("The An")
    tag[capital[word] & (shifted(name, -1) | shifted(name, 1))] = Tag.NAME
    acts = among(shifted(tag, 1), Tag.VERB, Tag.AUXILIARY, Tag.ADVERB)
    tag[vocabulary.listed("I")[word] & among(shifted(tag, -1), Tag.NAME, Tag.NOUN) & ~acts] = Tag.SYMBOL
    tag[(tag == Tag.SYMBOL) & shifted(name, -1)] = Tag.NAME


def _find_verbs(vocabulary: Vocabulary, word: Array, tag: Array) -> None:
    """Verbs that look like nouns: "may cause", "Peru borders Chile", "aspirin causes ulcers"."""
    verbal = vocabulary["verbal"][word]
    before, after = shifted(tag, -1), shifted(tag, 1)
    trigger = (vocabulary["tag"] == Tag.AUXILIARY) & ~vocabulary.listed("has have had having")
    trigger = (trigger | vocabulary.listed("not n't they we you who"))[word]
    led = shifted(trigger, -1) | ((before == Tag.ADVERB) & shifted(trigger, -2))
    takes_object = among(after, Tag.ARTICLE, Tag.QUANTIFIER, Tag.PRONOUN, Tag.NUMBER, *NOMINALS)
    bare = (tag == Tag.NOUN) & (led | (among(before, Tag.TO, Tag.RELATIVE, Tag.PLURAL) & takes_object))
    subject = among(before, Tag.PRONOUN, Tag.RELATIVE, Tag.ADVERB) & ~vocabulary.listed("that")[shifted(word, -1)]
    subject |= among(before, Tag.NOUN, Tag.NAME, Tag.CLOSE, Tag.RELATIVE) & takes_object
    subject |= (
        (before == Tag.NAME) & among(after, Tag.PREPOSITION, Tag.TO, Tag.ADVERB) & (shifted(tag, -2) != Tag.PREPOSITION)
    )
    tag[verbal & (bare | ((tag == Tag.PLURAL) & subject))] = Tag.VERB


def _find_nouns(vocabulary: Vocabulary, word: Array, tag: Array) -> None:
    """Nouns and modifiers that look like something else: "the bear", "swimming", "a stringed instrument"."""
    before, after = shifted(tag, -1), shifted(tag, 1)
    determined = among(before, Tag.ARTICLE, Tag.ADJECTIVE, Tag.POSSESSIVE)
    governed = determined | among(before, Tag.PREPOSITION, Tag.START, Tag.SUFFIX)
    goes_on = among(after, *NOUNS, Tag.ADJECTIVE)
    closes = among(after, Tag.COMMA, Tag.STOP, Tag.CONJUNCTION, Tag.BE, Tag.AUXILIARY, Tag.CLOSE, Tag.OPEN, Tag.START)
    listed = among(before, Tag.COMMA, Tag.CONJUNCTION) & closes
    verb, gerund, past = tag == Tag.VERB, tag == Tag.GERUND, tag == Tag.PAST

    tag[verb & (determined | (before == Tag.PREPOSITION) | listed | (after == Tag.BE))] = Tag.NOUN
    tag[gerund & ~goes_on & (determined | ((governed | listed | among(before, *NOUNS, Tag.VERB)) & closes))] = Tag.NOUN
    tag[gerund & goes_on & (determined | (before == Tag.START))] = Tag.ADJECTIVE
    tag[past & goes_on & governed] = Tag.ADJECTIVE
    predicated = among(before, Tag.BE, Tag.ADVERB, Tag.QUANTIFIER)
    stranded = (tag == Tag.ADJECTIVE) & ~among(shifted(tag, 1), *NOMINALS) & ~predicated
    tag[
        stranded & (~vocabulary["known"][word] | ((before == Tag.ARTICLE) & ~among(after, Tag.COMMA, Tag.CONJUNCTION)))
    ] = Tag.NOUN
