"""Forms for catalog rows."""

import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from catalog import editing
from catalog.models import Row
from rules import editions


class StatsField(forms.Field):
    """Statistics by their short names, however they are separated."""

    def prepare_value(self, value: Any) -> Any:
        return " ".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        return re.findall(r"\w+", str(value or "").upper())

    def has_changed(self, initial: Any, data: Any) -> bool:
        return (initial or []) != self.to_python(data)

    def validate(self, value: Any) -> None:
        if not value or any(len(word) != 3 or not word.isalpha() for word in value):
            raise ValidationError("Statistics: give one or more by their three letters, such as DEX PER.")


class RowForm(forms.ModelForm):  # type: ignore[type-arg]
    version = forms.CharField(widget=forms.HiddenInput, required=False)
    instance: Row

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.existing = not self.instance._state.adding
        self.initial["version"] = self.instance.updated_at.isoformat() if self.existing else ""
        if "stats" in self.fields:
            self.fields["stats"] = StatsField(label="Statistics", help_text="Their average is the base: DEX PER.")
        if "school" in self.fields:
            schools = dict.fromkeys(s for key, _ in editions.choices() for s in editions.ruleset(key).schools)
            self.fields["school"] = forms.ChoiceField(choices=[(school, school) for school in schools])

    def clean(self) -> dict[str, Any] | None:
        if self.cleaned_data.get("version") not in (None, "", self.initial["version"]):
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["version"] = self.initial["version"]
            theirs = "; ".join(
                f"{self[name].label}: {self.fields[name].prepare_value(self.initial.get(name))}"
                for name in self.changed_data
                if name != "version"
            )
            raise ValidationError(
                f"Someone changed this row after you opened it. It now has {theirs}. Save again to replace that."
            )
        for name in {"ruleset", "campaign"} & set(self.changed_data):
            if self.existing and editing.must_stay(self.instance):
                self.add_error(name, "This row is in use or a starter row, so it cannot move. Add a new one instead.")
        return super().clean()
