from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

from campaigns.throttle import TooFast
from chillsite import bridge
from chillsite.views import error


class CompressText(GZipMiddleware):
    """Pictures and archives are compressed already, and a download should state its length."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        text = response.get("Content-Type", "").startswith(("text/", "application/json"))
        return super().process_response(request, response) if text else response


class Refusals:
    """What no view should have to think about: too large, too fast, or impossible to store."""

    def __init__(self, view: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._view = view

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if megabytes := request.META.get(bridge.OVER):
            return error(request, 413, "Too large", f"That is over the limit of {megabytes} MB. Nothing was changed.")
        sent = (text for data in (request.GET, request.POST) for key, values in data.lists() for text in (key, *values))
        # Postgres can neither hold a NUL nor look for one.
        if any("\0" in text for text in (request.path, *request.COOKIES.values(), *sent)):
            return error(request, 400, "That made no sense", "That holds a NUL character, which cannot be stored.")
        return self._view(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponseBase | None:
        if not isinstance(exception, TooFast):
            return None
        response = error(request, 429, "Not so fast", str(exception))
        response["Retry-After"] = exception.seconds
        return response
