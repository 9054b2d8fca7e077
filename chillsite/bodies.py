"""Takes in a request's whole body before Django sees it, so that a slow or endless one holds no thread."""

import asyncio
import re
from tempfile import SpooledTemporaryFile
from typing import IO

from django.conf import settings
from django.urls import reverse

from campaigns import pictures
from campaigns.importing import MEGABYTE
from campaigns.live.asgi import App, Message, Receive, Send
from chillsite.archives.format import MOST_BYTES

OVER = "chill.over"  # in the scope of a request that passed its limit: that limit, in MB
STALL_SECONDS = 60
ENVELOPE = MEGABYTE  # for a form's other fields, so that a file just over the limit is refused beside its field
_CHARSET = re.compile(rb";\s*charset[^;]*|;[^;=]*\*=[^;]*", re.I)


class WholeBodies:
    def __init__(self, django: App) -> None:
        self._django, self._archives = django, reverse("archive-import")

    def _limit(self, path: str, content_type: bytes) -> int:
        if not content_type.lower().startswith(b"multipart/"):
            return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
        return ENVELOPE + (MOST_BYTES if path == self._archives else pictures.MOST_MEGABYTES * MEGABYTE)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        most = self._limit(scope["path"], content_type := headers.get(b"content-type", b""))
        with SpooledTemporaryFile(MEGABYTE) as body:
            try:
                fits = int(headers.get(b"content-length", 0)) <= most and await _take(receive, body, most)
            except (ConnectionError, TimeoutError):
                await send({"type": "http.response.start", "status": 408, "headers": [(b"connection", b"close")]})
                await send({"type": "http.response.body"})
                return
            size = body.tell() if fits else 0
            if not fits:
                scope[OVER] = (most - ENVELOPE * (most > settings.DATA_UPLOAD_MAX_MEMORY_SIZE)) // MEGABYTE
            # Always UTF-8: a client could name a codec that yields what is not text.
            stated = {b"content-length": b"%d" % size, b"content-type": _CHARSET.sub(b"", content_type)}
            kept = (pair for pair in scope["headers"] if pair[0] not in (*stated, b"transfer-encoding"))
            scope["headers"] = [*kept, *stated.items()]
            body.seek(0)

            async def replay() -> Message:
                chunk = body.read(min(size, MEGABYTE))
                return {"type": "http.request", "body": chunk, "more_body": body.tell() < size}

            await self._django(scope, replay, send)


async def _take(receive: Receive, body: IO[bytes], most: int) -> bool:
    while body.tell() <= most:
        async with asyncio.timeout(STALL_SECONDS):
            message = await receive()
        if message["type"] == "http.disconnect":
            raise ConnectionError  # half a form must not be taken for the whole
        body.write(message.get("body", b""))
        if not message.get("more_body"):
            break
    return body.tell() <= most
