"""The HTTP side: who may enter, and the routes that the JavaScript components call."""
