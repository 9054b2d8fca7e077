"""Django's sessions and accounts, with the two queries that every request makes compiled."""

from typing import Any

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.db.models.functions import Now

from campaigns import sql
from campaigns.models import User


@sql.compiled
def _session(key: str) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=Now())


@sql.compiled
def _account(pk: int) -> QuerySet[User]:
    return User.objects.filter(pk=pk, is_active=True)


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        found = _session(self.session_key or "")
        session = self.decode(found[0].session_data) if found else super().load()
        # Whatever it names, there is one backend. So renaming that signs nobody out.
        return session | dict.fromkeys({BACKEND_SESSION_KEY} & set(session), settings.AUTHENTICATION_BACKENDS[0])


class Accounts(ModelBackend):
    def get_user(self, user_id: Any) -> User | None:
        return next(iter(_account(user_id)), None)
