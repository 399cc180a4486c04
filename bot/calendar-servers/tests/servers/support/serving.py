"""Serves a WSGI application on loopback, and takes the test's commands on stdin."""

import io
import json
import sys
import threading
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

COMMANDS = {}


def command(function):
    COMMANDS[function.__name__] = function
    return function


class Threaded(ThreadingMixIn, WSGIServer):
    daemon_threads = True


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


def listen(application, tls=None):
    def buffered(environ, start):
        # Xandikos reads to the end of its input, which on a socket never comes.
        body = environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
        return application(environ | {"wsgi.input": io.BytesIO(body)}, start)

    server = make_server("127.0.0.1", 0, buffered, Threaded, Quiet)
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port


def plain(handle):
    """Makes an application of handle(environ, body) -> (status, headers, text)."""

    def application(environ, start):
        status, headers, text = handle(environ, environ["wsgi.input"].read().decode())
        start(f"{status} Status", list(headers.items()))
        return [text.encode()]

    return application


def obey(url):
    """Runs until stdin closes, so that no server outlives its test."""
    print(json.dumps(url), flush=True)
    for line in sys.stdin:
        name, arguments = line.split(" ", 1)
        print(json.dumps(COMMANDS[name](*json.loads(arguments))), flush=True)
