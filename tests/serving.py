"""The service on a free port of loopback, in a thread of the tests' own process, so that they share its models."""

import socket
import time
from contextlib import contextmanager
from threading import Thread

import requests
import uvicorn

from kgservice.service.app import create_app


class Client(requests.Session):
    def __init__(self, url):
        super().__init__()
        self.url, self.trust_env = url, False

    def request(self, method, path, status=200, **options):
        response = super().request(method, self.url + path, timeout=300, **options)
        assert status in (None, response.status_code), response.text
        return response


@contextmanager
def serving(api, token=None):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(create_app(api, token), log_config=None))
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            wait_until(lambda: server.started)
            with Client(f"http://127.0.0.1:{listener.getsockname()[1]}") as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
