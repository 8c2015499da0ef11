"""The demo's server, for tests that run dozens at once or need a certain port."""

import socket
import threading
from contextlib import suppress
from socketserver import TCPServer

from listings.demo import server


class Server(server.Server):
    def __init__(self, answer, host="127.0.0.1", port=0):
        self._address = host, port
        super().__init__(answer, host)

    def server_bind(self):
        """Without looking up the host's name."""
        self.server_address = self._address
        TCPServer.server_bind(self)
        self.server_name, self.server_port = self.server_address

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *exception):
        # This wakes it, so it need not poll often.
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)
        super().__exit__(*exception)
