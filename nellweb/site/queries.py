"""What an address says after its question mark."""

from typing import Any

from django import forms

from kb.browsing.lists import Cursor


class Query(forms.Form):
    """People edit addresses, so a value that makes no sense is left out and the page still opens."""

    @property
    def chosen(self) -> dict[str, Any]:
        self.is_valid()
        return self.cleaned_data


class CursorField(forms.RegexField):
    def __init__(self) -> None:
        super().__init__(r"^\d{1,9}(\.\d+)?(e-\d+)?_\d{1,18}$")

    def clean(self, value: str | None) -> Cursor:
        number, _, id = super().clean(value).partition("_")
        return Cursor(float(number), int(id))


class Before(Query):
    """For lists that go by id."""

    after = forms.IntegerField(min_value=0, max_value=10**18)
