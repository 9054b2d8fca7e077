"""The House rules page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns import house
from campaigns.forms import HouseRulesForm
from campaigns.models import Member
from campaigns.taps import cm_view


@cm_view
def house_rules(request: HttpRequest, by: Member) -> HttpResponse:
    data = request.POST.copy()
    rules = by.campaign.rules.house.rules
    data.update({key: str(rule.default) for key, rule in rules.items() if data.get("restore") in ("all", key)})
    form = HouseRulesForm(data or None, by.campaign)
    if form.is_valid():
        with form.refusals():
            house.change(by=by, seen=form.cleaned_data["seen"], values={key: form.cleaned_data[key] for key in rules})
            messages.success(request, "The house rules are saved. The log can undo this.")
            return redirect("house-rules", by.campaign_id)
    return render(request, "campaigns/house_rules.html", {"form": form}, status=422 if form.errors else 200)
