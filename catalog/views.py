"""The rules reference, and a campaign's own rows."""

from uuid import UUID

from django.contrib import messages
from django.forms import modelform_factory
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from campaigns.forms import HouseRulesForm
from campaigns.models import Member
from campaigns.taps import cm_view, member_view
from catalog import editing
from catalog.forms import FIELDS, RowForm
from catalog.models import TABLES
from catalog.tables import Catalog


@member_view
def reference(request: HttpRequest, by: Member) -> HttpResponse:
    catalog = Catalog(by.campaign)
    tables = [
        (model._meta.verbose_name_plural, [row for row in catalog.table(kind).values() if not row.retired])
        for kind, model in TABLES.items()
    ]
    grids = [group for group in HouseRulesForm(None, by.campaign).groups() if group["rows"]]
    return render(
        request,
        "catalog/reference.html",
        {"rules": by.campaign.rules, "grids": grids, "options": catalog.options, "tables": tables},
    )


@cm_view
def own_rows(request: HttpRequest, by: Member) -> HttpResponse:
    tables = [
        (kind, model._meta.verbose_name_plural, model._default_manager.filter(campaign=by.campaign))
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
    form = form_class(request.POST or None, instance=row, campaign=by.campaign)  # type: ignore[call-arg]
    if form.is_valid():
        editing.save(form.save())
        messages.success(request, f"{row} is saved.")
        return redirect("own-rows", by.campaign_id)
    context = {"form": form, "what": model._meta.verbose_name, "existing": bool(row_id)}
    return render(request, "catalog/own_form.html", context, status=422 if form.errors else 200)
