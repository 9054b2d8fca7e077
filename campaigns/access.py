"""Who is asking. Outsiders get 404, and a member in the wrong role gets 403."""

from collections.abc import Collection
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest

from campaigns.models import Member

PLAYERS = "players"  # where a browser's session lists its player memberships


def _current() -> QuerySet[Member]:
    return Member.objects.filter(active=True).exclude(user__is_active=False).select_related("campaign")


def current_members(campaign_id: UUID) -> QuerySet[Member]:
    return _current().filter(campaign_id=campaign_id)


def memberships(request: HttpRequest) -> QuerySet[Member]:
    """CM memberships come first. One browser can hold several players, as on a shared tablet."""
    held = Q(pk__in=request.session.get(PLAYERS, ()), role=Member.Role.PLAYER)
    if request.user.is_authenticated:
        held |= Q(user=request.user)
    return _current().filter(held).order_by("role", "-joined_at")


def memberships_in(request: HttpRequest, campaign_id: UUID) -> list[Member]:
    if members := list(memberships(request).filter(campaign_id=campaign_id)):
        return members
    raise Http404


def hold(request: HttpRequest, player: Member) -> None:
    """Make this browser that player's. It never calls login(), so it opens no account."""
    held: Collection[str] = request.session.get(PLAYERS, ())
    request.session.cycle_key()
    request.session[PLAYERS] = list({*held, str(player.pk)})


def require_cm(member: Member) -> None:
    if not member.is_cm:
        raise PermissionDenied("Only the Chill Master can do that.")
