"""The layers of the site, from the outside in."""

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import CookieMiddleware
from django.utils.module_loading import import_string

from console.monitor.sockets import sockets as researchers
from lookalike.web.origins import SameOrigin
from lookalike.web.pages import Pages
from lookalike.web.static import with_static_files
from studies.urls import sockets as participants

# By name, as the arcade's pages are included: the site itself imports no game.
visitors = import_string("replays.games.scavenge.arcade.urls.sockets")
sockets = URLRouter(participants + researchers + visitors)

application = ProtocolTypeRouter(
    {
        "http": with_static_files(CookieMiddleware(Pages())),
        "websocket": SameOrigin(CookieMiddleware(sockets)),
    }
)
