"""Opening a socket with a test client's cookies."""

import json
from contextlib import asynccontextmanager

from asgiref.testing import ApplicationCommunicator

from lookalike.asgi import application


@asynccontextmanager
async def connected(path, cookies, origin="http://localhost"):
    header = cookies.output(attrs=[], header="", sep=";")
    headers = [(b"host", b"localhost"), (b"origin", origin.encode()), (b"cookie", header.encode())]
    path, _, query = path.partition("?")
    scope = {"type": "websocket", "path": path, "query_string": query.encode(), "headers": headers}
    line = ApplicationCommunicator(application, scope)
    await line.send_input({"type": "websocket.connect"})

    async def hear():
        message = await line.receive_output(10)
        return json.loads(message["text"]) if "text" in message else message

    async def ask(message):
        text = message if isinstance(message, str) else json.dumps(message)
        await line.send_input({"type": "websocket.receive", "text": text})
        return await hear()

    line.hear, line.ask = hear, ask
    line.accepted = (await hear())["type"] == "websocket.accept"
    yield line
    await line.send_input({"type": "websocket.disconnect", "code": 1006})
    await line.wait()
