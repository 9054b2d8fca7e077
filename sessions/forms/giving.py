"""The Award and Rest tabs."""

from django import forms

from campaigns.fields import Stepper, Text, WholeNumber
from campaigns.models import Member
from characters import pools
from characters.wording import listed
from sessions import rest
from sessions.forms.panel import Tab


class AwardTab(Tab):
    title = "Award"
    reason = Text("Reason", 200, required=False, placeholder="Found the parish register")

    def build(self) -> None:
        for key, pool in self.rules.pools.items():
            self.fields[key] = WholeNumber(pool.label, -pools.MOST, pools.MOST, blank=0, initial=0, widget=Stepper)

    def amounts(self) -> list[forms.BoundField]:
        return [self[key] for key, pool in sorted(self.rules.pools.items(), key=lambda item: bool(item[1].limit))]

    def act(self, by: Member) -> None:
        amounts = {key: self.cleaned_data[key] for key in self.rules.pools}
        pools.award(by=by, to=self.who, amounts=amounts, reason=self.cleaned_data["reason"])


class RestTab(Tab):
    title = "Rest"
    hours = WholeNumber("Hours", 1, 24, initial=8, widget=Stepper)
    days = WholeNumber("Days", 1, 3650, initial=1, widget=Stepper)
    active = forms.BooleanField(label="No rest or care", required=False)

    def build(self) -> None:
        # Only the half that was sent has to make sense.
        if self.sent and self.data.get("for") in ("hours", "days"):
            del self.fields["days" if self.data["for"] == "hours" else "hours"]

    def preview(self) -> dict[str, str]:
        gains = {
            "hours": self.rules.sleep(self.value("hours")),
            "days": self.rules.rest(self.value("days"), active=self.value("active")),
        }
        return {
            unit: listed(self.rules.pools[pool].amount(amount) for pool, amount in amounts.items())
            for unit, amounts in gains.items()
        }

    def act(self, by: Member) -> None:
        if "hours" in self.fields:
            rest.sleep(by=by, party=self.party, hours=self.cleaned_data["hours"])
        else:
            rest.rest(by=by, party=self.party, days=self.cleaned_data["days"], active=self.cleaned_data["active"])
