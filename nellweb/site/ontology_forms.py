"""The forms for a category and for a relation. Each ends in an `Edit`; whether that makes sense is for `kb` to say."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.http import QueryDict

from kb.ontology import typed
from kb.ontology.definition import Declaration, Definition, Seed, tidy
from kb.ontology.edits import Edit
from kb.ontology.files import EXAMPLES
from learners.errors import InputError
from learners.ontology import Category, Relation


def _chips(label: str, help: str) -> forms.Field:
    return forms.MultipleChoiceField(label=label, help_text=help, required=False, widget=forms.CheckboxSelectMultiple)


def _lines(label: str, help: str, rows: int) -> forms.Field:
    box = forms.Textarea({"rows": rows, "spellcheck": "false"})
    return forms.CharField(label=label, help_text=help, required=False, widget=box)


def _flag(label: str, help: str) -> forms.Field:
    return forms.BooleanField(label=label, help_text=help, required=False)


class PredicateForm(forms.Form):
    kind: type[Declaration]
    basics: tuple[str, ...]
    """The fields that come first. The others, bar the hidden, are its constraints."""

    shown_seeds = forms.CharField(required=False, widget=forms.HiddenInput)
    shown_negatives = forms.CharField(required=False, widget=forms.HiddenInput)
    """What the boxes held when the page opened. Only the difference is saved, so a colleague's seeds are not lost."""

    def __init__(self, sent: QueryDict | None, definition: Definition, was: str, draft: Edit | None = None) -> None:
        """A new predicate's form may start from a `draft`."""
        declared = draft.declaration if draft else definition.ontology[was] if was else None
        initial: dict[str, Any] = asdict(declared) if declared else {}
        initial["names"] = ", ".join(initial.get("names", ()))
        for key, true in EXAMPLES.items():
            seeds = (seed for seed in definition.seeds if (seed.predicate, seed.true) == (was, true))
            initial[key] = initial[f"shown_{key}"] = typed.write(seeds)
        if draft:
            initial["seeds"] = typed.write(draft.added)
        super().__init__(sent, initial=initial, label_suffix="")
        self.was = was
        for key, field in list(self.fields.items()):
            if isinstance(field, forms.ChoiceField):
                kind = Category if key in ("domain", "range") else self.kind
                names = [name for name, each in definition.declarations.items() if isinstance(each, kind)]
                blank = [] if isinstance(field, forms.MultipleChoiceField) else [("", "–")]
                field.choices = blank + [(name, name) for name in names if name != was or key == "inverse"]
                if not field.choices:
                    del self.fields[key]

    @property
    def first_fields(self) -> list[forms.BoundField]:
        return [self[key] for key in self.basics]

    @property
    def constraint_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in self.basics]

    def clean(self) -> None:
        for key in (*EXAMPLES, *(f"shown_{key}" for key in EXAMPLES)):
            try:
                self.cleaned_data[key] = typed.read(self.cleaned_data.get(key, ""), pairs=self.kind is Relation)
            except InputError as error:
                self.add_error(key, str(error))

    def clean_name(self) -> str:
        return tidy(self.cleaned_data["name"])

    def edit(self) -> Edit:
        values = dict(self.cleaned_data)
        now, shown = (
            [
                Seed(values["name"], subject, object, true)
                for key, true in EXAMPLES.items()
                for subject, object in values.pop(prefix + key)
            ]
            for prefix in ("", "shown_")
        )
        declared: dict[str, Any] = {
            key: tuple(each) if isinstance(each, list) else each for key, each in values.items()
        }
        kept = set(now) & set(shown)
        return Edit(self.was, self.kind(**declared), [each for each in now if each not in kept], set(shown) - kept)


class CategoryForm(PredicateForm):
    kind = Category
    basics = ("name", "names", "seeds", "negatives")

    name = forms.CharField(max_length=100, help_text="A singular noun, such as city or chemicalElement.")
    names = forms.CharField(
        label="What the text calls one", required=False, help_text="Optional, with commas between: city, town."
    )
    seeds = _lines("Seeds", "About a dozen examples, one to a line, spelled as your text spells them.", 10)
    negatives = _lines("Counter-examples", "Optional. Things that NELL might mistake for one.", 2)
    parents = _chips("It is a kind of", "Each of its members then belongs to these too.")
    overlaps = _chips("It can overlap with", "Otherwise categories exclude each other, which keeps NELL from drifting.")

    def clean_names(self) -> list[str]:
        return list(filter(None, map(tidy, self.cleaned_data["names"].replace(";", ",").split(","))))


class RelationForm(PredicateForm):
    kind = Relation
    basics = ("name", "domain", "range", "phrase", "seeds", "negatives")

    name = forms.CharField(max_length=100, help_text="Such as capitalOf or treats.")
    domain = forms.ChoiceField(label="From", help_text="The category of its subject.")
    range = forms.ChoiceField(label="To", help_text="The category of its object.")
    phrase = forms.CharField(
        label="How to say it", required=False, help_text="Optional, as in: {subject} is the capital of {object}"
    )
    seeds = _lines("Seeds", "About a dozen pairs, one to a line, as in: Lima; Peru", 10)
    negatives = _lines("Counter-examples", "Optional. Pairs that NELL might mistake for one.", 2)
    functional = _flag("One object for each subject", "A city lies in one country.")
    inverse_functional = _flag("One subject for each object", "A country has one capital.")
    symmetric = _flag("It holds both ways", "If A borders B, then B borders A.")
    antisymmetric = _flag("It never holds both ways", "If A owns B, then B does not own A.")
    irreflexive = _flag("It never joins a thing to itself", "No country borders itself.")
    inverse = forms.ChoiceField(required=False, help_text="The relation that says the same the other way round.")
    parents = _chips("It implies", "Each of its pairs then belongs to these too.")
    excludes = _chips("It excludes", "No pair belongs to both.")
