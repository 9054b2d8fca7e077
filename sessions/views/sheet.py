"""A character's live sheet, and the rolls made from it."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from campaigns.fields import valid
from campaigns.live import handover
from campaigns.live.painting import Job, News
from campaigns.models import Member
from campaigns.taps import done
from characters import papers
from characters.access import character_view
from characters.models import Character
from characters.sheets import sheet_of
from sessions import answers, attempts, live, rolling
from sessions.forms.rolls import Options, ThrowForm
from sessions.log.lines import change_text
from sessions.models import Seat
from sessions.results import Result


@character_view
def sheet(request: HttpRequest, by: Member, character: Character) -> HttpResponse:
    picture = live.sheet(Job(by.campaign, News()), character.pk, new=True)
    return render(
        request,
        "sessions/sheet.html",
        {"character": character, "live": picture, **(papers.notes_of(character, cm=True) if by.is_cm else {})},
    )


@character_view
def stream(request: HttpRequest, by: Member, character: Character) -> HttpResponse:
    return handover.stream(request, by, live.SHEET, character.pk)


@character_view
def roll(request: HttpRequest, by: Member, character: Character) -> HttpResponse:
    """GET shows the odds, and POST rolls."""
    rules = by.campaign.rules
    if request.method == "POST":
        options, throw = valid(Options(request.POST)), valid(ThrowForm(request.POST, rules)).throw()
        what, modifier = request.POST.get("what", ""), options.cleaned_data["modifier"]
        entry = rolling.roll(by=by, character=character, what=what, modifier=modifier, throw=throw, **options.terms())
        effects = [change_text(change) for change in entry.changes.all() if change.label]
        return render(
            request, "sessions/sheet/result.html", {"result": Result(**entry.data["roll"]), "effects": effects}
        )
    options = Options({"modifier": 0, **request.GET.dict()}, auto_id="roll-%s")
    options.is_valid()
    sheet, modifier = sheet_of(character, by.campaign), options.cleaned_data.get("modifier", 0)
    attempt = attempts.of_sheet(sheet, request.GET.get("what", ""), modifier, **options.terms())
    context = {"character": character, "attempt": attempt, "form": options, "rules": rules}
    return render(request, "sessions/sheet/roll.html", context)


@character_view
@require_POST
def answer(request: HttpRequest, by: Member, character: Character, seat_id: UUID) -> HttpResponse:
    seat = get_object_or_404(Seat, character=character, pk=seat_id, call__secret=False)
    answers.answer(by=by, seat=seat, throw=valid(ThrowForm(request.POST, by.campaign.rules)).throw())
    return done()
