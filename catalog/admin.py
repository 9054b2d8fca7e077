from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from catalog import editing
from catalog.forms import RowForm
from catalog.models import Discipline, Edge, Row, Skill


class RowAdmin(admin.ModelAdmin[Any]):
    form = RowForm
    own_fields: tuple[str, ...] = ()
    search_fields = ("name", "description")
    readonly_fields = ("source",)
    actions = ("retire", "bring_back")
    list_select_related = ("campaign",)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ("name", "description", *self.own_fields, "ruleset", "campaign", "retired", "source", "version")

    def get_actions(self, request: HttpRequest) -> Any:
        return {name: action for name, action in super().get_actions(request).items() if name != "delete_selected"}

    def save_model(self, request: HttpRequest, obj: Row, form: Any, change: bool) -> None:
        editing.save(obj)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        if not (row := self.get_object(request, object_id)):
            raise Http404
        if not self.has_delete_permission(request, row):
            raise PermissionDenied
        if request.method == "POST":
            self.message_user(request, f"{row} is {'deleted' if editing.remove(row) else 'retired'}.")
            return redirect(f"admin:catalog_{self.opts.model_name}_changelist")
        context = {"row": row, "stays": editing.must_stay(row), "opts": self.opts, "title": f"Remove {row}"}
        return TemplateResponse(request, "catalog/admin_remove.html", self.admin_site.each_context(request) | context)

    @admin.display(boolean=True, description="offered", ordering="-retired")
    def offered(self, row: Row) -> bool:
        return not row.retired

    @admin.action(description="Retire the selected rows", permissions=["change"])
    def retire(self, request: HttpRequest, rows: QuerySet[Any]) -> None:
        self._set_retired(request, rows, retired=True)

    @admin.action(description="Bring the selected rows back", permissions=["change"])
    def bring_back(self, request: HttpRequest, rows: QuerySet[Any]) -> None:
        self._set_retired(request, rows, retired=False)

    def _set_retired(self, request: HttpRequest, rows: QuerySet[Any], *, retired: bool) -> None:
        for row in rows:
            row.retired = retired
            editing.save(row)
        self.message_user(request, f"{'Retired' if retired else 'Brought back'}: {', '.join(map(str, rows))}.")


@admin.register(Skill)
class SkillAdmin(RowAdmin):
    own_fields = ("stats", "category", "untrained", "takes_subject", "free")
    list_display = ("name", "stats", "category", "untrained", "ruleset", "campaign", "offered", "source")
    list_filter = ("ruleset", "category", "untrained", "retired", "campaign")
    search_fields = ("name", "description", "stats")  # type: ignore[assignment]


@admin.register(Edge)
class EdgeAdmin(RowAdmin):
    own_fields = ("drawback", "points", "levels", "takes_subject", "fear_modifier", "phobia")
    list_display = ("name", "drawback", "points", "levels", "fear_modifier", "ruleset", "campaign", "offered", "source")
    list_filter = ("ruleset", "drawback", "points", "retired", "campaign")


@admin.register(Discipline)
class DisciplineAdmin(RowAdmin):
    own_fields = ("school", "cost")
    list_display = ("name", "school", "cost", "ruleset", "campaign", "offered", "source")
    list_filter = ("ruleset", "school", "retired", "campaign")
