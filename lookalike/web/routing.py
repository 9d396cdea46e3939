"""The layers of the site, from the outside in."""

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import CookieMiddleware

from console.monitor.sockets import sockets as researchers
from lookalike.web.origins import SameOrigin
from lookalike.web.pages import Pages
from lookalike.web.static import with_static_files
from replays.games.scavenge.arcade.urls import sockets as visitors
from studies.urls import sockets as participants

sockets = URLRouter(participants + researchers + visitors)  # type: ignore[arg-type]

application = ProtocolTypeRouter(
    {
        "http": with_static_files(CookieMiddleware(Pages())),
        "websocket": SameOrigin(CookieMiddleware(sockets)),
    }
)
