"""Stands in front of Django, and holds each stream without a thread or a database connection."""

import asyncio
from collections.abc import Awaitable, Callable, MutableMapping
from contextlib import suppress
from typing import Any

from campaigns.live.handover import HEADER, Ticket
from campaigns.live.hub import Hub, Stream

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Receive, Send], Awaitable[None]]

PING_SECONDS = 15
PING = b"event: ping\ndata:\n\n"
# Pages connect again at once, which asks anew whether their sign-in still holds.
LIFETIME_SECONDS = 3600
HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store, no-transform"),
    (b"x-accel-buffering", b"no"),
]


class LiveApp:
    def __init__(self, django: App, hub: Hub) -> None:
        self._django, self._hub = django, hub

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        ticket: Ticket | None = None

        async def intercept(message: Message) -> None:
            nonlocal ticket
            if header := dict(message.get("headers", ())).get(HEADER.encode()):
                ticket = Ticket.parse(header.decode())
            if not ticket:
                await send(message)

        await self._django(scope, receive, intercept)
        if ticket:
            await self._hold(ticket, receive, send)

    async def _hold(self, ticket: Ticket, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": HEADERS})
        stream = self._hub.join(ticket)
        tasks = [asyncio.create_task(_pump(stream, send)), asyncio.create_task(until_gone(receive))]
        try:
            await asyncio.wait([*tasks, stream.closed], timeout=LIFETIME_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._hub.leave(stream)
            for task in tasks:
                task.cancel()
        with suppress(TimeoutError):  # a client that has stopped reading never takes the last chunk
            async with asyncio.timeout(1):
                await send({"type": "http.response.body", "body": b""})


async def _pump(stream: Stream, send: Send) -> None:
    while True:
        with suppress(TimeoutError):
            async with asyncio.timeout(PING_SECONDS):
                await stream.wake.wait()
        await send({"type": "http.response.body", "body": stream.take() or PING, "more_body": True})


async def until_gone(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
