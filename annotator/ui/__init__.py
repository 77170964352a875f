"""The browser side: the server, its routes, charts, and the JavaScript components."""
