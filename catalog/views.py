"""The rules reference, and a campaign's own rows."""

from uuid import UUID

from django.contrib import messages
from django.forms import model_to_dict, modelform_factory
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from campaigns.forms import HouseRulesForm
from campaigns.models import Member
from campaigns.taps import cm_view, member_view
from catalog import editing, figures
from catalog.forms import FIELDS, RowForm
from catalog.models import FOR_THE_CM, TABLES, Creature, EvilWay
from catalog.tables import Catalog, rows_for
from rules import creatures
from rules.ruleset import Ruleset


@member_view
def reference(request: HttpRequest, by: Member) -> HttpResponse:
    catalog = Catalog(by.campaign)
    tables = [
        (model._meta.verbose_name_plural, [row for row in catalog.table(kind).values() if not row.retired])
        for kind, model in TABLES.items()
        if kind not in FOR_THE_CM
    ]
    grids = [group for group in HouseRulesForm(None, by.campaign).groups() if group["rows"]]
    return render(
        request,
        "catalog/reference.html",
        {"rules": by.campaign.rules, "grids": grids, "options": catalog.options, "tables": tables},
    )


@cm_view
def bestiary(request: HttpRequest, by: Member) -> HttpResponse:
    rules = by.campaign.rules
    rows = (
        rows_for(by.campaign, Creature).filter(retired=False).prefetch_related("at_student", "at_teacher", "at_master")
    )
    return render(
        request,
        "catalog/bestiary.html",
        {"creatures": [(row, [_shape(row, form, rules) for form in row.forms]) for row in rows]},
    )


def _shape(
    creature: Creature, form: dict[str, str], rules: Ruleset
) -> tuple[list[tuple[str, str]], list[tuple[EvilWay, int]]]:
    stats = creatures.individual(form, rules.combat.creature_stats, None)["stats"]
    powers = [(power, rules.combat.evil_way(stats, power.school, level)) for power, level in creature.powers()]
    return [(label, form[key]) for key, label in figures.labels(rules).items() if key in form], powers


@cm_view
def own_rows(request: HttpRequest, by: Member) -> HttpResponse:
    tables = [
        (
            kind,
            model._meta.verbose_name_plural,
            model._meta.verbose_name,
            model._default_manager.filter(campaign=by.campaign),
        )
        for kind, model in TABLES.items()
    ]
    return render(request, "catalog/own.html", {"tables": tables})


@cm_view
def own_row(request: HttpRequest, by: Member, kind: str, row_id: UUID | None = None) -> HttpResponse:
    if not (model := TABLES.get(kind)):
        raise Http404
    row = model(campaign=by.campaign, ruleset=by.campaign.ruleset)
    if row_id:
        row = get_object_or_404(model, campaign=by.campaign, pk=row_id)
    if row_id and "remove" in request.POST:
        messages.success(request, f"{row} is {'deleted' if editing.remove(row) else 'in use, so it is retired'}.")
        return redirect("own-rows", by.campaign_id)
    form_class = modelform_factory(model, RowForm, fields=["name", "description", *FIELDS[kind], "retired"])
    like = Catalog(by.campaign).creatures.get(request.GET.get("like", "")) if model is Creature else None
    initial = model_to_dict(like, fields=["description", *FIELDS[kind]]) if like else None
    form = form_class(request.POST or None, initial=initial, instance=row, campaign=by.campaign)  # type: ignore[call-arg]
    if form.is_valid():
        editing.save(form.save())
        messages.success(request, f"{row} is saved.")
        return redirect("bestiary" if model is Creature else "own-rows", by.campaign_id)
    context = {"form": form, "what": model._meta.verbose_name, "existing": bool(row_id)}
    return render(request, "catalog/own_form.html", context, status=422 if form.errors else 200)
